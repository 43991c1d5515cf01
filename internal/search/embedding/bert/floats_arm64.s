#include "textflag.h"

// Instructions on four floats that Go's assembler lacks. Operands are numbers of vector registers: d = n op m.
#define FADD4(m, n, d) WORD $(0x4E20D400 | m<<16 | n<<5 | d)
#define FSUB4(m, n, d) WORD $(0x4EA0D400 | m<<16 | n<<5 | d)
#define FMUL4(m, n, d) WORD $(0x6E20DC00 | m<<16 | n<<5 | d)
#define FMAX4(m, n, d) WORD $(0x4E20F400 | m<<16 | n<<5 | d)
#define FMIN4(m, n, d) WORD $(0x4EA0F400 | m<<16 | n<<5 | d)
#define FADDP4(m, n, d) WORD $(0x6E20D400 | m<<16 | n<<5 | d)
#define FMAXV4(n, d) WORD $(0x6E30F800 | n<<5 | d)
#define FMINV4(n, d) WORD $(0x6EB0F800 | n<<5 | d)
#define SCVTF4(n, d) WORD $(0x4E21D800 | n<<5 | d)
#define FCVTNS4(n, d) WORD $(0x4E21A800 | n<<5 | d)

// Leaves the sum of a register's numbers in all four.
#define SUM_ACROSS(n) \
	FADDP4(n, n, n); \
	FADDP4(n, n, n)

#define SPREAD(value, v) \
	FMOVS value, F0; \
	VDUP  V0.S[0], v.S4

// Loops count down in R2.
#define NEXT(count, label) \
	SUBS $count, R2; \
	BGT  label

// One step of Horner's rule: next = sum*x + the coefficient.
#define HORNER(coefficient, x, sum, next) \
	VMOV  coefficient.B16, next.B16; \
	VFMLA x.S4, sum.S4, next.S4

TEXT ·boundsVector(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R1
	MOVD x_len+8(FP), R2
	VLD1 (R1), [V0.S4, V1.S4]

loop:
	VLD1.P 32(R1), [V2.S4, V3.S4]
	FMIN4(2, 3, 4)
	FMAX4(2, 3, 5)
	FMIN4(4, 0, 0)
	FMAX4(5, 1, 1)
	NEXT(8, loop)

	FMINV4(0, 0)
	FMAXV4(1, 1)
	FMOVS F0, low+24(FP)
	FMOVS F1, high+28(FP)
	RET

#define TO_INTEGERS(n) \
	FSUB4(4, n, n); \
	FMUL4(5, n, n); \
	FCVTNS4(n, n)

TEXT ·toBytesVector(SB), NOSPLIT, $0-56
	MOVD out_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R2
	SPREAD(low+48(FP), V4)
	SPREAD(factor+52(FP), V5)

loop:
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	TO_INTEGERS(0)
	TO_INTEGERS(1)
	TO_INTEGERS(2)
	TO_INTEGERS(3)
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	NEXT(16, loop)

	RET

TEXT ·fromSumsVector(SB), NOSPLIT, $0-128
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R2
	MOVD sums_base+24(FP), R1
	MOVD totals_base+48(FP), R3
	MOVD scales_base+72(FP), R4
	MOVD bias_base+96(FP), R5
	SPREAD(low+120(FP), V4)
	SPREAD(step+124(FP), V5)

loop:
	VLD1.P 16(R1), [V0.S4]
	VLD1.P 16(R3), [V1.S4]
	VLD1.P 16(R4), [V2.S4]
	VLD1.P 16(R5), [V3.S4]
	SCVTF4(0, 0)
	SCVTF4(1, 1)
	FMUL4(5, 0, 0)
	VFMLA  V4.S4, V1.S4, V0.S4
	VFMLA  V2.S4, V0.S4, V3.S4
	VST1.P [V3.S4], 16(R0)
	NEXT(4, loop)

	RET

TEXT ·geluVector(SB), NOSPLIT, $0-24
	MOVD    x_base+0(FP), R0
	MOVD    x_len+8(FP), R2
	MOVD    $·normalPolynomial(SB), R1
	VLD4R.P 16(R1), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD4R   (R1), [V20.S4, V21.S4, V22.S4, V23.S4]
	SPREAD($(0.5), V24)
	SPREAD($(-4.0), V25)
	SPREAD($(4.0), V26)

loop:
	VLD1   (R0), [V0.S4]
	FMAX4(25, 0, 0)
	FMIN4(26, 0, 1)
	FMUL4(1, 1, 2)
	HORNER(V17, V2, V16, V3)
	HORNER(V18, V2, V3, V4)
	HORNER(V19, V2, V4, V3)
	HORNER(V20, V2, V3, V4)
	HORNER(V21, V2, V4, V3)
	HORNER(V22, V2, V3, V4)
	HORNER(V23, V2, V4, V3)
	HORNER(V24, V1, V3, V4)
	FMUL4(4, 0, 0)
	VST1.P [V0.S4], 16(R0)
	NEXT(4, loop)

	RET

TEXT ·softmaxVector(SB), NOSPLIT, $0-32
	MOVD    x_base+0(FP), R0
	MOVD    x_len+8(FP), R2
	MOVD    $·powerPolynomial(SB), R1
	VLD4R.P 16(R1), [V16.S4, V17.S4, V18.S4, V19.S4]
	VLD2R   (R1), [V20.S4, V21.S4]
	SPREAD(top+24(FP), V22)
	SPREAD(factor+28(FP), V23)
	SPREAD($(1.44269504), V24)                        // log2(e)
	FMUL4(24, 23, 23)
	SPREAD($(-60.0), V24)                             // smaller powers of two would lead to subnormal numbers
	VEOR    V5.B16, V5.B16, V5.B16

	// The whole part of the power of two is added to the exponent of the fraction's polynomial.
powers:
	VLD1   (R0), [V0.S4]
	FSUB4(22, 0, 0)
	FMUL4(23, 0, 0)
	FMAX4(24, 0, 0)
	FCVTNS4(0, 1)
	SCVTF4(1, 2)
	FSUB4(2, 0, 0)
	HORNER(V17, V0, V16, V3)
	HORNER(V18, V0, V3, V4)
	HORNER(V19, V0, V4, V3)
	HORNER(V20, V0, V3, V4)
	HORNER(V21, V0, V4, V3)
	VSHL   $23, V1.S4, V1.S4
	VADD   V1.S4, V3.S4, V3.S4
	FADD4(3, 5, 5)
	VST1.P [V3.S4], 16(R0)
	NEXT(4, powers)

	SUM_ACROSS(5)
	FMOVS $(1.0), F1
	FDIVS F5, F1, F5
	VDUP  V5.S[0], V5.S4
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R2

divide:
	VLD1   (R0), [V0.S4]
	FMUL4(5, 0, 0)
	VST1.P [V0.S4], 16(R0)
	NEXT(4, divide)

	RET

TEXT ·addAndNormVector(SB), NOSPLIT, $0-100
	MOVD   x_base+0(FP), R0
	MOVD   x_len+8(FP), R2
	MOVD   y_base+24(FP), R1
	SCVTFS R2, F6
	VEOR   V4.B16, V4.B16, V4.B16
	VEOR   V5.B16, V5.B16, V5.B16

sum:
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R1), [V1.S4]
	FADD4(1, 0, 0)
	FADD4(0, 4, 4)
	VST1.P [V0.S4], 16(R0)
	NEXT(4, sum)

	SUM_ACROSS(4)
	FDIVS F6, F4, F4
	VDUP  V4.S[0], V4.S4
	MOVD  x_base+0(FP), R0
	MOVD  x_len+8(FP), R2

