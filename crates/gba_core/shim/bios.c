/* mGBA does most BIOS calls in C, in no emulated time and at whatever size the guest names. A game
 * that has crashed could so keep one frame going for hours. Each frame has a budget for them. */
#include "machine.h"

#include <mgba/internal/gba/bios.h>

/* A Huffman tree with no leaves is walked for ever, so once the budget is spent every node is one. */
static uint32_t load_node(struct ARMCore* cpu, uint32_t address, int* cycles) {
	struct Machine* m = MACHINE_OF(cpu, cpu);
	if (!m->bios_budget) {
		return 0xFF;
	}
	--m->bios_budget;
	return m->plain_load8(cpu, address, cycles);
}

/* About how many bytes a call moves. LZ77 is among those that pay for their work in cycles. */
static uint64_t cost(struct ARMCore* cpu, int number) {
	switch (number) {
	case GBA_SWI_REGISTER_RAM_RESET:
		return GBA_SIZE_IWRAM;
	case GBA_SWI_BG_AFFINE_SET:
	case GBA_SWI_OBJ_AFFINE_SET:
		return 32ull * (uint32_t) cpu->gprs[2];
	case GBA_SWI_BIT_UNPACK:
		return 8 * (cpu->memory.load16(cpu, cpu->gprs[2], NULL) & 0xFFFF);
	case GBA_SWI_HUFFMAN_UNCOMP:
	case GBA_SWI_RL_UNCOMP_WRAM:
	case GBA_SWI_RL_UNCOMP_VRAM:
	case GBA_SWI_DIFF_8BIT_UNFILTER_WRAM:
	case GBA_SWI_DIFF_8BIT_UNFILTER_VRAM:
	case GBA_SWI_DIFF_16BIT_UNFILTER:
		return cpu->memory.load32(cpu, cpu->gprs[0] & ~3, NULL) >> 8;
	default:
		return 0;
	}
}

void bios_call(struct ARMCore* cpu, int number) {
	struct Machine* m = MACHINE_OF(cpu, cpu);
	uint64_t bytes = cost(cpu, number);
	if (bytes > m->bios_budget) {
		return;
	}
	m->bios_budget -= bytes;
	/* This call clears video memory without a word to the renderer. */
	if (number == GBA_SWI_REGISTER_RAM_RESET && cpu->gprs[0] & 8) {
		draw_note_vram(m, 0, GBA_SIZE_VRAM);
	}
	if (number != GBA_SWI_HUFFMAN_UNCOMP) {
		GBASwi16(cpu, number);
		return;
	}
	m->plain_load8 = cpu->memory.load8;
	cpu->memory.load8 = load_node;
	GBASwi16(cpu, number);
	cpu->memory.load8 = m->plain_load8;
}

static void bios_call_from_arm(struct ARMCore* cpu, int immediate) {
	bios_call(cpu, immediate >> 16);
}

void bios_init(struct Machine* m) {
	m->cpu.irqh.swi16 = bios_call;
	m->cpu.irqh.swi32 = bios_call_from_arm;
}
