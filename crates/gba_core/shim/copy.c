/* Copies and fills done at once, where mGBA moves a unit at a time. */
#include "machine.h"

#include <mgba/internal/gba/dma.h>

/* A BIOS copy done at once holds up interrupts, so longer ones are left to the BIOS. */
#define LONGEST_BIOS_COPY (8 * VIDEO_HORIZONTAL_LENGTH)
#define BIOS_CALL_CYCLES 100

/* The host's address for `size` bytes of plain memory, or NULL. */
static uint8_t* plain(struct Machine* m, uint32_t address, uint32_t size) {
	struct GBA* gba = &m->gba;
	void* base;
	uint32_t offset = address & OFFSET_MASK, limit;
	switch (address >> BASE_OFFSET) {
	case GBA_REGION_EWRAM: base = gba->memory.wram, limit = GBA_SIZE_EWRAM; break;
	case GBA_REGION_IWRAM: base = gba->memory.iwram, limit = GBA_SIZE_IWRAM; break;
	case GBA_REGION_PALETTE_RAM: base = gba->video.palette, limit = GBA_SIZE_PALETTE_RAM; break;
	case GBA_REGION_VRAM: base = gba->video.vram, limit = GBA_SIZE_VRAM; break;
	case GBA_REGION_OAM: base = gba->video.oam.raw, limit = GBA_SIZE_OAM; break;
	case GBA_REGION_ROM0: base = gba->memory.rom, limit = gba->memory.romSize; break;
	default: return NULL;
	}
	/* Ending short of the next region spares callers the change of wait states. */
	return offset + size <= limit && offset + size <= OFFSET_MASK ? (uint8_t*) base + offset : NULL;
}

/* Writes `size` bytes, and tells the renderer of what changed. */
static void store(struct Machine* m, uint32_t to, uint8_t* target, const uint8_t* source, uint32_t size) {
	struct GBAVideoRenderer* renderer = &m->renderer.d;
	unsigned region = to >> BASE_OFFSET;
	if (region < GBA_REGION_PALETTE_RAM) {
		memcpy(target, source, size);
		return;
	}
	if (!memcmp(target, source, size)) {
		return;
	}
	if (m->turbo) {
		video_catch_up(m);
	}
	if (region == GBA_REGION_PALETTE_RAM) {
		for (uint32_t i = 0; i < size; i += 2) {
			if (memcmp(target + i, source + i, 2)) {
				renderer->writePalette(renderer, (to & OFFSET_MASK) + i, source[i] | source[i + 1] << 8);
			}
		}
	} else if (region == GBA_REGION_VRAM) {
		for (uint32_t done = 0; done < size; done += 32) {
			uint32_t part = size - done < 32 ? size - done : 32;
			if (memcmp(target + done, source + done, part)) {
				draw_note_vram(m, (to & OFFSET_MASK) + done, part);
			}
		}
	} else {
		renderer->writeOAM(renderer, (to & OFFSET_MASK) >> 1);
	}
	memcpy(target, source, size);
}

/* Copies `count` units of `width` bytes, or repeats the first. Returns the last unit read, or NULL
 * with nothing done if the memory is not plain, not aligned, or overlaps. */
static const uint8_t* transfer(struct Machine* m, uint32_t to, uint32_t from, uint32_t count, uint32_t width, bool fill) {
	uint32_t size = count * width, source_size = fill ? width : size;
	uint8_t* target = plain(m, to, size);
	const uint8_t* source = plain(m, from, source_size);
	if (!count || !target || !source || to >= GBA_BASE_ROM0 || (to | from) & (width - 1) ||
	    (to < from + source_size && from < to + size)) {
		return NULL;
	}
	if (!fill) {
		store(m, to, target, source, size);
		return source + size - width;
	}
	uint16_t pattern[256], unit[2];
	memcpy(&unit[0], source, 2);
	memcpy(&unit[1], source + width - 2, 2);
	for (uint32_t i = 0; i < 256 && i < size / 2; i += 2) {
		memcpy(&pattern[i], unit, 4);
	}
	for (uint32_t done = 0; done < size; done += sizeof(pattern)) {
		uint32_t part = size - done < sizeof(pattern) ? size - done : sizeof(pattern);
		store(m, to + done, target + done, (const uint8_t*) pattern, part);
	}
	return source;
}

