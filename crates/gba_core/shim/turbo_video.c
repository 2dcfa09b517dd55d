/* Turbo's display timing. mGBA has two events on each of 228 lines. Here its event stays off the
 * queue, and only the steps that start an interrupt, a DMA or a frame are scheduled. The rest are
 * caught up with, and their lines drawn, when the game touches the display. */
#include "machine.h"

/* For its _startHblank and _startHdraw, which are static. */
#include "gba/video.c"

#include <mgba-util/math.h>

#define LINES GBA_VIDEO_VERTICAL_PIXELS
#define NEEDS_HBLANK 1
#define NEEDS_LINE 2 /* The line's number is in the byte above. */
#define ONLY_FOR_DMA 4

static uint32_t line_start(const struct GBAVideo* video) {
	return video->event.when - (video->event.callback == _startHblank ? VIDEO_HDRAW_LENGTH : VIDEO_HORIZONTAL_LENGTH);
}

/* Whether the game has an H-blank handler that is known to do nothing at present. */
static bool ignores_hblank(const struct Machine* m) {
	uint32_t callback = m->shortcuts.hblank_callback;
	return callback && !m->gba.memory.iwram[callback % GBA_SIZE_IWRAM / 4];
}

/* Takes the steps due by `time`, none of which is scheduled. */
static void pass(struct Machine* m, uint32_t time) {
	struct GBAVideo* video = &m->gba.video;
	if ((int32_t) (time - video->event.when) < 0) {
		return;
	}
	uint32_t start = line_start(video);
	int lines = (time - start) / VIDEO_HORIZONTAL_LENGTH;
	bool in_hblank = (time - start) % VIDEO_HORIZONTAL_LENGTH >= VIDEO_HDRAW_LENGTH;
	int y = video->vcount + (video->event.callback != _startHblank);
	video->vcount += lines;
	if (m->drawing) {
		draw_lines(m, y, video->vcount + in_hblank < LINES ? video->vcount + in_hblank : LINES);
	}
	video->event.callback = in_hblank ? _startHdraw : _startHblank;
	video->event.when = start + lines * VIDEO_HORIZONTAL_LENGTH + (in_hblank ? VIDEO_HORIZONTAL_LENGTH : VIDEO_HDRAW_LENGTH);

	uint16_t* io = m->gba.memory.io;
	GBARegisterDISPSTAT status = GBARegisterDISPSTATSetInHblank(io[GBA_REG(DISPSTAT)], in_hblank);
	if (lines) {
		status = GBARegisterDISPSTATSetVcounter(status, video->vcount == GBARegisterDISPSTATGetVcountSetting(status));
		if (video->vcount == VIDEO_VERTICAL_TOTAL_PIXELS - 1) {
			status = GBARegisterDISPSTATClearInVblank(status);
		}
	}
	io[GBA_REG(DISPSTAT)] = status;
	io[GBA_REG(VCOUNT)] = video->vcount;
}

void video_catch_up(struct Machine* m) {
	pass(m, (int32_t) (now(m) - m->video_wake.when) < 0 ? now(m) : m->video_wake.when - 1);
}

/* A bit for each channel that H-blanks start. */
static unsigned line_channels(const struct Machine* m) {
	unsigned channels = 0;
	for (int i = 0; i < 4; ++i) {
		GBADMARegister dma = m->gba.memory.dma[i].reg;
		int timing = GBADMARegisterGetTiming(dma);
		channels |= (GBADMARegisterIsEnable(dma) && (timing == GBA_DMA_TIMING_HBLANK || (i == 3 && timing == GBA_DMA_TIMING_CUSTOM))) << i;
	}
	return channels;
}

static uint32_t needs(const struct Machine* m) {
	GBARegisterDISPSTAT status = m->gba.memory.io[GBA_REG(DISPSTAT)];
	bool interrupts = GBARegisterDISPSTATIsHblankIRQ(status);
	uint32_t hblank = interrupts && !ignores_hblank(m) ? NEEDS_HBLANK : 0;
	if (line_channels(m)) {
		hblank = NEEDS_HBLANK | (interrupts ? 0 : ONLY_FOR_DMA);
	}
	return hblank | (GBARegisterDISPSTATIsVcounterIRQ(status) ? NEEDS_LINE | (status & 0xFF00) : 0);
}

/* The time of the next step that starts an interrupt, a DMA or a frame, at either speed. */
uint32_t video_deadline(const struct Machine* m) {
	const struct GBAVideo* video = &m->gba.video;
	uint32_t needed = needs(m);
	int line = video->vcount < LINES ? LINES : VIDEO_VERTICAL_TOTAL_PIXELS, wanted = needed >> 8;
	if (needed & NEEDS_LINE && wanted > video->vcount && wanted < line) {
		line = wanted;
	}
	int32_t after = (line - video->vcount) * VIDEO_HORIZONTAL_LENGTH;
	int32_t hblank = VIDEO_HDRAW_LENGTH + (video->event.callback == _startHblank ? 0 : VIDEO_HORIZONTAL_LENGTH);
	/* No DMA starts this far into V-blank. */
	bool in_vain = video->vcount > LINES + 1 && needed & ONLY_FOR_DMA;
	if (needed & NEEDS_HBLANK && hblank < after && !in_vain) {
		after = hblank;
	}
	return line_start(video) + after;
}

static void plan(struct Machine* m) {
	m->video_needs = needs(m);
	mTimingScheduleAbsolute(&m->gba.timing, &m->video_wake, video_deadline(m));
}

