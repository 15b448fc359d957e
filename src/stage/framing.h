/* Cameras for scenes that give none, and near and far for all. */
#pragma once

#include "stage/stage.h"

/* An actor that has no surface yet counts as undisplaced. Near and far leave room for normal lines. */
camera framing_choose_camera(const stage *s);
void framing_fit_depth(const stage *s, camera *lens);
bounding_sphere framing_find_bounds(const stage *s);
