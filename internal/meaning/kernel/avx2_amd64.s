//go:build !purego

#include "textflag.h"

// MULTIPLY adds to a row's sums the products of two of its numbers with those of the 16 columns in Y12 and Y13.
#define MULTIPLY(numbers, left, right) \
	VPBROADCASTD numbers, Y14;  \
	VPMADDWD     Y12, Y14, Y15; \
	VPADDD       Y15, left, left; \
	VPMADDWD     Y13, Y14, Y14; \
	VPADDD       Y14, right, right

// STEP does that for all six rows, at the given pair of places in depth.
#define STEP(pair) \
	VPMOVSXBW (32*pair)(BX), Y12;    \
	VPMOVSXBW (32*pair+16)(BX), Y13; \
	MULTIPLY((4*pair)(SI), Y0, Y1);        \
	MULTIPLY((4*pair)(SI)(R8*1), Y2, Y3);  \
	MULTIPLY((4*pair)(SI)(R8*2), Y4, Y5);  \
	MULTIPLY((4*pair)(DI), Y6, Y7);        \
	MULTIPLY((4*pair)(DI)(R8*1), Y8, Y9);  \
	MULTIPLY((4*pair)(DI)(R8*2), Y10, Y11)

// STORE scales a row's sums, adds the biases, and moves on to the next row of out.
#define STORE(row, left, right) \
	VBROADCASTSS (4*row)(R9), Y14; \
	VCVTDQ2PS    left, left;       \
	VCVTDQ2PS    right, right;     \
	VMULPS       Y14, left, left;  \
	VMULPS       Y14, right, right; \
	VFMADD213PS  64(AX), Y12, left; \
	VFMADD213PS  96(AX), Y13, right; \
	VMOVUPS      left, (DX);       \
	VMOVUPS      right, 32(DX);    \
	ADDQ         R10, DX

// func tileAVX2(out []float32, stride int, rows []int16, scales []float32, panel []byte, depth int)
TEXT ·tileAVX2(SB), NOSPLIT, $0-112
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
	STEP(0)
	STEP(1)
	STEP(2)
	STEP(3)
	ADDQ $128, BX
	ADDQ $16, SI
	ADDQ $16, DI
	SUBQ $8, CX
	JGT  deeper

	VMOVUPS (AX), Y12
	VMOVUPS 32(AX), Y13
	STORE(0, Y0, Y1)
	STORE(1, Y2, Y3)
	STORE(2, Y4, Y5)
	STORE(3, Y6, Y7)
	STORE(4, Y8, Y9)
	STORE(5, Y10, Y11)
	VZEROUPPER
	RET

// SPREAD fills a register with the 32 bits of a constant.
#define SPREAD(bits, half, whole) \
	MOVL         bits, AX; \
	VMOVD        AX, half; \
	VPBROADCASTD half, whole

// func quantizeAVX2(out []int16, values []float32) float32
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-52
	MOVQ out_base+0(FP), DI
	MOVQ values_base+24(FP), SI
	MOVQ values_len+32(FP), CX
	SPREAD($0x7fffffff, X1, Y1) // all but the sign
	SPREAD($0x0da24260, X0, Y0) // tiny
	XORQ BX, BX

largest:
	VPAND   (SI)(BX*4), Y1, Y2
	VPMAXUD Y2, Y0, Y0
	ADDQ    $8, BX
	CMPQ    BX, CX
	JLT     largest

	VEXTRACTI128 $1, Y0, X2
	VPMAXUD      X2, X0, X0
	VPSHUFD      $0x4e, X0, X2
	VPMAXUD      X2, X0, X0
	VPSHUFD      $0xb1, X0, X2
	VPMAXUD      X2, X0, X0
	SPREAD($0x45fff800, X1, Y1) // rowRange
	VDIVSS       X1, X0, X2
	VMOVSS       X2, ret+48(FP)
	VDIVSS       X0, X1, X0
	VBROADCASTSS X0, Y0
	XORQ         BX, BX

round:
	VMULPS       (SI)(BX*4), Y0, Y2
	VCVTPS2DQ    Y2, Y2
	VEXTRACTI128 $1, Y2, X3
	VPACKSSDW    X3, X2, X2
	VMOVDQU      X2, (DI)(BX*2)
	ADDQ         $8, BX
	CMPQ         BX, CX
	JLT          round

	VZEROUPPER
	RET

// func blendAVX2(out *[BlendWidth]float32, weights, rows []float32, stride int)
TEXT ·blendAVX2(SB), NOSPLIT, $0-64
	MOVQ   out+0(FP), DI
	MOVQ   weights_base+8(FP), BX
	MOVQ   weights_len+16(FP), CX
	MOVQ   rows_base+32(FP), SI
	MOVQ   stride+56(FP), R8
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	VXORPS Y2, Y2, Y2
	VXORPS Y3, Y3, Y3

row:
	VBROADCASTSS (BX), Y4
	VFMADD231PS  (SI), Y4, Y0
	VFMADD231PS  32(SI), Y4, Y1
	VFMADD231PS  64(SI), Y4, Y2
	VFMADD231PS  96(SI), Y4, Y3
	ADDQ         $4, BX
	LEAQ         (SI)(R8*4), SI
	DECQ         CX
	JGT          row

	VMOVUPS Y0, (DI)
	VMOVUPS Y1, 32(DI)
	VMOVUPS Y2, 64(DI)
	VMOVUPS Y3, 96(DI)
	VZEROUPPER
	RET
