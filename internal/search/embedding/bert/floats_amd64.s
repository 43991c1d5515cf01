#include "textflag.h"

// Loops count with AX, from 0 to the length in CX.
#define NEXT(count, label) \
	ADDQ $count, AX; \
	CMPQ AX, CX;     \
	JL   label

// Combines the eight numbers of y, whose low half is x, and leaves the result in all four of x.
#define ACROSS(OP, y, x) \
	VEXTRACTF128 $1, y, X14;    \
	OP           X14, x, x;     \
	VPERMILPS    $0x4e, x, X14; \
	OP           X14, x, x;     \
	VPERMILPS    $0xb1, x, X14; \
	OP           X14, x, x

DATA one<>+0(SB)/4, $1.0
GLOBL one<>(SB), RODATA, $4
DATA half<>+0(SB)/4, $0.5
GLOBL half<>(SB), RODATA, $4
DATA normalRange<>+0(SB)/4, $-4.0
DATA normalRange<>+4(SB)/4, $4.0
GLOBL normalRange<>(SB), RODATA, $8
DATA log2e<>+0(SB)/4, $1.44269504
GLOBL log2e<>(SB), RODATA, $4

// Smaller powers of two would lead to subnormal numbers, which are slow.
DATA leastPower<>+0(SB)/4, $-60.0
GLOBL leastPower<>(SB), RODATA, $4

TEXT ·boundsVector(SB), NOSPLIT, $0-32
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	XORQ    AX, AX
	VMOVUPS (SI), Y0
	VMOVUPS Y0, Y1

loop:
	VMOVUPS (SI)(AX*4), Y2
	VMINPS  32(SI)(AX*4), Y2, Y3
	VMAXPS  32(SI)(AX*4), Y2, Y2
	VMINPS  Y3, Y0, Y0
	VMAXPS  Y2, Y1, Y1
	NEXT(16, loop)

	ACROSS(VMINPS, Y0, X0)
	ACROSS(VMAXPS, Y1, X1)
	VMOVSS X0, low+24(FP)
	VMOVSS X1, high+28(FP)
	VZEROUPPER
	RET

