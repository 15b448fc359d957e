/* The vector that a texel meets is followed back, all three components together, through scaling, sums and varyings.
 * That ends at three products which share one vector, whether the author wrote them with a matrix or with dot(). */
#include "draw/roles/tangent_lighting.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"

/* Of operations between the matrix and the product with the texel. A half vector takes about ten. */
enum { MOST_STEPS_BACK = 16 };

typedef struct {
    const pipeline *pipeline;
    dependencies stored, position; /* the bits of the normal attribute and of the position */
    const ref *multiplied;         /* by the last matrix that was found */
    tangent_lighting found;
} frame_search;

static const probe *stage_of(const frame_search *search, bool in_fragment) {
    return in_fragment ? &search->pipeline->fragment : &search->pipeline->vertex;
}

static dependencies attributes_of(const frame_search *search, bool in_fragment, const ref *refs, size_t count) {
    const dependencies own = probe_dependencies(stage_of(search, in_fragment), refs, count);
    return in_fragment ? pipeline_trace_back(search->pipeline, own) : own;
}

static bool rests_on_normal(const frame_search *search, bool in_fragment, const ref *refs, size_t count) {
    return attributes_of(search, in_fragment, refs, count) & search->stored;
}

/* The two vectors of which `r` is the product. */
static bool find_factors(const tape *t, ref r, const ref *factors[2]) {
    const tape_dot_product *dot = tape_is(t, r, OP_DOT) ? &t->dots.items[tape_at(t, r)->detail] : NULL;
    if (dot) {
        factors[0] = dot->a;
        factors[1] = dot->b;
        return dot->count >= 3;
    }
    for (size_t i = 0; i < t->row_products.count; i++) {
        if (t->row_products.items[i].out == r) {
            factors[0] = t->row_products.items[i].row;
            factors[1] = t->row_products.items[i].vector;
            return true;
        }
    }
    return false;
}

static bool is_same(const ref a[3], const ref b[3]) { return !memcmp(a, b, sizeof(ref[3])); }

static bool take_if_product(frame_search *search, bool in_fragment, const ref vector[3]) {
    const ref *factors[3][2];
    for (size_t k = 0; k < 3; k++)
        if (!find_factors(stage_of(search, in_fragment)->tape, vector[k], factors[k]))
            return false;
    const ref *shared = factors[0][!is_same(factors[0][0], factors[1][0]) && !is_same(factors[0][0], factors[1][1])];
    for (size_t k = 0; k < 3; k++) {
        if (!is_same(factors[k][0], shared) && !is_same(factors[k][1], shared))
            return false;
        memcpy(search->found.rows[k], factors[k][is_same(factors[k][0], shared)], sizeof(ref[3]));
    }
    search->found.in_fragment = in_fragment;
    search->multiplied = shared;
    return rests_on_normal(search, in_fragment, *search->found.rows, 9);
}

/* The vertex shader's output that an input of the fragment shader is, or 0. */
static ref find_written(const pipeline *p, ref input) {
    const size_t index = tape_at(p->fragment.tape, input)->detail;
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        const probe_input *own = &p->fragment.inputs.items[i];
        if (p->varyings[i] && index >= own->first && index < own->first + own->variable->count)
            return p->varyings[i][index - own->first];
    }
    return 0;
}

static bool is_linear(tape_op op) {
    return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_DIV || op == OP_NEG || op == OP_SELECT;
}

static void operands_of(const tape *t, const ref vector[3], int operand, ref out[3]) {
    for (size_t k = 0; k < 3; k++)
        out[k] = tape_at(t, vector[k])->operands[operand];
}

/* The operation that gives all three components, or OP_UNKNOWN if they differ. */
static tape_op shared_op(const tape *t, const ref vector[3]) {
    const tape_op op = tape_at(t, vector[0])->op;
    return tape_is(t, vector[1], op) && tape_is(t, vector[2], op) ? op : OP_UNKNOWN;
}

static void outputs_of(const pipeline *p, const ref varying[3], ref out[3]) {
    for (size_t k = 0; k < 3; k++)
        out[k] = find_written(p, varying[k]);
}

