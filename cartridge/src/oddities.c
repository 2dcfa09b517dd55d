/* The Hall of Oddities: each way in which a game can thwart an action. None is part of the story,
 * and none holds the player for ever. */
#include "world.h"

enum { SHEEP = 80, DAWDLES = 12, DAWDLE_FRAMES = 180, BRIEF_FRAMES = 120, LONG_FRAMES = 900 };

/* Saying yes keeps the door shut, so an agreeable explorer stays on the story's path. */
void doorman(void)
{
    if (has(FLAG_DOORMAN)) {
        say("Mind the glass.");
    } else if (ask("This hall holds only oddities. Will you keep to your errand?")) {
        say("Very wise.");
    } else {
        say("On your own head be it.");
        set(FLAG_DOORMAN);
        march(speaker, same(PLAYER->at, beside(speaker->at, EAST)) ? SOUTH : EAST);
        speaker->facing = SOUTH;
    }
}

/* More boxes than an action has presses. */
void shepherd(void)
{
    for (int sheep = 1; sheep <= SHEEP; sheep++)
        say("%d", sheep);
    say("That is all my sheep.");
}

/* More frames than an action may run. */
void dawdler(void)
{
    for (int thought = 1; thought <= DAWDLES; thought++) {
        show("Thought %d...", thought);
        wait(DAWDLE_FRAMES);
        await_press();
    }
}

/* A choice that is no menu. A does nothing until a hand is picked; B walks away. */
void riddler(void)
{
    show("Which hand? Press left or right, then A.");
    int hand = 0;
    do {
        next_frame(ODDITY);
        if (pressed & KEY_B)
            return;
        if (direction_of(pressed) != NOWHERE) {
            hand = pressed;
            fill((Box){200, 140, 32, 10}, WHITE);
            draw_text(200, 140, hand & KEY_LEFT ? "LEFT" : "RIGHT", RED);
        }
    } while (!hand || !(pressed & KEY_A));
    say(hand & KEY_LEFT ? "A button! Keep it." : "Empty!");
}

static int offer_drinks(Quirk quirk)
{
    new_menu();
    add_entry("TEA");
    add_entry("COCOA");
    add_entry("CIDER");
    return pop_up(MENU_CHOICE, quirk);
}

void sticky_menu(void)
{
    show("A drink? The cider is off.");
    say(offer_drinks(STICKY) == CANCELLED ? "Suit yourself." : "Enjoy!");
}

void shy_menu(void)
{
    show("A drink? Do not dither.");
    say(offer_drinks(SHY) == CANCELLED ? "Too slow!" : "Enjoy!");
}

void guest_book(void)
{
    say("A guest book. Q jams, X types Y, and Z slams it shut.");
    bool signed_it = type_name(true);
    open_field();
    say(signed_it ? "Thank you for signing." : "Slam!");
}

void brief_plate(void)
{
    wait(BRIEF_FRAMES);
}

void long_plate(void)
{
    wait(LONG_FRAMES);
}
