/* The CPU's loop while a watchpoint or a breakpoint is set: an instruction at a time, with a look
 * after each. The run is the same as in run.c, which knows nothing of them. */
#include "machine.h"

#define BY_DMA UINT32_MAX

/* src/emulator/probes.rs */
struct Probe {
	uint32_t address;
	/* In bytes. A breakpoint's is 0. */
	uint32_t size;
	uint32_t value;
};
void clankie_note_hit(void* log, size_t probe, uint32_t pc, uint32_t old, const int32_t* registers);

static uint32_t peek(struct Machine* m, const struct Probe* probe) {
	uint32_t value = 0;
	for (uint32_t i = 0; i < probe->size; ++i) {
		value |= GBAView8(&m->cpu, probe->address + i) << 8 * i;
	}
	return value;
}

static void look(struct Machine* m, struct Trace* trace, uint32_t pc) {
	for (size_t i = 0; i < trace->count; ++i) {
		struct Probe* probe = &trace->probes[i];
		uint32_t old = probe->value;
		probe->value = peek(m, probe);
		if (probe->value != old) {
			clankie_note_hit(trace->log, i, pc, old, m->cpu.gprs);
		}
	}
}

/* Whatever changed between two frames was not the game's doing. */
void trace_begin_frame(struct Machine* m, struct Trace* trace) {
	for (size_t i = 0; i < trace->count; ++i) {
		trace->probes[i].value = peek(m, &trace->probes[i]);
	}
}

void trace_until_event(struct Machine* m, struct Trace* trace) {
	struct ARMCore* cpu = &m->cpu;
	while (cpu->cycles < cpu->nextEvent) {
		bool thumb = cpu->executionMode == MODE_THUMB;
		uint32_t pc = cpu->gprs[ARM_PC] - (thumb ? WORD_SIZE_THUMB : WORD_SIZE_ARM);
		for (size_t i = 0; i < trace->count; ++i) {
			if (!trace->probes[i].size && trace->probes[i].address == pc) {
				clankie_note_hit(trace->log, i, pc, 0, cpu->gprs);
			}
		}
		if (!(thumb && pc && pc == m->shortcuts.mixer && turbo_skip_mixer(m))) {
			run_instruction(m);
		}
		look(m, trace, pc);
	}
	cpu->irqh.processEvents(cpu);
	look(m, trace, BY_DMA);
}
