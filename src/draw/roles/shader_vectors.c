/* The fragment shader's tape is followed back from its colours, and the vertex shader's from the varyings that those
 * need. Each varying on the way, and each operand of a dot(), is a vector. All are evaluated at the sampled sites.
 *
 * Two things are then measured in every space: the mean angle from the vector to the surface's normal, and whether its
 * lines through the sites meet in one place, as those of `lamp - position` do. */
#include "draw/roles/shader_vectors.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"

/* A ray-marcher unrolls to thousands. The last are kept, since lighting comes last. */
enum { MOST_VECTORS_IN_A_STAGE = 400 };

const shader_vector *vectors_find(const shader_vectors *found, bool in_fragment, const ref refs[3]) {
    for (const shader_vector *v = found->list.items; v < found->list.items + found->list.count; v++)
        if (v->in_fragment == in_fragment && !memcmp(v->refs, refs, sizeof(ref[3])))
            return v;
    return NULL;
}

size_t vectors_add(shader_vectors *found, const pipeline *p, bool in_fragment, const ref refs[3]) {
    const shader_vector *listed = vectors_find(found, in_fragment, refs);
    if (listed)
        return (size_t)(listed - found->list.items);
    const probe *stage = in_fragment ? &p->fragment : &p->vertex;
    dependencies own = probe_dependencies(stage, refs, 3);
    const tape_node *first = tape_at(stage->tape, refs[0]);
    bool normalised = first->op == OP_MUL && (tape_is(stage->tape, first->operands[0], OP_RSQRT) ||
                                              tape_is(stage->tape, first->operands[1], OP_RSQRT));
    LIST_ADD(found->list, (shader_vector){.refs = {refs[0], refs[1], refs[2]},
                                          .in_fragment = in_fragment,
                                          .normalised = normalised,
                                          .dependencies = own,
                                          .attributes = in_fragment ? pipeline_trace_back(p, own) : own});
    return found->list.count - 1;
}

static bool undo_negation(const pipeline *p, const shader_vector *v, ref operands[3]) {
    const tape *t = v->in_fragment ? p->fragment.tape : p->vertex.tape;
    for (size_t k = 0; k < 3; k++) {
        if (!tape_is(t, v->refs[k], OP_NEG) || tape_at(t, v->refs[k])->label)
            return false;
        operands[k] = tape_at(t, v->refs[k])->operands[0];
    }
    return true;
}

const shader_vector *vectors_find_unnegated(const shader_vectors *found, const pipeline *p, const shader_vector *v) {
    ref operands[3];
    return undo_negation(p, v, operands) ? vectors_find(found, v->in_fragment, operands) : NULL;
}

static size_t add_operand(shader_vectors *found, const pipeline *p, bool in_fragment, const ref refs[3]) {
    const size_t index = vectors_add(found, p, in_fragment, refs);
    ref operands[3];
    if (undo_negation(p, &found->list.items[index], operands))
        vectors_add(found, p, in_fragment, operands);
    return index;
}

static void add_products(shader_vectors *found, const pipeline *p, bool in_fragment, const bool *live) {
    const tape *t = in_fragment ? p->fragment.tape : p->vertex.tape;
    size_t most = found->list.count + MOST_VECTORS_IN_A_STAGE;
    bool *is_under_root = NEW(bool, t->nodes.count);
    for (size_t r = t->nodes.count; r-- && found->list.count < most;) {
        const tape_node *node = &t->nodes.items[r];
        if (node->op == OP_RSQRT || node->op == OP_SQRT || (node->op == OP_SELECT && is_under_root[r]))
            for (int k = 0; k < op_table[node->op].operands; k++)
                is_under_root[node->operands[k]] = true;
        const tape_dot_product *dot = live[r] && node->op == OP_DOT ? &t->dots.items[node->detail] : NULL;
        if (!dot || dot->count < 3 || dot->of_matrix)
            continue;
        size_t a = add_operand(found, p, in_fragment, dot->a), b = add_operand(found, p, in_fragment, dot->b);
        if (a != b)
            LIST_ADD(found->products, (vector_product){a, b, (ref)r, .shades = true});
        else if (is_under_root[r])
            found->list.items[a].normalised = found->list.items[a].length_is_taken = true;
    }
    free(is_under_root);
}

