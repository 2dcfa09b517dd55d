/* The text box. */
#include "assets.h"
#include "ui.h"

enum { LEFT = 14, TOP = 125, LINE_HEIGHT = 15, WIDTH = 204, LONGEST_TEXT = 400 };

static Dialog *const dialog = &game.dialog;
static int pen_x, pen_y;

/* Copies as many words as fit, and returns the rest of the text. */
static const char *take_line(char *line, const char *text)
{
    int length = 0, fitting = 0;
    for (int width = 0; width <= WIDTH && length < COUNT(dialog->lines[0]); length++) {
        char letter = text[length];
        if (letter == ' ' || letter == '\f' || !letter)
            fitting = length;
        if (letter == '\f' || !letter)
            break;
        width += font[(u8)letter].advance;
    }
    memcpy(line, text, fitting);
    line[fitting] = '\0';
    return text + fitting + (text[fitting] == ' ');
}

/* A letter every other frame, or two a frame once A or B has been pressed and is held. */
static void print_line(int row)
{
    const char *line = dialog->lines[row];
    if (*line) {
        pen_x = LEFT;
        pen_y = TOP + row * LINE_HEIGHT;
    }
    while (*line) {
        next_frame(PRINTER);
        dialog->hurried = (dialog->hurried ? held : pressed) & (KEY_A | KEY_B);
        for (int letters = dialog->hurried ? 2 : ticks & 1; letters && *line; letters--)
            pen_x = draw_letter(pen_x, pen_y, *line++, INK);
    }
}

static const char *print_box(const char *text, bool scrolled)
{
    bool was_open = dialog->open;
    if (was_open)
        fill((Box){8, TOP, 224, 2 * LINE_HEIGHT - 2}, WHITE);
    else
        draw_window(TEXT_BOX);

    Dialog next = {.open = true, .printing = true, .scrolled = scrolled};
    if (scrolled) {
        FORMAT(next.lines[0], "%s", dialog->lines[1]);
        draw_text(LEFT, TOP, next.lines[0], INK);
    } else {
        text = take_line(next.lines[0], text);
    }
    text = take_line(next.lines[1], text);
    *dialog = next;

    for (int row = scrolled; row < 2; row++)
        print_line(row);
    dialog->printing = false;
    return text;
}

void show(const char *pattern, ...)
{
    char text[LONGEST_TEXT];
    va_list values;
    va_start(values, pattern);
    format_list(text, sizeof text, pattern, values);
    va_end(values);

    fade_in();
    for (const char *rest = print_box(text, false); *rest;) {
        await_press();
        rest = *rest == '\f' ? print_box(rest + 1, false) : print_box(rest, true);
    }
}

void await_press(void)
{
    draw_letter(pen_x + 3, pen_y, '~', RED);
    do
        next_frame(READER);
    while (!(pressed & (KEY_A | KEY_B)));
    fill((Box){pen_x + 3, pen_y, 8, 8}, WHITE);
    blip();
}

void close_dialog(void)
{
    if (dialog->open) {
        dialog->open = false;
        fill(TEXT_BOX, CLEAR);
    }
}
