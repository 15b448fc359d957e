#include "analysis/maps/map_use.h"

#include <stdlib.h>

#include "base/color.h"
#include "base/measure/pick.h"

const int texel_orders[TEXEL_ORDER_COUNT][3] = {{0, 1, 2}, {0, 2, 1}, {2, 1, 0}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}};

/* The operand through which alone a node varies, or -1. Of a choice it is a branch, as in a clamp. */
static int varying_operand(const tape *t, const tape_node *node) {
    const bool is_constant[3] = {tape_is(t, node->operands[0], OP_CONSTANT), tape_is(t, node->operands[1], OP_CONSTANT),
                                 tape_is(t, node->operands[2], OP_CONSTANT)};
    if (node->op == OP_SELECT)
        return is_constant[2] ? 1 : 2;
    if (node->op == OP_TEXEL || !op_table[node->op].operands || (!is_constant[0] && !is_constant[1]))
        return -1;
    return is_constant[0];
}

static bool reverses(const tape *t, const tape_node *node, int operand) {
    const word other = {.u = tape_at(t, node->operands[!operand])->detail};
    switch (node->op) {
    case OP_NEG: return true;
    case OP_SUB:
    case OP_INT_SUB: return operand == 1;
    case OP_MUL:
    case OP_DIV: return other.f < 0;
    case OP_INT_MUL: return other.i < 0;
    default: return false;
    }
}

/* A coordinate that is rounded is the same all over a texel, so what it was before shows which way it grows. */
static void undo_rounding(const tape *t, map_lookup *lookup, size_t axis) {
    ref r = lookup->growing[axis] = lookup->at->uv[axis];
    double sense = lookup->sense[axis] = 1;
    for (int operand; (operand = varying_operand(t, tape_at(t, r))) >= 0;) {
        const tape_node *node = tape_at(t, r);
        sense *= reverses(t, node, operand) ? -1 : 1;
        r = node->operands[operand];
        if (node->op == OP_FLOOR || node->op == OP_ROUND) {
            lookup->growing[axis] = r;
            lookup->sense[axis] = sense;
        }
    }
}

/* A shader that reads only two channels may keep x or y in alpha, and other data in the rest. */
static known_map identify_map(const image *picture, const bool is_read[4], known_maps *known) {
    static const map_channels pairs[] = {{{3, 1, NO_CHANNEL}}, {{0, 3, NO_CHANNEL}}, {{0, 1, NO_CHANNEL}}};
    const known_map whole = known_maps_get(known, picture, CHANNELS_RGB);
    if (is_read[0] && is_read[1] && map_holds_normals(&whole.statistics))
        return whole;
    for (size_t i = 0; i < COUNT_OF(pairs) && !is_read[2]; i++) {
        if (!is_read[pairs[i].of[0]] || !is_read[pairs[i].of[1]])
            continue;
        const known_map pair = known_maps_get(known, picture, pairs[i]);
        if (pair.statistics.content == MAP_TANGENT_SPACE)
            return pair;
    }
    return whole;
}

/* At the middle of every triangle, or of very many. To free(). */
static float *evaluate_at_triangles(const pipeline *p, ref node, size_t *count) {
    enum { MOST_TRIANGLES = 1 << 15 };
    const gpu_draw *d = p->draw;
    const size_t all = d->triangle_count * d->instance_count;
    *count = !p->fragment.dependencies[node] ? 1 : all < MOST_TRIANGLES ? all : MOST_TRIANGLES;
    site_on_mesh *sites = NEW(site_on_mesh, *count);
    for (size_t i = 0; i < *count; i++) {
        const size_t triangle = pick_scattered(i, all);
        const uint32_t *corners = d->indices + 3 * (triangle % d->triangle_count);
        sites[i] = (site_on_mesh){(uint32_t)(triangle / d->triangle_count), {corners[0], corners[1], corners[2]}};
    }
    float *values = pipeline_at_pixels(p, &node, 1, sites, *count, PIXEL_AT_CENTRE);
    free(sites);
    return values;
}

/* Of an array texture, only the layers from the first that the draw reads to the last. It borrows the texels. */
static image layers_read(const roles *found, const tape_lookup *at, const uniform *sampler) {
    image part = *sampler->image;
    if (sampler->layers < 2 || sampler->volume)
        return part;
    size_t count;
    float *layers = evaluate_at_triangles(&found->pipeline, at->layer, &count);
    int first = sampler->layers - 1, last = 0;
    for (size_t i = 0; i < count; i++) {
        const int layer = (int)fmin(fmax(roundf(layers[i]), 0), sampler->layers - 1);
        first = layer < first ? layer : first;
        last = layer > last ? layer : last;
    }
    free(layers);
    const int rows = part.height / sampler->layers;
    const size_t layer_bytes = (size_t)rows * (size_t)part.width * (size_t)part.channels * image_value_bytes(part.type);
    part.data = (char *)part.data + (size_t)(sampler->layers - 1 - last) * layer_bytes;
    part.height = rows * (last - first + 1);
    return part;
}

