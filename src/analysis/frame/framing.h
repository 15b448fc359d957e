/* Cameras for scenes that give none, and near and far for all. */
#pragma once

#include "analysis/frame/frame.h"

/* A draw that has no surface yet counts as undisplaced. Near and far leave room for normal lines. */
camera framing_choose_camera(const evaluated_frame *frame);
void framing_fit_depth(const evaluated_frame *frame, camera *cam);
bounding_sphere framing_find_bounds(const evaluated_frame *frame);