/* For each node of the fragment shader, whether a colour rests on it. To free(). */
static bool *find_live_in_fragment(shader_vectors *found, const probe *fragment) {
    const module *m = fragment->module;
    found->colour_is_known = true;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        for (size_t k = 0; v->storage == STORAGE_OUTPUT && strcmp(v->name, "gl_FragDepth") != 0 && k < v->count; k++) {
            LIST_ADD(found->colours, fragment->memory[v->offset + k]);
            found->colour_is_known &= !tape_is(fragment->tape, fragment->memory[v->offset + k], OP_UNKNOWN);
        }
    }
    bool *live = tape_find_live(fragment->tape, found->colours.items, found->colours.count);
    if (!found->colour_is_known)
        memset(live, true, fragment->tape->nodes.count);
    return live;
}

/* A tangent frame may come transposed, to be multiplied from the left. */
static void add_rows(shader_vectors *found, const pipeline *p, const ref *node_of, const bool *live) {
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        const shader_variable *v = p->fragment.inputs.items[i].variable;
        const ref *refs = node_of + p->fragment.inputs.items[i].first;
        for (size_t row = 0; p->varyings[i] && v->columns == 3 && v->count == 9 && row < 3; row++)
            if (live[refs[row]])
                vectors_add(found, p, true, (const ref[]){refs[row], refs[3 + row], refs[6 + row]});
    }
}

/* Returns the vertex shader's outputs that the colour rests on, to free(). */
static ref *add_varyings(shader_vectors *found, const pipeline *p, const bool *live, size_t *count) {
    const tape *t = p->fragment.tape;
    ref *node_of = NEW(ref, t->inputs.count), *outputs = NEW(ref, t->inputs.count);
    for (ref r = 0; r < t->nodes.count; r++)
        if (tape_is(t, r, OP_INPUT))
            node_of[tape_at(t, r)->detail] = r;
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        const shader_variable *v = p->fragment.inputs.items[i].variable;
        const ref *refs = node_of + p->fragment.inputs.items[i].first;
        for (size_t k = 0; p->varyings[i] && k < v->count; k++)
            if (live[refs[k]])
                outputs[(*count)++] = p->varyings[i][k];
        for (size_t k = 0; p->varyings[i] && v->kind == SCALAR_FLOAT && v->rows >= 3 && k < v->count; k += v->rows) {
            if (!live[refs[k]] && !live[refs[k + 1]] && !live[refs[k + 2]])
                continue;
            size_t index = vectors_add(found, p, true, refs + k);
            found->list.items[index].varying =
                v->count == v->rows ? module_find_varying(p->vertex.module, v)->name : NULL;
        }
    }
    add_rows(found, p, node_of, live);
    free(node_of);
    return outputs;
}

/* To free(). */
static bool *find_live_for_outputs(const probe *vertex) {
    LIST(ref) outputs = {0};
    for (size_t i = 0; i < vertex->module->variables.count; i++) {
        const shader_variable *v = &vertex->module->variables.items[i];
        for (size_t k = 0; v->storage == STORAGE_OUTPUT && k < v->count; k++)
            LIST_ADD(outputs, vertex->memory[v->offset + k]);
    }
    bool *live = tape_find_live(vertex->tape, outputs.items, outputs.count);
    free(outputs.items);
    return live;
}

void vectors_collect(shader_vectors *found, const pipeline *p) {
    bool *in_fragment = find_live_in_fragment(found, &p->fragment);
    size_t count = 0;
    ref *outputs = add_varyings(found, p, in_fragment, &count);
    add_products(found, p, true, in_fragment);
    /* What moves the vertices is no part of their lighting, though the colour rests on it. */
    bool *in_vertex = p->draw->shows_all_outputs ? find_live_for_outputs(&p->vertex)
                                                 : tape_find_live(p->vertex.tape, outputs, count),
         *moving = tape_find_live(p->vertex.tape, p->clip, 4);
    for (size_t r = 0; r < p->vertex.tape->nodes.count; r++)
        in_vertex[r] &= !moving[r];
    add_products(found, p, false, in_vertex);
    free(moving);
    found->lights_in_vertex = in_vertex;
    free(outputs);
    free(in_fragment);
}