/* After a write that may have changed which steps matter. */
void video_replan(struct Machine* m) {
	if (needs(m) != m->video_needs) {
		mTimingDeschedule(&m->gba.timing, &m->video_wake);
		plan(m);
	}
}

/* The DMA of a scanline effect: one halfword a line, from a table in work RAM to a register that
 * only the picture depends on. NULL if H-blanks do anything else. */
static struct GBADMA* line_effect(struct Machine* m) {
	GBARegisterDISPSTAT status = m->gba.memory.io[GBA_REG(DISPSTAT)];
	unsigned channels = line_channels(m);
	if (channels & (channels - 1) || !channels || (GBARegisterDISPSTATIsHblankIRQ(status) && !ignores_hblank(m))) {
		return NULL;
	}
	struct GBADMA* dma = &m->gba.memory.dma[ctz32(channels)];
	uint32_t to = dma->nextDest - GBA_BASE_IO, from = dma->nextSource;
	bool shown = (to >= GBA_REG_BG0HOFS && to <= GBA_REG_BG3VOFS) || to == GBA_REG_WIN0H || to == GBA_REG_WIN1H ||
	             to == GBA_REG_BLDALPHA || to == GBA_REG_BLDY;
	bool stays = GBADMARegisterGetDestControl(dma->reg) == GBA_DMA_INCREMENT_RELOAD ? dma->dest == dma->nextDest : !dma->destOffset;
	bool listed = dma->sourceOffset == 2 && (from - GBA_BASE_EWRAM < GBA_SIZE_EWRAM - 2 * LINES || from - GBA_BASE_IWRAM < GBA_SIZE_IWRAM - 2 * LINES);
	bool simple = GBADMARegisterGetTiming(dma->reg) == GBA_DMA_TIMING_HBLANK && GBADMARegisterIsRepeat(dma->reg) &&
	              !GBADMARegisterIsDoIRQ(dma->reg) && !GBADMARegisterGetWidth(dma->reg) && dma->count == 1 && !dma->nextCount;
	return shown && stays && listed && simple && !((to | from) & 1) ? dma : NULL;
}

/* Takes the coming lines of a scanline effect at once, for a CPU that only waits meanwhile and that
 * the caller then brings past them. One more such line is always left to follow before any other
 * event, and that sets the rest of the DMA's state. */
struct Stalls video_skip_effect(struct Machine* m) {
	struct GBA* gba = &m->gba;
	struct GBAVideo* video = &gba->video;
	if (!(m->video_needs & NEEDS_HBLANK) || gba->timing.root != &m->video_wake) {
		return (struct Stalls) { 0 };
	}
	int y = video->vcount + (video->event.callback != _startHblank), end = LINES, wanted = m->video_needs >> 8;
	uint32_t first = line_start(video) + (y - video->vcount) * VIDEO_HORIZONTAL_LENGTH + VIDEO_HDRAW_LENGTH;
	if (m->video_needs & NEEDS_LINE && wanted > video->vcount && wanted < end) {
		end = wanted;
	}
	int count = end - 1 - y;
	if (m->video_wake.next) {
		int room = (int32_t) (m->video_wake.next->when - first - VIDEO_HBLANK_LENGTH) / VIDEO_HORIZONTAL_LENGTH;
		count = room < count ? room : count;
	}
	struct GBADMA* dma = count > 0 && first == m->video_wake.when ? line_effect(m) : NULL;
	if (!dma) {
		return (struct Stalls) { 0 };
	}
	for (int line = m->drawing ? 0 : count - 1; line < count; ++line) {
		pass(m, first + line * VIDEO_HORIZONTAL_LENGTH);
		GBAIOWrite(gba, dma->nextDest - GBA_BASE_IO, GBAView16(&m->cpu, dma->nextSource + 2 * line));
	}
	const char* waits = gba->memory.waitstatesNonseq16;
	int32_t cycles = 4 + waits[dma->nextSource >> BASE_OFFSET] + waits[GBA_REGION_IO];
	dma->nextSource += 2 * count;
	mTimingDeschedule(&gba->timing, &m->video_wake);
	plan(m);
	m->cpu.nextEvent = m->video_wake.when - gba->timing.masterCycles;
	/* A DMA takes three cycles to start. */
	return (struct Stalls) { count, first + 3 - gba->timing.masterCycles, cycles };
}

static void wake(struct mTiming* timing, void* context, uint32_t late) {
	struct Machine* m = context;
	struct GBAVideo* video = &m->gba.video;
	pass(m, m->video_wake.when - 1);
	uint16_t* status = &m->gba.memory.io[GBA_REG(DISPSTAT)];
	uint16_t withheld = ignores_hblank(m) ? *status & GBARegisterDISPSTATFillHblankIRQ(0) : 0;
	*status &= ~withheld;
	video->event.callback(timing, video, late);
	*status |= withheld;
	mTimingDeschedule(timing, &video->event);
	video->stallMask = 0;
	plan(m);
}

/* Takes over from mGBA's event, as a reset or a load has scheduled it. */
void video_resume(struct Machine* m) {
	struct GBAVideo* video = &m->gba.video;
	m->video_wake = (struct mTimingEvent) { .context = m, .callback = wake, .priority = video->event.priority };
	mTimingDeschedule(&m->gba.timing, &video->event);
	video->stallMask = 0;
	plan(m);
}
