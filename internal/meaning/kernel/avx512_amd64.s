//go:build !purego

#include "textflag.h"

// STEP adds to the sums of six rows the products of two of their numbers with those of the 16 columns.
#define STEP(pair, a, b, c, d, e, f) \
	VPMOVSXBW     (32*pair)(BX), Z12;         \
	VPDPWSSD.BCST (4*pair)(SI), Z12, a;       \
	VPDPWSSD.BCST (4*pair)(SI)(R8*1), Z12, b; \
	VPDPWSSD.BCST (4*pair)(SI)(R8*2), Z12, c; \
	VPDPWSSD.BCST (4*pair)(DI), Z12, d;       \
	VPDPWSSD.BCST (4*pair)(DI)(R8*1), Z12, e; \
	VPDPWSSD.BCST (4*pair)(DI)(R8*2), Z12, f

// STORE joins a row's two sums, scales them, adds the biases, and moves on to the next row of out.
#define STORE(row, even, odd) \
	VPADDD      odd, even, even;         \
	VCVTDQ2PS   even, even;              \
	VMULPS.BCST (4*row)(R9), even, even; \
	VFMADD213PS 64(AX), Z12, even;       \
	VMOVUPS     even, (DX);              \
	ADDQ        R10, DX

// Each row has two sums that take turns, so that no product waits for the one before it.
//
// func tileAVX512(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)
TEXT ·tileAVX512(SB), NOSPLIT, $0-112
	MOVQ out_base+0(FP), DX
	MOVQ stride+24(FP), R10
	MOVQ rows_base+32(FP), SI
	MOVQ scales_base+56(FP), R9
	MOVQ panel_base+80(FP), AX
	MOVQ depth+104(FP), CX
	SHLQ $2, R10
	LEAQ (CX)(CX*1), R8 // the bytes of a row
	LEAQ (SI)(R8*2), DI
	ADDQ R8, DI         // the fourth row
	LEAQ 128(AX), BX
	VZEROALL

deeper:
	PREFETCHT0 2048(BX)
	PREFETCHT0 2112(BX)
	STEP(0, Z0, Z1, Z2, Z3, Z4, Z5)
	STEP(1, Z6, Z7, Z8, Z9, Z10, Z11)
	STEP(2, Z0, Z1, Z2, Z3, Z4, Z5)
	STEP(3, Z6, Z7, Z8, Z9, Z10, Z11)
	ADDQ $128, BX
	ADDQ $16, SI
	ADDQ $16, DI
	SUBQ $8, CX
	JGT  deeper

	VMOVUPS (AX), Z12
	STORE(0, Z0, Z6)
	STORE(1, Z1, Z7)
	STORE(2, Z2, Z8)
	STORE(3, Z3, Z9)
	STORE(4, Z4, Z10)
	STORE(5, Z5, Z11)
	VZEROUPPER
	RET
