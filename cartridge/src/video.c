/* Three layers (the text canvas, what hangs over people, the ground), sprites and fades. */
#include "assets.h"
#include "engine.h"
#include "hardware.h"

enum { CANVAS, OVER, UNDER };
enum { FIRST_SCREENBLOCK = 12, TILE_CHARBLOCK = 2, SPRITE_CHARBLOCK = 4 };
enum { MOST_SPRITES = 12, HIDDEN = 0x200, BLACK = 16, ANIMATION_FRAMES = 32 };

static const Tileset *current_tileset;
static Painter *current_painter;
static const u32 *loaded[MOST_SPRITES];
static int sprite_count, darkness;

static volatile u16 *tilemap(int layer)
{
    return SCREENBLOCK(FIRST_SCREENBLOCK + layer);
}

void start_video(void)
{
    BLDCNT = 0xFF;
    BLDY = darkness = BLACK;
    copy_words(BG_PALETTE, palette, 128);
    copy_words(OBJ_PALETTE, palette, 128);
    BGCNT(CANVAS) = FIRST_SCREENBLOCK << 8;
    for (int layer = OVER; layer <= UNDER; layer++)
        BGCNT(layer) = (FIRST_SCREENBLOCK + layer) << 8 | 0x80 | TILE_CHARBLOCK << 2 | layer;
    /* The canvas's tiles run down the columns, so a column of pixels is one run of words. */
    for (int x = 0; x < 30; x++)
        for (int y = 0; y < 20; y++)
            tilemap(CANVAS)[y * 32 + x] = x * 20 + y;
    for (int slot = 0; slot < 128; slot++)
        OAM[slot * 4] = HIDDEN;
    DISPCNT = 0x1740;
}

void paint_frame(void)
{
    int before = sprite_count;
    sprite_count = 0;
    if (current_painter)
        current_painter();
    for (int slot = sprite_count; slot < before; slot++)
        OAM[slot * 4] = HIDDEN;

    const Tileset *set = current_tileset;
    if (set && set->animated && ticks % ANIMATION_FRAMES == 0) {
        const u32 *phase = ticks & ANIMATION_FRAMES ? set->moved : set->tiles + TILE_WORDS;
        copy_words(CHARBLOCK(TILE_CHARBLOCK) + TILE_WORDS, phase, set->animated * TILE_WORDS);
    }
}

static void fade_to(int level)
{
    while (darkness != level) {
        BLDY = darkness += darkness < level ? 2 : -2;
        wait(1);
    }
}

void fade_in(void)
{
    fade_to(0);
}

void fade_out(void)
{
    fade_to(BLACK);
}

void open_screen(const Tileset *tileset, Painter *painter)
{
    fade_out();
    game.screen = SCREEN_DARK;
    game.dialog.open = false;
    current_tileset = tileset;
    current_painter = painter;
    memset(loaded, 0, sizeof loaded);
    fill((Box){0, 0, 240, 160}, CLEAR);
    copy_words(CHARBLOCK(TILE_CHARBLOCK), tileset->tiles, tileset->count * TILE_WORDS);
}

void open_backdrop(Screen screen, const Backdrop *backdrop, Painter *painter)
{
    open_screen(backdrop->tileset, painter);
    for (int y = 0; y < 20; y++) {
        for (int x = 0; x < 30; x++) {
            tilemap(UNDER)[y * 32 + x] = backdrop->tiles[y * 30 + x];
            tilemap(OVER)[y * 32 + x] = 0;
        }
    }
    scroll_to(0, 0);
    game.screen = screen;
}

void put_metatile(int x, int y, const Metatile *metatile)
{
    for (int corner = 0; corner < 4; corner++) {
        int index = ((y & 15) * 2 + corner / 2) * 32 + (x & 15) * 2 + corner % 2;
        tilemap(UNDER)[index] = metatile->tiles[corner];
        tilemap(OVER)[index] = metatile->tiles[4 + corner];
    }
}

void scroll_to(int x, int y)
{
    for (int layer = OVER; layer <= UNDER; layer++) {
        BGHOFS(layer) = x;
        BGVOFS(layer) = y;
    }
}

void put_sprite(const u32 *image, int x, int y, int style)
{
    if (x <= -64 || x >= 240 || y <= -64 || y >= 160)
        return;
    bool large = style & SPRITE_LARGE;
    int slot = sprite_count++, words = (large ? 64 : 8) * TILE_WORDS;
    if (loaded[slot] != image)
        copy_words(CHARBLOCK(SPRITE_CHARBLOCK) + slot * words, loaded[slot] = image, words);
    OAM[slot * 4] = (y & 0xFF) | (large ? 0x2000 : 0xA000);
    OAM[slot * 4 + 1] = (x & 0x1FF) | (large ? 0xC000 : 0x8000) | (style & SPRITE_FLIPPED) << 12;
    OAM[slot * 4 + 2] = slot * words / 8 | (style & SPRITE_RAISED ? OVER : UNDER) << 10;
}
