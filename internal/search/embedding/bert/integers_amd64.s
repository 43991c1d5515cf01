#include "textflag.h"

// Rows of in are CX apart, and R9 is three times that. R8 is the stride of sums, in bytes. DX counts the inputs that are left.
#define ARGUMENTS \
	MOVQ sums_base+0(FP), DI;     \
	MOVQ in_base+24(FP), AX;      \
	MOVQ weights_base+48(FP), BX; \
	MOVQ ahead+96(FP), SI;        \
	MOVQ depth+104(FP), CX;       \
	MOVQ stride+112(FP), R8;      \
	SHLQ $2, R8;                  \
	LEAQ (CX)(CX*2), R9;          \
	MOVQ CX, DX

#define NEXT_GROUP \
	PREFETCHT1 (SI);    \
	ADDQ       $64, SI; \
	ADDQ       $64, BX; \
	ADDQ       $4, AX;  \
	SUBQ       $4, DX

// Adds the products of a group of one row's bytes with four panels, held in Z16 to Z19.
#define ROW_VNNI(bytes, a, b, c, d) \
	VPBROADCASTD bytes, Z20;  \
	VPDPBUSD     Z16, Z20, a; \
	VPDPBUSD     Z17, Z20, b; \
	VPDPBUSD     Z18, Z20, c; \
	VPDPBUSD     Z19, Z20, d

#define STORE_VNNI(a, b, c, d) \
	VMOVDQU32 a, (DI);    \
	VMOVDQU32 b, 64(DI);  \
	VMOVDQU32 c, 128(DI); \
	VMOVDQU32 d, 192(DI); \
	ADDQ      R8, DI

TEXT ·integerTileVNNI(SB), NOSPLIT, $0-120
	MOVQ depth+104(FP), R10
	SHLQ $4, R10            // a panel's size
	LEAQ (R10)(R10*2), R11
	ARGUMENTS
	VZEROALL

loop:
	VMOVDQU32 (BX), Z16
	VMOVDQU32 (BX)(R10*1), Z17
	VMOVDQU32 (BX)(R10*2), Z18
	VMOVDQU32 (BX)(R11*1), Z19
	ROW_VNNI((AX), Z0, Z1, Z2, Z3)
	ROW_VNNI((AX)(CX*1), Z4, Z5, Z6, Z7)
	ROW_VNNI((AX)(CX*2), Z8, Z9, Z10, Z11)
	ROW_VNNI((AX)(R9*1), Z12, Z13, Z14, Z15)
	NEXT_GROUP
	JG        loop

	STORE_VNNI(Z0, Z1, Z2, Z3)
	STORE_VNNI(Z4, Z5, Z6, Z7)
	STORE_VNNI(Z8, Z9, Z10, Z11)
	STORE_VNNI(Z12, Z13, Z14, Z15)
	VZEROUPPER
	RET

// The same for one panel, held in Y8 and Y9. Multiplying by the ones in Y10 adds pairs of 16-bit sums.
#define ROW_AVX2(bytes, a, b) \
	VPBROADCASTD bytes, Y11;    \
	VPMADDUBSW   Y8, Y11, Y12;  \
	VPMADDUBSW   Y9, Y11, Y13;  \
	VPMADDWD     Y10, Y12, Y12; \
	VPMADDWD     Y10, Y13, Y13; \
	VPADDD       Y12, a, a;     \
	VPADDD       Y13, b, b

#define STORE_AVX2(a, b) \
	VMOVDQU a, (DI);   \
	VMOVDQU b, 32(DI); \
	ADDQ    R8, DI

TEXT ·integerTileAVX2(SB), NOSPLIT, $0-120
	VZEROALL
	VPCMPEQW Y10, Y10, Y10
	VPSRLW   $15, Y10, Y10
	ARGUMENTS

loop:
	VMOVDQU (BX), Y8
	VMOVDQU 32(BX), Y9
	ROW_AVX2((AX), Y0, Y1)
	ROW_AVX2((AX)(CX*1), Y2, Y3)
	ROW_AVX2((AX)(CX*2), Y4, Y5)
	ROW_AVX2((AX)(R9*1), Y6, Y7)
	NEXT_GROUP
	JG      loop

	STORE_AVX2(Y0, Y1)
	STORE_AVX2(Y2, Y3)
	STORE_AVX2(Y4, Y5)
	STORE_AVX2(Y6, Y7)
	VZEROUPPER
	RET
