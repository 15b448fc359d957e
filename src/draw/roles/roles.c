/* Finds a draw's roles in five steps, each of which runs the traced shaders on the CPU:
 *  1. Sample some of its triangles, and find the position and normal attributes (sampled_triangles.c).
 *  2. Follow the matrices inward from gl_Position (matrix_chain.c), and list the spaces that they imply (spaces.c).
 *  3. List the vectors that the colour is computed from, and measure each against the surface in each space
 *     (shader_vectors.c).
 *  4. Find what each is made of (provenance.c), and from that which is the normal (lit_vectors.c, lighting_normal.c).
 *  5. List the ways in which that normal could be right, for the judge to try (candidates.c).
 *
 * If a loop under the position or the normal was not unrolled far enough, it all starts again with twice as much. */
#include "draw/roles/roles.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/thresholds/roles.h"
#include "draw/roles/candidates.h"
#include "draw/roles/facing.h"
#include "draw/roles/lost_normal.h"
#include "draw/roles/provenance.h"
#include "draw/roles/shown_vectors.h"

const char roles_unlit[] = "unlit: its colour rests on no normal";

/* All at one depth, with no perspective; and two of these: no camera, no normals, only a quad. A sky's rays may pass
 * for normals. */
static bool is_flat_on_screen(const roles *found) {
    const sampling *s = &found->sampling;
    const bool has_camera = found->chain.length, is_quad = found->pipeline.draw->triangle_count <= 2;
    bool flat = !s->perspective && !has_camera + !s->normal + is_quad >= 2;
    for (size_t i = 0; flat && i < 3 * s->count; i++)
        flat = s->corners[i / 3][i % 3].z == s->corners[0][0].z;
    return flat;
}

static void choose_vector(roles *found, lit_vector use) {
    found->candidate_count = 0;
    found->skipped = found->doubt = NULL;
    found->misplaced = (normal_candidate){0};
    found->lit = lighting_find(&found->vectors, &found->pipeline, &found->sampling, &found->spaces, use);
    if (found->tangent_space.is_found) {
        const shader_vector *texel = vectors_find(&found->vectors, true, found->tangent_space.texel);
        found->lit.mapped[0] = (mapped_normal){.normal = texel, .in_tangent_space = true};
        found->lit.mapped_count = 1;
    }
    if (found->lit.normal && found->lit.spaces)
        candidates_list(found, &found->lit);
}

/* dot(-n, l) is dot(n, -l), so where the light may be given the way that it travels, the normal is n. */
bool roles_choose_normal(roles *found, size_t index) {
    lit_vector use = found->normals.items[index];
    const shader_vector *unturned = use.vector ? facing_find_unturned(found, use.vector) : NULL;
    if (unturned)
        use.vector = unturned;
    choose_vector(found, use);
    if (unturned && found->candidate_count)
        candidates_allow_either_side(found);
    if (use.unnegated && found->candidate_count &&
        facing_is_reversed(found, use.vector, found->spaces.items[found->lit.space].from_clip)) {
        use.vector = use.unnegated;
        choose_vector(found, use);
    }
    return found->candidate_count;
}

/* The attributes that the shaders normalise, or multiply by a direction. */
static dependencies find_used_as_direction(const shader_vectors *vectors) {
    dependencies used = 0;
    for (const shader_vector *v = vectors->list.items; v < vectors->list.items + vectors->list.count; v++)
        used |= v->normalised ? v->made_of : 0;
    for (size_t i = 0; i < 2 * vectors->products.count; i++) {
        const vector_product dot = vectors->products.items[i / 2];
        const shader_vector *other = &vectors->list.items[i % 2 ? dot.a : dot.b];
        used |= other->is_unit ? vectors->list.items[i % 2 ? dot.b : dot.a].made_of : 0;
    }
    return used;
}

static bool is_made_of_stored_normal(const roles *found, dependencies made_of) {
    const stream *stored = found->sampling.normal;
    return stored && made_of & probe_input_bit(&found->pipeline.vertex, stored->name);
}

