/* Decides who draws each line: src/emulator/render if it is an ordinary one, or else mGBA. Either
 * way mGBA's renderer keeps the registers, and knows which lines are as they were last drawn. */
#include "machine.h"

/* For its handling of windows and palettes, which is static. */
#include "gba/renderers/video-software.c"

#define WIDTH GBA_VIDEO_HORIZONTAL_PIXELS
#define LINES GBA_VIDEO_VERTICAL_PIXELS

/* src/emulator/render/band.rs */
struct Band {
	const uint16_t* registers;
	const mColor* colours;
	const void *vram, *oam;
	const struct GBAVideoRendererSprite* sprites;
	const struct Window* windows;
	uint8_t sprite_count, window_count, first, end;
};
static_assert(sizeof(struct GBAVideoRendererSprite) == 16 && sizeof(struct Window) == 3, "render/");
static_assert(offsetof(struct GBAVideoSoftwareRenderer, variantPalette) ==
              offsetof(struct GBAVideoSoftwareRenderer, normalPalette) + 512 * sizeof(mColor), "Colours");

void clankie_draw_band(void* renderer, const struct Band*, struct Changes*, uint32_t* stale, uint8_t* picture);

static bool is_stale(const struct GBAVideoSoftwareRenderer* r, int y) {
	return r->scanlineDirty[y >> 5] >> (y & 0x1F) & 1;
}

static void to_rgb(uint8_t* rgb, const mColor* pixels, int count) {
	for (int i = 0; i < count - 1; ++i) {
		memcpy(&rgb[3 * i], &pixels[i], 4);
	}
	memcpy(&rgb[3 * (count - 1)], &pixels[count - 1], 3);
}

/* Only stock keeps a picture of its own, so the others' first row serves for every line. */
static void draw_by_mgba(struct Machine* m, int y) {
	struct GBAVideoSoftwareRenderer* r = &m->renderer;
	/* It sets this for every line that it draws, but for one that is forced blank. */
	r->nWindows = 0;
	if (m->changes.any > m->changes.drawn[y]) {
		DIRTY_SCANLINE(r, y);
	}
	m->changes.drawn[y] = m->changes.any;
	GBAVideoSoftwareRendererDrawScanline(&r->d, y);
	if (m->stock) {
		return;
	}
	if (r->nWindows) {
		to_rgb(m->picture + 3 * WIDTH * y, m->pixels, WIDTH);
	} else if (GBARegisterDISPCNTIsForcedBlank(r->dispcnt)) {
		memset(m->picture + 3 * WIDTH * y, 0xFF, 3 * WIDTH);
	}
}

/* Mode 0, with no background on its way on or off. */
static bool is_ordinary(const struct GBAVideoSoftwareRenderer* r) {
	bool settled = !(r->dispcnt & 0x87) && !r->stereo && r->nextIo[0] == r->dispcnt;
	for (int i = 0; i < 4; ++i) {
		settled &= r->bg[i].enabled == (r->dispcnt >> (8 + i) & 1) * ENABLED_MAX;
	}
	return settled;
}

/* The first line after `y` on which a window opens or closes, or else `end`. */
static int band_end(const struct GBAVideoSoftwareRenderer* r, int y, int end) {
	const int edges[] = { r->winN[0].v.start, r->winN[0].v.end, r->winN[1].v.start, r->winN[1].v.end };
	for (int i = 0; i < 4; ++i) {
		end = edges[i] > y && edges[i] < end ? edges[i] : end;
	}
	return end;
}

/* What mGBA notes of a line before it draws it. Returns whether its registers changed. */
static bool note_line(struct GBAVideoSoftwareRenderer* r, int y) {
	struct ScanlineCache* line = &r->cache[y];
	if (is_stale(r, y) || memcmp(line->io, r->nextIo, sizeof(line->io)) || line->windowOn[0] != r->winN[0].on ||
	    line->windowOn[1] != r->winN[1].on) {
		memcpy(line->io, r->nextIo, sizeof(line->io));
		DIRTY_SCANLINE(r, y);
	}
	for (int i = 0; i < 2; ++i) {
		line->scale[i][0] = r->bg[2 + i].sx;
		line->scale[i][1] = r->bg[2 + i].sy;
		line->windowOn[i] = r->winN[i].on;
	}
	return is_stale(r, y);
}

static void split_at_windows(struct GBAVideoSoftwareRenderer* r) {
	r->nWindows = 1;
	r->windows[0].endX = WIDTH;
	if (r->dispcnt >> 13) {
		r->windows[0].control = r->winout;
	} else {
		r->windows[0].control.packed = 0xFF;
	}
	for (int i = 1; i >= 0; --i) {
		if (r->dispcnt >> (13 + i) & 1 && r->winN[i].on) {
			_breakWindow(r, &r->winN[i]);
		}
	}
}

