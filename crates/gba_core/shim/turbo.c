/* Where turbo's machine differs from stock: no sound, and no work that nothing waits for. */
#include "machine.h"

#include <mgba/internal/arm/isa-inlines.h>
#include <mgba/internal/gba/bios.h>

/* Where SoundMainRAM, its channels done, restores the registers and returns. */
#define MIXER_EPILOGUE 0x3A2

/* src/emulator/mixer.rs */
bool clankie_advance_channels(uint8_t* iwram, uint32_t sound_info, const void* rom, size_t rom_size);

bool turbo_skip_mixer(struct Machine* m) {
	struct ARMCore* cpu = &m->cpu;
	if (!clankie_advance_channels(m->context.iwram, cpu->gprs[0], m->gba.memory.rom, m->gba.memory.romSize)) {
		return false;
	}
	cpu->gprs[ARM_PC] = m->shortcuts.mixer + MIXER_EPILOGUE;
	cpu->cycles += ThumbWritePC(cpu);
	return true;
}

/* Tells the sound hardware that no sample is due. These deadlines also suit an accurate machine
 * that loads our state. */
static void hush(struct Machine* m) {
	struct GBAAudio* audio = &m->gba.audio;
	audio->lastSample = audio->psg.ch4.lastEvent = now(m);
	audio->sampleIndex = 0;
	audio->sampleEvent.when = now(m) + 0x400;
	audio->psg.ch3.nextUpdate = now(m) + 2 * VIDEO_TOTAL_LENGTH;
}

/* Brings the timers up to date, and takes off the queue those whose overflow only feeds sound. */
static void settle_timers(struct Machine* m) {
	struct GBA* gba = &m->gba;
	for (int i = 0; i < 4; ++i) {
		GBATimerFlags flags = gba->timers[i].flags, next = i < 3 ? gba->timers[i + 1].flags : 0;
		bool heard = GBATimerFlagsIsDoIrq(flags) || (GBATimerFlagsIsEnable(next) && GBATimerFlagsIsCountUp(next));
		if (!GBATimerFlagsIsEnable(flags) || (heard && mTimingIsScheduled(&gba->timing, &gba->timers[i].event))) {
			continue;
		}
		GBATimerUpdateRegister(gba, i, 0);
		if (!heard) {
			mTimingDeschedule(&gba->timing, &gba->timers[i].event);
		}
	}
}

#define SILENT_TIMER(N) \
	static void silent_timer_##N(struct mTiming* timing, void* context, uint32_t late) { \
		struct Machine* m = MACHINE_OF(context, gba); \
		bool enabled = m->gba.audio.enable; \
		m->gba.audio.enable = false; \
		m->stock_timers[N](timing, context, late); \
		m->gba.audio.enable = enabled; \
	}
SILENT_TIMER(0)
SILENT_TIMER(1)

/* The step that ends notes still has to be taken, but makes no samples. */
static void silent_tone_step(struct mTiming* timing, void* context, uint32_t late) {
	struct Machine* m = MACHINE_OF(timing, gba.timing);
	hush(m);
	m->stock_tone_step(timing, context, late);
}

static bool is_timer(uint32_t address) {
	return address - (GBA_BASE_IO | GBA_REG_TM0CNT_LO) < 0x10;
}

static void before_store(struct Machine* m, uint32_t address) {
	video_catch_up(m);
	if (address - (GBA_BASE_IO | GBA_REG_SOUND1CNT_LO) < GBA_REG_FIFO_A_LO - GBA_REG_SOUND1CNT_LO) {
		hush(m);
	} else if (is_timer(address)) {
		settle_timers(m);
	}
}

static void after_store(struct Machine* m, uint32_t address) {
	if (is_timer(address)) {
		settle_timers(m);
	} else if (address >> BASE_OFFSET == GBA_REGION_IO) {
		video_replan(m);
	}
}

