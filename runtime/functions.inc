// For each target's machine.S: how an exported function starts and ends.

.macro function name
  .globl \name
  .type \name, %function
  .p2align 4
\name:
  .cfi_startproc
.endm

.macro end name
  .cfi_endproc
  .size \name, . - \name
.endm

  .section .note.GNU-stack, "", %progbits
  .text
