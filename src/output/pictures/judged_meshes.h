/* An analysis's meshes with their errors, as the page and the figures take them. */
#pragma once

#include "analysis/analyse.h"
#include "output/figure/error_meshes.h"

/* Equal for frames that put the same triangles on the same pixels. */
uint64_t judged_meshes_digest(const evaluated_frame *frame);

/* It borrows from the analysis and its frame, and lies in `pool`. */
judged_scene judged_meshes_of(const analysis *done, arena *pool);
