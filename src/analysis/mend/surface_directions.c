/* If the displacement reads the position alone, any two directions across the normal will do, on any shape. If it reads
 * the normal or uv, how those change depends on the shape. A model or a captured mesh is known by its vertices. */
#include "analysis/mend/surface_directions.h"

#include "analysis/mend/edit.h"
#include "base/thresholds/mend.h"

bool surface_is_flat(const shape *base) {
    const mesh_vertex *all = base->mesh->vertices;
    for (size_t i = 0; i < base->mesh->vertex_count; i++)
        if (!(dvec3_angle(dvec3_load(all[i].normal), dvec3_load(all[0].normal)) < degrees_from_known_shape))
            return false;
    return true;
}

static bool is_ball(const shape *base) {
    const mesh_vertex *all = base->mesh->vertices;
    for (size_t i = 0; i < base->mesh->vertex_count; i++)
        if (!(dvec3_angle(dvec3_load(all[i].normal), dvec3_load(all[i].position)) < degrees_from_known_shape))
            return false;
    return true;
}

/* To five digits of `unit`, which drops what is only rounding. */
static const char *write_number(double number, double unit, arena *pool) {
    const double least = pow(10, floor(log10(unit)) - 4);
    return edit_write_number((float)(round(number / least) * least) + 0.0f, pool);
}

static const char *write_direction(dvec3 unit, arena *pool) {
    return arena_format(pool, "vec3(%s, %s, %s)", write_number(unit.x, 1, pool), write_number(unit.y, 1, pool),
                        write_number(unit.z, 1, pool));
}

static surface_directions across_normal(const char *normal, arena *pool) {
    return (surface_directions){
        {arena_format(pool, "cross(%s, abs(%s.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0))", normal, normal),
         arena_format(pool, "cross(%s, alongU)", normal)},
        .changes = {{"alongU", "alongV"}, {"vec3(0.0)", "vec3(0.0)"}}};
}

static surface_directions on_plane(const shape *base, bool reads_uv, arena *pool) {
    const base_point corner = shape_vertex_point(base, 0);
    surface_directions made = {{write_direction(corner.t, pool), write_direction(corner.b, pool)},
                               {{"alongU", "alongV"}, {"vec3(0.0)", "vec3(0.0)"}},
                               .holds_on = "a plane that faces the same way"};
    for (size_t axis = 0; reads_uv && axis < 2; axis++) {
        const dvec2 rate = corner.rate.uv[axis];
        const double unit = fmax(hypot(rate.x, rate.y), 1e-12);
        made.changes[SOURCE_UV][axis] =
            arena_format(pool, "vec2(%s, %s)", write_number(rate.x, unit, pool), write_number(rate.y, unit, pool));
        made.holds_on = "a plane of this size that faces the same way";
    }
    return made;
}

/* The directions are changes of the normal, which the radius turns into changes of the position. */
static surface_directions on_sphere(const char *position, const char *normal, const char *uv, arena *pool) {
    surface_directions made = across_normal(normal, pool);
    made.holds_on = uv ? "a sphere about the origin, with three.js's uv" : "a sphere about the origin";
    for (size_t axis = 0; axis < 2; axis++) {
        made.changes[SOURCE_NORMAL][axis] = made.changes[SOURCE_POSITION][axis];
        made.changes[SOURCE_POSITION][axis] =
            arena_format(pool, "length(%s) * %s", position, made.changes[SOURCE_NORMAL][axis]);
    }
    if (uv) {
        made.along[0] = arena_format(pool, "vec3(sin(6.2831853 * %s.x), 0.0, cos(6.2831853 * %s.x))", uv, uv);
        made.changes[SOURCE_UV][0] = arena_format(pool, "vec2(0.15915494 / max(length(%s.xz), 1e-6), 0.0)", normal);
        made.changes[SOURCE_UV][1] = "vec2(0.0, 0.31830989)";
    }
    return made;
}