/* Then an attribute that is used as a direction need be no normal: it may be the tangent. */
static bool makes_normal_by_derivatives(const shader_vectors *vectors) {
    for (const shader_vector *v = vectors->list.items; v < vectors->list.items + vectors->list.count; v++)
        if (v->made_of & FROM_ACROSS && v->normalised && least_off_surface(v) < SURE_ANGLE)
            return true;
    return false;
}

static lit_vectors normals_that_meet_lights(roles *found) {
    provenance_find_ways(&found->vectors, &found->pipeline, &found->sampling);
    return lit_vectors_find(&found->vectors, &found->pipeline, &found->sampling, &found->spaces);
}

/* The last row of the matrix is the normal that a flat texel lights with. */
static lit_vectors normal_of_tangent_space(roles *found) {
    const tangent_lighting *frame = &found->tangent_space;
    const size_t index = vectors_add(&found->vectors, &found->pipeline, frame->in_fragment, frame->rows[2]);
    const size_t place = vectors_add(&found->vectors, &found->pipeline, frame->place_is_in_fragment, frame->place);
    found->vectors.list.items[index].normalised = true; /* the way to the light is, once it has been multiplied */
    vectors_measure(&found->vectors, &found->pipeline, &found->sampling, &found->spaces);
    const lit_vector normal = {.vector = &found->vectors.list.items[index],
                               .origin = ORIGIN_MESH,
                               .proven_spaces = found->vectors.list.items[place].radial};
    return (lit_vectors){{normal}, 1};
}

static void add_shown_vectors(roles *found) {
    shown_vectors_add(&found->vectors, &found->pipeline);
    vectors_measure(&found->vectors, &found->pipeline, &found->sampling, &found->spaces);
    provenance_find_sources(&found->vectors, &found->pipeline, &found->sampling);
    provenance_find_ways(&found->vectors, &found->pipeline, &found->sampling);
}

static bool find_lighting(roles *found, error *err) {
    const pipeline *p = &found->pipeline;
    found->spaces = spaces_find(p, &found->sampling, &found->chain);
    if (!found->spaces.count) /* enough to tell whether it is lit */
        found->spaces.items[found->spaces.count++] = (lighting_space){DMAT3_IDENTITY, SPACE_VIEW, .needs_proof = true};
    vectors_measure(&found->vectors, p, &found->sampling, &found->spaces);
    provenance_find_sources(&found->vectors, p, &found->sampling);
    if (!is_made_of_stored_normal(found, found->vectors.colour_made_of) &&
        !makes_normal_by_derivatives(&found->vectors) &&
        sampling_find_normal_among(&found->sampling, p, find_used_as_direction(&found->vectors),
                                   found->vectors.colour_made_of))
        vectors_measure(&found->vectors, p, &found->sampling, &found->spaces);
    found->tangent_space = tangent_lighting_find(&found->vectors, p, &found->sampling, &found->spaces);
    found->normals = found->tangent_space.is_found ? normal_of_tangent_space(found) : normals_that_meet_lights(found);
    if (!found->normals.count)
        add_shown_vectors(found);
    if (roles_choose_normal(found, 0) || found->skipped)
        return true;
    if (found->lit.normal)
        return error_set(err, ERR_INPUT,
                         "no matrix of the shader's is like a camera's, so the space that it lights in cannot be "
                         "told; pass the projection or the model matrix as a uniform of its own");
    if (is_made_of_stored_normal(found, found->vectors.colour_made_of | found->vectors.texels_picked_by) &&
        found->sampling.normal_is_sure)
        return error_set(err, ERR_INPUT,
                         "its colour is made from the attribute '%s', but from no whole normal that could be judged; "
                         "hand the normal to the fragment shader as a vec3, or light it with dot()",
                         found->sampling.normal->name);
    if (!lost_normal_check(found, err))
        return false;
    if (!found->vectors.colour_is_known && found->sampling.normal)
        return error_set(err, ERR_INPUT, "its colour rests on something that norma cannot follow, so it may be lit");
    found->skipped = roles_unlit;
    return true;
}

