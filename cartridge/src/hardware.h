/* The console's registers and memory. Names follow GBATEK. */
#pragma once

#include "art.h"

#define REGISTER(offset) (*(volatile u16 *)(0x04000000 + (offset)))
#define REGISTER32(offset) (*(volatile u32 *)(0x04000000 + (offset)))

#define DISPCNT REGISTER(0x000)
#define DISPSTAT REGISTER(0x004)
#define BGCNT(layer) REGISTER(0x008 + 2 * (layer))
#define BGHOFS(layer) REGISTER(0x010 + 4 * (layer))
#define BGVOFS(layer) REGISTER(0x012 + 4 * (layer))
#define BLDCNT REGISTER(0x050)
#define BLDY REGISTER(0x054)
#define SOUND1CNT_L REGISTER(0x060)
#define SOUND1CNT_H REGISTER(0x062)
#define SOUND1CNT_X REGISTER(0x064)
#define SOUND2CNT_L REGISTER(0x068)
#define SOUND2CNT_H REGISTER(0x06C)
#define SOUND4CNT_L REGISTER(0x078)
#define SOUND4CNT_H REGISTER(0x07C)
#define SOUNDCNT_L REGISTER(0x080)
#define SOUNDCNT_H REGISTER(0x082)
#define SOUNDCNT_X REGISTER(0x084)
#define DMA3SAD REGISTER32(0x0D4)
#define DMA3DAD REGISTER32(0x0D8)
#define DMA3CNT REGISTER32(0x0DC)
#define TM1CNT_L REGISTER(0x104)
#define TM1CNT_H REGISTER(0x106)
#define KEYINPUT REGISTER(0x130)
#define IE REGISTER(0x200)
#define WAITCNT REGISTER(0x204)
#define IME REGISTER(0x208)

#define BG_PALETTE ((volatile u32 *)0x05000000)
#define OBJ_PALETTE ((volatile u32 *)0x05000200)
#define CHARBLOCK(n) ((volatile u32 *)(0x06000000 + 0x4000 * (n)))
#define SCREENBLOCK(n) ((volatile u16 *)(0x06000000 + 0x800 * (n)))
#define OAM ((volatile u16 *)0x07000000)

static inline void copy_words(volatile void *to, const void *from, int count)
{
    DMA3SAD = (u32)from;
    DMA3DAD = (u32)to;
    DMA3CNT = 0x84000000 | count;
}

/* The BIOS's VBlankIntrWait. It halts the processor, so an idle frame costs an emulator little. */
static inline void await_vblank(void)
{
    __asm__ volatile("swi 5" ::: "r0", "r1", "r2", "r3", "memory");
}
