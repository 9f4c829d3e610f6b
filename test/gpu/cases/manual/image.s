.section .nv_fatbin, "a"
.globl image
.balign 8
image: .incbin "kernels.fatbin"

.section .note.GNU-stack, ""
