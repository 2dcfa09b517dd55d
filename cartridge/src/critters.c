/* Species, moves and items, and their arithmetic. */
#include "assets.h"
#include "team.h"

enum { HP_PER_LEVEL = 3, TOP_LEVEL = 20 };

const char *const type_names[] = {"PLAIN", "FLAME", "TIDE", "LEAF"};

/* An opponent uses only its first two moves. */
const Species species[] = {
    [CINDLE] = {"CINDLE", sprite_cindle, FLAME, 12, {BUMP, CINDER_PUFF, STARE, HUM}},
    [PUDDLET] = {"PUDDLET", sprite_puddlet, TIDE, 12, {BUMP, SPLISH, STARE, HUM}},
    [BURRLY] = {"BURRLY", sprite_burrly, LEAF, 12, {BUMP, BURR_TOSS, STARE, HUM}},
    [PIPWING] = {"PIPWING", sprite_pipwing, PLAIN, 10, {FLAP, STARE}},
    [PEBBIT] = {"PEBBIT", sprite_pebbit, PLAIN, 7, {BUMP, STARE}},
    [MOTHWICK] = {"MOTHWICK", sprite_mothwick, PLAIN, 16, {BUMP, FLAP}},
};

/* A move of no power makes its user's next hit stronger. */
const Move moves[] = {
    [BUMP] = {"BUMP", PLAIN, 40, 30},    [CINDER_PUFF] = {"CINDER PUFF", FLAME, 60, 10},
    [SPLISH] = {"SPLISH", TIDE, 60, 10}, [BURR_TOSS] = {"BURR TOSS", LEAF, 60, 10},
    [FLAP] = {"FLAP", PLAIN, 40, 30},    [STARE] = {"STARE", PLAIN, 0, 30},
    [HUM] = {"HUM", PLAIN, 0, 1},        [FLOUNDER] = {"FLOUNDER", PLAIN, 20, 0},
};

const Item items[ITEM_COUNT] = {[TONIC] = {"TONIC", 100, 20}, [PLUM_TART] = {"PLUM TART", 300, 50}};

static void heal(Critter *critter)
{
    critter->hp = critter->max_hp;
    for (int slot = 0; slot < MOVE_SLOTS; slot++)
        critter->pp[slot] = moves[species[critter->species].moves[slot]].pp;
}

Critter new_critter(SpeciesId id, int level)
{
    Critter critter = {.species = id, .level = level};
    critter.max_hp = species[id].base_hp + HP_PER_LEVEL * level;
    heal(&critter);
    return critter;
}

bool level_up(Critter *critter)
{
    if (critter->level == TOP_LEVEL)
        return false;
    critter->level++;
    critter->max_hp += HP_PER_LEVEL;
    critter->hp += HP_PER_LEVEL;
    return true;
}

void heal_party(void)
{
    for (int slot = 0; slot < game.party_size; slot++)
        heal(&game.party[slot]);
}

Effect effect_of(const Move *move, const Critter *target)
{
    static const Type prey[] = {[FLAME] = LEAF, [TIDE] = FLAME, [LEAF] = TIDE};
    Type type = species[target->species].type;
    if (move->type == PLAIN || type == PLAIN)
        return ORDINARY;
    return prey[move->type] == type ? STRONG : WEAK;
}

int damage(const Critter *user, const Move *move, const Critter *target)
{
    int points = move->power * user->level / 30 + 2 + roll(&game.random, 2);
    return points * effect_of(move, target) / ORDINARY;
}
