/* Where a section cuts. What the scene leaves open is chosen from the first object's shape before its displacement, so
 * that it is the same at every value of a sweep. */
#pragma once

#include "input/scene/figure_spec.h"
#include "output/pictures/plane_cut.h"

/* The first object's own axis, as a unit vector in its space, that a section best cuts across. It is chosen once, so
 * that variants in different poses are cut at the same place. */
dvec3 section_choose_axis(const evaluated_frame *frame);

/* `*is_ground` says whether the frame holds only a sheet, which the plane's `up` then puts face up. */
cutting_plane section_choose_plane(const evaluated_frame *frame, const section_spec *spec, dvec3 axis, bool *is_ground);
