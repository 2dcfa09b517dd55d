/* The Proving Ground: an image for tests, with what the practice cartridge lacks. The decoder's
 * part is crates/gba_core/src/games/practice/trials.rs. */
#pragma once

#include "team.h"
#include "world.h"

enum { MEADOW, CENTER, LOWER_FLOOR, UPPER_FLOOR, LIFT, FAR_SHORE };
enum { LOOK_NURSE = LOOK_CLERK, LOOK_TREE = LOOK_PARCEL, LOOK_BOULDER = LOOK_LANTERN };
enum { OLD_ROD = PLUM_TART };
enum { HEIGHT_WATER = 1, HEIGHT_SHORE = 3 };
enum { OPTIONS = 3 };

typedef struct {
    bool strength, lift_is_up;
    bool holds_tonic[PARTY_SIZE];
    Critter boxed; /* Of level 0 while the box is empty. */
    u8 options[OPTIONS];
} Extras;

/* In the work RAM that the engine leaves alone, which starts at zero. */
#define extras (*(Extras *)0x02000000)

/* field_moves.c */
Script tree, boulder, hole, floor_switch, lift_panel, lift_door;
bool knows(int move);

/* errands.c */
Script nurse, computer;

/* main.c */
enum { CUT = 1, SURF, STRENGTH, FLY };
