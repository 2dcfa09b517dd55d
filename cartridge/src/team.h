/* Critters, items and battles. */
#pragma once

#include "ui.h"

enum { MOST_OF_AN_ITEM = 99, MOST_MONEY = 9999 };

static inline const char *name_of(const Critter *critter)
{
    return species[critter->species].name;
}

/* critters.c */
/* Damage, in thirds. */
typedef enum { WEAK = 2, ORDINARY = 3, STRONG = 4 } Effect;

Critter new_critter(SpeciesId id, int level);
/* False at the top level. */
bool level_up(Critter *critter);
void heal_party(void);
int damage(const Critter *user, const Move *move, const Critter *target);
Effect effect_of(const Move *move, const Critter *target);

/* lists.c */
Script start_menu;
/* Lists the bag in `box`, and returns the item picked or CANCELLED. */
int pick_item(Box box);
/* Says whether an item was used, which in battle closes the bag. */
bool open_bag(void);
/* In battle, returns the slot to send in, or CANCELLED unless `forced`. */
int open_party(bool forced);

/* arena.c */
typedef enum { OURS, THEIRS } Side;

Critter *fighter(Side side);
void open_arena(void);
void draw_panel(Side side);
void enter_arena(Side side);
void leave_arena(Side side);
void empty_arena(void);
void lunge(Side side);
/* Takes health away, a point at a time. */
void wound(Side side, int points);

/* battle.c */
/* Ends on a dark screen. `trainer` is the opponent's name, or NULL for a wild critter. */
Outcome battle(const char *trainer, Critter foe);
