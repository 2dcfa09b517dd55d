/* Maps, the people on them, and their scripts. */
#pragma once

#include "ui.h"

#define PLAYER (&game.actors[0])

/* Pixels a frame. A tile has 16. */
enum { WALK = 1, RUN = 2 };

static inline const Map *here(void)
{
    return &maps[game.map];
}

static inline bool same(Spot a, Spot b)
{
    return a.x == b.x && a.y == b.y;
}

static inline Spot beside(Spot at, Direction direction)
{
    return (Spot){at.x + (direction == EAST) - (direction == WEST),
                  at.y + (direction == SOUTH) - (direction == NORTH)};
}

static inline const Metatile *tile_at(Spot at)
{
    const Layout *layout = here()->layout;
    return &layout->metatiles[layout->cells[at.y * layout->stride + at.x]];
}

/* actors.c */
void populate(MapId map);
Actor *actor_at(Spot at);
bool can_enter(const Actor *actor, Spot at);
void begin_step(Actor *actor, Direction direction, int pace);
void move_actors(void);
void wander(void);
/* One whole step, for scripts. */
void march(Actor *actor, Direction direction);

/* view.c */
/* Puts the map on a dark screen; the next fade_in shows it. */
void open_field(void);
/* Draws the row or column that a step this way brings into view. */
void reveal(Direction direction);

/* field.c */
/* Whoever the running script was started by talking to. */
extern Actor *speaker;

const Event *event_at(const Event *events, int count, Spot at);
void go_to(MapId map, Spot at, Direction facing);
_Noreturn void roam(void);

/* The player has pressed A at a bare tile, or walked into something. */
#ifdef TRIALS
void touch(Spot at);
void bump(Direction direction);
#else
#define touch(at) (void)0
#define bump(direction) (void)0
#endif

/* story.c */
Script telescope, gran, keeper, rival, town_gate, girl, parcel, warden, lantern;
Script town_sign, workshop_sign, trail_sign, tower_sign;
void note_arrival(void);
void wild_encounter(void);

/* oddities.c */
Script doorman, shepherd, dawdler, riddler, sticky_menu, shy_menu, guest_book;
Script brief_plate, long_plate;

/* shop.c */
Script clerk;
