/* A normal that meets a light is found by lit_vectors.c. With no such product, as in a G-buffer, it is the vector that
 * the colour shows and that is most like a normal.
 *
 * If the other vector of a product points to a lamp or the eye in some space, the normal must be in that space. If the
 * normal was made by adding a map to another, that other is its base. */
#include "draw/roles/lighting_normal.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"
#include "draw/roles/shown_vectors.h"

typedef struct {
    const shader_vectors *vectors;
    const pipeline *pipeline;
    const sampling *sampling;
    uint32_t all_spaces, usual_spaces;
    dependencies position_attribute, normal_attribute;
} lighting_search;

static size_t best_space(const shader_vector *v, uint32_t among) {
    size_t best = (size_t)__builtin_ctz(among);
    for (size_t i = best + 1; i < MOST_SPACES; i++)
        if (among >> i & 1 && v->off_surface[i] < v->off_surface[best] - SAME_ANGLE)
            best = i;
    return best;
}

static double off_surface(const shader_vector *v, uint32_t among) { return v->off_surface[best_space(v, among)]; }

/* A tangent can fit the surface by chance in some space, so a close fit in the surest one counts for more. */
static double likely_off_surface(const shader_vector *v, uint32_t among) {
    return v->off_surface[0] < SURE_ANGLE ? v->off_surface[0] - RELATED_ANGLE : off_surface(v, among);
}

static bool is_passed_on(const lighting_search *search, const shader_vector *varying) {
    const probe *vertex = &search->pipeline->vertex;
    const ref *written = probe_output(vertex, varying->varying);
    return written && tape_is(vertex->tape, written[0], OP_INPUT);
}

/* A G-buffer and a picture of the normals have no product of the normal with a light. */
static bool looks_like_normal(const lighting_search *search, const shader_vector *v) {
    bool carried = v->attributes & search->normal_attribute, related = least_off_surface(v) < RELATED_ANGLE;
    /* An attribute that is handed on untouched, and is not the normal attribute, is a colour. */
    if (!carried && v->varying && is_passed_on(search, v))
        return false;
    if (v->is_way || v->is_made_of_way)
        return false;
    if (!(v->attributes & FROM_INPUTS) ||
        !(v->is_unit || v->normalised ||
          (v->varying && carried && !v->radial && !(v->made_of & search->position_attribute))))
        return false;
    if (v->radial)
        return carried && related && (v->is_unit || least_off_surface(v) < SURE_ANGLE);
    return related ||
           (v->is_unit && ((carried && v->varying) || (v->made_of & search->normal_attribute && v->normalised)));
}

/* What a colour stores is the normal in its last form, however well an earlier one fits. Its abs() is only a tint. */
static bool is_stored_direction(const lighting_search *search, const shader_vector *v) {
    return v->is_stored && v->made_of & search->normal_attribute && !v->is_made_of_way && !v->is_way &&
           vector_has_negative_part(search->sampling, v);
}

static bool is_stored_normal(const lighting_search *search, const shader_vector *v) {
    return is_stored_direction(search, v) && v->is_unit;
}

static bool is_made_from(const lighting_search *search, const shader_vector *v, const shader_vector *earlier) {
    const probe *stage = v->in_fragment ? &search->pipeline->fragment : &search->pipeline->vertex;
    bool *upstream = tape_find_live(stage->tape, v->refs, 3);
    const bool feeds = upstream[earlier->refs[0]] && upstream[earlier->refs[1]] && upstream[earlier->refs[2]];
    free(upstream);
    return feeds;
}

/* Whether the colour rests on a vertex shader's vector only through a later one. */
static bool is_only_step_to(const lighting_search *search, const shader_vector *v, const shader_vector *later) {
    if (!is_made_from(search, later, v))
        return false;
    const tape *t = search->pipeline->vertex.tape;
    bool *upstream = tape_find_live(t, later->refs, 3), has_other_use = false;
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        for (int k = 0; search->vectors->lights_in_vertex[r] && !upstream[r] && k < op_table[node->op].operands; k++)
            for (size_t axis = 0; axis < 3; axis++)
                has_other_use |=
                    node->operands[k] == v->refs[axis] && search->pipeline->vertex.dependencies[v->refs[axis]];
    }
    free(upstream);
    return !has_other_use;
}

