/* Steps over a loop that only waits, to the very instruction at which the next event finds it. */
#include "machine.h"

/* Whether the code at `address` only reads memory and jumps back to itself, with no register
 * carried from one round to the next. While memory stands still, every round is then the same. */
bool waiting_begins_at(const struct Machine* m, uint32_t address) {
	unsigned inputs = 0, outputs = 0;
	for (int i = 0; i < LONGEST_WAITING_LOOP; ++i) {
		unsigned op = rom_opcode(m, address + 2 * i);
		unsigned low = 1 << (op & 7), middle = 1 << (op >> 3 & 7), high = 1 << (op >> 8 & 7);
		unsigned reads = 0, writes = 0;
		if (op < 0x1800 || (op & 0xFC00) == 0x1C00 || (op & 0xE800) == 0x6800 || op >> 11 == 0x11) {
			reads = middle, writes = low; /* shifts, sums and loads with an immediate */
		} else if (op >> 11 == 4 || op >> 11 == 9) {
			writes = high; /* constants */
		} else if (op >> 11 == 5) {
			reads = high; /* cmp with an immediate */
		} else if (op >> 6 == 0x100) {
			reads = low | middle, writes = low; /* and */
		} else if (op >> 6 == 0x108 || op >> 6 == 0x10A) {
			reads = low | middle; /* tst, cmp */
		} else {
			bool branches_back = (op >= 0xD000 && op < 0xDE00 && (int8_t) op == -2 - i) || op == 0xE7FE - i;
			return branches_back && !(inputs & outputs);
		}
		inputs |= reads & ~outputs;
		outputs |= writes;
	}
	return false;
}

/* The cycle count at the next event that could end a wait. Samples and the display's lesser steps
 * change no work RAM, and give the same result however late they are taken. */
static int32_t wait_deadline(const struct Machine* m) {
	const struct GBA* gba = &m->gba;
	if (m->turbo || !gba->timing.root) {
		return m->cpu.nextEvent;
	}
	const struct mTimingEvent* event = gba->timing.root;
	while (event && (event == &gba->audio.sampleEvent || event == &gba->video.event)) {
		event = event->next;
	}
	int32_t deadline = video_deadline(m) - gba->timing.masterCycles;
	int32_t other = event ? event->when - gba->timing.masterCycles : deadline;
	return other < deadline ? other : deadline;
}

static void take_moment(const struct Machine* m, struct Moment* moment) {
	memcpy(moment->registers, m->cpu.gprs, sizeof(moment->registers));
	moment->status = m->cpu.cpsr.packed;
	moment->prefetched = m->gba.memory.lastPrefetchedPc;
}

static const uint32_t* work_ram(const struct Machine* m, uint32_t address) {
	const struct GBAMemory* memory = &m->gba.memory;
	return address < GBA_BASE_IWRAM ? &memory->wram[address % GBA_SIZE_EWRAM / 4] : &memory->iwram[address % GBA_SIZE_IWRAM / 4];
}

/* Runs a round from the loop's start, and notes it if the next would be the same. */
static void note_round(struct Machine* m) {
	struct ARMCore* cpu = &m->cpu;
	struct Wait* wait = &m->wait;
	bool steady = true;
	int length = wait->length = wait->word_count = 0;
	for (unsigned op = 0; op < 0xD000 && cpu->cycles < cpu->nextEvent; ++length) {
		op = cpu->prefetch[0];
		if (op >= 0x6800 && op < 0x9000) {
			/* Only work RAM is sure to stand still. */
			uint32_t address = cpu->gprs[op >> 3 & 7] + (op >> 6 & 0x1F) * (op < 0x7000 ? 4 : op < 0x8000 ? 1 : 2);
			steady &= address - GBA_BASE_EWRAM < GBA_BASE_IO - GBA_BASE_EWRAM;
			const uint32_t* word = work_ram(m, address);
			wait->words[wait->word_count++] = (struct Word) { word, *word };
		}
		take_moment(m, &wait->moments[length]);
		int32_t start = cpu->cycles;
		run_instruction(m);
		wait->cycles[length] = cpu->cycles - start;
	}
	struct Moment after;
	take_moment(m, &after);
	if (steady && next_address(m) == wait->address && !memcmp(&after, &wait->moments[0], sizeof(after))) {
		wait->length = length;
		wait->timing = shim_timing(m);
		wait->period = 0;
		while (length--) {
			wait->period += wait->cycles[length];
		}
	}
}

/* Whether the CPU is at the noted round's instruction `at`, with all that the round reads unchanged. */
static bool is_in_round(const struct Machine* m, unsigned at) {
	const struct Wait* wait = &m->wait;
	struct Moment moment;
	take_moment(m, &moment);
	bool same = at < wait->length && wait->timing == shim_timing(m) && !memcmp(&moment, &wait->moments[at], sizeof(moment));
	for (int i = 0; i < wait->word_count; ++i) {
		same &= *wait->words[i].place == wait->words[i].value;
	}
	return same;
}

/* Goes on from the instruction `at` by whole rounds towards `deadline`, and then by instructions
 * until `due`. Returns the one that is next. */
static unsigned go_round(struct Machine* m, unsigned at, int32_t deadline, int32_t due) {
	const struct Wait* wait = &m->wait;
	int32_t cycles = m->cpu.cycles + (deadline - m->cpu.cycles) / wait->period * wait->period;
	for (; cycles < due; at = at + 1 < wait->length ? at + 1 : 0) {
		cycles += wait->cycles[at];
	}
	m->cpu.cycles = cycles;
	return at;
}

bool waiting_step(struct Machine* m) {
	struct ARMCore* cpu = &m->cpu;
	const struct Wait* wait = &m->wait;
	unsigned at = (next_address(m) - wait->address) / WORD_SIZE_THUMB;
	if (!is_in_round(m, at)) {
		if (!at) {
			note_round(m);
		}
		return !at;
	}
	if (m->turbo && !m->stock) {
		struct Stalls stalls = video_skip_effect(m);
		for (int32_t due = stalls.first; stalls.count--; due += VIDEO_HORIZONTAL_LENGTH) {
			at = go_round(m, at, due, due);
			cpu->cycles += stalls.cycles;
		}
	}
	at = go_round(m, at, wait_deadline(m), cpu->nextEvent);
	const struct Moment* moment = &wait->moments[at];
	memcpy(cpu->gprs, moment->registers, sizeof(moment->registers));
	cpu->cpsr.packed = moment->status;
	m->gba.memory.lastPrefetchedPc = moment->prefetched;
	aim_thumb(m, wait->address + at * WORD_SIZE_THUMB);
	return true;
}
