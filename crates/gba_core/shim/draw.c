/* mGBA's renderer, with its hottest loops done eight pixels at a time where the host has AVX2.
 * Each gives exactly the pixels of the loop that it stands in for. */
#include "machine.h"

#include "gba/renderers/software-private.h"

static void draw_tiles(struct GBAVideoSoftwareRenderer*, struct GBAVideoSoftwareBackground*, int y);
static void draw_sprites(struct GBAVideoSoftwareRenderer*, unsigned priority);

#define GBAVideoSoftwareRendererDrawBackgroundMode0 draw_tiles
#define GBAVideoSoftwareRendererPostprocessSprite draw_sprites
#include "gba/renderers/video-software.c"
#undef GBAVideoSoftwareRendererDrawBackgroundMode0
#undef GBAVideoSoftwareRendererPostprocessSprite

/* Apple's runtime lacks what __builtin_cpu_supports links to. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__APPLE__)
#include "draw_avx2.h"
#define IF_AVX2(m, call) \
	if (!(m)->stock && __builtin_cpu_supports("avx2")) { \
		call; \
		return; \
	}
#else
#define IF_AVX2(m, call)
#endif

static void draw_tiles(struct GBAVideoSoftwareRenderer* renderer, struct GBAVideoSoftwareBackground* layer, int y) {
	/* mGBA has rules of its own for a span that lies within one tile. */
	if (!layer->multipalette && !(layer->mosaic && renderer->mosaic & 0xFF) && renderer->end - renderer->start >= 8) {
		IF_AVX2(MACHINE_OF(renderer, renderer), avx2_tiles(renderer, layer, y))
	}
	GBAVideoSoftwareRendererDrawBackgroundMode0(renderer, layer, y);
}

static void draw_sprites(struct GBAVideoSoftwareRenderer* renderer, unsigned priority) {
	IF_AVX2(MACHINE_OF(renderer, renderer), avx2_sprites(renderer, priority))
	GBAVideoSoftwareRendererPostprocessSprite(renderer, priority);
}

/* Leaves the renderer as drawing the frame would have. */
void draw_nothing(struct Machine* m) {
	for (int i = 0; i < 2; ++i) {
		struct WindowN* window = &m->renderer.winN[i];
		int opens = window->v.start < GBA_VIDEO_VERTICAL_PIXELS ? window->v.start : -1;
		int closes = window->v.end < GBA_VIDEO_VERTICAL_PIXELS ? window->v.end : -1;
		if (opens >= 0 || closes >= 0) {
			window->on = opens > closes;
		}
	}
	GBAVideoSoftwareRendererFinishFrame(&m->renderer.d);
}

void shim_picture(const struct Machine* m, uint8_t* rgb) {
	IF_AVX2(m, avx2_picture(m->pixels, rgb))
	for (int i = 0; i < PIXELS; ++i) {
		memcpy(&rgb[3 * i], &m->pixels[i], 3);
	}
}