/* A vertex shader that has only a formula for its normal may spoil that on the way, so there the last form counts. */
static bool is_likelier_shown(const lighting_search *search, const shader_vector *v, const shader_vector *best) {
    if (!search->normal_attribute && !v->in_fragment && !best->in_fragment &&
        (is_only_step_to(search, best, v) || is_only_step_to(search, v, best)))
        return is_only_step_to(search, best, v);
    return likely_off_surface(v, search->usual_spaces) < likely_off_surface(best, search->usual_spaces) - SAME_ANGLE;
}

static const shader_vector *choose_among_shown(const lighting_search *search) {
    const shader_vector *best = NULL, *first = search->vectors->list.items;
    bool has_stored = false;
    for (const shader_vector *v = first; v < first + search->vectors->list.count; v++)
        has_stored |= is_stored_normal(search, v);
    for (const shader_vector *v = first; v < first + search->vectors->list.count; v++) {
        /* The fragment shader's vectors come first, and a normal is often normalised on its way through the other. */
        if ((best && best->in_fragment && !v->in_fragment) ||
            ((has_stored || (v->is_stored && !v->varying && !v->normalised)) && !is_stored_normal(search, v)))
            continue;
        if ((has_stored || looks_like_normal(search, v)) && (!best || is_likelier_shown(search, v, best)))
            best = v;
    }
    return best;
}

/* The normal of a frame is made of less than its bitangent is, or than any mixture of its axes. */
static bool is_better_base(const lighting_search *search, const shader_vector *v, const shader_vector *best) {
    const bool are_both_carried = v->made_of & best->made_of & search->normal_attribute;
    const dependencies own = v->made_of & ~search->position_attribute,
                       other = best->made_of & ~search->position_attribute;
    if (are_both_carried && own != other && ((own & other) == own || (own & other) == other))
        return (own & other) == own;
    return likely_off_surface(v, search->all_spaces) < likely_off_surface(best, search->all_spaces) - SAME_ANGLE;
}

/* What the normal was made from, by adding something that this does not rest on. */
static const shader_vector *find_base(const lighting_search *search, const shader_vector *normal) {
    if (!normal->in_fragment)
        return NULL;
    const dependencies sides = probe_input_bit(&search->pipeline->fragment, "gl_FrontFacing");
    bool *upstream = tape_find_live(search->pipeline->fragment.tape, normal->refs, 3);
    const shader_vector *best = NULL, *first = search->vectors->list.items;
    for (const shader_vector *v = first; v < first + search->vectors->list.count; v++) {
        bool feeds = v->in_fragment && upstream[v->refs[0]] && upstream[v->refs[1]] && upstream[v->refs[2]];
        const bool is_of_sphere = v->is_unit && v->radial && least_off_surface(v) < SURE_ANGLE;
        if (feeds && !(v->dependencies & FROM_TEXTURE) && normal->dependencies & ~v->dependencies & ~sides &&
            (is_of_sphere || looks_like_normal(search, v)) && (!best || is_better_base(search, v, best)))
            best = v;
    }
    free(upstream);
    return best;
}

static bool is_mapped(const shader_vector *v) { return v->in_fragment && v->dependencies & FROM_TEXTURE; }

/* The way to a lamp or the eye, or a half vector, in one of these spaces. */
static bool meets_way(const lighting_search *search, const shader_vector *v, uint32_t spaces) {
    const shader_vectors *all = search->vectors;
    for (size_t i = 0; i < 2 * all->products.count; i++) {
        const vector_product dot = all->products.items[i / 2];
        const shader_vector *other = &all->list.items[i % 2 ? dot.b : dot.a];
        const shader_vector *way = other->half_way_from ? other->half_way_from : other;
        if (&all->list.items[i % 2 ? dot.a : dot.b] == v && way->is_way && way->radial & spaces)
            return true;
    }
    return false;
}

