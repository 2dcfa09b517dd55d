/* The text box, menus and the keyboard. */
#pragma once

#include "engine.h"

/* dialog.c */
#define TEXT_BOX ((Box){2, 116, 236, 42})

/* Prints a text and leaves its last box up. Words wrap, a third line scrolls, \f starts a box. */
__attribute__((format(printf, 1, 2))) void show(const char *pattern, ...);
void await_press(void);
void close_dialog(void);
#define say(...) (show(__VA_ARGS__), await_press())
#define ask(...) (show(__VA_ARGS__), yes_or_no())

/* menu.c */
enum { CANCELLED = -1 };

typedef enum {
    SOUND,
    STICKY, /* The cursor will not move onto the last entry. */
    SHY,    /* The menu closes as soon as the cursor moves. */
} Quirk;

void new_menu(void);
Entry *add_entry(const char *label);
/* Shows the entries until A gives one's index or B gives CANCELLED. The window stays up. */
int pick(MenuKind kind, Box box, int cursor);
/* The same in a window that fits the entries, stands on the text box and closes afterwards. */
int pop_up(MenuKind kind, Quirk quirk);
int choose(MenuKind kind, const char *const labels[], int count);
bool yes_or_no(void);
/* A number from 1 to `most`, or CANCELLED. */
int pick_amount(int most, int price);

/* keyboard.c */
/* Leaves the name in game.keyboard.typed. False if the screen closed without one. */
bool type_name(bool guest_book);
