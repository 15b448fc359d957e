/* The shapes that are one grid over a closed-form surface: plane, sphere, torus and cylinder, laid out as three.js
 * does. */
#include "geometry/shape/shape.h"

extern const shape_type shape_plane, shape_sphere, shape_torus, shape_cylinder;

static double count_grid(const shape_spec *spec) { return (spec->segments[0] + 1) * (spec->segments[1] + 1); }

static mesh *grid_vertices(const shape_spec *spec, const shape_type *type) {
    size_t across = (size_t)spec->segments[0], down = (size_t)spec->segments[1];
    mesh *grid = mesh_create((across + 1) * (down + 1), 2 * across * down);
    mesh_vertex *vertex = grid->vertices;
    for (size_t row = 0; row <= down; row++) {
        for (size_t column = 0; column <= across; column++, vertex++) {
            dvec2 uv = {(double)column / (double)across, (double)(type->rows_run_up ? row : down - row) / (double)down};
            base_point point = type->at_uv(spec, uv);
            if (point.pole) /* each copy of a pole takes the u of the middle of its triangle */
                point = type->at_uv(spec, (dvec2){uv.x + (row ? -0.5 : 0.5) / (double)across, uv.y});
            dvec3_store(vertex->position, point.p);
            dvec3_store(vertex->normal, point.n);
            dvec3_store(vertex->tangent, point.t);
            vertex->tangent[3] = 1;
            vertex->uv[0] = (float)point.uv.x;
            vertex->uv[1] = (float)point.uv.y;
        }
    }
    return grid;
}

/* `corners` gives each cell's two triangles, as 0 and 1 along its row and 2 and 3 along the next. */
static mesh *build_grid(const shape_spec *spec, const shape_type *type, const uint32_t corners[6], bool has_poles) {
    mesh *grid = grid_vertices(spec, type);
    uint32_t across = (uint32_t)spec->segments[0], down = (uint32_t)spec->segments[1], *index = grid->indices;
    for (uint32_t row = 0; row < down; row++) {
        int first = has_poles && row == 0 ? 3 : 0, last = has_poles && row == down - 1 ? 3 : 6;
        for (uint32_t column = 0; column < across; column++)
            for (int k = first; k < last; k++)
                *index++ = (row + corners[k] / 2) * (across + 1) + column + corners[k] % 2;
    }
    grid->triangle_count = grid->parts[0].triangle_count = (size_t)(index - grid->indices) / 3;
    return grid;
}

const char *const facing_names[PLANE_FACING_COUNT] = {"z", "x", "y", "-z"};

