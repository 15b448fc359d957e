#include "input/infer/stated_shape.h"

#include "input/infer/shapes.h"

/* A finer mesh only takes longer, and a coarser one was not meant to be bent. */
enum { FEWEST_SEGMENTS = 16, MOST_SEGMENTS = 512 };

/* three.js's sizes are 1 where they are left out. */
static double size_or(double stated, double usual) { return stated > 0 ? stated : usual; }

static shape_spec plane_of(open_shader *shader, script_geometry geometry) {
    shape_spec plane = shapes_plane(geometry.kind == GEOMETRY_GROUND ? FACING_Y : FACING_Z, 1);
    for (size_t k = 0; k < 2; k++) {
        plane.size[k] = size_or(geometry.sizes[k], 1);
        if (fmin(geometry.segments[0], geometry.segments[1]) >= FEWEST_SEGMENTS)
            plane.segments[k] = fmin(floor(geometry.segments[k]), MOST_SEGMENTS);
    }
    /* Such a mesh is most often laid flat by its own matrix. */
    const shape_spec ground = shapes_plane(FACING_Y, plane.size[0]);
    if (shapes_level_poses(shader, &ground))
        plane.facing = FACING_Y;
    return plane;
}

bool stated_shape_find(open_shader *shader, script_geometry geometry, shape_spec *stated) {
    if (geometry.kind == GEOMETRY_UNKNOWN || geometry.kind == GEOMETRY_OTHER_SOLID ||
        isnan(geometry.sizes[0] + geometry.sizes[1]))
        return false;
    if (geometry.kind == GEOMETRY_TORUS) {
        *stated = shape_types[SHAPE_TORUS]->defaults;
        stated->kind = SHAPE_TORUS;
        stated->radius = size_or(geometry.sizes[0], 1);
        stated->tube = size_or(geometry.sizes[1], stated->tube);
        return stated->tube < stated->radius;
    }
    if (geometry.kind == GEOMETRY_CYLINDER) {
        *stated = shape_types[SHAPE_CYLINDER]->defaults;
        stated->kind = SHAPE_CYLINDER;
        stated->radius = size_or(geometry.sizes[0], 1);
        stated->size[0] = size_or(geometry.sizes[1], 1);
    } else if (geometry.kind == GEOMETRY_SPHERE) {
        *stated = shapes_sphere(2 * size_or(geometry.sizes[0], 1));
    } else {
        *stated = plane_of(shader, geometry);
    }
    const shape_spec guessed = shapes_choose(shader);
    return shapes_is_bent(shader, stated) || !shapes_is_bent(shader, &guessed);
}