/* After each unit that mGBA moves, moves all that it would move before any other event, short of
 * the last. Nothing else runs in that time, so this cannot be told from stock. */
static void dma_event(struct mTiming* timing, void* context, uint32_t late) {
	struct Machine* m = MACHINE_OF(context, gba);
	struct GBAMemory* memory = &m->gba.memory;
	int channel = memory->activeDMA;
	m->stock_dma(timing, context, late);
	struct GBADMA* dma = &memory->dma[channel];
	if (m->stock || memory->activeDMA != channel || dma->nextCount < 8 || dma->nextCount >= dma->count ||
	    timing->root != &memory->dmaEvent || !timing->root->next || !m->gba.cpuBlocked || m->cpu.cycles) {
		return;
	}
	for (int other = 0; other < 4; ++other) {
		if (other != channel && GBADMARegisterIsEnable(memory->dma[other].reg) && memory->dma[other].nextCount) {
			return;
		}
	}
	int32_t width = 2 << GBADMARegisterGetWidth(dma->reg), period = 2 + dma->cycles;
	int32_t count = (int32_t) (timing->root->next->when - dma->when) / period;
	count = count < dma->nextCount - 1 ? count : dma->nextCount - 1;
	if (count <= 0 || dma->destOffset != width || dma->sourceOffset < 0) {
		return;
	}
	const uint8_t* last = transfer(m, dma->nextDest, dma->nextSource, count, width, !dma->sourceOffset);
	if (!last) {
		return;
	}
	memcpy(&dma->latch, last, width);
	if (width == 2) {
		dma->latch = (dma->latch & 0xFFFF) * 0x10001;
	}
	m->gba.bus = dma->latch;
	dma->nextSource += count * dma->sourceOffset;
	dma->nextDest += count * width;
	dma->nextCount -= count;
	dma->when += count * period;
	GBADMAUpdate(&m->gba);
}

/* CpuSet, or CpuFastSet, at about the cost that they have in mGBA's BIOS. Only for turbo. */
bool copy_for_bios(struct Machine* m, bool in_eights) {
	struct ARMCore* cpu = &m->cpu;
	const struct GBAMemory* memory = &m->gba.memory;
	uint32_t from = cpu->gprs[0], to = cpu->gprs[1], control = cpu->gprs[2];
	bool fill = control & 1 << 24, words = in_eights || control & 1 << 26;
	uint32_t count = in_eights ? ((control & 0xFFFFF) + 7) & ~7 : control & 0xFFFFF;
	const char* waits = words ? memory->waitstatesSeq32 : memory->waitstatesSeq16;
	uint32_t unit_cycles = (in_eights ? 3 : 8) + waits[to >> BASE_OFFSET] + (fill ? 0 : waits[from >> BASE_OFFSET]);
	if (count * unit_cycles > LONGEST_BIOS_COPY || !transfer(m, to, from, count, words ? 4 : 2, fill)) {
		return false;
	}
	if (words) {
		cpu->gprs[0] += fill ? (in_eights ? 0 : 4) : 4 * count;
		cpu->gprs[1] += 4 * count;
	}
	cpu->cycles += BIOS_CALL_CYCLES + count * unit_cycles;
	m->gba.memory.biosPrefetch = 0xE3A02004;
	return true;
}

void copy_init(struct Machine* m) {
	m->stock_dma = m->gba.memory.dmaEvent.callback;
	m->gba.memory.dmaEvent.callback = dma_event;
}