static bool find(roles *found, const gpu_draw *d, const matrix_chain *known, uint32_t loop_cap, error *err) {
    pipeline *p = &found->pipeline;
    if (!pipeline_create(p, d, loop_cap, err))
        return false;
    sampling_choose_sites(&found->sampling, p);
    bool unread = probe_dependencies(&p->vertex, p->clip, 4) & FROM_UNREAD;
    if (found->sampling.count) {
        sampling_find_attributes(&found->sampling, p);
        found->chain = known ? *known : matrix_chain_find(p, &found->sampling);
        found->skipped = is_flat_on_screen(found) ? "a full-screen pass, or flat on the screen" : NULL;
    }
    if (found->skipped || !d->fragment || !pipeline_add_fragment(p, err))
        return found->skipped;
    vectors_collect(&found->vectors, p);
    if (!found->vectors.list.count && !found->sampling.normal)
        found->skipped = roles_unlit;
    else if (unread)
        return error_set(err, ERR_INPUT,
                         "its vertices are moved by a texture that could not be recorded: a cube map, or "
                         "a very large one");
    else if (!found->sampling.count)
        found->skipped = "its triangles have no area";
    return found->skipped || find_lighting(found, err);
}

roles *roles_find(const gpu_draw *d, error *err) { return roles_find_divided(d, NULL, err); }

/* The stage with a loop that was cut short under the position or a normal, or NULL. Other loops, such as a ray march
 * for shadows, may be cut short at no cost. */
static const probe *find_overflow(const roles *found) {
    const pipeline *p = &found->pipeline;
    dependencies in_vertex = probe_dependencies(&p->vertex, p->clip, 4), in_fragment = 0;
    for (size_t i = 0; i < found->candidate_count; i++) {
        const shader_vector *v = found->candidates[i].vector;
        in_vertex |= v->attributes;
        if (v->in_fragment)
            in_fragment |= v->dependencies;
    }
    if (in_vertex & FROM_CAPPED_LOOP && pipeline_overflows(p, STAGE_VERTEX))
        return &p->vertex;
    /* How long a loop runs on a texture that was not recorded is not known, and more unrolling will not tell. */
    if (in_fragment & FROM_CAPPED_LOOP && !(p->fragment.dependencies[p->fragment.loops.overflow] & FROM_UNREAD) &&
        pipeline_overflows(p, STAGE_FRAGMENT))
        return &p->fragment;
    return NULL;
}

roles *roles_find_divided(const gpu_draw *d, const matrix_chain *chain, error *err) {
    for (uint32_t loop_cap = FIRST_LOOP_CAP;; loop_cap *= 2) {
        roles *found = NEW(roles, 1);
        const bool ok = find(found, d, chain, loop_cap, err);
        const probe *overflowing = ok ? find_overflow(found) : NULL;
        if (ok && !overflowing)
            return found;
        const bool can_retry = ok && loop_cap < LIMIT_VARYING_ITERATIONS;
        if (ok && !can_retry)
            error_write_at(err, source_locate_word(overflowing->module->source, overflowing->loops.overflow_line, ""),
                           "at some points this loop never ends, or passes the limit of %d iterations for a loop whose "
                           "length varies; check its condition",
                           LIMIT_VARYING_ITERATIONS);
        roles_destroy(found);
        if (!can_retry)
            return NULL;
    }
}

void roles_destroy(roles *found) {
    if (!found)
        return;
    vectors_free(&found->vectors);
    pipeline_free(&found->pipeline);
    arena_free(&found->pool);
    free(found);
}

dmat3 roles_object_to_space(const roles *found, dmat3 from_clip) {
    dmat3 whole = dmat3_mul(from_clip, found->chain.from_object);
    return isnormal(dmat3_determinant(whole)) ? whole : DMAT3_IDENTITY;
}
