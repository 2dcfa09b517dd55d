/* From power-on to the bedroom. */
#include "assets.h"
#include "world.h"

enum { POCKET_MONEY = 500 };

static void title(void)
{
    const Box prompt = {104, 144, 72, 10};
    game.gathering_entropy = true;
    open_backdrop(SCREEN_STORY, &backdrop_title, NULL);
    fade_in();
    new_menu();
    add_entry("START");
    game.menu.kind = MENU_TITLE;
    for (int frame = 0; !(pressed & (KEY_A | KEY_START)); frame++) {
        if (frame % 64 == 0)
            draw_text(prompt.x, prompt.y, "PRESS START", YELLOW);
        if (frame % 64 == 48)
            fill(prompt, CLEAR);
        next_frame(CHOOSER);
    }
    game.menu.kind = MENU_NONE;
    reseed();
}

static void introduction(void)
{
    open_backdrop(SCREEN_STORY, &backdrop_vale, NULL);
    say("Every night, the lantern on the hill guides the boats home.\f"
        "Tonight it has gone out. Amélie, who keeps the critters of the vale, is looking for "
        "someone brave.");
    game.gathering_entropy = true;
    type_name(false);
    FORMAT(game.name, "%s", game.keyboard.typed[0] ? game.keyboard.typed : "ROBIN");
    reseed();
}

int main(void)
{
    start_engine();
    title();
    introduction();
    game.money = POCKET_MONEY;
    go_to(BEDROOM, (Spot){4, 4}, SOUTH);
    roam();
}
