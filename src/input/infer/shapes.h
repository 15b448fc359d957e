/* The shape that a shader was written for. */
#pragma once

#include "input/infer/surface_estimate.h"

#define DEFAULT_SIZE 2.0

/* The default plane or sphere, `size` across. */
shape_spec shapes_plane(int facing, double size);
shape_spec shapes_sphere(double size);
double shapes_size(const shape_spec *base);
shape_spec shapes_resized(const shape_spec *base, double size);

/* Whether it does more to the shape than shift, turn or stretch it. On a sphere, stretching counts. */
bool shapes_is_bent(open_shader *shader, const shape_spec *base);

/* Whether that output is finite at the middle of the plane, and at the quarter points round it. */
bool shapes_has_normal_at_centres(open_shader *shader, const shape_spec *plane, size_t output);

/* The XY plane for a height field over it or a shader that moves nothing, the ground for one with Y up, or the sphere.
 */
shape_spec shapes_choose(open_shader *shader);

/* For a height field over this plane that is a function of the world's coordinates, as a sea is: the poses that keep it
 * level, as for --poses. Otherwise NULL. */
const char *shapes_level_poses(open_shader *shader, const shape_spec *base);

/* Whether its displacement is the same all along Y, or all along Z. */
bool shapes_is_height_field(open_shader *shader);

/* Whether it moves vertices along their normals by a function of all three coordinates, as a blob's shader does. */
bool shapes_may_be_round(open_shader *shader);

/* Whether it bends no plane, as when it only turns or stretches the mesh. */
bool shapes_stay_flat(open_shader *shader);
