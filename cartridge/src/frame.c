/* Time, buttons and luck. */
#include "engine.h"
#include "hardware.h"

u16 held, pressed;
u32 ticks;

void start_engine(void)
{
    WAITCNT = 0x4317; /* The fastest safe ROM timing, with prefetch. */
    TM1CNT_H = 0x80;  /* Counts cycles, for reseed. */
    start_video();
    start_sound();
    DISPSTAT = 8;
    IE = 1;
    IME = 1;
}

void next_frame(Listener listener)
{
    paint_frame();
    tick_sound();
    game.listener = listener;
    await_vblank();
    /* Work that outlasts a frame must not look as if it took input. */
    game.listener = NOBODY;
    u16 keys = ~KEYINPUT & 0x3FF;
    pressed = keys & ~held;
    held = keys;
    ticks++;
}

void wait(int frames)
{
    while (frames-- > 0)
        next_frame(NOBODY);
}

Direction direction_of(int keys)
{
    static const u8 pad[] = {KEY_UP, KEY_DOWN, KEY_LEFT, KEY_RIGHT};
    Direction direction = NORTH;
    while (direction < NOWHERE && !(keys & pad[direction]))
        direction++;
    return direction;
}

/* The output is mixed, so that neighbouring seeds give unrelated games. */
int roll(u32 *state, int sides)
{
    u32 bits = *state = *state * 1664525 + 1013904223;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6D;
    return (bits >> 16) * sides >> 16;
}

void reseed(void)
{
    game.random = ticks << 16 | TM1CNT_L;
    game.gathering_entropy = false;
}
