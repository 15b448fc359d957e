/* For functions whose loops are written to be vectorised. */
#pragma once

#if defined(__x86_64__) && !defined(__clang__)
/* One copy of the loops for each instruction set, chosen as the program starts, calling glibc's vector maths. */
#define FOR_EACH_CPU __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#define VECTOR_FUNCTION __attribute__((simd("notinbranch"), const))
#else
#define FOR_EACH_CPU
#define VECTOR_FUNCTION
#endif