/* The curvature is 1 / radius on a sphere about the origin, and 0 on a plane through it. */
static surface_directions on_plane_or_sphere(const char *position, const char *normal, arena *pool) {
    surface_directions made = across_normal(normal, pool);
    made.holds_on = "a sphere about the origin, and on a plane through it";
    made.curvature = arena_format(pool, "dot(%s, %s) / max(dot(%s, %s), 1e-9)", position, normal, position, position);
    made.changes[SOURCE_NORMAL][0] = "curvature * alongU";
    made.changes[SOURCE_NORMAL][1] = "curvature * alongV";
    return made;
}

/* Each direction is a turn of one radian: about Z, and round the tube. */
static surface_directions on_torus(const char *position, const char *normal, double tube, arena *pool) {
    const char *radius = edit_write_number((float)tube, pool);
    return (surface_directions){{arena_format(pool, "vec3(-%s.y, %s.x, 0.0)", position, position),
                                 arena_format(pool, "cross(%s, normalize(alongU))", normal)},
                                {{"alongU", arena_format(pool, "%s * alongV", radius)},
                                 {arena_format(pool, "vec3(-%s.y, %s.x, 0.0)", normal, normal), "alongV"},
                                 {"vec2(0.15915494, 0.0)", "vec2(0.0, 0.15915494)"}},
                                .holds_on = arena_format(pool, "a torus about Z whose tube has radius %s", radius)};
}

/* On its side the first direction runs round it against u, and the second down it. Its caps are flat. */
static surface_directions on_cylinder(const char *normal, const shape_spec *spec, bool reads_uv, arena *pool) {
    const char *radius = edit_write_number((float)spec->radius, pool),
               *height = edit_write_number((float)spec->size[0], pool);
    surface_directions made = across_normal(normal, pool);
    made.curvature = arena_format(pool, "(1.0 - abs(%s.y)) / %s", normal, radius);
    made.changes[SOURCE_NORMAL][0] = "curvature * alongU";
    made.changes[SOURCE_UV][0] = arena_format(pool, "vec2(-0.15915494 / %s, 0.0)", radius);
    made.changes[SOURCE_UV][1] = arena_format(pool, "vec2(0.0, -1.0 / %s)", height);
    made.holds_on =
        reads_uv ? arena_format(pool, "the side of a cylinder about Y, of radius %s and height %s", radius, height)
                 : arena_format(pool, "a cylinder about Y of radius %s", radius);
    return made;
}

bool surface_directions_write(surface_directions *out, const shape *base, bool is_guessed,
                              const char *const attributes[VARYING_ATTRIBUTES], const bool reads[VARYING_ATTRIBUTES],
                              arena *pool) {
    const char *position = attributes[SOURCE_POSITION], *normal = attributes[SOURCE_NORMAL];
    const shape_kind kind = base->spec.kind;
    const bool has_flat_faces = kind == SHAPE_CUBE || kind == SHAPE_LETTER_F || surface_is_flat(base);
    if (is_guessed && position && reads[SOURCE_NORMAL] && !reads[SOURCE_UV]) {
        *out = on_plane_or_sphere(position, normal, pool);
    } else if (normal && !reads[SOURCE_UV] && (has_flat_faces || !reads[SOURCE_NORMAL])) {
        *out = across_normal(normal, pool);
        out->holds_on = reads[SOURCE_NORMAL] ? "any shape with flat faces" : NULL;
    } else if (surface_is_flat(base)) {
        *out = on_plane(base, reads[SOURCE_UV], pool);
    } else if (position && is_ball(base)) {
        *out = on_sphere(position, normal ? normal : arena_format(pool, "normalize(%s)", position),
                         reads[SOURCE_UV] ? attributes[SOURCE_UV] : NULL, pool);
    } else if (position && normal && kind == SHAPE_TORUS) {
        *out = on_torus(position, normal, base->spec.tube, pool);
    } else if (normal && kind == SHAPE_CYLINDER) {
        *out = on_cylinder(normal, &base->spec, reads[SOURCE_UV], pool);
    } else {
        return false;
    }
    return true;
}
