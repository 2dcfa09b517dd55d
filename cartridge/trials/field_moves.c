/* What stands in the way, and what gets past it. */
#include "trials.h"

bool knows(int move)
{
    for (int slot = 0; slot < game.party_size * MOVE_SLOTS; slot++)
        if (species[game.party[slot / MOVE_SLOTS].species].moves[slot % MOVE_SLOTS] == move)
            return true;
    return false;
}

static bool uses(int move)
{
    if (!knows(move)) {
        say("That would take %s.", moves[move].name);
        return false;
    }
    if (!ask("Use %s?", moves[move].name))
        return false;
    say("The team used %s!", moves[move].name);
    return true;
}

void note_arrival(void)
{
    extras.strength = false;
    if (game.map == LOWER_FLOOR || game.map == UPPER_FLOOR)
        extras.lift_is_up = game.map == UPPER_FLOOR;
}

/* No map here has tall grass. */
void wild_encounter(void) {}

void tree(void)
{
    speaker->present = !uses(CUT);
}

void boulder(void)
{
    extras.strength |= uses(STRENGTH);
}

void touch(Spot at)
{
    if (tile_at(at)->ground == GROUND_WATER && PLAYER->elevation == HEIGHT_SHORE && uses(SURF))
        march(PLAYER, PLAYER->facing);
    close_dialog();
}

void bump(Direction direction)
{
    Spot ahead = beside(PLAYER->at, direction);
    Actor *other = actor_at(ahead);
    if (other && other->look == LOOK_BOULDER) {
        if (extras.strength && can_enter(other, beside(ahead, direction)))
            march(other, direction);
    } else if (PLAYER->elevation == HEIGHT_WATER && !other && !tile_at(ahead)->solid) {
        march(PLAYER, direction);
    }
}

void hole(void)
{
    go_to(LOWER_FLOOR, PLAYER->at, SOUTH);
}

void floor_switch(void)
{
    game.flags ^= 1u << FLAG_DOORMAN;
    march(&game.actors[1], has(FLAG_DOORMAN) ? WEST : EAST);
}

void lift_panel(void)
{
    static const char *const floors[] = {"1F", "2F"};
    show("Which floor?");
    int floor = choose(MENU_CHOICE, floors, COUNT(floors));
    if (floor != CANCELLED)
        extras.lift_is_up = floor;
}

void lift_door(void)
{
    go_to(extras.lift_is_up ? UPPER_FLOOR : LOWER_FLOOR, (Spot){3, 1}, SOUTH);
}