static bool is_hardware(uint32_t address) {
	return address - GBA_BASE_IO < GBA_BASE_ROM0 - GBA_BASE_IO;
}

#define LOAD(BITS) \
	static uint32_t load##BITS(struct ARMCore* cpu, uint32_t address, int* cycles) { \
		if (address >> BASE_OFFSET == GBA_REGION_IO) { \
			video_catch_up(MACHINE_OF(cpu, cpu)); \
		} \
		return GBALoad##BITS(cpu, address, cycles); \
	}
LOAD(8)
LOAD(16)
LOAD(32)

#define STORE(BITS) \
	static void store##BITS(struct ARMCore* cpu, uint32_t address, int##BITS##_t value, int* cycles) { \
		if (!is_hardware(address)) { \
			GBAStore##BITS(cpu, address, value, cycles); \
			return; \
		} \
		before_store(MACHINE_OF(cpu, cpu), address); \
		GBAStore##BITS(cpu, address, value, cycles); \
		after_store(MACHINE_OF(cpu, cpu), address); \
	}
STORE(8)
STORE(16)
STORE(32)

static uint32_t load_multiple(struct ARMCore* cpu, uint32_t address, int mask, enum LSMDirection direction, int* cycles) {
	if (address >> BASE_OFFSET == GBA_REGION_IO) {
		video_catch_up(MACHINE_OF(cpu, cpu));
	}
	return GBALoadMultiple(cpu, address, mask, direction, cycles);
}

static uint32_t store_multiple(struct ARMCore* cpu, uint32_t address, int mask, enum LSMDirection direction, int* cycles) {
	if (!is_hardware(address)) {
		return GBAStoreMultiple(cpu, address, mask, direction, cycles);
	}
	struct Machine* m = MACHINE_OF(cpu, cpu);
	bool registers = address >> BASE_OFFSET == GBA_REGION_IO;
	video_catch_up(m);
	if (registers) {
		turbo_settle(m);
	}
	address = GBAStoreMultiple(cpu, address, mask, direction, cycles);
	if (registers) {
		settle_timers(m);
		video_replan(m);
	}
	return address;
}

static void quick_bios_call(struct ARMCore* cpu, int number) {
	bool is_copy = number == GBA_SWI_CPU_SET || number == GBA_SWI_CPU_FAST_SET;
	if (!is_copy || !copy_for_bios(MACHINE_OF(cpu, cpu), number == GBA_SWI_CPU_FAST_SET)) {
		bios_call(cpu, number);
	}
}

/* Leaves nothing overdue, so that a state saved now holds all there is to know. */
void turbo_settle(struct Machine* m) {
	hush(m);
	settle_timers(m);
}

/* Undoes what a reset or a load has scheduled. */
void turbo_resume(struct Machine* m) {
	mTimingDeschedule(&m->gba.timing, &m->gba.audio.sampleEvent);
	video_resume(m);
	turbo_settle(m);
}

void turbo_init(struct Machine* m) {
	struct ARMMemory* bus = &m->cpu.memory;
	bus->load8 = load8, bus->load16 = load16, bus->load32 = load32, bus->loadMultiple = load_multiple;
	bus->store8 = store8, bus->store16 = store16, bus->store32 = store32, bus->storeMultiple = store_multiple;
	m->cpu.irqh.swi16 = quick_bios_call;
	for (int i = 0; i < 2; ++i) {
		m->stock_timers[i] = m->gba.timers[i].event.callback;
		m->gba.timers[i].event.callback = i ? silent_timer_1 : silent_timer_0;
	}
	m->stock_tone_step = m->gba.audio.psg.frameEvent.callback;
	m->gba.audio.psg.frameEvent.callback = silent_tone_step;
	/* waiting.c steps over waiting loops without changing what the game sees. */
	m->gba.idleLoop = GBA_IDLE_LOOP_NONE;
	m->turbo = true;
	turbo_resume(m);
}
