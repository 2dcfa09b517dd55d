/* Tunes on the two square channels, and effects on the noise channel. */
#include "engine.h"
#include "hardware.h"

/* One letter a beat: c to b, then C to B an octave up. A dot lets the last note ring on. */
typedef struct {
    const char *melody, *bass;
    int frames_per_beat;
} Tune;

static const Tune tunes[] = {
    [TUNE_VALE] = {"e.g.C.bag.e.g...f.a.D.Cba.b.g...e.g.C.DEF.E.D.C.a.C.b.g.C.......",
                   "c.g.E.g.c.g.E.g.d.a.F.a.g.D.b.D.c.g.E.g.f.C.a.C.f.C.g.D.c.g.C...", 13},
    [TUNE_BATTLE] = {"a.aCE.DCb.bDG.FDa.aCE.GAF.E.D.b.", "aAaAaAaAgGgGgGgGfFfFfFfFdDdDeEeE", 8},
    [TUNE_FANFARE] = {"gCEG.EG.F.A.B.G.C.......", "c...e...f...g...c.......", 7},
};

static TuneId playing;
static int beat, frames_left;

void start_sound(void)
{
    SOUNDCNT_X = 0x80;
    SOUNDCNT_L = 0xBB77;
    SOUNDCNT_H = 2;
    SOUND1CNT_L = 8; /* No sweep. */
}

/* The register value that starts a note: 2048 - 131072 / hertz, and the restart bit. */
static u16 strike(char note, int octaves_down)
{
    static const u16 periods[] = {298, 265, 501, 446, 398, 375, 334}; /* a to g */
    int period = note >= 'a' ? periods[note - 'a'] : periods[note - 'A'] / 2;
    return 0x8000 | (2048 - (period << octaves_down));
}

void tick_sound(void)
{
    if (frames_left-- > 0)
        return;
    const Tune *tune = &tunes[playing];
    if (!tune->melody[beat])
        beat = 0;
    if (tune->melody[beat] != '.') {
        SOUND1CNT_H = 0x9440;
        SOUND1CNT_X = strike(tune->melody[beat], 0);
    }
    if (tune->bass[beat] != '.') {
        SOUND2CNT_L = 0x6380;
        SOUND2CNT_H = strike(tune->bass[beat], 2);
    }
    beat++;
    frames_left = tune->frames_per_beat - 1;
}

void play(TuneId id)
{
    playing = id;
    beat = frames_left = 0;
}

void fanfare(void)
{
    const Tune *tune = &tunes[TUNE_FANFARE];
    play(TUNE_FANFARE);
    wait(length_of(tune->melody) * tune->frames_per_beat);
    play(TUNE_VALE);
}

void blip(void)
{
    SOUND4CNT_L = 0x4100;
    SOUND4CNT_H = 0x8019;
}

void thud(void)
{
    SOUND4CNT_L = 0xB100;
    SOUND4CNT_H = 0x8054;
}
