/* A capture does not say which texture a draw went to. So any vector that a pass makes of one texel may be the normal,
 * and the pass is right if one of them decodes what was written. If none does, it is wrong only if one is surely a
 * normal: colours and positions meet directions too, such as the rows of a hue's rotation, or the sun in a fog. */
#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"
#include "draw/roles/g_buffer.h"

/* The texel that a vector is made of. */
typedef struct {
    const shader_vector *vector;
    ref nodes[4];
    size_t channels[4], count; /* of those that it rests on */
    size_t shifts;       /* a lookup that is off the tape does not tell its channels, so they may lie further on */
    const char *sampler; /* its name, or "" */
    bool is_integer;     /* and then it has no nodes */
} texel_source;

static void add_channel(texel_source *source, bool *live, ref node, size_t channel) {
    if (source->count < 4) {
        source->nodes[source->count] = node;
        source->channels[source->count] = channel;
    }
    source->count++;
    live[node] = false; /* a repeat of the lookup has the same nodes */
}

/* False unless it is made of one texel. */
static bool find_source(const roles *found, const shader_vector *v, texel_source *source) {
    const tape *t = found->pipeline.fragment.tape;
    *source = (texel_source){.vector = v, .sampler = ""};
    if (!v->in_fragment || !(v->dependencies & FROM_TEXTURE))
        return false;
    bool *live = tape_find_live(t, v->refs, 3);
    size_t lookups = 0;
    for (const tape_lookup *at = t->lookups.items; at < t->lookups.items + t->lookups.count; at++) {
        const size_t before = source->count;
        for (size_t k = 0; k < 4; k++)
            if (live[at->out[k]] && !tape_is(t, at->out[k], OP_CONSTANT))
                add_channel(source, live, at->out[k], k);
        lookups += source->count > before;
        source->sampler = source->count > before ? t->samplers.items[at->sampler].given_name : source->sampler;
    }
    const size_t on_tape = source->count;
    for (size_t i = 0; i < t->placeholder_values.count; i++)
        if (live[t->placeholder_values.items[i]])
            add_channel(source, live, t->placeholder_values.items[i], source->count);
    free(live);
    lookups += source->count > on_tape;
    source->shifts = !on_tape && source->count <= 4 ? 4 - source->count : 0;
    source->is_integer = !lookups;
    return lookups <= 1 && source->count <= 4;
}

static dvec3 decode(const roles *found, const texel_source *source, const float *texel) {
    float given[4];
    for (size_t k = 0; k < source->count; k++)
        given[k] = texel[source->channels[k]];
    float *values =
        g_buffer_evaluate(found, source->vector->refs, 3, (given_nodes){source->nodes, source->count, given, 0});
    const dvec3 value = dvec3_load(values);
    free(values);
    return value;
}

/* The pass may turn the normal into another space. An encoding that drops the sign of z leaves that to the pass. */
static bool gives_back_trials(const roles *found, const texel_source *source, const normal_encoding *written,
                              size_t shift) {
    bool keeps_sign = false;
    for (size_t k = 0; k < source->count; k++)
        keeps_sign |= written->texels[0][shift + source->channels[k]] !=
                      written->texels[TRIAL_NORMALS / 2][shift + source->channels[k]];
    dvec3 got[TRIAL_NORMALS], want[TRIAL_NORMALS];
    for (size_t i = 0; i < (keeps_sign ? TRIAL_NORMALS : TRIAL_NORMALS / 2); i++) {
        got[i] = decode(found, source, written->texels[i] + shift);
        want[i] = g_buffer_trial_normal(i);
        for (size_t k = 0; k < i; k++)
            if (!(fabs(dvec3_angle(got[i], got[k]) - dvec3_angle(want[i], want[k])) < MOST_ENCODING_ERROR))
                return false;
    }
    return !keeps_sign ||
           dmat3_determinant((dmat3){got[0], got[1], got[2]}) * dmat3_determinant((dmat3){want[0], want[1], want[2]}) >
               0;
}

static bool decodes_any(const roles *found, const texel_source *source, const normal_encodings *written) {
    for (size_t i = 0; source->count > 1 && i < written->count; i++)
        for (size_t shift = 0; shift <= source->shifts; shift++)
            if (gives_back_trials(found, source, &written->items[i], shift))
                return true;
    return false;
}

static bool decodes_scaled(const roles *found, const texel_source *source, double scale, double offset) {
    normal_encoding usual = {0};
    for (size_t i = 0; i < TRIAL_NORMALS; i++)
        dvec3_store(usual.texels[i],
                    dvec3_add_scaled((dvec3){offset, offset, offset}, g_buffer_trial_normal(i), scale));
    return source->count >= 3 && gives_back_trials(found, source, &usual, 0);
}

static bool is_direction(const roles *found, const shader_vector *v) {
    float *values = g_buffer_evaluate(found, v->refs, 3, (given_nodes){0});
    const bool is_unit = fabs(dvec3_length(dvec3_load(values)) - 1) < UNIT_SLACK;
    free(values);
    return is_unit;
}

/* As in max(dot(n, l), 0.0). */
static bool is_compared_with_zero(const tape *t, ref product) {
    for (ref r = product; r < t->nodes.count; r++) {
        const ref *operands = tape_at(t, r)->operands;
        if (tape_is_comparison(t, r) &&
            ((operands[0] == product && !operands[1]) || (!operands[0] && operands[1] == product)))
            return true;
    }
    return false;
}

static bool is_surely_normal(const roles *found, const texel_source *source, const shader_vector *light, ref product) {
    texel_source of_light;
    const bool is_neighbour =
        find_source(found, light, &of_light) && *source->sampler && !strcmp(of_light.sampler, source->sampler);
    if (is_neighbour || !is_direction(found, light))
        return false;
    if (strcasestr(source->sampler, "norm") || strcasestr(source->sampler, "nrm") ||
        decodes_scaled(found, source, 0.5, 0.5))
        return true;
    if (source->is_integer || source->count == 2)
        return source->vector->normalised || is_direction(found, source->vector);
    return decodes_scaled(found, source, 1, 0) && (light->dependencies || source->vector->normalised ||
                                                   is_compared_with_zero(found->pipeline.fragment.tape, product));
}

bool g_buffer_is_misread(const normal_encodings *written, roles *found) {
    pipeline *p = &found->pipeline;
    if (!found->sampling.count || !p->draw->fragment)
        return false;
    if (!p->fragment.tape) {
        if (!pipeline_add_fragment(p, &(error){0}))
            return false;
        vectors_collect(&found->vectors, p);
    }
    const shader_vectors *all = &found->vectors;
    bool has_normal = false;
    for (size_t i = 0; i < 2 * all->products.count; i++) {
        const vector_product dot = all->products.items[i / 2];
        texel_source source;
        if (!find_source(found, &all->list.items[i % 2 ? dot.a : dot.b], &source) || strcasestr(source.sampler, "pos"))
            continue;
        if (decodes_any(found, &source, written))
            return false;
        has_normal = has_normal || is_surely_normal(found, &source, &all->list.items[i % 2 ? dot.b : dot.a], dot.node);
    }
    return has_normal;
}
