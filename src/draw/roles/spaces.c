/* A space is given by its linear map from clip coordinates, and only a space in which angles are true will do. There
 * are three cases. If the outermost matrix only projects, what it takes in is view space, and the world is any rotation
 * of that which the other matrices lead to. If it holds the view too, what it takes in is the world. If one matrix goes
 * all the way from the object, each other matrix is tried as the model's, and is kept if what remains is like a camera:
 * it neither shears nor stretches the pixels.
 *
 * Where the matrices cannot be followed, a position that is handed to the fragment shader still shows its space: it is
 * a linear image of the clip coordinates. Such a space counts only if a lamp or the eye turns out to be in it. */
#include "draw/roles/spaces.h"

#include <string.h>

#include "base/thresholds/roles.h"
#include "draw/roles/position_outputs.h"

enum { MOST_MATRICES = 16 };

typedef struct {
    const pipeline *pipeline;
    const sampling *sampling;
    const matrix_chain *chain;
    dmat3 others[MOST_MATRICES]; /* the shaders' matrices that are off the chain */
    bool is_affine[MOST_MATRICES];
    size_t other_count;
    lighting_spaces found;
} space_search;

static double size_of(dmat3 m) { return sqrt((dvec3_dot(m.x, m.x) + dvec3_dot(m.y, m.y) + dvec3_dot(m.z, m.z)) / 3); }

/* Whether it is the identity but for a positive factor. */
static bool only_scales(dmat3 m) {
    m = dmat3_scale(m, 1 / size_of(m));
    const dmat3 identity = DMAT3_IDENTITY;
    return dvec3_distance(m.x, identity.x) + dvec3_distance(m.y, identity.y) + dvec3_distance(m.z, identity.z) <
           MATRIX_SLACK;
}

static bool keeps_angles(dmat3 m) { return only_scales(dmat3_mul(dmat3_transpose(m), m)); }

static void add(space_search *search, dmat3 to_clip, coordinate_space kind, bool needs_proof) {
    lighting_spaces *found = &search->found;
    dmat3 from_clip = dmat3_inverse(to_clip);
    bool is_new = isfinite(size_of(from_clip)) && found->count < MOST_SPACES;
    for (size_t i = 0; is_new && i < found->count; i++)
        is_new = !only_scales(dmat3_mul(found->items[i].from_clip, to_clip));
    if (is_new)
        found->items[found->count++] = (lighting_space){from_clip, kind, needs_proof,
                                                        only_scales(dmat3_mul(from_clip, search->chain->from_object))};
}

static void list_matrices(space_search *search, const module *m) {
    const matrix_chain *chain = search->chain;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        bool is_matrix = v->storage == STORAGE_UNIFORM && v->first_use && v->rows == v->columns && v->rows >= 3;
        const uniform *value =
            is_matrix && !v->elements ? uniforms_find(&search->pipeline->draw->values, v->name) : NULL;
        for (size_t i = 0; value && i < chain->length; i++)
            value = strcmp(chain->names[i], v->name) ? value : NULL;
        if (!value || value->count != v->count || search->other_count == MOST_MATRICES)
            continue;
        const double *n = value->numbers;
        search->is_affine[search->other_count] =
            v->rows == 4 &&
            (chain->transposed ? fabs(n[12]) + fabs(n[13]) + fabs(n[14]) : fabs(n[3]) + fabs(n[7]) + fabs(n[11])) == 0;
        search->others[search->other_count++] = matrix_linear_part(value, chain->transposed);
    }
}

/* The directions, in a space, that go right, up and ahead on the screen. */
static dmat3 axes_towards(dmat3 rows, dvec3 depth) {
    dvec3 ahead = dvec3_normalize(depth);
    return (dmat3){dvec3_reject(rows.x, ahead), dvec3_reject(rows.y, ahead), depth};
}

/* How like a camera's they are: 1 if they do not shear, 2 if they also keep pixels square, 3 if they keep depth too. */
static int likeness_of_axes(const space_search *search, dmat3 axes) {
    if (!(fabs(dvec3_dot(dvec3_normalize(axes.x), dvec3_normalize(axes.y))) < MATRIX_SLACK))
        return 0;
    double aspect = dvec3_length(axes.y) / dvec3_length(axes.x);
    if (!(fabs(aspect / search->pipeline->draw->aspect - 1) < ASPECT_SLACK))
        return 1;
    return search->sampling->perspective && fabs(dvec3_length(axes.z) - 1) < MATRIX_SLACK ? 3 : 2;
}

/* Ahead is where the depth grows. But a mirror's camera tilts its near plane, and without a perspective that tilts the
 * depth. Then ahead is across the screen's two axes, if that is more like a camera. */