/* It is three.js's plane: facing Y after rotateX(-pi/2), facing X after rotateY(pi/2), and back after rotateY(pi). */
dmat3 shape_plane_frame(const shape_spec *spec) {
    static const dmat3 frames[] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                   {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
                                   {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                   {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}};
    return frames[spec->facing];
}

static base_point plane_at_uv(const shape_spec *spec, dvec2 uv) {
    dmat3 frame = shape_plane_frame(spec);
    return (base_point){.p = dmat3_apply(frame, (dvec3){(uv.x - 0.5) * spec->size[0], (uv.y - 0.5) * spec->size[1], 0}),
                        .n = frame.z,
                        .t = frame.x,
                        .b = frame.y,
                        .uv = uv,
                        .w = 1,
                        .rate.uv = {{1 / spec->size[0], 0}, {0, 1 / spec->size[1]}}};
}

static mesh *build_plane(const shape_spec *spec) {
    return build_grid(spec, &shape_plane, (const uint32_t[]){0, 2, 1, 2, 3, 1}, false);
}

const shape_type shape_plane = {.defaults = {.size = {2, 2}, .segments = {128, 128}},
                                .size_count = 2,
                                .segment_count = 2,
                                .least_segments = {1, 1},
                                .wrap = {WRAP_CLAMP, WRAP_CLAMP},
                                .count_vertices = count_grid,
                                .build = build_plane,
                                .at_uv = plane_at_uv};

/* `outward` is the horizontal unit vector under the point, and `ring` its distance from the axis on a unit sphere. */
static base_point sphere_point(double radius, dvec3 outward, double ring, double height, dvec2 uv) {
    base_point point = {.n = {outward.x * ring, height, outward.z * ring}, .t = {outward.z, 0, -outward.x}};
    point.p = dvec3_scale(point.n, radius);
    point.b = dvec3_cross(point.n, point.t);
    point.uv = uv;
    point.w = 1;
    point.pole = ring == 0;
    double turn = point.pole ? 0 : 1 / (radius * ring);
    point.rate = (base_rates){.n = {dvec3_scale(point.t, 1 / radius), dvec3_scale(point.b, 1 / radius)},
                              .t = {dvec3_scale(outward, -turn)},
                              .uv = {{turn / (2 * M_PI), 0}, {0, 1 / (M_PI * radius)}}};
    return point;
}

static base_point sphere_at_uv(const shape_spec *spec, dvec2 uv) {
    double phi = 2 * M_PI * uv.x, theta = M_PI * (1 - uv.y);
    double ring = uv.y <= 0 || uv.y >= 1 ? 0 : sin(theta);
    return sphere_point(spec->radius, (dvec3){-cos(phi), 0, sin(phi)}, ring, cos(theta), uv);
}

static base_point sphere_at_position(const shape_spec *spec, dvec3 position, dvec2 near) {
    dvec3 n = dvec3_normalize(position);
    double ring = sqrt(n.x * n.x + n.z * n.z);
    if (ring == 0)
        return sphere_at_uv(spec, (dvec2){near.x, n.y > 0});
    double u = atan2(n.z, -n.x) / (2 * M_PI);
    dvec2 uv = {u + round(near.x - u), 1 - atan2(ring, n.y) / M_PI};
    return sphere_point(spec->radius, (dvec3){n.x / ring, 0, n.z / ring}, ring, n.y, uv);
}

static mesh *build_sphere(const shape_spec *spec) {
    return build_grid(spec, &shape_sphere, (const uint32_t[]){1, 0, 3, 0, 2, 3}, true);
}

const shape_type shape_sphere = {.defaults = {.radius = 1, .segments = {128, 64}},
                                 .segment_count = 2,
                                 .least_segments = {3, 2},
                                 .wrap = {WRAP_REPEAT, WRAP_CLAMP},
                                 .count_vertices = count_grid,
                                 .build = build_sphere,
                                 .at_uv = sphere_at_uv,
                                 .at_position = sphere_at_position};

static base_point torus_at_uv(const shape_spec *spec, dvec2 uv) {
    double around = 2 * M_PI * uv.x, over = 2 * M_PI * uv.y, ring = spec->radius + spec->tube * cos(over);
    dvec3 outward = {cos(around), sin(around), 0};
    base_point point = {.n = {outward.x * cos(over), outward.y * cos(over), sin(over)}, .uv = uv, .w = 1};
    point.p = dvec3_add_scaled(dvec3_scale(outward, spec->radius), point.n, spec->tube);
    point.t = (dvec3){-outward.y, outward.x, 0};
    point.b = dvec3_cross(point.n, point.t);
    point.rate = (base_rates){.n = {dvec3_scale(point.t, cos(over) / ring), dvec3_scale(point.b, 1 / spec->tube)},
                              .t = {dvec3_scale(outward, -1 / ring)},
                              .uv = {{1 / (2 * M_PI * ring), 0}, {0, 1 / (2 * M_PI * spec->tube)}}};
    return point;
}

static mesh *build_torus(const shape_spec *spec) {
    return build_grid(spec, &shape_torus, (const uint32_t[]){2, 0, 3, 0, 1, 3}, false);
}

const shape_type shape_torus = {.defaults = {.radius = 1, .tube = 0.4, .segments = {128, 64}},
                                .segment_count = 2,
                                .least_segments = {3, 3},
                                .rows_run_up = true,
                                .wrap = {WRAP_REPEAT, WRAP_REPEAT},
                                .count_vertices = count_grid,
                                .build = build_torus,
                                .at_uv = torus_at_uv};

static base_point cylinder_at_uv(const shape_spec *spec, dvec2 uv) {
    const double around = 2 * M_PI * uv.x, height = spec->size[0];
    base_point point = {
        .n = {sin(around), 0, cos(around)}, .t = {cos(around), 0, -sin(around)}, .b = {0, 1, 0}, .uv = uv, .w = 1};
    point.p = dvec3_add_scaled(dvec3_scale(point.n, spec->radius), point.b, (uv.y - 0.5) * height);
    point.rate = (base_rates){.n = {dvec3_scale(point.t, 1 / spec->radius)},
                              .t = {dvec3_scale(point.n, -1 / spec->radius)},
                              .uv = {{1 / (2 * M_PI * spec->radius), 0}, {0, 1 / height}}};
    return point;
}

static mesh *build_cylinder(const shape_spec *spec) {
    return build_grid(spec, &shape_cylinder, (const uint32_t[]){0, 2, 1, 2, 3, 1}, false);
}

const shape_type shape_cylinder = {.defaults = {.size = {2}, .radius = 0.5, .segments = {128, 128}},
                                   .size_count = 1,
                                   .segment_count = 2,
                                   .least_segments = {3, 1},
                                   .wrap = {WRAP_REPEAT, WRAP_CLAMP},
                                   .count_vertices = count_grid,
                                   .build = build_cylinder,
                                   .at_uv = cylinder_at_uv};
