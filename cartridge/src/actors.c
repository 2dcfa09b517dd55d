/* Who stands where, and how they step. */
#include "world.h"

enum { WANDER_FRAMES = 64 };

/* Wanderers have luck of their own, so that dawdling in town does not change a battle. */
static u32 whim;

void populate(MapId map)
{
    game.map = map;
    game.visited |= 1 << map;
    whim = game.random;
    for (int index = 1; index < MOST_ACTORS; index++)
        game.actors[index].present = false;
    for (int index = 0; index < here()->people_count; index++) {
        const Person *person = &here()->people[index];
        Spot at = has(person->flag) ? person->after : person->at;
        game.actors[index + 1] = (Actor){.at = at,
                                         .from = at,
                                         .facing = person->facing,
                                         .elevation = tile_at(at)->elevation,
                                         .look = person->look,
                                         .present = at.x || at.y};
    }
}

Actor *actor_at(Spot at)
{
    for (Actor *actor = game.actors; actor < game.actors + MOST_ACTORS; actor++)
        if (actor->present && (same(actor->at, at) || same(actor->from, at)))
            return actor;
    return NULL;
}

bool can_enter(const Actor *actor, Spot at)
{
    const Metatile *tile = tile_at(at);
    const Event *trap = event_at(here()->traps, here()->traps_count, at);
    bool level = tile->elevation == actor->elevation || tile->elevation == HEIGHT_BRIDGE ||
                 tile->elevation == HEIGHT_RAMP || actor->elevation == HEIGHT_RAMP;
    return level && !tile->solid && !actor_at(at) && !(trap && !trap->script);
}

void begin_step(Actor *actor, Direction direction, int pace)
{
    actor->facing = direction;
    actor->from = actor->at;
    actor->at = beside(actor->at, direction);
    actor->pixels_left = 16;
    actor->pace = pace;
    actor->steps++;
    if (tile_at(actor->at)->elevation != HEIGHT_BRIDGE)
        actor->elevation = tile_at(actor->at)->elevation;
    if (actor == PLAYER)
        reveal(direction);
}

void move_actors(void)
{
    for (Actor *actor = game.actors; actor <= game.actors + here()->people_count; actor++)
        if (actor->pixels_left && !(actor->pixels_left -= actor->pace))
            actor->from = actor->at;
}

/* A wanderer keeps within a tile of home. */
void wander(void)
{
    if (ticks % WANDER_FRAMES)
        return;
    for (int index = 0; index < here()->people_count; index++) {
        const Person *person = &here()->people[index];
        Actor *actor = &game.actors[index + 1];
        if (!person->wanders || actor->pixels_left)
            continue;
        actor->facing = roll(&whim, 4);
        Spot to = beside(actor->at, actor->facing);
        int dx = to.x - person->at.x, dy = to.y - person->at.y;
        if (dx * dx <= 1 && dy * dy <= 1 && can_enter(actor, to))
            begin_step(actor, actor->facing, WALK);
    }
}

void march(Actor *actor, Direction direction)
{
    close_dialog();
    begin_step(actor, direction, WALK);
    while (actor->pixels_left) {
        move_actors();
        wait(1);
    }
}
