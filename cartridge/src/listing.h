/* For writing the table of maps. */
#pragma once

#define LIST(field, type, ...)                                                                     \
    .field = (const type[]){__VA_ARGS__}, .field##_count = COUNT(((const type[]){__VA_ARGS__}))
#define PEOPLE(...) LIST(people, Person, __VA_ARGS__)
#define SIGNS(...) LIST(signs, Event, __VA_ARGS__)
#define TRAPS(...) LIST(traps, Event, __VA_ARGS__)
#define WARPS(...) LIST(warps, Warp, __VA_ARGS__)
#define PERSON(x, y, look_, script_, ...)                                                          \
    {.at = {x, y}, .facing = SOUTH, .look = look_, .script = script_, __VA_ARGS__}
#define STILL .wanders = false
