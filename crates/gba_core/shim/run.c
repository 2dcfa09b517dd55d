/* The CPU's loop. It leaves the machine exactly as ARMRunLoop would, but enters native code where
 * there is some, and steps over loops that only wait. */
#include "machine.h"

/* For its ARMStep and ThumbStep, which are static. */
#include "arm/arm.c"

/* Jumps to an address before it is looked into. */
#define HOT 16
/* `subs r11, #4`, with which mGBA's BIOS burns the cycles of a call that it did in C. */
#define STALL_OPCODE 0xE25BB004

/* build.rs writes this from gba_jit::Context. Code is compiled for 64-bit hosts only. */
#if UINTPTR_MAX == UINT64_MAX
#include "context_layout.h"
#endif

/* gba_jit::Timing */
uint32_t shim_timing(const struct Machine* m) {
	const struct GBAMemory* memory = &m->gba.memory;
	return memory->waitstatesNonseq16[GBA_REGION_ROM0] | memory->waitstatesSeq16[GBA_REGION_ROM0] << 8 |
	       memory->waitstatesNonseq16[GBA_REGION_EWRAM] << 16 | memory->prefetch << 24;
}

/* Hands the CPU to native code, unless that cannot represent its flags or has other wait states. */
static bool to_native(struct Machine* m) {
	struct ARMCore* cpu = &m->cpu;
	struct Context* context = &m->context;
	if ((cpu->cpsr.n && cpu->cpsr.z) || (cpu->cpsr.flags & 0xF) || shim_timing(m) != m->entries.timing) {
		return false;
	}
	context->result = cpu->cpsr.n ? -1 : !cpu->cpsr.z;
	context->carry = cpu->cpsr.c;
	context->overflow = cpu->cpsr.v;
	context->overrun = cpu->cycles - cpu->nextEvent;
	uint32_t ahead = m->gba.memory.lastPrefetchedPc - (cpu->gprs[ARM_PC] + WORD_SIZE_THUMB);
	context->prefetched = ahead < 16 ? ahead / 2 : 0;
	return true;
}

static void take_flags_and_time(struct ARMCore* cpu, const struct Context* context) {
	cpu->cpsr.flags = (context->result < 0) << 7 | !context->result << 6 | context->carry << 5 | context->overflow << 4;
	cpu->cycles = cpu->nextEvent + context->overrun;
}

/* Takes the CPU back, about to execute the Thumb instruction at `address`. */
static void from_native(struct Machine* m, uint32_t address) {
	struct ARMCore* cpu = &m->cpu;
	const struct Context* context = &m->context;
	take_flags_and_time(cpu, context);
	aim_thumb(m, address);
	m->gba.memory.lastPrefetchedPc = context->prefetched > 0 ? address + 4 + 2 * context->prefetched : 0;
}

/* Runs one instruction for native code, and says whether that may carry on after it. */
static bool interpret(struct Machine* m, uint32_t address) {
	from_native(m, address);
	ThumbStep(&m->cpu);
	return next_address(m) == address + WORD_SIZE_THUMB && m->cpu.executionMode == MODE_THUMB && to_native(m);
}

/* Returns whether the next instruction is one that native code left to the interpreter. */
static bool run_native(struct Machine* m, uint32_t entry) {
	enum { INTERPRETED, STOPPED, JUMPED }; /* gba_jit::Exit */
	uint64_t exit = m->entries.enter(m, entry);
	uint32_t address = exit;
	if (exit >> 32 == STOPPED) {
		from_native(m, address);
		return true;
	}
	if (exit >> 32 == JUMPED) {
		from_native(m, address);
		m->cpu.memory.setActiveRegion(&m->cpu, address);
	}
	return false;
}

void run_instruction(struct Machine* m) {
	if (m->cpu.executionMode == MODE_THUMB) {
		ThumbStep(&m->cpu);
	} else {
		ARMStep(&m->cpu);
	}
}

static bool has_become_hot(struct Machine* m, uint32_t address) {
	uint8_t* heat = &m->heat[(address >> 1) % HEAT_COUNTERS];
	*heat = (*heat + 1) % HOT;
	return !*heat;
}

static void note_hot_spot(struct Machine* m, uint32_t address) {
	if (m->hot_count < MAX_HOT_SPOTS) {
		struct HotSpot* spot = &m->hot[m->hot_count++];
		memcpy(spot->registers, m->cpu.gprs, sizeof(spot->registers));
		spot->address = address;
	}
}

static void warm(struct Machine* m, uint32_t address) {
	/* mGBA halts on a jump to the idle loop that it knows of, so it has to see every such jump. */
	if (!has_become_hot(m, address) || address == m->gba.idleLoop) {
		return;
	}
	if (waiting_begins_at(m, address)) {
		m->wait = (struct Wait) { .address = address };
	} else if (address != m->stock_idle_loop) {
		note_hot_spot(m, address);
	}
}

