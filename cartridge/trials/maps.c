/* Who and what is on each map. The terrain is in maps/. */
#include "assets.h"
#include "listing.h"
#include "trials.h"

const Look looks[LOOK_LANTERN + 1] = {
    [LOOK_HERO] = {"child", sprite_hero},         [LOOK_NURSE] = {"nurse", sprite_clerk},
    [LOOK_DOORMAN] = {"doorman", sprite_doorman}, [LOOK_TREE] = {"tree", sprite_sapling},
    [LOOK_BOULDER] = {"boulder", sprite_boulder},
};

static void gatekeeper(void)
{
    say("I go by the switch.");
}

const Map maps[MAP_COUNT] = {
    [MEADOW] =
        {
            .id = "meadow",
            .name = "MEADOW",
            .layout = &layout_meadow,
            PEOPLE(PERSON(8, 4, LOOK_TREE, tree, STILL), PERSON(4, 8, LOOK_BOULDER, boulder, STILL)),
            WARPS({{1, 2}, BY_STEP, CENTER, {4, 4}}, {{5, 2}, BY_STEP, LOWER_FLOOR, {1, 4}},
                  {{16, 4}, BY_STEP, FAR_SHORE, {1, 2}}),
        },
    [CENTER] =
        {
            .id = "meadow/pokemon-center-1f",
            .name = "MEADOW Center",
            .layout = &layout_center,
            PEOPLE(PERSON(4, 0, LOOK_NURSE, nurse, STILL)),
            SIGNS({{7, 1}, computer}),
            WARPS({{4, 5}, BY_STEP, MEADOW, {1, 3}}),
        },
    [LOWER_FLOOR] =
        {
            .id = "tower/1f",
            .name = "TOWER 1F",
            .layout = &layout_lower,
            PEOPLE(PERSON(3, 1, LOOK_DOORMAN, gatekeeper, .flag = FLAG_DOORMAN, .after = {2, 1})),
            TRAPS({{8, 1}, floor_switch}),
            WARPS({{1, 5}, BY_STEP, MEADOW, {5, 3}}, {{3, 0}, BY_STEP, LIFT, {1, 2}},
                  {{4, 4}, BY_STEP, LOWER_FLOOR, {7, 4}},
                  {{7, 4}, BY_STEP, LOWER_FLOOR, {4, 4}}),
        },
    [UPPER_FLOOR] =
        {
            .id = "tower/2f",
            .name = "TOWER 2F",
            .layout = &layout_upper,
            TRAPS({{11, 3}, hole}),
            WARPS({{3, 0}, BY_STEP, LIFT, {1, 2}}),
        },
    [LIFT] =
        {
            .id = "tower/lift",
            .name = "TOWER Lift",
            .layout = &layout_lift,
            SIGNS({{0, 0}, lift_panel}),
            TRAPS({{1, 3}, lift_door}),
            WARPS({{1, 3}, BY_SCRIPT, 0, {0, 0}}),
        },
    [FAR_SHORE] =
        {
            .id = "far-shore",
            .name = "FAR SHORE",
            .layout = &layout_far_shore,
            WARPS({{1, 1}, BY_STEP, MEADOW, {16, 5}}),
        },
};
