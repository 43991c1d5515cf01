#include "textflag.h"

// func dotAVX2(a, b []int8) int32
TEXT ·dotAVX2(SB), NOSPLIT, $0-52
	MOVQ  a_base+0(FP), SI
	MOVQ  a_len+8(FP), CX
	MOVQ  b_base+24(FP), DI
	VPXOR Y0, Y0, Y0
	SHRQ  $5, CX
	JZ    total

block:
	// Widen 32 bytes of each to words, and add their products to eight sums.
	VPMOVSXBW (SI), Y1
	VPMOVSXBW (DI), Y2
	VPMOVSXBW 16(SI), Y3
	VPMOVSXBW 16(DI), Y4
	VPMADDWD  Y1, Y2, Y1
	VPMADDWD  Y3, Y4, Y3
	VPADDD    Y1, Y0, Y0
	VPADDD    Y3, Y0, Y0
	ADDQ      $32, SI
	ADDQ      $32, DI
	DECQ      CX
	JNZ       block

total:
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	VZEROUPPER
	MOVL         AX, ret+48(FP)
	RET