static void draw_band(struct Machine* m, int first, int end) {
	struct GBAVideoSoftwareRenderer* r = &m->renderer;
	GBAVideoSoftwareRendererStepWindow(r, first);
	bool stale = false;
	for (int y = first; y < end; ++y) {
		stale |= note_line(r, y) | (m->changes.any > m->changes.drawn[y]);
	}
	if (stale) {
		split_at_windows(r);
		if (r->blendDirty) {
			_updatePalettes(r);
			r->blendDirty = false;
		}
		if (r->oamDirty) {
			r->oamMax = GBAVideoRendererCleanOAM(r->d.oam->obj, r->sprites, 0);
			r->oamDirty = false;
		}
		struct Band band = {
			r->nextIo, r->normalPalette, r->d.vram, r->d.oam, r->sprites, r->windows,
			r->oamMax, r->nWindows, first, end,
		};
		clankie_draw_band(m->own_renderer, &band, &m->changes, r->scanlineDirty, m->picture);
		for (int y = first; y < end; ++y) {
			if (is_stale(r, y)) {
				draw_by_mgba(m, y);
			}
		}
	}
	r->nextY = end % LINES;
}

/* Every line is then drawn again. */
static void forget_changes(struct Machine* m) {
	m->changes = (struct Changes) { .era = 1, .any = 1, .palette = 1, .restarted = true };
}

void draw_lines(struct Machine* m, int y, int end) {
	while (y < end) {
		if (m->stock || !is_ordinary(&m->renderer)) {
			draw_by_mgba(m, y++);
		} else {
			int first = y;
			y = band_end(&m->renderer, y, end);
			draw_band(m, first, y);
		}
	}
	if (m->changes.any == m->changes.era && !++m->changes.era) {
		forget_changes(m);
	}
}

/* Leaves the renderer as drawing the frame would have. */
static void draw_nothing(struct Machine* m) {
	for (int i = 0; i < 2; ++i) {
		struct WindowN* window = &m->renderer.winN[i];
		int opens = window->v.start < LINES ? window->v.start : -1;
		int closes = window->v.end < LINES ? window->v.end : -1;
		if (opens >= 0 || closes >= 0) {
			window->on = opens > closes;
		}
	}
	GBAVideoSoftwareRendererFinishFrame(&m->renderer.d);
}

void draw_begin_frame(struct Machine* m, uint8_t* picture) {
	m->picture = picture;
	m->drawing = picture || m->stock;
	m->gba.video.frameskipCounter = !m->drawing;
	/* With windows off, mGBA would take this from whichever line it happened to draw last. */
	m->renderer.windows[0].control.priority = 0;
	/* After a load, the lines that had already passed are white. */
	if (m->drawing && m->gba.video.vcount < LINES && m->picture_lost) {
		memset(m->stock ? (void*) m->pixels : picture, 0xFF, m->stock ? sizeof(m->pixels) : 3 * PIXELS);
	}
	m->picture_lost &= !m->drawing;
}

void draw_end_frame(struct Machine* m) {
	if (!m->drawing) {
		draw_nothing(m);
	} else if (m->stock && m->picture) {
		to_rgb(m->picture, m->pixels, PIXELS);
	}
}

static void draw_line(struct GBAVideoRenderer* renderer, int y) {
	draw_lines(MACHINE_OF(renderer, renderer), y, y + 1);
}

/* mGBA would take each of these for a change to every line. */
void draw_note_vram(struct Machine* m, uint32_t offset, uint32_t size) {
	for (uint32_t block = offset / 32; block <= (offset + size - 1) / 32; ++block) {
		m->changes.vram[block] = m->changes.era;
	}
	m->changes.any = m->changes.era;
	for (int i = 0; i < 4; ++i) {
		m->renderer.bg[i].yCache = -1;
	}
}

static void write_vram(struct GBAVideoRenderer* renderer, uint32_t address) {
	draw_note_vram(MACHINE_OF(renderer, renderer), address < GBA_SIZE_VRAM ? address : address - 0x8000, 1);
}

static void write_oam(struct GBAVideoRenderer* renderer, uint32_t index) {
	struct Machine* m = MACHINE_OF(renderer, renderer);
	m->renderer.oamDirty = true;
	m->changes.any = m->changes.era;
}

static void write_palette(struct GBAVideoRenderer* renderer, uint32_t address, uint16_t value) {
	struct Machine* m = MACHINE_OF(renderer, renderer);
	m->renderer.normalPalette[address >> 1] = mColorFrom555(value);
	m->renderer.blendDirty = true;
	m->changes.any = m->changes.palette = m->changes.era;
}

/* After a load or a change of engine, no line is known to be as it was drawn. */
void draw_afresh(struct Machine* m) {
	struct GBAVideoSoftwareRenderer* r = &m->renderer;
	r->outputBufferStride = m->stock ? WIDTH : 0;
	r->d.writeVRAM = m->stock ? GBAVideoSoftwareRendererWriteVRAM : write_vram;
	r->d.writeOAM = m->stock ? GBAVideoSoftwareRendererWriteOAM : write_oam;
	r->d.writePalette = m->stock ? GBAVideoSoftwareRendererWritePalette : write_palette;
	GBAVideoSoftwareRendererWriteVRAM(&r->d, 0);
	forget_changes(m);
	m->picture_lost = true;
}

void draw_init(struct Machine* m, void* own_renderer) {
	m->own_renderer = own_renderer;
	GBAVideoSoftwareRendererCreate(&m->renderer);
	m->renderer.outputBuffer = m->pixels;
	m->renderer.d.drawScanline = draw_line;
	GBAVideoAssociateRenderer(&m->gba.video, &m->renderer.d);
	draw_afresh(m);
}
