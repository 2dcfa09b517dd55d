/* The player's controls on a map: turning, stepping, sliding, warping and talking. */
#include "team.h"
#include "world.h"

enum { TURN_FRAMES = 8, CALM_STEPS = 6, ENCOUNTER_ODDS = 8 };

Actor *speaker;
/* Counts steps in grass. A wild battle sets it below zero, and none starts until it is above. */
static int calm;

const Event *event_at(const Event *events, int count, Spot at)
{
    for (int index = 0; index < count; index++)
        if (same(events[index].at, at))
            return &events[index];
    return NULL;
}

static const Warp *warp_at(Spot at, Trigger trigger)
{
    for (int index = 0; index < here()->warps_count; index++)
        if (same(here()->warps[index].at, at) && here()->warps[index].trigger == trigger)
            return &here()->warps[index];
    return NULL;
}

void go_to(MapId map, Spot at, Direction facing)
{
    fade_out();
    game.screen = SCREEN_DARK;
    populate(map);
    *PLAYER = (Actor){.at = at,
                      .from = at,
                      .facing = facing,
                      .elevation = tile_at(at)->elevation,
                      .present = true};
    open_field();
    note_arrival();
    fade_in();
}

static void take(const Warp *warp)
{
    if (warp->trigger == BY_MAT) {
        go_to(warp->map, beside(warp->to, NORTH), SOUTH);
        march(PLAYER, SOUTH);
    } else {
        go_to(warp->map, warp->to, warp->trigger == BY_DOOR ? NORTH : SOUTH);
    }
}

static void run_script(Script *script)
{
    script();
    close_dialog();
    fade_in();
}

static void walking_frame(void)
{
    next_frame(WALKER);
    wander();
}

/* Changes maps, without moving on screen, if the next step leaves this one. */
static void cross_seam(Direction direction)
{
    int y = beside(PLAYER->at, direction).y;
    if (y >= 0 && y < here()->layout->height)
        return;
    populate(here()->seams[direction]);
    PLAYER->at.y = direction == NORTH ? here()->layout->height : -1;
}

/* Moves one tile. The last frame is left for the caller to end, so that what the tile sets off
 * starts without a free frame before it. `arc` is the jump's progress at the start, or -1. */
static void stride(Direction direction, int pace, int arc)
{
    cross_seam(direction);
    begin_step(PLAYER, direction, pace);
    for (;;) {
        move_actors();
        if (arc >= 0) {
            int progress = arc + 16 - PLAYER->pixels_left;
            PLAYER->lift = progress * (32 - progress) / 24;
        }
        if (!PLAYER->pixels_left)
            return;
        walking_frame();
    }
}

/* Lets belts, spinners and ice carry the player until they let go. */
static void slide(void)
{
    for (bool spinning = false;;) {
        Ground ground = tile_at(PLAYER->at)->ground;
        Direction direction = PLAYER->facing;
        spinning |= ground == GROUND_SPINNER_WEST || ground == GROUND_SPINNER_EAST;
        if (ground == GROUND_BELT_WEST || ground == GROUND_SPINNER_WEST)
            direction = WEST;
        else if (ground == GROUND_BELT_EAST || ground == GROUND_SPINNER_EAST)
            direction = EAST;
        else if (ground == GROUND_STOPPER || (ground != GROUND_ICE && !spinning))
            return;
        if (!can_enter(PLAYER, beside(PLAYER->at, direction)))
            return;
        walking_frame();
        stride(direction, RUN, -1);
    }
}

static void arrive(void)
{
    const Warp *stairs = warp_at(PLAYER->at, BY_STEP);
    const Event *trap = event_at(here()->traps, here()->traps_count, PLAYER->at);
    if (stairs) {
        take(stairs);
    } else if (trap) {
        run_script(trap->script);
    } else if (tile_at(PLAYER->at)->ground == GROUND_GRASS && ++calm > 0 &&
               roll(&game.random, ENCOUNTER_ODDS) == 0) {
        calm = -CALM_STEPS;
        run_script(wild_encounter);
    }
}

static void turn(Direction direction)
{
    PLAYER->facing = direction;
    game.moving = true;
    for (int frame = 1; frame < TURN_FRAMES; frame++) {
        move_actors();
        walking_frame();
    }
    game.moving = false;
}

/* Tries to go one tile, and says whether the player is now under way. */
static bool push(Direction direction)
{
    Spot ahead = beside(PLAYER->at, direction);
    const Warp *mat = direction == SOUTH ? warp_at(PLAYER->at, BY_MAT) : NULL;
    const Warp *door = direction == NORTH ? warp_at(ahead, BY_DOOR) : NULL;
    bool jump = direction == SOUTH && tile_at(ahead)->ground == GROUND_LEDGE;
    PLAYER->facing = direction;
    if (door)
        march(PLAYER, NORTH);
    if (door || mat) {
        take(door ? door : mat);
        return false;
    }
    if (!jump && !can_enter(PLAYER, ahead)) {
        bump(direction);
        move_actors();
        return false;
    }

    game.moving = true;
    if (jump) {
        stride(SOUTH, WALK, 0);
        walking_frame();
        stride(SOUTH, WALK, 16);
    } else {
        stride(direction, held & KEY_B ? RUN : WALK, -1);
        slide();
    }
    game.moving = false;
    arrive();
    return true;
}

static void interact(void)
{
    Spot ahead = beside(PLAYER->at, PLAYER->facing);
    const Event *sign = event_at(here()->signs, here()->signs_count, ahead);
    const Warp *mirror = warp_at(ahead, BY_TOUCH);
    if (tile_at(ahead)->ground == GROUND_COUNTER)
        ahead = beside(ahead, PLAYER->facing);
    speaker = actor_at(ahead);
    if (speaker) {
        for (; speaker->pixels_left; wait(1))
            move_actors();
        speaker->facing = PLAYER->facing ^ 1;
        run_script(here()->people[speaker - game.actors - 1].script);
    } else if (sign) {
        run_script(sign->script);
    } else if (mirror) {
        take(mirror);
    } else {
        touch(ahead);
    }
}

void roam(void)
{
    /* From a standstill, a new direction first turns the player. */
    for (bool under_way = false;;) {
        walking_frame();
        Direction direction = direction_of(held);
        bool was_under_way = under_way;
        under_way = false;
        if (pressed & KEY_A)
            interact();
        else if (pressed & KEY_START)
            run_script(start_menu);
        else if (direction == NOWHERE)
            move_actors();
        else if (direction != PLAYER->facing && !was_under_way)
            turn(direction);
        else
            under_way = push(direction);
    }
}
