/* A value is *made of* another if arithmetic carries the one into the other. That is less than resting on it. A mapped
 * normal rests on the eye through the parallax of its lookup, a two-sided one through a choice of sign, and a flat one
 * through the position that it differentiates; but none is made of the way to the eye, as a half vector or a reflection
 * is. So marks are carried forward over the tapes, and stop at lookups, conditions and screen derivatives.
 *
 * This is done twice: with a mark for each attribute, and then with one for every normalised way to a lamp or the eye.
 */
#include "draw/roles/provenance.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"
#include "geometry/mesh/affine_fit.h"

#define FROM_WAY ((dependencies)1)

/* For each node of the two stages. */
typedef struct {
    dependencies *vertex, *fragment;
} marks;

static marks marks_create(const pipeline *p) {
    return (marks){NEW(dependencies, p->vertex.tape->nodes.count), NEW(dependencies, p->fragment.tape->nodes.count)};
}

static void marks_free(marks *all) {
    free(all->vertex);
    free(all->fragment);
}

static dependencies marks_of(const marks *all, const shader_vector *v) {
    const dependencies *stage = v->in_fragment ? all->fragment : all->vertex;
    return stage[v->refs[0]] | stage[v->refs[1]] | stage[v->refs[2]];
}

/* To free(). */
static bool *find_stops(const tape *t) {
    bool *stops = NEW(bool, t->nodes.count);
    for (ref r = 0; r < t->nodes.count; r++)
        stops[r] = tape_at(t, r)->type == TYPE_BOOL || tape_is(t, r, OP_TEXEL) || tape_is(t, r, OP_SCREEN_DERIVATIVE);
    for (size_t i = 0; i < 4 * t->lookups.count; i++)
        stops[t->lookups.items[i / 4].out[i % 4]] = true;
    for (size_t i = 0; i < t->placeholder_values.count; i++)
        stops[t->placeholder_values.items[i]] = true;
    return stops;
}

/* `lost` may be NULL, and otherwise has for each node the marks that do not pass it. */
static void carry_forward(const tape *t, const dependencies *lost, dependencies *of_node) {
    bool *stops = find_stops(t);
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        for (int k = 0; !stops[r] && k < op_table[node->op].operands; k++)
            of_node[r] |= of_node[node->operands[k]] & ~(lost ? lost[r] : 0);
    }
    free(stops);
}

static void carry_through_stages(const pipeline *p, const dependencies *lost_in_vertex, marks *all) {
    carry_forward(p->vertex.tape, lost_in_vertex, all->vertex);
    const tape *t = p->fragment.tape;
    dependencies *of_input = NEW(dependencies, t->inputs.count);
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        const probe_input *input = &p->fragment.inputs.items[i];
        for (size_t k = 0; p->varyings[i] && k < input->variable->count; k++)
            of_input[input->first + k] = all->vertex[p->varyings[i][k]];
    }
    for (ref r = 0; r < t->nodes.count; r++)
        if (tape_is(t, r, OP_INPUT))
            all->fragment[r] |= of_input[tape_at(t, r)->detail];
    free(of_input);
    carry_forward(t, NULL, all->fragment);
}

/* A position that is pushed along the normal is still only a position, and so is the noise that pushes it. */
static dependencies *find_lost_in_position(const pipeline *p, const sampling *s) {
    const tape *t = p->vertex.tape;
    const dependencies position = s->position ? probe_input_bit(&p->vertex, s->position->name) : 0;
    bool *moving = tape_find_live(t, p->clip, 4);
    dependencies *lost = NEW(dependencies, t->nodes.count);
    for (ref r = 0; r < t->nodes.count; r++)
        if (moving[r] && p->vertex.dependencies[r] & (position | FROM_PATTERN))
            lost[r] = FROM_INPUTS & ~position;
    free(moving);
    return lost;
}

static void mark_sources(const probe *stage, bool marks_inputs, dependencies *of_node) {
    bool *stops = find_stops(stage->tape);
    for (ref r = 0; r < stage->tape->nodes.count; r++) {
        if (tape_is(stage->tape, r, OP_INPUT) && marks_inputs)
            of_node[r] = stage->dependencies[r] & FROM_INPUTS;
        else if (tape_is(stage->tape, r, OP_SCREEN_DERIVATIVE))
            of_node[r] = FROM_ACROSS;
        else if (stops[r] && tape_at(stage->tape, r)->type != TYPE_BOOL)
            of_node[r] = stage->dependencies[r] & FROM_TEXTURE;
    }
    free(stops);
}

/* The same paths, followed back from the colours. */
static void find_products_that_shade(shader_vectors *found, const tape *t) {
    bool *stops = find_stops(t), *shades = tape_find_live_until(t, found->colours.items, found->colours.count, stops);
    for (vector_product *dot = found->products.items; dot < found->products.items + found->products.count; dot++)
        if (found->list.items[dot->a].in_fragment)
            dot->shades = shades[dot->node];
    for (shader_vector *v = found->list.items; v < found->list.items + found->list.count; v++)
        v->is_shown = v->in_fragment && (shades[v->refs[0]] || shades[v->refs[1]] || shades[v->refs[2]]);
    free(shades);
    free(stops);
}