TEXT ·toBytesVector(SB), NOSPLIT, $0-56
	MOVQ         out_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS low+48(FP), Y2
	VBROADCASTSS factor+52(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS      (SI)(AX*4), Y0
	VMOVUPS      32(SI)(AX*4), Y1
	VSUBPS       Y2, Y0, Y0
	VSUBPS       Y2, Y1, Y1
	VMULPS       Y3, Y0, Y0
	VMULPS       Y3, Y1, Y1
	VCVTPS2DQ    Y0, Y0
	VCVTPS2DQ    Y1, Y1
	VPACKSSDW    Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKUSWB    X1, X0, X0
	VPSHUFD      $0xd8, X0, X0  // packing interleaves the halves
	VMOVDQU      X0, (DI)(AX*1)
	NEXT(16, loop)

	VZEROUPPER
	RET

TEXT ·fromSumsVector(SB), NOSPLIT, $0-128
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         sums_base+24(FP), SI
	MOVQ         totals_base+48(FP), BX
	MOVQ         scales_base+72(FP), R8
	MOVQ         bias_base+96(FP), R9
	VBROADCASTSS low+120(FP), Y2
	VBROADCASTSS step+124(FP), Y3
	XORQ         AX, AX

loop:
	VCVTDQ2PS   (SI)(AX*4), Y0
	VCVTDQ2PS   (BX)(AX*4), Y1
	VMULPS      Y3, Y0, Y0
	VFMADD231PS Y2, Y1, Y0
	VMOVUPS     (R9)(AX*4), Y1
	VFMADD231PS (R8)(AX*4), Y0, Y1
	VMOVUPS     Y1, (DI)(AX*4)
	NEXT(8, loop)

	VZEROUPPER
	RET

TEXT ·geluVector(SB), NOSPLIT, $0-24
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS ·normalPolynomial+0(SB), Y4
	VBROADCASTSS ·normalPolynomial+4(SB), Y5
	VBROADCASTSS ·normalPolynomial+8(SB), Y6
	VBROADCASTSS ·normalPolynomial+12(SB), Y7
	VBROADCASTSS ·normalPolynomial+16(SB), Y8
	VBROADCASTSS ·normalPolynomial+20(SB), Y9
	VBROADCASTSS ·normalPolynomial+24(SB), Y10
	VBROADCASTSS ·normalPolynomial+28(SB), Y11
	VBROADCASTSS half<>(SB), Y12
	VBROADCASTSS normalRange<>+0(SB), Y13
	VBROADCASTSS normalRange<>+4(SB), Y14
	XORQ         AX, AX

loop:
	VMAXPS      (DI)(AX*4), Y13, Y0
	VMINPS      Y0, Y14, Y1
	VMULPS      Y1, Y1, Y2
	VMOVAPS     Y4, Y3
	VFMADD213PS Y5, Y2, Y3
	VFMADD213PS Y6, Y2, Y3
	VFMADD213PS Y7, Y2, Y3
	VFMADD213PS Y8, Y2, Y3
	VFMADD213PS Y9, Y2, Y3
	VFMADD213PS Y10, Y2, Y3
	VFMADD213PS Y11, Y2, Y3
	VFMADD213PS Y12, Y1, Y3
	VMULPS      Y0, Y3, Y3
	VMOVUPS     Y3, (DI)(AX*4)
	NEXT(8, loop)

	VZEROUPPER
	RET

TEXT ·softmaxVector(SB), NOSPLIT, $0-32
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSS top+24(FP), Y4
	VBROADCASTSS factor+28(FP), Y5
	VBROADCASTSS log2e<>(SB), Y6
	VMULPS       Y6, Y5, Y5
	VBROADCASTSS leastPower<>(SB), Y6
	VBROADCASTSS ·powerPolynomial+0(SB), Y7
	VBROADCASTSS ·powerPolynomial+4(SB), Y8
	VBROADCASTSS ·powerPolynomial+8(SB), Y9
	VBROADCASTSS ·powerPolynomial+12(SB), Y10
	VBROADCASTSS ·powerPolynomial+16(SB), Y11
	VBROADCASTSS ·powerPolynomial+20(SB), Y12
	VXORPS       Y3, Y3, Y3
	XORQ         AX, AX

	// The whole part of the power of two is added to the exponent of the fraction's polynomial.
powers:
	VMOVUPS     (DI)(AX*4), Y0
	VSUBPS      Y4, Y0, Y0
	VMULPS      Y5, Y0, Y0
	VMAXPS      Y0, Y6, Y0
	VCVTPS2DQ   Y0, Y1
	VCVTDQ2PS   Y1, Y2
	VSUBPS      Y2, Y0, Y0
	VMOVAPS     Y7, Y2
	VFMADD213PS Y8, Y0, Y2
	VFMADD213PS Y9, Y0, Y2
	VFMADD213PS Y10, Y0, Y2
	VFMADD213PS Y11, Y0, Y2
	VFMADD213PS Y12, Y0, Y2
	VPSLLD      $23, Y1, Y1
	VPADDD      Y1, Y2, Y2
	VADDPS      Y2, Y3, Y3
	VMOVUPS     Y2, (DI)(AX*4)
	NEXT(8, powers)

	ACROSS(VADDPS, Y3, X3)
	VMOVSS       one<>(SB), X0
	VDIVSS       X3, X0, X3
	VBROADCASTSS X3, Y3
	XORQ         AX, AX

divide:
	VMULPS  (DI)(AX*4), Y3, Y0
	VMOVUPS Y0, (DI)(AX*4)
	NEXT(8, divide)

	VZEROUPPER
	RET

TEXT ·addAndNormVector(SB), NOSPLIT, $0-100
	MOVQ       x_base+0(FP), DI
	MOVQ       x_len+8(FP), CX
	MOVQ       y_base+24(FP), SI
	MOVQ       gain_base+48(FP), R8
	MOVQ       bias_base+72(FP), R9
	VXORPS     Y2, Y2, Y2
	VXORPS     Y3, Y3, Y3
	VCVTSI2SSQ CX, X2, X4
	XORQ       AX, AX

sum:
	VMOVUPS (DI)(AX*4), Y0
	VADDPS  (SI)(AX*4), Y0, Y0
	VMOVUPS Y0, (DI)(AX*4)
	VADDPS  Y0, Y2, Y2
	NEXT(8, sum)

	ACROSS(VADDPS, Y2, X2)
	VDIVSS       X4, X2, X2
	VBROADCASTSS X2, Y2
	XORQ         AX, AX

center:
	VMOVUPS     (DI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	VFMADD231PS Y0, Y0, Y3
	NEXT(8, center)

	ACROSS(VADDPS, Y3, X3)
	VDIVSS       X4, X3, X3
	VADDSS       epsilon+96(FP), X3, X3
	VSQRTSS      X3, X3, X3
	VMOVSS       one<>(SB), X0
	VDIVSS       X3, X0, X3
	VBROADCASTSS X3, Y3
	XORQ         AX, AX

scale:
	VMULPS      (DI)(AX*4), Y3, Y0
	VMOVUPS     (R9)(AX*4), Y1
	VFMADD231PS (R8)(AX*4), Y0, Y1
	VMOVUPS     Y1, (DI)(AX*4)
	NEXT(8, scale)

	VZEROUPPER
	RET

// Adds the products of one number of a with a row of b, held in Y8 and Y9.
#define ROW(number, left, right) \
	VBROADCASTSS number, Y10;   \
	VFMADD231PS  Y8, Y10, left; \
	VFMADD231PS  Y9, Y10, right

#define STORE(left, right) \
	VMOVUPS left, (DI);    \
	VMOVUPS right, 32(DI); \
	LEAQ    (DI)(R8*4), DI

TEXT ·floatTileVector(SB), NOSPLIT, $0-104
	MOVQ out_base+0(FP), DI
	MOVQ a_base+24(FP), AX
	MOVQ b_base+48(FP), BX
	MOVQ outStride+72(FP), R8
	MOVQ aStride+80(FP), R9
	MOVQ bStride+88(FP), R10
	MOVQ depth+96(FP), CX
	LEAQ (R9)(R9*2), R11
	VZEROALL

loop:
	VMOVUPS (BX), Y8
	VMOVUPS 32(BX), Y9
	ROW((AX), Y0, Y1)
	ROW((AX)(R9*4), Y2, Y3)
	ROW((AX)(R9*8), Y4, Y5)
	ROW((AX)(R11*4), Y6, Y7)
	ADDQ    $4, AX
	LEAQ    (BX)(R10*4), BX
	DECQ    CX
	JG      loop

	STORE(Y0, Y1)
	STORE(Y2, Y3)
	STORE(Y4, Y5)
	STORE(Y6, Y7)
	VZEROUPPER
	RET
