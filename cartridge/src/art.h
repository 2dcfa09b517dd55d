/* The shapes of what tools/convert.py writes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef int8_t s8;
typedef uint16_t u16;
typedef uint32_t u32;

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { GLYPH_ROWS = 9, TILE_WORDS = 16 };

typedef struct {
    u8 advance;
    u32 rows[GLYPH_ROWS]; /* A mask of four bits a pixel. */
} Glyph;

typedef struct {
    const u32 *tiles;
    const u32 *moved; /* The other phase of the animated tiles, which follow tile 0. */
    u16 count, animated;
} Tileset;

typedef struct {
    const Tileset *tileset;
    u16 tiles[20 * 30];
} Backdrop;

typedef enum {
    GROUND_FLOOR,
    GROUND_GRASS,
    GROUND_WATER,
    GROUND_LEDGE,
    GROUND_COUNTER,
    GROUND_BELT_WEST,
    GROUND_BELT_EAST,
    GROUND_SPINNER_WEST,
    GROUND_SPINNER_EAST,
    GROUND_STOPPER,
    GROUND_ICE,
    GROUND_HOLE,
    GROUND_COMPUTER,
} Ground;

/* A ramp joins any two heights, and a bridge keeps the height of whoever enters it. */
enum { HEIGHT_RAMP = 0, HEIGHT_PLATEAU = 4, HEIGHT_BRIDGE = 15 };

typedef struct {
    u16 tiles[8]; /* Four under the people, then four over them. */
    Ground ground;
    bool solid;
    u8 elevation;
} Metatile;

/* A map's part of a sheet. Cells up to eight outside it can be read too. */
typedef struct {
    const u16 *cells;
    const Metatile *metatiles;
    const Tileset *tileset;
    u8 stride, width, height;
    u8 top; /* Its first row's place on the sheet. */
} Layout;