size_t vectors_add_output(shader_vectors *found, const pipeline *p, const char *name) {
    const size_t index = vectors_add(found, p, false, probe_output(&p->vertex, name));
    found->list.items[index].varying = name;
    /* The fragment shader may normalise it, so its length rules nothing out. */
    found->list.items[index].normalised = found->list.items[index].length_is_taken = true;
    return index;
}

static void evaluate(shader_vectors *found, const pipeline *p, const sampling *s, bool in_fragment) {
    LIST(ref) refs = {0};
    shader_vector *end = found->list.items + found->list.count;
    for (const shader_vector *v = found->list.items; v < end; v++)
        for (size_t k = 0; v->in_fragment == in_fragment && k < 3; k++)
            LIST_ADD(refs, v->refs[k]);
    if (!refs.count)
        return;
    vertex_query queries[MOST_SITES] = {0};
    for (size_t i = 0; i < s->count; i++)
        queries[i].at = site_corner(&s->sites[i], 0);
    float *values = in_fragment ? pipeline_at_pixels(p, refs.items, refs.count, s->sites, s->count, PIXEL_AT_CORNER)
                                : pipeline_at_vertices(p, refs.items, refs.count, queries, s->count);
    size_t column = 0;
    for (shader_vector *v = found->list.items; v < end; v++) {
        if (v->in_fragment != in_fragment)
            continue;
        for (size_t i = 0; i < s->count; i++)
            v->values[i] = dvec3_load(values + i * refs.count + column);
        column += 3;
    }
    free(values);
    free(refs.items);
}

/* A face's normal is nearest to the surface's at its centre. But a few centres say little of a map, and all four
 * corners of a quad may read one texel. */
normals_inside vectors_inside_triangles(const pipeline *p, const sampling *s, const shader_vector *normal,
                                        const shader_vector *base) {
    const bool scatters = normal->dependencies & FROM_TEXTURE && s->count < MOST_SITES / 2;
    normals_inside inside = {.count = scatters ? MOST_SITES : s->count};
    site_on_mesh sites[MOST_SITES] = {0};
    for (size_t i = 0; i < inside.count; i++)
        sites[i] = s->sites[i % s->count];
    ref refs[6];
    memcpy(refs, normal->refs, sizeof(ref[3]));
    memcpy(refs + 3, base->refs, sizeof(ref[3]));
    float *values = pipeline_at_pixels(p, refs, 6, sites, inside.count, scatters ? PIXEL_SCATTERED : PIXEL_AT_CENTRE);
    for (size_t i = 0; i < inside.count; i++) {
        inside.normal[i] = dvec3_load(values + 6 * i);
        inside.base[i] = dvec3_load(values + 6 * i + 3);
    }
    free(values);
    return inside;
}

/* The sites' first corners and their faces, in one space. */
typedef struct {
    dvec3 points[MOST_SITES], faces[MOST_SITES], smooth[MOST_SITES], low, high;
    size_t count;
} placed_sites;

static bool is_within(const placed_sites *at, dvec3 point) {
    dvec3 nearest = dvec3_max(at->low, dvec3_min(at->high, point));
    return dvec3_distance(point, nearest) <= 1e-3 * dvec3_distance(at->low, at->high);
}

/* Whether the vector's lines, drawn through the sites, meet in one place; by least squares. */
static bool find_focus(const shader_vector *v, const placed_sites *at, dvec3 *focus) {
    dmat3 sum = {0};
    dvec3 right = {0};
    double fan = 0, miss = 0;
    for (size_t i = 0; i < at->count; i++) {
        dvec3 line = dvec3_normalize(v->values[i]);
        if (!dvec3_is_finite(line))
            continue;
        sum = (dmat3){dvec3_add(sum.x, dvec3_reject((dvec3){1, 0, 0}, line)),
                      dvec3_add(sum.y, dvec3_reject((dvec3){0, 1, 0}, line)),
                      dvec3_add(sum.z, dvec3_reject((dvec3){0, 0, 1}, line))};
        right = dvec3_add(right, dvec3_reject(at->points[i], line));
        fan += dvec3_length(dvec3_cross(line, dvec3_normalize(v->values[(i + at->count / 2) % at->count]))) / 2;
    }
    *focus = dmat3_apply(dmat3_inverse_transpose(sum), right);
    for (size_t i = 0; i < at->count && miss <= MOST_FOCUS_MISS * fan; i++) {
        dvec3 line = dvec3_normalize(v->values[i]), way = dvec3_normalize(dvec3_sub(*focus, at->points[i]));
        miss += dvec3_is_finite(line) ? dvec3_length(dvec3_cross(line, way)) : 0;
    }
    return fan > 1e-5 * (double)at->count && miss <= MOST_FOCUS_MISS * fan;
}

