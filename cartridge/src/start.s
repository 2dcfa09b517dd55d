@ The cartridge header, the reset code and the interrupt handler.

    .arm
    .section .header, "ax"
    .global start
start:
    b       reset
    .space  156                 @ The logo's place. Emulators do not ask for one.
    .ascii  "LANTERN VALE"
    .ascii  "ZLVE00"            @ Game and maker codes.
    .byte   0x96
    .space  10
    .byte   0x54                @ The header's checksum.
    .space  2

    .text
reset:
    ldr     r0, =game
    ldr     r1, =bss_end
    mov     r2, #0
1:  str     r2, [r0], #4
    cmp     r0, r1
    blo     1b
    ldr     r0, =0x03007FFC     @ Where the BIOS looks for the handler.
    adr     r1, interrupt
    str     r1, [r0]
    ldr     r0, =main
    bx      r0

@ Only the vertical blank is enabled. Acknowledge it to the hardware and to the BIOS.
interrupt:
    mov     r0, #1
    ldr     r1, =0x04000202
    strh    r0, [r1]
    ldr     r1, =0x03007FF8
    strh    r0, [r1]
    bx      lr