center:
	VLD1   (R0), [V0.S4]
	FSUB4(4, 0, 0)
	VFMLA  V0.S4, V0.S4, V5.S4
	VST1.P [V0.S4], 16(R0)
	NEXT(4, center)

	SUM_ACROSS(5)
	FDIVS  F6, F5, F5
	FMOVS  epsilon+96(FP), F1
	FADDS  F1, F5, F5
	FSQRTS F5, F5
	FMOVS  $(1.0), F1
	FDIVS  F5, F1, F5
	VDUP   V5.S[0], V5.S4
	MOVD   x_base+0(FP), R0
	MOVD   x_len+8(FP), R2
	MOVD   gain_base+48(FP), R3
	MOVD   bias_base+72(FP), R4

scale:
	VLD1   (R0), [V0.S4]
	VLD1.P 16(R3), [V1.S4]
	VLD1.P 16(R4), [V2.S4]
	FMUL4(5, 0, 0)
	VFMLA  V1.S4, V0.S4, V2.S4
	VST1.P [V2.S4], 16(R0)
	NEXT(4, scale)

	RET

#define CLEAR(a, b, c, d) \
	VMOVI $0, a.B16; \
	VMOVI $0, b.B16; \
	VMOVI $0, c.B16; \
	VMOVI $0, d.B16

// Adds the products of a row's next number with a row of b, held in V20 to V23.
#define ROW(row, a, b, c, d) \
	VLD1R.P 4(row), [V16.S4];     \
	VFMLA   V16.S4, V20.S4, a.S4; \
	VFMLA   V16.S4, V21.S4, b.S4; \
	VFMLA   V16.S4, V22.S4, c.S4; \
	VFMLA   V16.S4, V23.S4, d.S4

TEXT ·floatTileVector(SB), NOSPLIT, $0-104
	MOVD out_base+0(FP), R0
	MOVD a_base+24(FP), R3
	MOVD b_base+48(FP), R1
	MOVD outStride+72(FP), R7
	MOVD aStride+80(FP), R8
	MOVD bStride+88(FP), R9
	MOVD depth+96(FP), R2
	LSL  $2, R7
	LSL  $2, R9
	ADD  R8<<2, R3, R4
	ADD  R8<<2, R4, R5
	ADD  R8<<2, R5, R6
	CLEAR(V0, V1, V2, V3)
	CLEAR(V4, V5, V6, V7)
	CLEAR(V8, V9, V10, V11)
	CLEAR(V12, V13, V14, V15)

loop:
	VLD1.P (R1)(R9), [V20.S4, V21.S4, V22.S4, V23.S4]
	ROW(R3, V0, V1, V2, V3)
	ROW(R4, V4, V5, V6, V7)
	ROW(R5, V8, V9, V10, V11)
	ROW(R6, V12, V13, V14, V15)
	NEXT(1, loop)

	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R0)(R7)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R0)(R7)
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R0)(R7)
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R0)
	RET