static void run_thumb(struct Machine* m) {
	struct ARMCore* cpu = &m->cpu;
	while (cpu->cycles < cpu->nextEvent) {
		uint32_t address = next_address(m);
		if (address - m->wait.address < LONGEST_WAITING_LOOP * WORD_SIZE_THUMB && waiting_step(m)) {
			continue;
		}
		if (address - GBA_BASE_ROM0 < m->gba.memory.romSize) {
			uint32_t entry = m->entries.table ? m->entries.table[(address - GBA_BASE_ROM0) >> 1] : 0;
			if (!entry) {
				if (address == m->gba.lastJump) {
					warm(m, address);
				}
			} else if (to_native(m) && !m->context.prefetched) {
				if (!run_native(m, entry) || cpu->cycles >= cpu->nextEvent) {
					continue;
				}
			}
		} else if (address == m->shortcuts.mixer && address && turbo_skip_mixer(m)) {
			continue;
		}
		do {
			address = next_address(m) + WORD_SIZE_THUMB;
			ThumbStep(cpu);
		} while (next_address(m) == address && cpu->cycles < cpu->nextEvent);
	}
}

/* A round is four cycles and takes four from r11. One is left to run, to set the flags. */
static void skip_stall_loop(struct ARMCore* cpu) {
	int32_t cycles = cpu->nextEvent - cpu->cycles;
	cycles = (cpu->gprs[11] < cycles ? cpu->gprs[11] : cycles) & ~3;
	if (cycles > 4) {
		cycles -= 4;
		cpu->cycles += cycles;
		cpu->gprs[11] -= cycles;
	}
}

/* Runs as much ARM code in IWRAM as is compiled, which may be none. */
static void run_native_arm(struct Machine* m, uint32_t address) {
	enum { UNSEEN, NO_ENTRY }; /* gba_jit::arm */
	struct ARMCore* cpu = &m->cpu;
	struct Context* context = &m->context;
	const uint32_t* table = m->entries.table;
	uint32_t entry = table ? table[m->gba.memory.romSize / 2 + address % GBA_SIZE_IWRAM / 4] : UNSEEN;
	if (entry == NO_ENTRY) {
		return;
	}
	int32_t start = cpu->cycles;
	if (entry != UNSEEN && to_native(m)) {
		memcpy(context->pipeline, cpu->prefetch, sizeof(cpu->prefetch));
		context->shifter_carry = cpu->shifterCarryOut & 1;
		cpu->gprs[ARM_PC] = (uint32_t) m->entries.enter(m, entry) + WORD_SIZE_ARM;
		take_flags_and_time(cpu, context);
		memcpy(cpu->prefetch, context->pipeline, sizeof(cpu->prefetch));
		cpu->shifterCarryOut = context->shifter_carry;
	}
	if (cpu->cycles == start && address == m->gba.lastJump && has_become_hot(m, address)) {
		note_hot_spot(m, address);
	}
}

static void run_arm(struct Machine* m) {
	struct ARMCore* cpu = &m->cpu;
	/* mGBA has to see every jump to the idle loop that it knows of. */
	bool native = m->stock_idle_loop >> BASE_OFFSET != GBA_REGION_IWRAM;
	while (cpu->cycles < cpu->nextEvent) {
		uint32_t address = cpu->gprs[ARM_PC] - WORD_SIZE_ARM;
		if (UNLIKELY(address == m->stall_loop)) {
			skip_stall_loop(cpu);
		} else if (native && (address & ~(GBA_SIZE_IWRAM - 4)) == GBA_BASE_IWRAM) {
			run_native_arm(m, address);
			if (cpu->cycles >= cpu->nextEvent) {
				return;
			}
		}
		ARMStep(cpu);
	}
}

void run_until_event(struct Machine* m) {
	/* Turbo's stand-in for the mixer is entered from our loop. */
	if (m->stock && !m->shortcuts.mixer) {
		ARMRunLoop(&m->cpu);
		return;
	}
	if (m->cpu.executionMode == MODE_THUMB) {
		run_thumb(m);
	} else {
		run_arm(m);
	}
	m->cpu.irqh.processEvents(&m->cpu);
}

void run_init(struct Machine* m) {
	m->context.rom = m->gba.memory.rom;
	m->context.interpret = interpret;
	m->stock_idle_loop = m->gba.idleLoop;
	/* No loop in ROM starts here. */
	m->wait.address = GBA_BASE_IO;
	while (m->gba.memory.bios[m->stall_loop / 4] != STALL_OPCODE) {
		m->stall_loop += 4;
	}
}

/* The addresses that became hot since they were last taken. Compiling has a fixed cost, so a few
 * are left to wait for more. */
const struct HotSpot* shim_take_hot_spots(struct Machine* m, size_t* count) {
	*count = m->hot_count >= HOT || m->gba.video.frameCounter % HOT == 0 ? m->hot_count : 0;
	m->hot_count -= *count;
	return m->hot;
}