static bool lights_by_itself(const lighting_search *search, const shader_vector *v, const lit_normal *lit) {
    const double apart = mean_angle_between(search->sampling, v, lit->normal);
    return v->made_of & FROM_TEXTURE && v->is_unit && !v->is_way && !v->is_made_of_way && apart > SAME_ANGLE &&
           apart < TANGENT_ANGLE && meets_way(search, v, lit->spaces);
}

/* The first on the tape, after the node `after`, that is like a normal and rests on a texture. NULL if none is. */
static const shader_vector *find_next_mapped(const lighting_search *search, const lit_normal *lit, ref after) {
    const shader_vector *next = NULL, *first = search->vectors->list.items;
    for (const shader_vector *v = first; v < first + search->vectors->list.count; v++) {
        if (!is_mapped(v) || v->refs[0] <= after || (next && v->refs[0] >= next->refs[0]))
            continue;
        if ((v->attributes & (search->normal_attribute | FROM_ACROSS) && looks_like_normal(search, v)) ||
            lights_by_itself(search, v, lit) || (v->made_of & FROM_TEXTURE && is_stored_direction(search, v)))
            next = v;
    }
    return next;
}

/* What is made from the main normal is a step in the lighting, as the corners of an area light are when they are seen
 * from its frame. */
static void list_mapped_normals(const lighting_search *search, lit_normal *lit) {
    if (is_mapped(lit->normal) || lit->base)
        lit->mapped[lit->mapped_count++] = (mapped_normal){.normal = lit->normal, .base = lit->base};
    for (const shader_vector *v = find_next_mapped(search, lit, 0); v && lit->mapped_count < MOST_MAPPED_NORMALS;
         v = find_next_mapped(search, lit, v->refs[0]))
        if (!is_mapped(lit->normal) || !is_made_from(search, v, lit->normal))
            lit->mapped[lit->mapped_count++] =
                (mapped_normal){v, find_base(search, v), .lights = lights_by_itself(search, v, lit)};
}

/* By its likeness to the normal that was made of it, and not to the surface, which would forgive a missing step. */
static size_t find_base_space(const lighting_search *search, const lit_normal *lit, const lighting_spaces *spaces) {
    const normals_inside inside = vectors_inside_triangles(search->pipeline, search->sampling, lit->normal, lit->base);
    double likeness[MOST_SPACES] = {0};
    for (size_t space = 0; space < spaces->count; space++) {
        dmat3 carry = lighting_carry(spaces, space, lit->space);
        for (size_t i = 0; i < inside.count; i++) {
            double cosine =
                dvec3_dot(dvec3_normalize(dmat3_apply(carry, inside.base[i])), dvec3_normalize(inside.normal[i]));
            likeness[space] += isfinite(cosine) ? cosine / (double)inside.count : 0;
        }
    }
    size_t best = lit->space;
    for (size_t space = 0; space < spaces->count; space++)
        if (fabs(likeness[space]) > fabs(likeness[best]) + 1e-4)
            best = space;
    return best;
}

static lighting_search start_search(const shader_vectors *vectors, const pipeline *p, const sampling *s,
                                    const lighting_spaces *spaces) {
    return (lighting_search){.vectors = vectors,
                             .pipeline = p,
                             .sampling = s,
                             .all_spaces = (1u << spaces->count) - 1,
                             .position_attribute = s->position ? probe_input_bit(&p->vertex, s->position->name) : 0,
                             .normal_attribute = s->normal ? probe_input_bit(&p->vertex, s->normal->name) : 0};
}

