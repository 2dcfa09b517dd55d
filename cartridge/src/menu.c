/* Lists and grids with a cursor. They are drawn from game.menu, which the decoder reads too. */
#include "ui.h"

enum { ROW_HEIGHT = 15, PADDING = 6, INDENT = 16, RIGHT_EDGE = 238, BOTTOM_EDGE = 115 };

static Menu *const menu = &game.menu;

void new_menu(void)
{
    menu->count = menu->cursor = 0;
    menu->text[0] = '\0';
}

Entry *add_entry(const char *label)
{
    Entry *entry = &menu->entries[menu->count++];
    FORMAT(entry->label, "%s", label);
    entry->detail[0] = '\0';
    return entry;
}

static int columns_of(MenuKind kind)
{
    return kind == MENU_BATTLE_ACTION || kind == MENU_BATTLE_MOVE ? 2 : 1;
}

/* Where an entry's label and detail go. */
static Box place_of(int index, Box box, int columns)
{
    int width = (box.width - PADDING) / columns;
    return (Box){box.x + INDENT + index % columns * width,
                 box.y + PADDING + 3 + index / columns * ROW_HEIGHT, width - INDENT - 4, 8};
}

static void draw_entries(Box box, int columns, Quirk quirk)
{
    draw_window(box);
    for (int index = 0; index < menu->count; index++) {
        const Entry *entry = &menu->entries[index];
        Box place = place_of(index, box, columns);
        bool disabled = quirk == STICKY && index == menu->count - 1;
        draw_text(place.x, place.y, entry->label, disabled ? GREY : INK);
        draw_text(place.x + place.width - text_width(entry->detail), place.y, entry->detail, BLUE);
    }
}

/* The cursor stops at the edges. */
static int moved(int cursor, int columns, int count)
{
    switch (direction_of(pressed)) {
    case NORTH:
        return cursor >= columns ? cursor - columns : cursor;
    case SOUTH:
        return cursor + columns < count ? cursor + columns : cursor;
    case WEST:
        return cursor % columns > 0 ? cursor - 1 : cursor;
    case EAST:
        return cursor % columns < columns - 1 && cursor + 1 < count ? cursor + 1 : cursor;
    default:
        return cursor;
    }
}

static int run(MenuKind kind, Box box, Quirk quirk)
{
    int columns = columns_of(kind);
    draw_entries(box, columns, quirk);
    fade_in();
    menu->kind = kind;
    for (;;) {
        Box place = place_of(menu->cursor, box, columns);
        draw_letter(place.x - 8, place.y, '>', RED);
        do
            next_frame(CHOOSER);
        while (!pressed);
        blip();
        int next = moved(menu->cursor, columns, menu->count - (quirk == STICKY));
        bool dismissed = pressed & KEY_B || (kind == MENU_START && pressed & KEY_START) ||
                         (quirk == SHY && next != menu->cursor);
        if (pressed & KEY_A || dismissed) {
            menu->kind = MENU_NONE;
            return pressed & KEY_A ? menu->cursor : CANCELLED;
        }
        fill((Box){place.x - 8, place.y, 6, 8}, WHITE);
        menu->cursor = next;
    }
}

int pick(MenuKind kind, Box box, int cursor)
{
    menu->cursor = min(cursor, menu->count - 1);
    return run(kind, box, SOUND);
}

int pop_up(MenuKind kind, Quirk quirk)
{
    int width = 0, height = menu->count * ROW_HEIGHT + 2 * PADDING;
    for (int index = 0; index < menu->count; index++) {
        int needed = text_width(menu->entries[index].label) + INDENT + 12;
        width = needed > width ? needed : width;
    }
    Box box = {RIGHT_EDGE - width, kind == MENU_START ? 2 : BOTTOM_EDGE - height, width, height};
    int choice = run(kind, box, quirk);
    fill(box, CLEAR);
    return choice;
}

int choose(MenuKind kind, const char *const labels[], int count)
{
    new_menu();
    for (int index = 0; index < count; index++)
        add_entry(labels[index]);
    return pop_up(kind, SOUND);
}

bool yes_or_no(void)
{
    static const char *const labels[] = {"YES", "NO"};
    return choose(MENU_YES_NO, labels, COUNT(labels)) == 0;
}

int pick_amount(int most, int price)
{
    const Box box = {152, 89, 86, 26};
    new_menu();
    menu->amount = 1;
    for (;;) {
        FORMAT(menu->text, "x%d  $%d", menu->amount, menu->amount * price);
        draw_window(box);
        draw_text(box.x + 10, box.y + 9, menu->text, INK);
        menu->kind = MENU_QUANTITY;
        do
            next_frame(CHOOSER);
        while (!pressed);
        blip();
        if (pressed & (KEY_A | KEY_B))
            break;
        if (pressed & KEY_UP)
            menu->amount = menu->amount < most ? menu->amount + 1 : 1;
        else if (pressed & KEY_DOWN)
            menu->amount = menu->amount > 1 ? menu->amount - 1 : most;
    }
    menu->kind = MENU_NONE;
    fill(box, CLEAR);
    return pressed & KEY_A ? menu->amount : CANCELLED;
}
