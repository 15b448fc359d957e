#include "draw/roles/g_buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"
#include "draw/roles/pixel_batch.h"

/* Bounds the work for a frame with very many materials. */
enum { MOST_ENCODINGS = 64 };

dvec3 g_buffer_trial_normal(size_t index) {
    static const dvec3 upper[] = {{0.48, 0.64, 0.6}, {-0.8, 0.36, 0.48}, {0.36, -0.48, 0.8}, {-0.6, -0.64, 0.48}};
    const dvec3 own = upper[index % COUNT_OF(upper)];
    return (dvec3){own.x, own.y, index < COUNT_OF(upper) ? own.z : -own.z};
}

float *g_buffer_evaluate(const roles *found, const ref *refs, size_t count, given_nodes given) {
    const pipeline *p = &found->pipeline;
    pixel_batch batch = pixel_batch_create(p, probe_dependencies(&p->fragment, refs, count), found->sampling.sites, 1);
    batch.quads[0] = (pixel_quad){{1.0 / 3, 1.0 / 3}, {{0.01, 0}, {0, 0.01}}};
    float *values = pixel_batch_evaluate(&batch, refs, count, given);
    pixel_batch_free(&batch);
    return values;
}

typedef struct {
    const ref *refs;
    size_t channels, target;
} colour_output;

typedef LIST(colour_output) colour_outputs;

/* Those that the shader writes. Outputs that state no location take them in their order. */
static colour_outputs list_colours(const probe *fragment) {
    const module *m = fragment->module;
    colour_outputs colours = {0};
    size_t next = 0;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        if (v->storage != STORAGE_OUTPUT || !strcmp(v->name, "gl_FragDepth"))
            continue;
        next = v->location >= 0 ? (size_t)v->location : next;
        for (size_t k = 0; k < v->count; k += v->rows, next++) {
            const ref *refs = fragment->memory + v->offset + k;
            if (refs[0] || (v->rows > 1 && refs[1]))
                LIST_ADD(colours, (colour_output){refs, v->rows, next});
        }
    }
    return colours;
}

/* The last form of the normal that the colour rests on, or NULL. */
static const shader_vector *find_encoded(const roles *found, colour_output colour) {
    const tape *t = found->pipeline.fragment.tape;
    const shader_vector *normal = found->lit.normal, *first = found->vectors.list.items, *last = NULL;
    bool *live = tape_find_live(t, colour.refs, colour.channels);
    for (const shader_vector *v = first; v < first + found->vectors.list.count; v++) {
        const bool is_normal =
            v == normal || (v->is_unit && !v->is_way && !v->is_made_of_way && v->made_of & normal->made_of);
        if (is_normal && v->in_fragment && live[v->refs[0]] && live[v->refs[1]] &&
            !tape_is(t, v->refs[0], OP_CONSTANT) && !tape_is(t, v->refs[1], OP_CONSTANT) &&
            !tape_is(t, v->refs[2], OP_CONSTANT) && (!last || v->refs[0] > last->refs[0]))
            last = v;
    }
    /* A colour that rests on a product with the normal is lit by it. */
    for (const vector_product *dot = found->vectors.products.items;
         last && dot < found->vectors.products.items + found->vectors.products.count; dot++)
        if ((&first[dot->a] == last || &first[dot->b] == last) && live[dot->node])
            last = NULL;
    free(live);
    return last;
}

static normal_encoding encode_trials(const roles *found, colour_output colour, const shader_vector *normal) {
    normal_encoding made = {0};
    for (size_t i = 0; i < TRIAL_NORMALS; i++) {
        float trial[3];
        dvec3_store(trial, g_buffer_trial_normal(i));
        float *texel = g_buffer_evaluate(found, colour.refs, colour.channels, (given_nodes){normal->refs, 3, trial, 0});
        memcpy(made.texels[i], texel, colour.channels * sizeof *texel);
        free(texel);
    }
    return made;
}

/* Only channels that change with the normal count. */
static bool is_clamped(const roles *found, colour_output colour, const normal_encoding *made) {
    bool has_negative = false;
    for (size_t i = 1; i < TRIAL_NORMALS; i++)
        for (size_t k = 0; k < colour.channels; k++)
            has_negative |= (double)made->texels[i][k] < -UNIT_SLACK && made->texels[i][k] != made->texels[0][k];
    return has_negative && colour.target < 32 && found->pipeline.draw->unsigned_targets >> colour.target & 1;
}

static bool is_listed(const normal_encodings *written, const normal_encoding *made) {
    for (size_t i = 0; i < written->count; i++) {
        bool is_same = true;
        for (size_t k = 0; k < 4 * (size_t)TRIAL_NORMALS; k++)
            is_same &= written->items[i].texels[k / 4][k % 4] == made->texels[k / 4][k % 4];
        if (is_same)
            return true;
    }
    return false;
}

bool g_buffer_add_written(normal_encodings *written, const roles *found, bool offscreen) {
    colour_outputs colours = list_colours(&found->pipeline.fragment);
    const bool may_be_g_buffer = colours.count > 1 || (offscreen && !found->normals.count);
    bool any_is_clamped = false;
    for (size_t i = 0; may_be_g_buffer && i < colours.count; i++) {
        const shader_vector *normal = find_encoded(found, colours.items[i]);
        if (!normal)
            continue;
        const normal_encoding made = encode_trials(found, colours.items[i], normal);
        any_is_clamped |= is_clamped(found, colours.items[i], &made);
        if (!is_listed(written, &made))
            LIST_ADD(*written, made);
    }
    free(colours.items);
    return any_is_clamped;
}
