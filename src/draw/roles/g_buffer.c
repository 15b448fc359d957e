#include "draw/roles/g_buffer.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"
#include "draw/roles/pixel_batch.h"

static dvec3 unpacked(dvec3 colour) { return dvec3_sub(dvec3_scale(colour, 2), (dvec3){1, 1, 1}); }

typedef struct {
    const ref *refs;
    size_t target;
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
            if (v->rows >= 3 && (refs[0] || refs[1] || refs[2]))
                LIST_ADD(colours, (colour_output){refs, next});
        }
    }
    return colours;
}

static written_normal describe_colour(const roles *found, colour_output colour) {
    const sampling *s = &found->sampling;
    float *values = pipeline_at_pixels(&found->pipeline, colour.refs, 3, s->sites, s->count, PIXEL_AT_CORNER);
    size_t as_it_is = 0, packed = 0, negative = 0;
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 stored = dvec3_load(values + 3 * i), normal = found->lit.normal->values[i];
        as_it_is += dvec3_distance(dvec3_normalize(stored), dvec3_normalize(normal)) < UNIT_SLACK;
        packed += dvec3_distance(unpacked(stored), dvec3_normalize(normal)) < UNIT_SLACK;
        negative += fmin(stored.x, fmin(stored.y, stored.z)) < -UNIT_SLACK;
    }
    free(values);
    const double most = UNIT_SHARE * (double)s->count;
    if ((double)packed >= most)
        return (written_normal){.forms = NORMAL_PACKED};
    const bool is_unsigned = colour.target < 32 && found->pipeline.draw->unsigned_targets >> colour.target & 1;
    return (double)as_it_is >= most ? (written_normal){NORMAL_SIGNED, is_unsigned && negative} : (written_normal){0};
}

written_normal g_buffer_written(const roles *found, bool offscreen) {
    colour_outputs colours = list_colours(&found->pipeline.fragment);
    const bool may_be_g_buffer = colours.count > 1 || (offscreen && found->lit.normal->is_stored);
    written_normal written = {0};
    for (size_t i = 0; may_be_g_buffer && i < colours.count; i++) {
        const written_normal own = describe_colour(found, colours.items[i]);
        written.forms |= own.forms;
        written.is_clamped |= own.is_clamped;
    }
    free(colours.items);
    return written;
}

/* Whether the vector rests on three channels of textures, and no more. */
static bool find_channels(const tape *t, const shader_vector *v, ref channels[3]) {
    bool *live = tape_find_live(t, v->refs, 3);
    size_t count = 0;
    const size_t looked_up = 4 * t->lookups.count;
    for (size_t i = 0; i < looked_up + t->placeholder_values.count; i++) {
        const ref r = i < looked_up ? t->lookups.items[i / 4].out[i % 4] : t->placeholder_values.items[i - looked_up];
        if (!live[r] || tape_is(t, r, OP_CONSTANT))
            continue;
        live[r] = false; /* a repeat of the lookup has the same nodes */
        if (count < 3)
            channels[count] = r;
        count++;
    }
    free(live);
    return count == 3;
}

static dvec3 value_for_texel(const roles *found, const shader_vector *v, const ref *channels, dvec3 texel) {
    float values[3];
    dvec3_store(values, texel);
    pixel_batch batch = pixel_batch_create(&found->pipeline, v->dependencies, found->sampling.sites, 1);
    batch.quads[0] = (pixel_quad){{1.0 / 3, 1.0 / 3}, {{0.01, 0}, {0, 0.01}}};
    float *got = pixel_batch_evaluate(&batch, v->refs, 3, (given_nodes){channels, channels ? 3 : 0, values, 0});
    const dvec3 value = dvec3_load(got);
    free(got);
    pixel_batch_free(&batch);
    return value;
}

/* Whether some rotation takes the one's columns to the directions of the other's. */
static bool is_rotated(dmat3 a, dmat3 b) {
    return fabs(dvec3_angle(a.x, a.y) - dvec3_angle(b.x, b.y)) < SAME_ANGLE &&
           fabs(dvec3_angle(a.y, a.z) - dvec3_angle(b.y, b.z)) < SAME_ANGLE &&
           fabs(dvec3_angle(a.z, a.x) - dvec3_angle(b.z, b.x)) < SAME_ANGLE &&
           dmat3_determinant(a) * dmat3_determinant(b) > 0;
}

/* The shader is handed three texels, and may turn what it makes of them into another space. */
static normal_forms form_of_texel(const roles *found, const shader_vector *v) {
    static const dmat3 texels = {{0.9, 0.6, 0.2}, {0.3, 0.8, 0.7}, {0.6, 0.1, 0.8}};
    ref channels[3];
    if (!v->in_fragment || !find_channels(found->pipeline.fragment.tape, v, channels))
        return 0;
    const dmat3 made = {value_for_texel(found, v, channels, texels.x), value_for_texel(found, v, channels, texels.y),
                        value_for_texel(found, v, channels, texels.z)};
    if (is_rotated(made, texels))
        return NORMAL_SIGNED;
    return is_rotated(made, (dmat3){unpacked(texels.x), unpacked(texels.y), unpacked(texels.z)}) ? NORMAL_PACKED : 0;
}

static bool is_named_for_normals(const tape *t, const shader_vector *v) {
    bool *live = tape_find_live(t, v->refs, 3), is_named = false;
    for (const tape_lookup *at = t->lookups.items; at < t->lookups.items + t->lookups.count; at++) {
        const char *name = t->samplers.items[at->sampler].given_name;
        is_named |= live[at->out[0]] && (strcasestr(name, "norm") || strcasestr(name, "nrm"));
    }
    free(live);
    return is_named;
}

/* Colours and positions are used as they are too, and meet constant vectors: the rows of a hue's rotation, or the sun
 * in a fog. So with a constant, only its sampler's name shows that such a texel is a normal. */
static bool is_lit_by(const roles *found, const shader_vector *v, normal_forms form, const shader_vector *other) {
    const bool is_direction = fabs(dvec3_length(value_for_texel(found, other, NULL, (dvec3){0})) - 1) < UNIT_SLACK;
    return is_direction && !form_of_texel(found, other) &&
           (form == NORMAL_PACKED || other->dependencies || is_named_for_normals(found->pipeline.fragment.tape, v));
}

normal_forms g_buffer_read(roles *found) {
    pipeline *p = &found->pipeline;
    if (!found->sampling.count || !p->draw->fragment)
        return 0;
    if (!p->fragment.tape) {
        if (!pipeline_add_fragment(p, &(error){0}))
            return 0;
        vectors_collect(&found->vectors, p);
    }
    const shader_vectors *all = &found->vectors;
    normal_forms forms = 0;
    for (size_t i = 0; i < 2 * all->products.count; i++) {
        const vector_product dot = all->products.items[i / 2];
        const shader_vector *v = &all->list.items[i % 2 ? dot.a : dot.b];
        const normal_forms own = form_of_texel(found, v);
        if (own & ~forms && is_lit_by(found, v, own, &all->list.items[i % 2 ? dot.b : dot.a]))
            forms |= own;
    }
    return forms;
}
