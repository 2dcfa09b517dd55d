/* One console. Rust sees it through the shim_ calls that src/emulator/machine.rs declares. */
#pragma once

#include <mgba/internal/gba/gba.h>
#include <mgba/internal/gba/io.h>
#include <mgba/internal/gba/renderers/video-software.h>
#include <mgba/internal/gba/serialize.h>

#define PIXELS (GBA_VIDEO_HORIZONTAL_PIXELS * GBA_VIDEO_VERTICAL_PIXELS)
/* Bytes that BIOS calls may move in a frame: ten times all the memory that they can write to. */
#define BIOS_BUDGET (4 << 20)
#define LONGEST_WAITING_LOOP 8
#define HEAT_COUNTERS 4096
#define MAX_HOT_SPOTS 128

struct Machine;

/* gba_jit::Context, up to its registers, which are those at the start of ARMCore. */
struct Context {
	uint8_t ewram[GBA_SIZE_EWRAM];
	uint8_t iwram[GBA_SIZE_IWRAM];
	int32_t stall_cycles[18][136], stall_advance[18][136];
	const void* rom;
	const void* code;
	bool (*interpret)(struct Machine*, uint32_t address);
	uint32_t pipeline[2];
	uint64_t shifter_carry;
	int32_t overrun;
	int32_t prefetched;
	int32_t result;
	uint8_t carry, overflow, padding[2];
};

/* gba_jit::Entries */
struct Entries {
	const uint32_t* table;
	const void* code;
	uint64_t (*enter)(struct Machine*, uint32_t entry);
	uint32_t timing;
};

/* gba_jit::HotSpot */
struct HotSpot {
	int32_t registers[15];
	uint32_t address;
};

/* src/emulator/shortcuts.rs */
struct Shortcuts {
	uint32_t mixer;
	uint32_t hblank_callback;
};

/* One round of a loop that only waits, as it was last seen to run. */
struct Wait {
	uint32_t address, timing;
	unsigned length, word_count;
	int32_t period, cycles[LONGEST_WAITING_LOOP];
	/* Before each instruction. */
	struct Moment {
		int32_t registers[8], status;
		uint32_t prefetched;
	} moments[LONGEST_WAITING_LOOP];
	struct Word {
		const uint32_t* place;
		uint32_t value;
	} words[LONGEST_WAITING_LOOP];
};

/* src/emulator/render/changes.rs */
struct Changes {
	uint16_t era, any, palette;
	uint16_t vram[GBA_SIZE_VRAM / 32];
	uint16_t drawn[GBA_VIDEO_VERTICAL_PIXELS];
	bool restarted;
};

/* src/emulator/probes.rs */
struct Trace {
	struct Probe* probes;
	size_t count;
	void* log;
};

struct Machine {
	struct Context context;
	struct ARMCore cpu;
	struct GBA gba;
	struct mCPUComponent* components[CPU_COMPONENT_MAX];
	struct mRTCSource clock;
	bool stock;

	/* run.c */
	struct Entries entries;
	uint32_t stall_loop;
	uint32_t stock_idle_loop;
	uint8_t heat[HEAT_COUNTERS];
	size_t hot_count;
	struct HotSpot hot[MAX_HOT_SPOTS];

	/* waiting.c */
	struct Wait wait;

	/* bios.c */
	uint32_t bios_budget;
	uint32_t (*plain_load8)(struct ARMCore*, uint32_t address, int* cycles);

	/* copy.c */
	void (*stock_dma)(struct mTiming*, void*, uint32_t);

	/* sound.c */
	void (*stock_sample)(struct mTiming*, void*, uint32_t);

	/* turbo.c and turbo_video.c */
	bool turbo;
	struct Shortcuts shortcuts;
	struct mTimingEvent video_wake;
	uint32_t video_needs;
	void (*stock_tone_step)(struct mTiming*, void*, uint32_t);
	void (*stock_timers[2])(struct mTiming*, void*, uint32_t);

	/* draw.c */
	bool drawing, picture_lost;
	struct Changes changes;
	uint8_t* picture;
	void* own_renderer;
	struct GBAVideoSoftwareRenderer renderer;
	mColor pixels[PIXELS];
};

#define MACHINE_OF(pointer, member) \
	((struct Machine*) ((char*) (pointer) - offsetof(struct Machine, member)))

/* mTimingCurrentTime, inlined. Times wrap, so only their differences mean anything. */
static inline uint32_t now(const struct Machine* m) {
	return m->gba.timing.masterCycles + m->cpu.cycles;
}

static inline uint16_t rom_opcode(const struct Machine* m, uint32_t address) {
	return ((const uint16_t*) m->gba.memory.rom)[(address & m->gba.memory.romMask) >> 1];
}

/* Of the Thumb instruction that comes next. */
static inline uint32_t next_address(const struct Machine* m) {
	return m->cpu.gprs[ARM_PC] - WORD_SIZE_THUMB;
}

/* Makes the Thumb instruction at `address`, in ROM, the next. */
static inline void aim_thumb(struct Machine* m, uint32_t address) {
	m->cpu.gprs[ARM_PC] = address + WORD_SIZE_THUMB;
	m->cpu.prefetch[0] = rom_opcode(m, address);
	m->cpu.prefetch[1] = rom_opcode(m, address + WORD_SIZE_THUMB);
}

uint32_t shim_timing(const struct Machine*);
void run_init(struct Machine*);
void run_instruction(struct Machine*);
void run_until_event(struct Machine*);

void trace_begin_frame(struct Machine*, struct Trace*);
void trace_until_event(struct Machine*, struct Trace*);

bool waiting_begins_at(const struct Machine*, uint32_t address);
/* Near the loop's address. Returns whether it ran anything. */
bool waiting_step(struct Machine*);

void bios_init(struct Machine*);
void bios_call(struct ARMCore*, int number);

void copy_init(struct Machine*);
bool copy_for_bios(struct Machine*, bool in_eights);

void draw_init(struct Machine*, void* own_renderer);
void draw_afresh(struct Machine*);
void draw_note_vram(struct Machine*, uint32_t offset, uint32_t size);
void draw_begin_frame(struct Machine*, uint8_t* picture);
void draw_lines(struct Machine*, int y, int end);
void draw_end_frame(struct Machine*);

void sound_init(struct Machine*);

void turbo_init(struct Machine*);
void turbo_resume(struct Machine*);
void turbo_settle(struct Machine*);
bool turbo_skip_mixer(struct Machine*);

/* DMAs that hold up the CPU for some `cycles` each, a line apart, from the cycle count `first`. */
struct Stalls {
	int32_t count, first, cycles;
};
struct Stalls video_skip_effect(struct Machine*);
uint32_t video_deadline(const struct Machine*);
void video_resume(struct Machine*);
void video_catch_up(struct Machine*);
void video_replan(struct Machine*);
