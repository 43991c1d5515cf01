#include "textflag.h"

// Adds the products of eight numbers of a row of b with the rows of a, held in Y12 to Y14.
#define COLUMN(b, sum0, sum1, sum2) \
	VMOVUPS     b, Y15;         \
	VFMADD231PS Y15, Y12, sum0; \
	VFMADD231PS Y15, Y13, sum1; \
	VFMADD231PS Y15, Y14, sum2

// Sums across each of four registers and stores the four totals. low is the low half of sum0.
#define STORE(sum0, sum1, sum2, sum3, low, out) \
	VHADDPS      sum1, sum0, sum0; \
	VHADDPS      sum3, sum2, sum2; \
	VHADDPS      sum2, sum0, sum0; \
	VEXTRACTF128 $1, sum0, X15;    \
	VADDPS       X15, low, low;    \
	VMOVUPS      low, out

// func tile(out, a, b, ahead *float32, outStride, aStride, bStride, depth int)
TEXT ·tile(SB), NOSPLIT, $0-64
	MOVQ out+0(FP), DI
	MOVQ a+8(FP), AX
	MOVQ b+16(FP), BX
	MOVQ ahead+24(FP), SI
	MOVQ outStride+32(FP), R8
	MOVQ aStride+40(FP), R9
	MOVQ bStride+48(FP), R10
	MOVQ depth+56(FP), CX
	LEAQ (R10)(R10*2), R11
	VZEROALL

loop:
	PREFETCHT1 (SI)
	VMOVUPS    (AX), Y12
	VMOVUPS    (AX)(R9*4), Y13
	VMOVUPS    (AX)(R9*8), Y14
	COLUMN((BX), Y0, Y4, Y8)
	COLUMN((BX)(R10*4), Y1, Y5, Y9)
	COLUMN((BX)(R10*8), Y2, Y6, Y10)
	COLUMN((BX)(R11*4), Y3, Y7, Y11)
	ADDQ       $32, AX
	ADDQ       $32, BX
	ADDQ       $32, SI
	SUBQ       $8, CX
	JG         loop

	STORE(Y0, Y1, Y2, Y3, X0, (DI))
	STORE(Y4, Y5, Y6, Y7, X4, (DI)(R8*4))
	STORE(Y8, Y9, Y10, Y11, X8, (DI)(R8*8))
	VZEROUPPER
	RET
