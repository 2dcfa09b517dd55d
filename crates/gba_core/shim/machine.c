/* Making, running and inspecting a console. */
#include "machine.h"

#include <mgba/internal/gba/overrides.h>
#include <mgba-util/memory.h>

/* The cartridge's clock starts at 2000-01-01 10:00 and follows the frame count. */
#define CLOCK_EPOCH 946720800

struct Regions {
	uint8_t *ewram, *iwram, *io, *palette, *vram, *oam;
};

static time_t clock_now(struct mRTCSource* clock) {
	uint64_t frames = MACHINE_OF(clock, clock)->gba.video.frameCounter;
	return CLOCK_EPOCH + frames * VIDEO_TOTAL_LENGTH / GBA_ARM7TDMI_FREQUENCY;
}

/* What GBALoadROM does, without its copy and its checksum. */
static void insert(struct GBA* gba, uint32_t* rom, size_t visible, uint32_t crc32) {
	gba->memory.rom = rom;
	gba->memory.romSize = gba->pristineRomSize = visible;
	gba->memory.romMask = visible - 1;
	gba->romCrc32 = crc32;
	GBAHardwareInit(&gba->memory.hw, &((uint16_t*) rom)[GPIO_REG_DATA >> 1]);
	GBAUnlCartDetect(gba);
}

/* `rom` is 32 MiB, writable and outlives the machine. `visible` is a power of two. `shortcuts` is
 * NULL for an accurate machine. */
struct Machine* shim_new(uint32_t* rom, size_t visible, uint32_t crc32, const struct Shortcuts* shortcuts, void* renderer) {
	struct Machine* m = calloc(1, sizeof(*m));
	if (!m) {
		return NULL;
	}
	struct GBA* gba = &m->gba;
	GBACreate(gba);
	ARMSetComponents(&m->cpu, &gba->d, CPU_COMPONENT_MAX, m->components);
	ARMInit(&m->cpu);
	/* Native code finds work RAM at a fixed distance from the registers. */
	mappedMemoryFree(gba->memory.wram, GBA_SIZE_EWRAM + GBA_SIZE_IWRAM);
	gba->memory.wram = (uint32_t*) m->context.ewram;
	gba->memory.iwram = (uint32_t*) m->context.iwram;
	m->clock.unixTime = clock_now;
	gba->rtcSource = &m->clock;

	draw_init(m, renderer);

	insert(gba, rom, visible, crc32);
	gba->memory.hw.devices &= ~HW_GB_PLAYER_DETECTION;
	GBAOverrideApplyDefaults(gba, NULL);
	ARMReset(&m->cpu);
	run_init(m);
	bios_init(m);
	copy_init(m);
	sound_init(m);
	if (shortcuts) {
		m->shortcuts = *shortcuts;
		turbo_init(m);
	}
	mTimingInterrupt(&gba->timing);
	return m;
}

void shim_free(struct Machine* m) {
	m->gba.memory.rom = m->gba.memory.wram = NULL;
	ARMDeinit(&m->cpu);
	GBADestroy(&m->gba);
	free(m);
}

/* Ends where mGBA's runFrame does. `picture` is NULL to draw nothing, and otherwise holds what was
 * last drawn. `entries` is NULL to interpret everything. */
void shim_run_frame(struct Machine* m, uint16_t buttons, uint8_t* picture, const struct Entries* entries, struct Trace* trace) {
	struct GBA* gba = &m->gba;
	m->entries = entries ? *entries : (struct Entries) { 0 };
	m->context.code = m->entries.code;
	draw_begin_frame(m, picture);
	m->bios_budget = BIOS_BUDGET;
	gba->keysActive = buttons;
	GBATestKeypadIRQ(gba);
	if (trace) {
		trace_begin_frame(m, trace);
	}
	uint32_t frame = gba->video.frameCounter, start = now(m);
	while (gba->video.frameCounter == frame && now(m) - start < VIDEO_TOTAL_LENGTH + VIDEO_HORIZONTAL_LENGTH) {
		if (trace) {
			trace_until_event(m, trace);
		} else {
			run_until_event(m);
		}
	}
	if (m->turbo) {
		turbo_settle(m);
	}
	draw_end_frame(m);
}

/* Turns off, or on, every shortcut that is meant to be invisible. */
void shim_set_stock(struct Machine* m, bool stock) {
	m->stock = stock;
	draw_afresh(m);
}

uint32_t shim_frame(const struct Machine* m) {
	return m->gba.video.frameCounter;
}

struct Regions shim_regions(struct Machine* m) {
	struct GBA* gba = &m->gba;
	return (struct Regions) {
		(uint8_t*) gba->memory.wram, (uint8_t*) gba->memory.iwram, (uint8_t*) gba->memory.io,
		(uint8_t*) gba->video.palette, (uint8_t*) gba->video.vram, (uint8_t*) gba->video.oam.raw,
	};
}

void shim_poke(struct Machine* m, uint32_t address, uint8_t value) {
	uint16_t half = GBAView16(&m->cpu, address);
	half = address & 1 ? (half & 0xFF) | value << 8 : (half & 0xFF00) | value;
	GBAStore16(&m->cpu, address & ~1, half, NULL);
}

size_t shim_take_audio(struct Machine* m, int16_t* samples, size_t capacity) {
	return mAudioBufferRead(&m->gba.audio.psg.buffer, samples, capacity);
}

uint32_t shim_sample_rate(const struct Machine* m) {
	return GBA_ARM7TDMI_FREQUENCY / m->gba.audio.sampleInterval;
}
