/* The decoder relies on two addresses: `catalogue` at 0x08000100 and `game` at 0x03000000. */
MEMORY {
    rom (rx) : ORIGIN = 0x08000000, LENGTH = 256K
    iwram (rw) : ORIGIN = 0x03000000, LENGTH = 16K
}

ENTRY(start)

SECTIONS {
    .text : {
        *(.header)
        . = 0x100;
        *(.catalogue)
        *(.text* .rodata*)
    } > rom

    .bss (NOLOAD) : {
        *(.bss.game)
        *(.bss*)
        . = ALIGN(4);
        bss_end = .;
    } > iwram

    .data : { *(.data*) } > iwram
    /DISCARD/ : { *(.ARM.exidx*) }
}

ASSERT(SIZEOF(.data) == 0, "start.s copies no data: variables must start at zero")
ASSERT(game == 0x03000000 && catalogue == 0x08000100, "the decoder's addresses moved")
