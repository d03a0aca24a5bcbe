# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors

# Counts down in a function whose call frame information never defines the CFA.

	.text
	.globl	main
	.type	main, @function
main:
	.cfi_startproc simple
	mov	$100000000, %eax
1:	dec	%eax
	jnz	1b
	ret
	.cfi_endproc
	.size	main, . - main

	.section .note.GNU-stack, "", @progbits
