/* The map on screen, with the player in the middle. */
#include "assets.h"
#include "world.h"

/* How many tiles show on each side of the player, and the pixel at which the player's starts. */
enum { REACH_X = 7, REACH_Y = 5, CENTRE_X = 112, CENTRE_Y = 72, FRAME_WORDS = 8 * TILE_WORDS };

static int pixel_x(const Actor *actor)
{
    return actor->at.x * 16 + (actor->from.x - actor->at.x) * actor->pixels_left;
}

static int pixel_y(const Actor *actor)
{
    return actor->at.y * 16 + (actor->from.y - actor->at.y) * actor->pixels_left;
}

static void paint_actor(const Actor *actor, int left, int top)
{
    static const u8 first_frame[] = {[SOUTH] = 0, [NORTH] = 2, [WEST] = 4, [EAST] = 4};
    const u32 *image = looks[actor->look].sprite;
    int style = actor->elevation == HEIGHT_PLATEAU ? SPRITE_RAISED : 0;
    if (actor->look < LOOK_PARCEL) {
        bool striding = actor->pixels_left >= 8;
        image += (first_frame[actor->facing] + striding) * FRAME_WORDS;
        if (actor->facing == EAST || (actor->facing <= SOUTH && striding && actor->steps & 1))
            style |= SPRITE_FLIPPED;
    }
    if (actor->pixels_left < 6 && tile_at(actor->at)->ground == GROUND_GRASS)
        put_sprite(sprite_tuft, actor->at.x * 16 - left, actor->at.y * 16 - 16 - top, 0);
    put_sprite(image, pixel_x(actor) - left, pixel_y(actor) - 17 - actor->lift - top, style);
}

static void paint_field(void)
{
    int left = pixel_x(PLAYER) - CENTRE_X, top = pixel_y(PLAYER) - CENTRE_Y;
    scroll_to(left, top + here()->layout->top * 16);

    const Actor *nearest_first[MOST_ACTORS];
    int count = 0;
    for (const Actor *actor = game.actors; actor <= game.actors + here()->people_count; actor++) {
        if (!actor->present)
            continue;
        int place = count++;
        for (; place && nearest_first[place - 1]->at.y < actor->at.y; place--)
            nearest_first[place] = nearest_first[place - 1];
        nearest_first[place] = actor;
    }
    for (int place = 0; place < count; place++)
        paint_actor(nearest_first[place], left, top);
}

/* The bounds are inclusive, and count from the player. */
static void draw_tiles(int west, int east, int north, int south)
{
    for (int y = PLAYER->at.y + north; y <= PLAYER->at.y + south; y++)
        for (int x = PLAYER->at.x + west; x <= PLAYER->at.x + east; x++)
            put_metatile(x, y + here()->layout->top, tile_at((Spot){x, y}));
}

void open_field(void)
{
    open_screen(here()->layout->tileset, paint_field);
    draw_tiles(-REACH_X, REACH_X, -REACH_Y, REACH_Y);
    game.screen = SCREEN_FIELD;
}

void reveal(Direction direction)
{
    draw_tiles(direction == EAST ? REACH_X : -REACH_X, direction == WEST ? -REACH_X : REACH_X,
               direction == SOUTH ? REACH_Y : -REACH_Y, direction == NORTH ? -REACH_Y : REACH_Y);
}