static dmat3 axes_of(const space_search *search, dmat3 to_clip) {
    const dmat3 rows = dmat3_transpose(to_clip);
    const dmat3 by_depth = axes_towards(rows, rows.z), across = axes_towards(rows, dvec3_cross(rows.x, rows.y));
    bool is_tilted =
        !search->sampling->perspective && likeness_of_axes(search, across) > likeness_of_axes(search, by_depth);
    return is_tilted ? across : by_depth;
}

static int likeness_to_camera(const space_search *search, dmat3 to_clip) {
    return likeness_of_axes(search, axes_of(search, to_clip));
}

/* A space in which angles are true, and the view space that it implies, of either hand. */
static void add_with_views(space_search *search, dmat3 to_clip, coordinate_space kind) {
    dmat3 axes = axes_of(search, to_clip);
    add(search, to_clip, kind, false);
    for (int hand = -1; hand <= 1; hand += 2) {
        dmat3 from_view = {dvec3_normalize(axes.x), dvec3_normalize(axes.y),
                           dvec3_scale(dvec3_normalize(axes.z), hand)};
        add(search, dmat3_mul(to_clip, from_view), SPACE_VIEW, false);
    }
}

/* The chain is projection x view x model, or projection x modelView. */
static void add_behind_projection(space_search *search) {
    const matrix_chain *chain = search->chain;
    dmat3 view = chain->to_clip[0], second = chain->to_clip[chain->length > 1], from_clip = dmat3_inverse(view);
    add(search, view, SPACE_VIEW, false);
    bool second_is_world = chain->length > 1 && chain->involved > 2, world_is_known = false;
    for (size_t i = 0; i < search->other_count; i++) {
        dmat3 other = search->others[i];
        bool undoes_second = only_scales(dmat3_mul(dmat3_mul(from_clip, second), other));
        const dmat3 worlds[] = {dmat3_mul(second, dmat3_inverse(other)), dmat3_mul(view, other)}; /* model, or view */
        for (size_t k = 0; k < COUNT_OF(worlds) && search->is_affine[i] && !undoes_second; k++) {
            if (keeps_angles(dmat3_mul(from_clip, worlds[k]))) {
                add(search, worlds[k], SPACE_WORLD, false);
                world_is_known = true;
            }
        }
    }
    if ((second_is_world || !world_is_known) && keeps_angles(dmat3_mul(from_clip, second)))
        add(search, second, SPACE_WORLD, false);
}

/* One matrix goes all the way from the object. Another, or a normal matrix, may show where it passes the world. */
static void add_within_one_matrix(space_search *search) {
    dmat3 whole = search->chain->length ? search->chain->to_clip[0] : search->chain->from_object;
    for (int least = 3; least > 0 && !search->found.count; least--) {
        for (size_t i = 0; i < 2 * search->other_count; i++) {
            dmat3 other = search->others[i / 2];
            dmat3 world = dmat3_mul(whole, i % 2 ? dmat3_transpose(other) : dmat3_inverse(other));
            if (likeness_to_camera(search, world) >= least)
                add_with_views(search, world, SPACE_WORLD);
        }
        if (!search->found.count && likeness_to_camera(search, whole) >= least)
            add_with_views(search, whole, SPACE_OBJECT);
    }
}

static void add_spaces_of_positions(space_search *search) {
    const pipeline *p = search->pipeline;
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        const shader_variable *v = p->fragment.inputs.items[i].variable;
        if (!p->varyings[i] || v->kind != SCALAR_FLOAT || v->rows < 3 || v->count != v->rows)
            continue;
        const dmat3 to_clip = position_output_to_clip(p, search->sampling, p->varyings[i]);
        if (likeness_to_camera(search, to_clip))
            add(search, to_clip, SPACE_WORLD, true);
    }
}

lighting_spaces spaces_find(const pipeline *p, const sampling *s, const matrix_chain *chain) {
    space_search search = {.pipeline = p, .sampling = s, .chain = chain};
    list_matrices(&search, p->vertex.module);
    list_matrices(&search, p->fragment.module);
    if (chain->projects_only)
        add_behind_projection(&search);
    else if (chain->length && chain->involved > 1 && likeness_to_camera(&search, chain->to_clip[0]))
        add_with_views(&search, chain->to_clip[0], SPACE_WORLD);
    else
        add_within_one_matrix(&search);
    const bool is_unknown = !search.found.count;
    add(&search, chain->from_object, SPACE_OBJECT, true);
    if (is_unknown)
        add_spaces_of_positions(&search);
    return search.found;
}
