/* The numbers by which a replayed vertex shader is held to the positions that the program's own GL gave. */
#pragma once

/* Two positions are the same if they differ by this share of the larger one's greatest component, which is 32 roundings
 * of fp32. It covers the order in which a driver sums a product of matrices. Higher hides a small mesh's shape. */
#define POSITION_AGREEMENT 0x1p-18

/* A position that differs by more is computed this many times over, with errors of the sizes that GL allows. Fewer
 * trials miss a floor() or a branch that a driver could take the other way. */
enum { ROUNDING_TRIALS = 64 };

/* How many times further off than the worst of those trials the recorded position may be. The trials' errors are
 * random and partly cancel, where a driver's may all lean one way. Higher confirms replays that differ more. */
#define ROUNDING_MARGIN 4.0

/* The error of sin, exp, pow and their kin. Vulkan allows 2^-11, and Chromium's software renderer uses much of it. */
#define FUNCTION_ERROR 0x1p-11

/* A sampler places a lookup to 8 bits of a texel, and Chromium's to no more than 16 bits of the whole texture. */
#define TEXEL_PLACEMENT_ERROR 0x1p-8
#define UV_PLACEMENT_ERROR 0x1p-16
