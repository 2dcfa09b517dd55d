/* The team, and the start. */
#include "assets.h"
#include "trials.h"

const char *const type_names[] = {"PLAIN", "FLAME", "TIDE", "LEAF"};

const Species species[MOTHWICK + 1] = {
    [PUDDLET] = {"PUDDLET", sprite_puddlet, TIDE, 12, {CUT, SURF, STRENGTH}},
    [PIPWING] = {"PIPWING", sprite_pipwing, PLAIN, 10, {FLY}},
};

const Move moves[FLOUNDER + 1] = {
    [CUT] = {"CUT", PLAIN, 50, 10},
    [SURF] = {"SURF", TIDE, 90, 10},
    [STRENGTH] = {"STRENGTH", PLAIN, 80, 10},
    [FLY] = {"FLY", PLAIN, 70, 10},
};

const Item items[ITEM_COUNT] = {[TONIC] = {"TONIC", 100, 20}, [OLD_ROD] = {"OLD ROD", 0, 0}};

int main(void)
{
    start_engine();
    FORMAT(game.name, "ROBIN");
    game.party[0] = (Critter){PUDDLET, 5, 9, 27, {10, 10, 10}};
    game.party[1] = (Critter){PIPWING, 4, 22, 22, {3}};
    game.party_size = PARTY_SIZE;
    game.bag[TONIC] = game.bag[OLD_ROD] = 1;
    go_to(MEADOW, (Spot){3, 5}, SOUTH);
    roam();
}
