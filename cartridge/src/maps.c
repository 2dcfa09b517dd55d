/* Who and what is on each map. The terrain is in maps/. */
#include "assets.h"
#include "listing.h"
#include "world.h"

const Look looks[] = {
    [LOOK_HERO] = {"child", sprite_hero},         [LOOK_GRAN] = {"old woman", sprite_gran},
    [LOOK_KEEPER] = {"keeper", sprite_keeper},    [LOOK_RIVAL] = {"boy", sprite_rival},
    [LOOK_CLERK] = {"clerk", sprite_clerk},       [LOOK_GIRL] = {"girl", sprite_girl},
    [LOOK_DOORMAN] = {"doorman", sprite_doorman}, [LOOK_WARDEN] = {"warden", sprite_warden},
    [LOOK_TINKER] = {"tinker", sprite_tinker},    [LOOK_PARCEL] = {"parcel", sprite_parcel},
    [LOOK_LANTERN] = {"lantern", sprite_lantern},
};

const Map maps[MAP_COUNT] = {
    [BEDROOM] =
        {
            .id = "willow-hollow/home-2f",
            .name = "WILLOW HOLLOW Home 2F",
            .layout = &layout_bedroom,
            SIGNS({{5, 2}, telescope}),
            WARPS({{8, 2}, BY_STEP, HOME, {8, 3}}),
        },
    [HOME] =
        {
            .id = "willow-hollow/home-1f",
            .name = "WILLOW HOLLOW Home 1F",
            .layout = &layout_home,
            PEOPLE(PERSON(3, 3, LOOK_GRAN, gran, STILL)),
            WARPS({{8, 2}, BY_STEP, BEDROOM, {8, 3}}, {{4, 6}, BY_MAT, TOWN, {5, 7}}),
        },
    [TOWN] =
        {
            .id = "willow-hollow",
            .name = "WILLOW HOLLOW",
            .layout = &layout_town,
            PEOPLE(PERSON(12, 2, LOOK_RIVAL, rival, .flag = FLAG_RIVAL_BATTLE),
                   PERSON(10, 12, LOOK_GIRL, girl, .wanders = true),
                   PERSON(16, 17, LOOK_DOORMAN, doorman, .flag = FLAG_DOORMAN, .after = {17, 17})),
            SIGNS({{9, 9}, town_sign}, {{13, 6}, workshop_sign}),
            TRAPS({{10, 1}, town_gate}, {{11, 1}, town_gate}),
            WARPS({{5, 6}, BY_DOOR, HOME, {4, 6}}, {{16, 6}, BY_DOOR, WORKSHOP, {4, 6}},
                  {{5, 13}, BY_DOOR, SHOP, {4, 6}}, {{16, 16}, BY_DOOR, HALL, {7, 11}}),
            .seams[NORTH] = TRAIL,
        },
    [WORKSHOP] =
        {
            .id = "willow-hollow/workshop",
            .name = "WILLOW HOLLOW Workshop",
            .layout = &layout_workshop,
            PEOPLE(PERSON(4, 3, LOOK_KEEPER, keeper, STILL)),
            WARPS({{4, 6}, BY_MAT, TOWN, {16, 7}}),
        },
    [SHOP] =
        {
            .id = "willow-hollow/shop",
            .name = "WILLOW HOLLOW Shop",
            .layout = &layout_shop,
            PEOPLE(PERSON(4, 2, LOOK_CLERK, clerk, STILL)),
            WARPS({{4, 6}, BY_MAT, TOWN, {5, 14}}),
        },
    [HALL] =
        {
            .id = "willow-hollow/hall-of-oddities",
            .name = "WILLOW HOLLOW Hall of Oddities",
            .layout = &layout_hall,
            PEOPLE(PERSON(1, 2, LOOK_TINKER, shepherd, STILL),
                   PERSON(3, 2, LOOK_GRAN, dawdler, STILL),
                   PERSON(5, 2, LOOK_DOORMAN, riddler, STILL),
                   PERSON(9, 2, LOOK_CLERK, sticky_menu, STILL),
                   PERSON(11, 2, LOOK_GIRL, shy_menu, STILL)),
            SIGNS({{13, 2}, guest_book}),
            TRAPS({{5, 11}, brief_plate}, {{9, 11}, long_plate}, {{11, 8}, NULL}),
            WARPS({{7, 11}, BY_MAT, TOWN, {16, 17}}, {{7, 2}, BY_TOUCH, BEDROOM, {4, 4}}),
        },
    [TRAIL] =
        {
            .id = "fern-trail",
            .name = "FERN TRAIL",
            .layout = &layout_trail,
            PEOPLE(PERSON(15, 12, LOOK_PARCEL, parcel, .flag = FLAG_PARCEL)),
            SIGNS({{9, 20}, trail_sign}, {{13, 5}, tower_sign}),
            WARPS({{11, 5}, BY_DOOR, TOWER, {3, 6}}),
            .seams[SOUTH] = TOWN,
        },
    [TOWER] =
        {
            .id = "fern-trail/lantern-tower",
            .name = "FERN TRAIL Lantern Tower",
            .layout = &layout_tower,
            PEOPLE(PERSON(3, 3, LOOK_WARDEN, warden, .flag = FLAG_WARDEN, .after = {1, 3}),
                   PERSON(3, 2, LOOK_LANTERN, lantern, STILL)),
            WARPS({{3, 6}, BY_MAT, TRAIL, {11, 6}}),
        },
};