static bool follow_back(frame_search *search, bool in_fragment, const ref vector[3], int steps_left) {
    const tape *t = stage_of(search, in_fragment)->tape;
    if (!steps_left || vector[0] == vector[1] || !rests_on_normal(search, in_fragment, vector, 3))
        return false;
    if (take_if_product(search, in_fragment, vector))
        return true;
    const tape_op op = shared_op(t, vector);
    ref before[3];
    if (op == OP_INPUT && in_fragment) {
        outputs_of(search->pipeline, vector, before);
        return follow_back(search, false, before, steps_left - 1);
    }
    for (int operand = 0; is_linear(op) && operand < op_table[op].operands; operand++) {
        operands_of(t, vector, operand, before);
        if (follow_back(search, in_fragment, before, steps_left - 1))
            return true;
    }
    return false;
}

static bool is_transpose_of(const tangent_lighting *a, const tangent_lighting *b) {
    bool is_transpose = a->in_fragment == b->in_fragment && a->rows[0][1] != a->rows[1][0];
    for (size_t i = 0; i < 9; i++)
        is_transpose &= a->rows[i / 3][i % 3] == b->rows[i % 3][i / 3];
    return is_transpose;
}

/* Whether some term of the vector has not been through the chosen frame. A constant along z needs none. It notes a
 * position that has. */
static bool has_term_outside(frame_search *search, tangent_lighting *chosen, bool in_fragment, const ref vector[3],
                             int steps_left) {
    const tape *t = stage_of(search, in_fragment)->tape;
    if (!steps_left || vector[0] == vector[1])
        return false;
    if (!rests_on_normal(search, in_fragment, vector, 3))
        return !(attributes_of(search, in_fragment, vector, 3) & FROM_TEXTURE);
    if (take_if_product(search, in_fragment, vector)) {
        const bool is_transpose = is_transpose_of(&search->found, chosen);
        const bool is_same_frame = is_transpose || !memcmp(search->found.rows, chosen->rows, sizeof chosen->rows);
        if (!chosen->place[0] && is_same_frame &&
            attributes_of(search, in_fragment, search->multiplied, 3) & search->position) {
            memcpy(chosen->place, search->multiplied, sizeof chosen->place);
            chosen->place_is_in_fragment = in_fragment;
        }
        return is_transpose;
    }
    const tape_op op = shared_op(t, vector);
    ref before[3];
    if (op == OP_INPUT && in_fragment) {
        outputs_of(search->pipeline, vector, before);
        return has_term_outside(search, chosen, false, before, steps_left - 1);
    }
    bool has_one = false;
    for (int operand = 0; is_linear(op) && operand < op_table[op].operands; operand++) {
        operands_of(t, vector, operand, before);
        const bool is_factor = (op == OP_MUL || op == OP_DIV) && !rests_on_normal(search, in_fragment, before, 3);
        has_one |= !is_factor && has_term_outside(search, chosen, in_fragment, before, steps_left - 1);
    }
    return has_one;
}

/* Whether the texel is a term of the vector, as it is of a reflection, with no matrix between. */
static bool has_texel_as_term(const tape *t, const ref vector[3], const ref texel[3], int steps_left) {
    if (is_same(vector, texel))
        return true;
    const tape_op op = shared_op(t, vector);
    if (!steps_left || vector[0] == vector[1] || !is_linear(op))
        return false;
    for (int operand = 0; operand < op_table[op].operands; operand++) {
        ref before[3];
        operands_of(t, vector, operand, before);
        if (has_texel_as_term(t, before, texel, steps_left - 1))
            return true;
    }
    return false;
}

static bool meets_term_outside(frame_search *search, tangent_lighting *chosen, const shader_vectors *vectors,
                               bool is_sheet) {
    bool meets_one = false;
    for (size_t i = 0; i < 2 * vectors->products.count; i++) {
        const vector_product dot = vectors->products.items[i / 2];
        const shader_vector *own = &vectors->list.items[i % 2 ? dot.a : dot.b],
                            *light = &vectors->list.items[i % 2 ? dot.b : dot.a];
        if (!own->in_fragment || !dot.shades ||
            !has_texel_as_term(search->pipeline->fragment.tape, own->refs, chosen->texel, MOST_STEPS_BACK))
            continue;
        const bool is_slanted_sun =
            light->is_constant && light->is_unit && hypot(light->values->x, light->values->y) > UNIT_SLACK;
        if (light->made_of & search->stored)
            meets_one |= has_term_outside(search, chosen, true, light->refs, MOST_STEPS_BACK);
        else
            meets_one |= light->radial || (is_slanted_sun && !is_sheet);
    }
    return meets_one;
}