/* How a node is used in the coordinates of lookups. The normal that offsets a shadow lookup is added to a position. */
enum { BY_DIRECTION = 1, BY_POSITION_TOO = 2 };

typedef struct {
    const bool *live;
    const dependencies *made_of;
    dependencies position, stored;
    uint8_t *picks; /* for each node */
} lookup_search;

/* Returns what the coordinates are made of, if that is a direction. */
static dependencies mark_coordinates(const lookup_search *search, const ref *coordinates, size_t count) {
    dependencies made_of = 0;
    for (size_t k = 0; k < count; k++) {
        if (!search->live[coordinates[k]])
            return 0;
        made_of |= search->made_of[coordinates[k]];
    }
    for (size_t k = 0; k < count && (made_of & search->stored || made_of == FROM_TEXTURE); k++)
        search->picks[coordinates[k]] |= made_of & search->position ? BY_POSITION_TOO : BY_DIRECTION;
    return made_of & search->position ? 0 : made_of;
}

static void find_vectors_that_pick_texels(shader_vectors *found, const pipeline *p, const sampling *s,
                                          const dependencies *made_of) {
    const tape *t = p->fragment.tape;
    bool *stops = find_stops(t), *live = tape_find_live(t, found->colours.items, found->colours.count);
    const lookup_search search = {live, made_of, s->position ? probe_input_bit(&p->vertex, s->position->name) : 0,
                                  s->normal ? probe_input_bit(&p->vertex, s->normal->name) : 0,
                                  NEW(uint8_t, t->nodes.count)};
    for (size_t i = 0; i < t->lookups.count; i++)
        found->texels_picked_by |= mark_coordinates(&search, t->lookups.items[i].uv, 2);
    for (size_t i = 0; i < t->placeholder_directions.count; i += 3)
        found->texels_picked_by |= mark_coordinates(&search, t->placeholder_directions.items + i, 3);
    for (size_t r = t->nodes.count; r--;)
        for (int k = 0; !stops[r] && k < op_table[t->nodes.items[r].op].operands; k++)
            search.picks[t->nodes.items[r].operands[k]] |= search.picks[r];
    for (shader_vector *v = found->list.items; v < found->list.items + found->list.count; v++)
        v->picks_texel = v->in_fragment && search.picks[v->refs[0]] & search.picks[v->refs[1]] &
                                               (BY_DIRECTION | (v->made_of & search.position ? BY_POSITION_TOO : 0));
    free(search.picks);
    free(live);
    free(stops);
}

void provenance_find_sources(shader_vectors *found, const pipeline *p, const sampling *s) {
    marks all = marks_create(p);
    mark_sources(&p->vertex, true, all.vertex);
    mark_sources(&p->fragment, false, all.fragment);
    dependencies *lost = find_lost_in_position(p, s);
    carry_through_stages(p, lost, &all);
    for (shader_vector *v = found->list.items; v < found->list.items + found->list.count; v++)
        v->made_of = marks_of(&all, v);
    for (size_t i = 0; i < found->colours.count; i++)
        found->colour_made_of |= all.fragment[found->colours.items[i]];
    for (size_t i = 0; p->draw->shows_all_outputs && i < found->products.count; i++)
        found->colour_made_of |= all.vertex[found->products.items[i].node];
    find_products_that_shade(found, p->fragment.tape);
    find_vectors_that_pick_texels(found, p, s, all.fragment);
    free(lost);
    marks_free(&all);
}

static bool is_part_of(const ref parts[3], ref r) { return r == parts[0] || r == parts[1] || r == parts[2]; }

/* The vector of which node `r` is a component divided by the length, as in normalize(); otherwise NULL. */
static const ref *normalised_at(const tape *t, ref r) {
    const tape_node *node = tape_at(t, r);
    for (int k = 0; k < 2 && (node->op == OP_MUL || node->op == OP_DIV); k++) {
        const tape_node *root = tape_at(t, node->operands[k]);
        if ((root->op != OP_RSQRT && root->op != OP_SQRT) || !tape_is(t, root->operands[0], OP_DOT))
            continue;
        const ref *vector = t->dots.items[tape_at(t, root->operands[0])->detail].a;
        if (is_part_of(vector, node->operands[1 - k]))
            return vector;
    }
    return NULL;
}

static void mark_normalised_ways(const shader_vectors *found, const tape *t, bool in_fragment, dependencies *of_node) {
    for (ref r = 0; r < t->nodes.count; r++) {
        const ref *vector = normalised_at(t, r);
        const shader_vector *v = vector ? vectors_find(found, in_fragment, vector) : NULL;
        if (v && v->is_way)
            of_node[r] = FROM_WAY;
    }
}

static bool has_line_of_way(const shader_vectors *found, const sampling *s, const dvec3 *values,
                            const shader_vector *except) {
    for (const shader_vector *way = found->list.items; way < found->list.items + found->list.count; way++) {
        bool is_same = way->is_way && way != except;
        for (size_t i = 0; is_same && i < s->count; i++)
            is_same = angle_between_lines(values[i], way->values[i]) < SAME_ANGLE;
        if (is_same)
            return true;
    }
    return false;
}

