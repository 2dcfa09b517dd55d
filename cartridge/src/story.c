/* The main story: fetch a critter, get past Rook, beat the warden, light the lantern. */
#include "assets.h"
#include "team.h"
#include "world.h"

static const u32 *portrait;

static void paint_portrait(void)
{
    put_sprite(portrait, 60, 30, SPRITE_LARGE | SPRITE_FLIPPED);
}

static void receive(ItemId item, const char *verb)
{
    game.bag[item] = min(game.bag[item] + 1, MOST_OF_AN_ITEM);
    show("%s %s a %s!", game.name, verb, items[item].name);
    fanfare();
    await_press();
}

static void go_home(void)
{
    heal_party();
    go_to(HOME, (Spot){4, 3}, WEST);
}

/* Losing costs nothing but the walk back. */
static Outcome fight(const char *trainer, SpeciesId foe, int level)
{
    Outcome outcome = battle(trainer, new_critter(foe, level));
    if (outcome == LOST) {
        go_home();
        say("Gran: There, there. A nap has put your critters right.");
    } else {
        open_field();
    }
    return outcome;
}

void note_arrival(void)
{
    if (game.map == TOWN)
        set(FLAG_LEFT_HOME);
    if (game.map == TOWER)
        set(FLAG_TOWER);
}

void wild_encounter(void)
{
    SpeciesId foe = roll(&game.random, 3) ? PEBBIT : PIPWING;
    fight(NULL, foe, 2 + roll(&game.random, 2));
}

/* The screen that no decoder knows. */
void telescope(void)
{
    open_backdrop(SCREEN_TELESCOPE, has(FLAG_COMPLETE) ? &backdrop_beacon : &backdrop_vale, NULL);
    draw_text(8, 146, "Press A or B to look away.", WHITE);
    fade_in();
    do
        next_frame(ODDITY);
    while (!(pressed & (KEY_A | KEY_B)));
    open_field();
}

void gran(void)
{
    if (!has(FLAG_GRANS_TONIC)) {
        say("Gran: Amélie wants you at her workshop, just east of here. Take this, and mind "
            "that you keep out of the tall grass until you have a critter.");
        set(FLAG_GRANS_TONIC);
        receive(TONIC, "got");
    } else {
        heal_party();
        say("Gran: Sit a moment, dear. There, all rested!");
    }
}

static SpeciesId choose_starter(void)
{
    const char *const names[] = {species[CINDLE].name, species[PUDDLET].name, species[BURRLY].name};
    for (;;) {
        show("Which critter will you take?");
        int choice = choose(MENU_CHOICE, names, COUNT(names));
        if (choice == CANCELLED)
            continue;
        portrait = species[choice].sprite;
        open_backdrop(SCREEN_STORY, &backdrop_cloth, paint_portrait);
        bool sure = ask("%s, the %s critter?", names[choice], type_names[species[choice].type]);
        if (sure)
            return choice;
        open_field();
    }
}

void keeper(void)
{
    if (has(FLAG_STARTER)) {
        say("Amélie: The tower is north, past FERN TRAIL. Bonne chance!");
        return;
    }
    if (!ask("Amélie: %s! Will you go and light the lantern for us?", game.name)) {
        say("Come back when you are ready.");
        return;
    }
    SpeciesId starter = choose_starter();
    game.party[0] = new_critter(starter, 5);
    game.party[1] = new_critter(PIPWING, 4);
    game.party_size = PARTY_SIZE;
    set(FLAG_STARTER);
    show("%s received %s!", game.name, species[starter].name);
    fanfare();
    portrait = sprite_pipwing;
    say("PIPWING hops along too!");
    open_field();
    say("Amélie: Now head north. And come by for a café au lait afterwards!");
}

void rival(void)
{
    static const SpeciesId counter[] = {[CINDLE] = PUDDLET, [PUDDLET] = BURRLY, [BURRLY] = CINDLE};
    if (!has(FLAG_STARTER)) {
        say("Rook: No critter, no trail! See Amélie in the house with the green roof.");
        return;
    }
    say("Rook: So you have a critter too? Show me what it can do!");
    const Critter *starter = &game.party[game.party[0].species == PIPWING];
    Outcome outcome = fight("Rook", counter[starter->species], 4);
    set(FLAG_RIVAL_BATTLE);
    if (outcome == WON) {
        heal_party();
        say("Rook: Not bad! I have patched up your critters. The trail is yours.");
        fade_out();
        populate(TOWN);
        open_field();
    }
}

void town_gate(void)
{
    if (has(FLAG_RIVAL_BATTLE))
        return;
    rival();
    if (!has(FLAG_STARTER))
        march(PLAYER, SOUTH);
}

void girl(void)
{
    say("Hold B to run! I only ever stroll.");
}

void parcel(void)
{
    speaker->present = false;
    set(FLAG_PARCEL);
    receive(PLUM_TART, "found");
}

void warden(void)
{
    if (has(FLAG_WARDEN)) {
        say("Warden: The lantern is in good hands.");
        return;
    }
    heal_party();
    say("Warden: MOTHWICK has drunk the flame, and guards the lantern.\f"
        "Your critters are rested. Now calm it, if you can!");
    if (fight("The warden", MOTHWICK, 6) == WON) {
        set(FLAG_WARDEN);
        say("Warden: Well done. Go on, light it!");
        Direction away = PLAYER->at.x < speaker->at.x ? EAST : WEST;
        march(speaker, away);
        march(speaker, away);
        speaker->facing = SOUTH;
    }
}

void lantern(void)
{
    if (has(FLAG_COMPLETE)) {
        say("The lantern burns bright.");
        return;
    }
    if (!ask("The lantern is cold. Light it?"))
        return;
    open_backdrop(SCREEN_STORY, &backdrop_beacon, NULL);
    show("Light sweeps over the vale once more!");
    fanfare();
    set(FLAG_COMPLETE);
    say("The boats find their way home, and so does %s.\fTHE END", game.name);
    go_home();
}

void town_sign(void)
{
    say("WILLOW HOLLOW\fSmall, but well lit. Usually.");
}

void workshop_sign(void)
{
    say("Amélie's workshop and café");
}

void trail_sign(void)
{
    say("FERN TRAIL: north to the LANTERN TOWER");
}

void tower_sign(void)
{
    say("LANTERN TOWER. Please wipe your feet.");
}