/* A vertex shader may hand on (-slope, 0, 1) as it is, and leave normalize() to the fragment shader. */
static bool is_unnormalised_normal(const lighting_search *search, const shader_vector *v) {
    double length = 0;
    for (size_t i = 0; i < search->sampling->count; i++)
        length += dvec3_length(v->values[i]) / (double)search->sampling->count;
    return v->attributes & FROM_INPUTS && !v->radial && fabs(length - 1) < UNNORMALISED_SLACK &&
           least_off_surface(v) < RELATED_ANGLE;
}

vector_role lighting_classify(const shader_vector *v, const pipeline *p, const sampling *s,
                              const lighting_spaces *spaces) {
    const lighting_search search = start_search(NULL, p, s, spaces);
    const bool is_plausible = looks_like_normal(&search, v);
    const bool is_of_sphere = v->is_unit && v->focus_is_inside && !is_passed_on(&search, v);
    if ((is_plausible || is_of_sphere) && least_off_surface(v) < CLOSE_ANGLE)
        return VECTOR_NORMAL;
    if ((is_plausible && v->is_unit) || is_unnormalised_normal(&search, v))
        return VECTOR_LIKE_NORMAL;
    if (v->radial && !v->is_unit && !v->focus_is_inside && v->attributes & search.position_attribute)
        return VECTOR_POINT;
    return VECTOR_OTHER;
}

/* A wrong normal that has been through a matrix may by chance be least wrong in the object's own axes. */
static uint32_t without_objects(const lighting_search *search, const lit_normal *lit, const lighting_spaces *spaces) {
    uint32_t others = lit->spaces;
    for (size_t i = 0; i < spaces->count; i++)
        if (spaces->items[i].is_objects && (lit->base ? lit->base : lit->normal)->off_surface[i] > SURE_ANGLE)
            others &= ~(1u << i);
    return others && shown_vectors_are_turned(search->pipeline, search->normal_attribute) ? others : lit->spaces;
}

lit_normal lighting_find(const shader_vectors *vectors, const pipeline *p, const sampling *s,
                         const lighting_spaces *spaces, lit_vector best) {
    lighting_search search = start_search(vectors, p, s, spaces);
    for (size_t i = 0; i < spaces->count; i++)
        search.usual_spaces |= (uint32_t)!spaces->items[i].needs_proof << i;
    bool has_usual = search.usual_spaces;
    search.usual_spaces = has_usual ? search.usual_spaces : search.all_spaces;

    lit_normal lit = {.normal = best.vector ? best.vector : choose_among_shown(&search)};
    lit.origin = best.origin;
    lit.is_doubtful = best.origin == ORIGIN_CONSTANT && best.is_doubtful;
    lit.may_be_pattern = best.may_be_pattern;
    lit.space_is_shown = best.proven_spaces;
    lit.scales_light = best.scales_light;
    lit.spaces = best.proven_spaces ? best.proven_spaces : has_usual ? search.usual_spaces : 0;
    if (!lit.normal || !lit.spaces)
        return lit;
    lit.base = find_base(&search, lit.normal);
    lit.spaces = without_objects(&search, &lit, spaces);
    lit.space = best_space(lit.normal, lit.spaces);
    list_mapped_normals(&search, &lit);
    lit.base_space = lit.base ? find_base_space(&search, &lit, spaces) : lit.space;
    /* Detail blurs the fit. */
    if (lit.base && lit.base_space == lit.space)
        lit.space = lit.base_space = best_space(lit.base, lit.spaces);
    return lit;
}

const shader_vector *lighting_find_varying(const shader_vectors *vectors, const shader_vector *v, const sampling *s) {
    const shader_vector *first = vectors->list.items;
    for (const shader_vector *input = first; v->in_fragment && input < first + vectors->list.count; input++) {
        bool same = input->varying && input->dependencies & v->dependencies &&
                    !(v->dependencies & (FROM_TEXTURE | FROM_ACROSS));
        for (size_t i = 0; same && i < s->count; i++)
            same = !dvec3_is_finite(dvec3_normalize(input->values[i])) ||
                   angle_between_lines(input->values[i], v->values[i]) < SAME_ANGLE;
        if (same)
            return input;
    }
    return NULL;
}
