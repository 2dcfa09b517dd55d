/* Frames, pictures, sound and strings: what knows nothing of the story.
 * The game is straight-line code. Whatever takes time calls next_frame until it is done. */
#pragma once

#include <stdarg.h>

#include "state.h"

/* frame.c */
enum {
    KEY_A = 1,
    KEY_B = 2,
    KEY_SELECT = 4,
    KEY_START = 8,
    KEY_RIGHT = 16,
    KEY_LEFT = 32,
    KEY_UP = 64,
    KEY_DOWN = 128,
};

extern u16 held, pressed;
extern u32 ticks;

void start_engine(void);
void next_frame(Listener listener);
void wait(int frames);
Direction direction_of(int keys);
int roll(u32 *state, int sides);
/* Ends the gathering of entropy: the time that the player took becomes the random state. */
void reseed(void);

/* video.c */
typedef void Painter(void);
enum { SPRITE_FLIPPED = 1, SPRITE_RAISED = 2, SPRITE_LARGE = 4 };

void start_video(void);
void paint_frame(void);
void fade_in(void);
void fade_out(void);
/* Fades out and empties the screen. `painter` then places the sprites on every frame. */
void open_screen(const Tileset *tileset, Painter *painter);
void open_backdrop(Screen screen, const Backdrop *backdrop, Painter *painter);
void put_metatile(int x, int y, const Metatile *metatile);
void scroll_to(int x, int y);
/* Earlier sprites cover later ones. One frame's sprites must all be of one size. */
void put_sprite(const u32 *image, int x, int y, int style);

/* canvas.c */
typedef enum {
    CLEAR,
    INK,
    WHITE,
    LIGHT_GREY,
    GREY,
    DARK_GREY,
    NAVY,
    BLUE,
    PALE_BLUE,
    RED,
    YELLOW,
    GREEN,
    CREAM,
    ORANGE,
} Ink;

typedef struct {
    int x, y, width, height;
} Box;

void fill(Box box, Ink ink);
void draw_window(Box box);
/* These two return the x at which the next letter would start. */
int draw_letter(int x, int y, char letter, Ink ink);
int draw_text(int x, int y, const char *text, Ink ink);
int text_width(const char *text);

/* sound.c */
typedef enum { TUNE_VALE, TUNE_BATTLE, TUNE_FANFARE } TuneId;

void start_sound(void);
void tick_sound(void);
void play(TuneId id);
/* Holds the game until the fanfare has ended. */
void fanfare(void);
void blip(void);
void thud(void);

/* strings.c. Formats know %s and %d, and what does not fit is cut. */
void format_list(char *out, int size, const char *pattern, va_list values);
__attribute__((format(printf, 3, 4))) void format(char *out, int size, const char *pattern, ...);
#define FORMAT(array, ...) format(array, sizeof(array), __VA_ARGS__)
int length_of(const char *text);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int value, size_t size);

static inline int min(int a, int b)
{
    return a < b ? a : b;
}