static map_lookup describe_lookup(const map_use *use, const tape_lookup *at, const bool is_read[4], known_maps *known) {
    const pipeline *p = &use->found->pipeline;
    const uniform *sampler = &p->fragment.tape->samplers.items[at->sampler].value;
    const bool is_recorded = sampler->image && sampler->image != p->draw->placeholder;
    map_lookup lookup = {at, sampler, p->fragment.tape->samplers.items[at->sampler].given_name,
                         .map.channels = CHANNELS_RGB, .leader = use->lookups.count};
    for (size_t axis = 0; axis < 2; axis++)
        undo_rounding(p->fragment.tape, &lookup, axis);
    if (is_recorded) {
        const image picture = layers_read(use->found, at, sampler);
        lookup.map = identify_map(&picture, is_read, known);
    }
    lookup.axes_read = is_read[lookup.map.channels.of[0]] + is_read[lookup.map.channels.of[1]];
    if (is_recorded && lookup.axes_read == 2 && map_holds_normals(&lookup.map.statistics))
        lookup.kind = lookup.map.statistics.content == MAP_OBJECT_SPACE ? LOOKUP_OBJECT_SPACE : LOOKUP_TANGENT_SPACE;
    return lookup;
}

map_use map_use_create(const roles *found, const mapped_normal *normal, size_t space, known_maps *known) {
    map_use use = {.found = found, .normal = *normal, .space = space};
    const tape *t = found->pipeline.fragment.tape;
    bool *live = tape_find_live(t, normal->normal->refs, 3);
    for (size_t i = 0; i < t->lookups.count; i++) {
        const tape_lookup *at = &t->lookups.items[i];
        bool is_read[4], is_constant = false;
        for (size_t k = 0; k < 4; k++) {
            is_read[k] = live[at->out[k]];
            is_constant |= tape_is(t, at->out[k], OP_CONSTANT);
            live[at->out[k]] = false; /* a repeat of the lookup has the same nodes */
        }
        if (is_constant || !(is_read[0] || is_read[1] || is_read[2] || is_read[3]))
            continue;
        const map_lookup lookup = describe_lookup(&use, at, is_read, known);
        LIST_ADD(use.lookups, lookup);
    }
    free(live);
    return use;
}

map_use map_use_as_drawn(const roles *found) {
    const mapped_normal normal =
        found->tangent_space.is_found ? found->lit.mapped[0] : (mapped_normal){.normal = found->lit.normal};
    return (map_use){.found = found, .normal = normal, .space = found->lit.space, .from_front = true};
}

void map_use_free(map_use *use) {
    free(use->lookups.items);
    *use = (map_use){0};
}

bool map_use_needs_other_normal(const map_use *use) {
    bool needs = use->is_misplaced;
    for (size_t k = 0; k < use->lookups.count; k++)
        needs |= use->lookups.items[k].is_one_sided;
    return needs;
}

static bool is_decoded_as_srgb(const map_lookup *lookup, int channel) { return lookup->sampler->srgb && channel < 3; }

dvec3 map_lookup_decode(const map_lookup *lookup, const float values[4]) {
    double stored[3] = {0};
    for (size_t k = 0; k < 3 && lookup->map.channels.of[k] != NO_CHANNEL; k++) {
        const int channel = lookup->map.channels.of[k];
        stored[k] = is_decoded_as_srgb(lookup, channel) ? linear_to_srgb(values[channel]) : values[channel];
    }
    return map_decode((dvec3){stored[0], stored[1], stored[2]}, lookup->map.statistics.decoding.encoding);
}

static double transfer_as_drawn(const map_lookup *lookup, int channel, double component) {
    const map_encoding encoding = lookup->map.statistics.decoding.encoding;
    double stored = encoding == MAP_SIGNED ? component : 0.5 * component + 0.5;
    if (encoding == MAP_SRGB_ENCODED)
        stored = linear_to_srgb(stored);
    else if (encoding == MAP_SRGB_DECODED)
        stored = srgb_to_linear(stored);
    return is_decoded_as_srgb(lookup, channel) ? srgb_to_linear(stored) : stored;
}

/* The k for which 0.5 k n + 0.5 has unit length. */
static double unit_colour_scale(dvec3 normal) {
    const double sum = normal.x + normal.y + normal.z, square = dvec3_dot(normal, normal);
    return (sqrt(sum * sum + square) - sum) / square;
}

void map_lookup_encode(const map_lookup *lookup, dvec3 normal, float values[4]) {
    const texel_reading reading = lookup->reading;
    const double components[3] = {normal.x, normal.y, normal.z};
    const bool has_z = lookup->map.statistics.decoding.encoding != MAP_TWO_CHANNEL || reading.transfer;
    for (size_t k = 0; k < (has_z ? 3 : 2) && lookup->map.channels.of[k] != NO_CHANNEL; k++) {
        const int channel = lookup->map.channels.of[k];
        const double component = components[texel_orders[reading.order][k]] * (reading.negated >> k & 1 ? -1 : 1);
        const double transferred[TRANSFER_COUNT] = {[TRANSFER_AS_DRAWN] = transfer_as_drawn(lookup, channel, component),
                                                    [TRANSFER_PACKED] = 0.5 * component + 0.5,
                                                    [TRANSFER_SRGB] = linear_to_srgb(0.5 * component + 0.5),
                                                    [TRANSFER_PACKED_TWICE] = 0.25 * component + 0.75,
                                                    [TRANSFER_UNIT_COLOUR] =
                                                        0.5 * unit_colour_scale(normal) * component + 0.5,
                                                    [TRANSFER_NONE] = component};
        values[channel] = (float)transferred[reading.transfer];
    }
}
