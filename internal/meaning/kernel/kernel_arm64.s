//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions. They take the numbers of registers, the result first.
#define SXTL(d, n) WORD $(0x0f08a400 | (n)<<5 | (d))
#define LANE(m, i) (((i)&3)<<20 | ((i)>>2)<<11 | (m)<<16)
#define SMLAL(d, n, m, i) WORD $(0x0f402000 | LANE(m, i) | (n)<<5 | (d))
#define SMLAL2(d, n, m, i) WORD $(0x4f402000 | LANE(m, i) | (n)<<5 | (d))
#define SCVTF(d, n) WORD $(0x4e21d800 | (n)<<5 | (d))
#define FMUL(d, n, m) WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))
#define FADD(d, n, m) WORD $(0x4e20d400 | (m)<<16 | (n)<<5 | (d))

// V0 to V5 have 8 numbers of each row. A row's 16 sums are in four registers from V8 on.
#define SUMS(row) (8 + 4*(row))

// MULTIPLY adds to each row's sums the products of its number at a place with those of 8 columns.
#define ROW(row, half, columns, place) \
	SMLAL(SUMS(row)+2*half, columns, row, place); \
	SMLAL2(SUMS(row)+2*half+1, columns, row, place)

#define MULTIPLY(half, columns, place) \
	ROW(0, half, columns, place); \
	ROW(1, half, columns, place); \
	ROW(2, half, columns, place); \
	ROW(3, half, columns, place); \
	ROW(4, half, columns, place); \
	ROW(5, half, columns, place)

// HALF does that for half of the columns, at a pair of places in depth.
#define HALF(half, pair) \
	VLD2.P 16(R5), [V6.B8, V7.B8]; \
	SXTL(6, 6);                    \
	SXTL(7, 7);                    \
	MULTIPLY(half, 6, 2*pair);     \
	MULTIPLY(half, 7, 2*pair+1)

// SCALE takes four sums of a row, with the row's scale in V0 and the next scales and biases of the columns.
#define SCALE(sums) \
	VLD1.P 16(R5), [V1.S4]; \
	VLD1.P 16(R7), [V2.S4]; \
	SCVTF(3, sums);         \
	FMUL(3, 3, 0);          \
	FMUL(3, 3, 1);          \
	FADD(3, 3, 2);          \
	VST1.P [V3.S4], 16(R8)

#define STORE(row) \
	VLD1R.P 4(R3), [V0.S4]; \
	MOVD    R4, R5;         \
	ADD     $64, R4, R7;    \
	MOVD    R0, R8;         \
	SCALE(SUMS(row));       \
	SCALE(SUMS(row)+1);     \
	SCALE(SUMS(row)+2);     \
	SCALE(SUMS(row)+3);     \
	ADD     R1<<2, R0

#define CLEAR(a, b, c, d) \
	VMOVI $0, a.B16; \
	VMOVI $0, b.B16; \
	VMOVI $0, c.B16; \
	VMOVI $0, d.B16

// func tileNEON(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)
TEXT ·tileNEON(SB), NOSPLIT, $0-112
	MOVD out_base+0(FP), R0
	MOVD stride+24(FP), R1
	MOVD rows_base+32(FP), R10
	MOVD scales_base+56(FP), R3
	MOVD panel_base+80(FP), R4
	MOVD depth+104(FP), R6
	ADD  R6<<1, R10, R11
	ADD  R6<<1, R11, R12
	ADD  R6<<1, R12, R13
	ADD  R6<<1, R13, R14
	ADD  R6<<1, R14, R15
	ADD  $128, R4, R5
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)
	CLEAR(V16, V17, V18, V19)
	CLEAR(V20, V21, V22, V23)
	CLEAR(V24, V25, V26, V27)
	CLEAR(V28, V29, V30, V31)

deeper:
	VLD1.P 16(R10), [V0.H8]
	VLD1.P 16(R11), [V1.H8]
	VLD1.P 16(R12), [V2.H8]
	VLD1.P 16(R13), [V3.H8]
	VLD1.P 16(R14), [V4.H8]
	VLD1.P 16(R15), [V5.H8]
	HALF(0, 0)
	HALF(1, 0)
	HALF(0, 1)
	HALF(1, 1)
	HALF(0, 2)
	HALF(1, 2)
	HALF(0, 3)
	HALF(1, 3)
	SUBS   $8, R6
	BGT    deeper

	STORE(0)
	STORE(1)
	STORE(2)
	STORE(3)
	STORE(4)
	STORE(5)
	RET

// func blendNEON(out *[BlendWidth]float32, weights, rows []float32, stride int)
TEXT ·blendNEON(SB), NOSPLIT, $0-64
	MOVD out+0(FP), R0
	MOVD weights_base+8(FP), R1
	MOVD weights_len+16(FP), R2
	MOVD rows_base+32(FP), R3
	MOVD stride+56(FP), R4
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)

row:
	VLD1R.P 4(R1), [V8.S4]
	ADD     $64, R3, R5
	VLD1    (R3), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD1    (R5), [V20.S4, V21.S4, V22.S4, V23.S4]
	VFMLA   V8.S4, V16.S4, V0.S4
	VFMLA   V8.S4, V17.S4, V1.S4
	VFMLA   V8.S4, V18.S4, V2.S4
	VFMLA   V8.S4, V19.S4, V3.S4
	VFMLA   V8.S4, V20.S4, V4.S4
	VFMLA   V8.S4, V21.S4, V5.S4
	VFMLA   V8.S4, V22.S4, V6.S4
	VFMLA   V8.S4, V23.S4, V7.S4
	ADD     R4<<2, R3
	SUBS    $1, R2
	BGT     row

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1   [V4.S4, V5.S4, V6.S4, V7.S4], (R0)
	RET