/* Many shaders take the way to a lamp or the eye from where the vertex was before they displaced it. */
static bool is_way_from_rest(const sampling *s, const shader_vector *v) {
    float rest[MOST_SITES][3], values[MOST_SITES][3];
    for (size_t i = 0; i < s->count; i++) {
        dvec3_store(rest[i], stream_vector(s->position, site_corner(&s->sites[i], 0)));
        dvec3_store(values[i], v->values[i]);
    }
    return !v->is_constant && !v->is_of_sphere && !(v->attributes & FROM_PATTERN) &&
           is_affine_image((strided_floats){*rest, 3}, (strided_floats){*values, 3}, s->count);
}

/* Skin weights that do not add up to 1 scale the position that is handed on. Its lines still meet at its origin, but
 * those from it to a lamp no longer meet. */
static bool is_offset_from_way(const shader_vectors *found, const sampling *s, const shader_vector *v) {
    for (const shader_vector *way = found->list.items; way < found->list.items + found->list.count; way++) {
        bool is_offset = way->is_way && way->varying && way->made_of == v->made_of && !v->is_constant;
        const dvec3 first = dvec3_add(v->values[0], way->values[0]);
        for (size_t i = 1; is_offset && i < s->count; i++)
            is_offset = dvec3_distance(dvec3_add(v->values[i], way->values[i]), first) <
                        MATRIX_SLACK * dvec3_length(v->values[i]);
        if (is_offset)
            return true;
    }
    return false;
}

/* Whether mirroring the line of `way` in that of `half` gives a constant, as a sun is, or the line of another way. */
static bool is_half_way_from(const shader_vectors *found, const sampling *s, const shader_vector *half,
                             const shader_vector *way) {
    dvec3 mirrored[MOST_SITES];
    bool is_constant = true;
    for (size_t i = 0; i < s->count; i++) {
        mirrored[i] = vector_mirrored_in(way->values[i], half->values[i]);
        is_constant &= angle_between_lines(mirrored[i], mirrored[0]) < SAME_ANGLE;
    }
    return is_constant || has_line_of_way(found, s, mirrored, way);
}

static void find_products_that_make_normals(shader_vectors *found, const pipeline *p, dependencies stored) {
    for (const shader_vector *v = found->list.items; v < found->list.items + found->list.count; v++) {
        const ref *output = v->varying && (v->is_unit || v->normalised) && v->made_of & stored
                                ? probe_output(&p->vertex, v->varying)
                                : NULL;
        if (!output || v->is_way || v->is_made_of_way)
            continue;
        bool *live = tape_find_live(p->vertex.tape, output, 3);
        for (vector_product *dot = found->products.items; dot < found->products.items + found->products.count; dot++)
            dot->makes_normal |= !found->list.items[dot->a].in_fragment && live[dot->node];
        free(live);
    }
}

void provenance_find_ways(shader_vectors *found, const pipeline *p, const sampling *s) {
    shader_vector *const first = found->list.items, *const end = first + found->list.count;
    const dependencies position = s->position ? probe_input_bit(&p->vertex, s->position->name) : 0;
    const dependencies stored = s->normal ? probe_input_bit(&p->vertex, s->normal->name) : 0;
    /* With no other source of a normal, the way from a sphere's centre may be one. */
    const bool has_source = found->colour_made_of & (stored | FROM_ACROSS);
    for (shader_vector *v = first; v < end; v++) {
        const bool is_from_place = v->made_of & position || (v->points_to_eye && !(v->made_of & stored)) ||
                                   (!position && v->made_of && !v->is_of_sphere);
        v->is_way = v->radial && is_from_place && !(v->is_of_sphere && (!has_source || v->made_of & stored));
        v->is_way |= has_source && position && v->made_of == position && is_way_from_rest(s, v);
    }
    for (shader_vector *v = first; has_source && position && v < end; v++)
        v->is_way |= is_offset_from_way(found, s, v);
    for (shader_vector *v = first; has_source && position && v < end; v++)
        v->is_way |= v->made_of & position && !(v->made_of & stored) && !v->is_constant &&
                     has_line_of_way(found, s, v->values, v);
    marks all = marks_create(p);
    mark_normalised_ways(found, p->vertex.tape, false, all.vertex);
    mark_normalised_ways(found, p->fragment.tape, true, all.fragment);
    carry_through_stages(p, NULL, &all);
    for (shader_vector *v = first; v < end; v++) {
        v->half_way_from = NULL;
        v->is_made_of_way = !v->is_way && marks_of(&all, v);
        const bool may_be_half = v->is_made_of_way && !(v->made_of & (stored | FROM_ACROSS | FROM_TEXTURE));
        for (const shader_vector *way = first; may_be_half && !v->half_way_from && way < end; way++)
            if (way->is_way && is_half_way_from(found, s, v, way))
                v->half_way_from = way;
    }
    find_products_that_make_normals(found, p, stored);
    marks_free(&all);
}