static bool looks_up_cube(const tape *t, const ref texel[3]) {
    for (size_t i = 0; i < t->placeholder_directions.count; i += 3)
        if (has_texel_as_term(t, t->placeholder_directions.items + i, texel, MOST_STEPS_BACK))
            return true;
    return false;
}

tangent_lighting tangent_lighting_find(const shader_vectors *vectors, const pipeline *p, const sampling *s,
                                       const lighting_spaces *spaces) {
    frame_search search = {.pipeline = p,
                           .stored = s->normal ? probe_input_bit(&p->vertex, s->normal->name) : 0,
                           .position = s->position ? probe_input_bit(&p->vertex, s->position->name) : 0};
    bool mixes_spaces = false;
    tangent_lighting chosen = {0};
    for (size_t i = 0; i < 2 * vectors->products.count; i++) {
        const vector_product dot = vectors->products.items[i / 2];
        const shader_vector *texel = &vectors->list.items[i % 2 ? dot.a : dot.b],
                            *light = &vectors->list.items[i % 2 ? dot.b : dot.a];
        const bool is_texel = texel->in_fragment && texel->made_of & FROM_TEXTURE;
        if (!is_texel || light->made_of & FROM_TEXTURE || !follow_back(&search, true, light->refs, MOST_STEPS_BACK))
            continue;
        if (texel->made_of & search.stored) {
            mixes_spaces |= dot.shades && light->made_of & search.position && !light->radial &&
                            least_off_surface(texel) < RELATED_ANGLE &&
                            !rests_on_normal(&search, search.found.in_fragment, search.multiplied, 3);
            continue;
        }
        search.found.is_found = true;
        memcpy(search.found.texel, texel->refs, sizeof(ref[3]));
        if (!chosen.is_found ||
            (is_same(chosen.texel, texel->refs) && tangent_lighting_is_transposed(&search.found, p, s, spaces)))
            chosen = search.found;
    }
    chosen.leaves_a_light = chosen.is_found && meets_term_outside(&search, &chosen, vectors, sampling_is_sheet(s));
    chosen.looks_up_cube = chosen.is_found && looks_up_cube(p->fragment.tape, chosen.texel);
    chosen.mixes_spaces = mixes_spaces && !chosen.is_found;
    return chosen;
}

dmat3 *tangent_lighting_frames(const tangent_lighting *lighting, const pipeline *p, const site_on_mesh *corners,
                               size_t count) {
    vertex_query *queries = NEW(vertex_query, count);
    for (size_t i = 0; i < count; i++)
        queries[i].at = site_corner(&corners[i], 0);
    float *rows = lighting->in_fragment ? pipeline_at_pixels(p, *lighting->rows, 9, corners, count, PIXEL_AT_CORNER)
                                        : pipeline_at_vertices(p, *lighting->rows, 9, queries, count);
    dmat3 *frames = NEW(dmat3, count);
    for (size_t i = 0; i < count; i++)
        frames[i] = (dmat3){dvec3_load(rows + 9 * i), dvec3_load(rows + 9 * i + 3), dvec3_load(rows + 9 * i + 6)};
    free(rows);
    free(queries);
    return frames;
}

bool tangent_lighting_is_transposed(const tangent_lighting *lighting, const pipeline *p, const sampling *s,
                                    const lighting_spaces *spaces) {
    if (!lighting->is_found)
        return false;
    dmat3 *frames = tangent_lighting_frames(lighting, p, s->sites, s->count);
    double best[2] = {INFINITY, INFINITY}; /* the mean degrees from the faces, of the row and of the column */
    for (size_t i = 0; i < 2 * spaces->count; i++) {
        double sum = 0;
        for (size_t site = 0; site < s->count; site++)
            sum += angle_between_lines(i % 2 ? dmat3_transpose(frames[site]).z : frames[site].z,
                                       sampling_face(s, site, spaces->items[i / 2].from_clip));
        best[i % 2] = fmin(best[i % 2], sum / (double)s->count);
    }
    free(frames);
    return best[1] < SURE_ANGLE && best[1] < best[0] - SPACE_TIE_ANGLE;
}
