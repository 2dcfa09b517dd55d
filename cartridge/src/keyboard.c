/* The naming screen: pages of keys, and a strip of three buttons in the column after the last. */
#include "assets.h"
#include "ui.h"

enum { PAGE_BUTTON, BACK_BUTTON, OK_BUTTON, BUTTONS, ROWS = 4, SWAP_FRAMES = 30 };

static const char *const pages[][ROWS] = {
    {"ABCDEF .", "GHIJKL ,", "MNOPQRS ", "TUVWXYZ "},
    {"abcdef .", "ghijkl ,", "mnopqrs ", "tuvwxyz "},
    {"01234 ", "56789 ", "!?  /-", "      "},
};

static Keyboard *const keyboard = &game.keyboard;

static int strip_column(void)
{
    return length_of(pages[keyboard->page][0]);
}

static Box key_box(int column, int row)
{
    return column == strip_column() ? (Box){184, 66 + row * 28, 40, 20}
                                    : (Box){18 + column * 19, 64 + row * 20, 17, 18};
}

static void draw_key(int column, int row, Ink background)
{
    static const char *const buttons[] = {"PAGE", "BACK", "OK"};
    Box box = key_box(column, row);
    bool button = column == strip_column();
    const char letter[] = {pages[keyboard->page][row][column], '\0'};
    const char *label = button ? buttons[row] : letter;
    fill(box, background);
    draw_text(box.x + (box.width - text_width(label) + 1) / 2, box.y + 6, label, INK);
}

static void draw_page(void)
{
    draw_window((Box){8, 54, 224, 98});
    for (int column = 0; column <= strip_column(); column++)
        for (int row = 0; row < (column == strip_column() ? BUTTONS : ROWS); row++)
            draw_key(column, row, CREAM);
}

static void draw_name(void)
{
    fill((Box){72, 29, 88, 12}, WHITE);
    for (int index = 0; index < NAME_LENGTH; index++) {
        draw_letter(72 + index * 10, 30, '_', BLUE);
        if (index < length_of(keyboard->typed))
            draw_letter(72 + index * 10, 29, keyboard->typed[index], INK);
    }
}

static void paint_portrait(void)
{
    put_sprite(sprite_hero, 24, 8, 0);
}

static void move_cursor(Direction direction)
{
    static const u8 button_beside[ROWS] = {PAGE_BUTTON, BACK_BUTTON, BACK_BUTTON, OK_BUTTON};
    static const u8 keys_beside[BUTTONS] = {0, 1, 3};
    int strip = strip_column(), rows = keyboard->column == strip ? BUTTONS : ROWS;
    if (direction == NORTH || direction == SOUTH) {
        keyboard->row = (keyboard->row + (direction == SOUTH ? 1 : rows - 1)) % rows;
        return;
    }
    if (keyboard->column == strip)
        keyboard->row = keys_beside[keyboard->row];
    keyboard->column = (keyboard->column + (direction == EAST ? 1 : strip)) % (strip + 1);
    if (keyboard->column == strip)
        keyboard->row = button_beside[keyboard->row];
}

static void jump_to_ok(void)
{
    keyboard->column = strip_column();
    keyboard->row = OK_BUTTON;
}

static void swap_page(void)
{
    bool on_strip = keyboard->column == strip_column();
    wait(SWAP_FRAMES);
    keyboard->page = (keyboard->page + 1) % COUNT(pages);
    keyboard->column = on_strip ? strip_column() : min(keyboard->column, strip_column() - 1);
    draw_page();
}

static void erase(void)
{
    int length = length_of(keyboard->typed);
    if (length)
        keyboard->typed[length - 1] = '\0';
}

/* A full name's last letter is typed over. The guest book's Q is jammed, and its X types Y. */
static void type(char letter)
{
    if (keyboard->guest_book && letter == 'Q')
        return;
    int index = min(length_of(keyboard->typed), NAME_LENGTH - 1);
    keyboard->typed[index] = keyboard->guest_book && letter == 'X' ? 'Y' : letter;
    if (index == NAME_LENGTH - 1)
        jump_to_ok();
}

bool type_name(bool guest_book)
{
    *keyboard = (Keyboard){.guest_book = guest_book};
    open_backdrop(SCREEN_DARK, &backdrop_cloth, paint_portrait);
    draw_window((Box){56, 8, 128, 40});
    draw_text(72, 16, guest_book ? "Sign the guest book." : "What is your name?", INK);
    draw_page();
    game.screen = SCREEN_KEYBOARD;
    for (;;) {
        draw_name();
        draw_key(keyboard->column, keyboard->row, YELLOW);
        fade_in();
        do
            next_frame(CHOOSER);
        while (!pressed);
        blip();
        draw_key(keyboard->column, keyboard->row, CREAM);

        char letter = pages[keyboard->page][keyboard->row][keyboard->column];
        int button = pressed & KEY_A && !letter ? keyboard->row : BUTTONS;
        if (button == OK_BUTTON)
            return true;
        if (button == BACK_BUTTON || pressed & KEY_B)
            erase();
        else if (button == PAGE_BUTTON || pressed & KEY_SELECT)
            swap_page();
        else if (pressed & KEY_A && guest_book && letter == 'Z')
            return false;
        else if (pressed & KEY_A)
            type(letter);
        else if (pressed & KEY_START)
            jump_to_ok();
        else if (direction_of(pressed) != NOWHERE)
            move_cursor(direction_of(pressed));
    }
}
