#include "textflag.h"

// Instructions that Go's assembler lacks. Operands are numbers of vector registers, with the result last.
#define SDOT(m, index, n, d) WORD $(0x4F80E000 | (index&1)<<21 | (index>>1)<<11 | m<<16 | n<<5 | d) // d.4S += n.16B · m.4B[index]
#define SMULL(m, n, d) WORD $(0x0E20C000 | m<<16 | n<<5 | d) // d.8H = the low halves of n.16B * m.16B
#define SMULL2(m, n, d) WORD $(0x4E20C000 | m<<16 | n<<5 | d) // the same for the high halves
#define SADALP(n, d) WORD $(0x4E606800 | n<<5 | d) // d.4S += the sums of pairs of n.8H

// The sums are V0 to V15, four for each row. These instructions multiply signed bytes,
// so 128 is taken from every byte, and each sum starts at 128 times its column's total.
#define START \
	MOVD  in_base+24(FP), R1;                  \
	MOVD  weights_base+48(FP), R5;             \
	MOVD  totals_base+72(FP), R6;              \
	MOVD  ahead+96(FP), R7;                    \
	MOVD  depth+104(FP), R8;                   \
	ADD   R8, R1, R2;                          \
	ADD   R8, R2, R3;                          \
	ADD   R8, R3, R4;                          \
	VMOVI $128, V31.B16;                       \
	VLD1  (R6), [V20.S4, V21.S4, V22.S4, V23.S4]; \
	START_ROW(V0, V1, V2, V3);                 \
	START_ROW(V4, V5, V6, V7);                 \
	START_ROW(V8, V9, V10, V11);               \
	START_ROW(V12, V13, V14, V15)

#define START_ROW(a, b, c, d) \
	VSHL $7, V20.S4, a.S4; \
	VSHL $7, V21.S4, b.S4; \
	VSHL $7, V22.S4, c.S4; \
	VSHL $7, V23.S4, d.S4

#define MAKE_SIGNED \
	VEOR V31.B16, V16.B16, V16.B16; \
	VEOR V31.B16, V17.B16, V17.B16; \
	VEOR V31.B16, V18.B16, V18.B16; \
	VEOR V31.B16, V19.B16, V19.B16

#define LOAD_GROUP \
	PRFM   (R7), PLDL2KEEP; \
	ADD    $64, R7;         \
	VLD1.P 64(R5), [V20.B16, V21.B16, V22.B16, V23.B16]

#define STORE \
	MOVD   sums_base+0(FP), R0;                       \
	MOVD   stride+112(FP), R9;                        \
	LSL    $2, R9;                                    \
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], (R0)(R9);    \
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], (R0)(R9);    \
	VST1.P [V8.S4, V9.S4, V10.S4, V11.S4], (R0)(R9);  \
	VST1   [V12.S4, V13.S4, V14.S4, V15.S4], (R0)

#define ROW_SDOT(bytes, index, a, b, c, d) \
	SDOT(bytes, index, 20, a); \
	SDOT(bytes, index, 21, b); \
	SDOT(bytes, index, 22, c); \
	SDOT(bytes, index, 23, d)

#define GROUP_SDOT(index) \
	LOAD_GROUP;                        \
	ROW_SDOT(16, index, 0, 1, 2, 3);   \
	ROW_SDOT(17, index, 4, 5, 6, 7);   \
	ROW_SDOT(18, index, 8, 9, 10, 11); \
	ROW_SDOT(19, index, 12, 13, 14, 15)

TEXT ·integerTileSDOT(SB), NOSPLIT, $0-120
	START

loop:
	VLD1.P 16(R1), [V16.B16]
	VLD1.P 16(R2), [V17.B16]
	VLD1.P 16(R3), [V18.B16]
	VLD1.P 16(R4), [V19.B16]
	MAKE_SIGNED
	GROUP_SDOT(0)
	GROUP_SDOT(1)
	GROUP_SDOT(2)
	GROUP_SDOT(3)
	SUBS   $16, R8
	BGT    loop

	STORE
	RET

// What two SDOTs do, side by side so that neither waits for its last step.
#define TWO_DOTS(bytes, left, right, a, b) \
	SMULL(bytes, left, 24);       \
	SMULL2(bytes, left, 25);      \
	SMULL(bytes, right, 26);      \
	SMULL2(bytes, right, 27);     \
	VADDP V25.H8, V24.H8, V24.H8; \
	VADDP V27.H8, V26.H8, V26.H8; \
	SADALP(24, a);                \
	SADALP(26, b)

#define ROW_NEON(bytes, a, b, c, d) \
	TWO_DOTS(bytes, 20, 21, a, b); \
	TWO_DOTS(bytes, 22, 23, c, d)

TEXT ·integerTileNEON(SB), NOSPLIT, $0-120
	START

loop:
	VLD1R.P 4(R1), [V16.S4]
	VLD1R.P 4(R2), [V17.S4]
	VLD1R.P 4(R3), [V18.S4]
	VLD1R.P 4(R4), [V19.S4]
	MAKE_SIGNED
	LOAD_GROUP
	ROW_NEON(16, 0, 1, 2, 3)
	ROW_NEON(17, 4, 5, 6, 7)
	ROW_NEON(18, 8, 9, 10, 11)
	ROW_NEON(19, 12, 13, 14, 15)
	SUBS    $4, R8
	BGT     loop

	STORE
	RET
