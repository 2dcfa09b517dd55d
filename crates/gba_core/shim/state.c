/* Saving and loading, such that a restored machine runs on exactly as the saved one does. */
#include "machine.h"

/* What mGBA's raw state leaves out. It is stored in our states, so fields are only ever added. */
struct Extras {
	struct GBAPrintContext print;
	uint16_t print_protect;
	uint8_t halt_pending;
	/* Windows 0 and 1 are on; the shifter's carry. */
	uint8_t bits;
	uint16_t stall_mask;
	uint16_t keys;
};
static_assert(sizeof(struct Extras) == 16, "EXTRAS_SIZE in machine.rs");

void shim_serialize(struct Machine* m, struct GBASerializedState* state, void* extras_out) {
	struct GBA* gba = &m->gba;
	struct Extras extras = {
		.print = gba->memory.agbPrintCtx,
		.print_protect = gba->memory.agbPrintProtect,
		.halt_pending = gba->haltPending,
		.bits = m->renderer.winN[0].on | m->renderer.winN[1].on << 1 | (m->cpu.shifterCarryOut & 1) << 2,
		.stall_mask = gba->video.stallMask,
		.keys = gba->memory.io[GBA_REG(KEYINPUT)],
	};
	memcpy(extras_out, &extras, sizeof(extras));
	GBASerialize(gba, state);
	/* GBASerialize reads registers as the game would, which changes these. */
	gba->haltPending = extras.halt_pending;
	gba->memory.io[GBA_REG(KEYINPUT)] = extras.keys;
	/* A prefetch that has been passed has no effect, and native code does not keep it. */
	if (state->lastPrefetchedPc - m->cpu.gprs[ARM_PC] - 2 * WORD_SIZE_THUMB >= 14) {
		state->lastPrefetchedPc = 0;
	}
}

/* mGBA loads a state by writing to registers, on top of whatever the last game left behind. */
static void forget(struct Machine* m) {
	struct GBA* gba = &m->gba;
	memset(gba->memory.io, 0, sizeof(gba->memory.io));
	GBAIOInit(gba);
	GBAAudioReset(&gba->audio);
	GBASIOReset(&gba->sio);
	GBADMAReset(gba);
	gba->keysActive = 0;
	gba->earlyExit = false;
	gba->debug = false;
	gba->memory.biosPrefetch = 0;
}

/* `state` has passed raw.rs, which refuses all that GBADeserialize would. */
void shim_deserialize(struct Machine* m, const struct GBASerializedState* state, const void* extras_in) {
	struct GBA* gba = &m->gba;
	forget(m);
	/* Or a state stopped in the idle loop could halt as it is loaded. */
	gba->haltPending = false;
	GBADeserialize(gba, state);

	struct Extras extras = { .stall_mask = gba->video.stallMask, .keys = 0x3FF };
	if (extras_in) {
		memcpy(&extras, extras_in, sizeof(extras));
	}
	gba->memory.agbPrintCtx = extras.print;
	/* With this set mGBA writes to the print buffer, which it makes when the game first sets it. */
	gba->memory.agbPrintProtect = 0;
	if (extras.print_protect) {
		GBAStore16(&m->cpu, GBA_BASE_ROM0_EX | AGB_PRINT_PROTECT, extras.print_protect, NULL);
	}
	gba->haltPending = extras.halt_pending;
	m->cpu.shifterCarryOut = extras.bits >> 2 & 1;
	m->renderer.winN[0].on = extras.bits & 1;
	m->renderer.winN[1].on = extras.bits & 2;
	gba->video.stallMask = extras.stall_mask;
	gba->memory.io[GBA_REG(KEYINPUT)] = extras.keys;
	draw_afresh(m);
	if (m->turbo) {
		turbo_resume(m);
	}
	/* Events that were scheduled and then dropped have left this too early. */
	int32_t first = gba->timing.reroot->when - gba->timing.masterCycles;
	m->cpu.nextEvent = first < state->cpu.nextEvent ? first : state->cpu.nextEvent;
}

uint8_t* shim_save_memory(struct Machine* m, size_t* size) {
	*size = GBASavedataSize(&m->gba.memory.savedata);
	return m->gba.memory.savedata.data;
}

void shim_set_save_type(struct Machine* m, int type) {
	GBASavedataForceType(&m->gba.memory.savedata, type);
}

int64_t shim_frame_clock(struct Machine* m) {
	return m->clock.unixTime(&m->clock);
}

/* mGBA takes this offset from each reading, and keeps it out of its states. */
uint32_t shim_clock_lead(const struct Machine* m) {
	return -m->gba.memory.hw.rtc.offset;
}

void shim_set_clock_lead(struct Machine* m, uint32_t seconds) {
	m->gba.memory.hw.rtc.offset = -(time_t) seconds;
}