/* On part of a sphere it lies far nearer to the faces than it fans out. The way to a lamp over a floor does not. */
static bool turns_with_faces(const shader_vector *v, const placed_sites *at) {
    double fan = 0;
    for (size_t i = 0; i < at->count; i++)
        fan += angle_between_lines(v->values[i], v->values[(i + at->count / 2) % at->count]) / (double)at->count;
    size_t near = 0;
    for (size_t i = 0; i < at->count; i++)
        near += angle_between_lines(v->values[i], at->faces[i]) < SPHERE_MISS_SHARE * fan;
    return 2 * near > at->count;
}

static void measure_in_space(shader_vectors *found, const sampling *s, dmat3 from_clip, size_t space) {
    placed_sites at = {
        .low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}, .count = s->count};
    for (size_t i = 0; i < s->count; i++) {
        at.points[i] = dmat3_apply(from_clip, s->corners[i][0]);
        at.faces[i] = sampling_face(s, i, from_clip);
        at.smooth[i] = dmat3_apply(dmat3_cofactor(from_clip), dvec3_cross(s->tangents[i][0], s->tangents[i][1]));
        at.low = dvec3_min(at.low, at.points[i]);
        at.high = dvec3_max(at.high, at.points[i]);
    }
    const bool is_sheet = sampling_is_sheet(s);
    for (shader_vector *v = found->list.items; v < found->list.items + found->list.count; v++) {
        v->off_faces[space] = v->off_surface[space] = 0;
        for (size_t i = 0; i < s->count; i++) {
            v->off_faces[space] += angle_between_lines(v->values[i], at.faces[i]) / (double)s->count;
            v->off_surface[space] += angle_between_lines(v->values[i], at.smooth[i]) / (double)s->count;
        }
        v->off_surface[space] = fmin(v->off_surface[space], v->off_faces[space]);
        if (v->off_surface[space] < v->off_surface[v->best_space] - SAME_ANGLE)
            v->best_space = space;
        dvec3 focus;
        if (v->is_constant || !find_focus(v, &at, &focus))
            continue;
        const bool surrounds_eye = s->perspective && is_within(&at, (dvec3){0, 0, 0});
        const bool is_eye = s->perspective && dvec3_length(focus) < MOST_FOCUS_MISS * dvec3_length(at.points[0]);
        v->radial |= 1u << space;
        v->focus_is_within |= is_within(&at, focus);
        v->points_to_eye |= is_eye;
        v->focus_is_inside |= is_within(&at, focus) && !surrounds_eye;
        v->is_of_sphere |= (v->focus_is_inside && !is_sheet) || (!surrounds_eye && !is_eye && turns_with_faces(v, &at));
    }
}

void vectors_measure(shader_vectors *found, const pipeline *p, const sampling *s, const lighting_spaces *spaces) {
    evaluate(found, p, s, true);
    evaluate(found, p, s, false);
    for (shader_vector *v = found->list.items; v < found->list.items + found->list.count; v++) {
        size_t others = 0;
        v->best_space = 0;
        v->is_of_sphere = false;
        v->is_constant = true;
        for (size_t i = 1; i < s->count; i++)
            v->is_constant &= dvec3_distance(v->values[i], v->values[0]) <= 1e-6 * dvec3_length(v->values[0]);
        for (size_t i = 0; i < s->count; i++)
            others += fabs(dvec3_length(v->values[i]) - 1) > UNIT_SLACK;
        v->is_unit = (double)(s->count - others) / (double)s->count >= UNIT_SHARE;
    }
    for (size_t space = 0; space < spaces->count; space++)
        measure_in_space(found, s, spaces->items[space].from_clip, space);
}

void vectors_free(shader_vectors *found) {
    free(found->list.items);
    free(found->products.items);
    free(found->colours.items);
    free(found->lights_in_vertex);
}
