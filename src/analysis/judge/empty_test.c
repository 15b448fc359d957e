/* A draw that its shader bends is a real test. For one that is not bent, the shader is traced again on other shapes,
 * and then with each uniform that is zero set to something else. If one of those bends, the shader has code that this
 * run never used. For example, waves along x and z leave a plane in XY unbent, but they bend the ground. */
#include "analysis/judge/empty_test.h"

#include <stdlib.h>

#include "analysis/judge/uniforms_at_rest.h"
#include "base/thresholds/judge.h"

enum { OTHER_SHAPE_SEGMENTS = 23 }; /* prime, so that a wave is unlikely to vanish at every vertex */

bool empty_test_is_bent(const draw *d, const surface *s, double tolerance) {
    const surface_facts *facts = surface_facts_of(s);
    dmat3 normal_matrix = dmat3_inverse_transpose(d->transform.linear);
    double least_cosine = cos(fmin(tolerance, 90) / DEGREES_PER_RADIAN);
    for (size_t i = 0; i < draw_vertex_count(d); i++) {
        dvec3 stale = dvec3_normalize(dmat3_apply(normal_matrix, dvec3_load(d->base->mesh->vertices[i].normal)));
        if (dvec3_dot(stale, dvec3_load(facts->want[i])) < least_cosine)
            return true;
    }
    return false;
}

/* The triangles are asked too, since a derivative misses heights that come by index or by a vertex's own data. */
static bool would_bend(const judge_opts *opts, const draw *other) {
    surface *s = surface_create(other, opts->cam, &(error){0});
    bool bent = s && empty_test_is_bent(other, s, opts->tolerance);
    dmat3 normal_matrix = dmat3_inverse_transpose(other->transform.linear);
    for (size_t i = 0; s && !bent && i < draw_vertex_count(other); i++) {
        const fan_normal *own = &surface_fans(s)->at[i];
        bent =
            !own->border && dvec3_angle(dvec3_load(own->normal),
                                        dmat3_apply(normal_matrix, dvec3_load(other->base->mesh->vertices[i].normal))) >
                                own->spread + BENT_TRIANGLE_TOLERANCES * opts->tolerance;
    }
    surface_destroy(s);
    return bent;
}

static const char *find_bent_shape(const judge_opts *opts, const draw *d) {
    static const struct {
        const char *name;
        shape_kind kind;
        int facing;
    } shapes[] = {{"ground", SHAPE_PLANE, 2},
                  {"plane", SHAPE_PLANE, 0},
                  {"sphere", SHAPE_SPHERE, 0},
                  {"'{type: plane, facing: x}'", SHAPE_PLANE, 1}};
    for (size_t i = 0; i < d->stream_count; i++)
        if (d->streams[i].source == SOURCE_HELD) /* no other shape has those */
            return NULL;
    const char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(shapes) && !found; i++) {
        double size = d->base->extent;
        const shape_spec spec = {shapes[i].kind,
                                 {size, size},
                                 size / 2,
                                 .segments = {OTHER_SHAPE_SEGMENTS, OTHER_SHAPE_SEGMENTS},
                                 .facing = shapes[i].facing};
        shape *base = shape_generate(&spec);
        draw other = *d;
        other.base = base;
        if (would_bend(opts, &other))
            found = shapes[i].name;
        shape_destroy(base);
    }
    return found;
}

static bool moved_would_bend(const void *context, const draw *moved) { return would_bend(context, moved); }

/* Uniforms that are all zeros, and would bend the surface if they were not. */
static const char *describe_uniforms_at_rest(const judge_opts *opts, arena *pool) {
    at_rest_groups found = at_rest_find_bending(opts->draw, moved_would_bend, opts, pool);
    const char *first = found.count ? at_rest_describe(found.items[0], pool) : NULL;
    free(found.items);
    return first;
}

const char *empty_test_reason(const judge_opts *opts, const judgement *found, fixed_inputs fixed, arena *pool) {
    const draw *d = opts->draw;
    if (found->passes_stale && empty_test_is_bent(d, opts->surface, opts->tolerance))
        return arena_format(pool,
                            "the mesh of '%s' is too coarse to show what its shader does, so stale normals would pass "
                            "too; give it more segments, or a smaller size",
                            d->name);
    if (!opts->by_user || !d->vertex || empty_test_is_bent(d, opts->surface, opts->tolerance))
        return NULL;
    const char *other = fixed.shape ? NULL : find_bent_shape(opts, d);
    if (other)
        return arena_format(pool,
                            "the shader of '%s' does not bend this shape, so stale normals would pass too; it would "
                            "bend another: give it `--shape %s`, or that `shape` in a scene",
                            d->name, other);
    if (fixed.values)
        return NULL;
    if (d->base->mesh->joint_count)
        return arena_format(pool,
                            "the skin of '%s' is at rest, so unskinned normals would pass too; give its shape an "
                            "`animation` and a `time`",
                            d->name);
    other = describe_uniforms_at_rest(opts, pool);
    return other ? arena_format(pool,
                                "while %s the shader of '%s' bends nothing, so stale normals would pass too; "
                                "try another value",
                                other, d->name)
                 : NULL;
}
