/* The fragment shader runs on a copy of its tape, in which the lookups' values are constants. */
#include "draw/roles/map_response.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/maps.h"

static bool is_listed(const map_response *response, const tape_lookup *at) {
    for (size_t i = 0; i < response->lookups.count; i++)
        if (response->lookups.items[i].at->out[0] == at->out[0])
            return true;
    return false;
}

map_response map_response_create(const roles *found, const mapped_normal *mapped) {
    map_response response = {.found = found, .mapped = mapped};
    const tape *t = found->pipeline.fragment.tape;
    bool *live = tape_find_live(t, mapped->normal->refs, 3);
    for (const tape_lookup *at = t->lookups.items; at < t->lookups.items + t->lookups.count; at++)
        if (live[at->out[0]] && live[at->out[1]] && !is_listed(&response, at))
            LIST_ADD(response.lookups, (map_lookup){.at = at, .sampler = &t->samplers.items[at->sampler].value});
    free(live);
    return response;
}

/* A copy of a pipeline whose fragment tape has nodes of its own, and borrows all else. */
typedef struct {
    pipeline pipeline;
    tape tape;
} editable_pipeline;

static void set_node(editable_pipeline *copy, ref node, double value) {
    const word bits = {.f = (float)value};
    copy->tape.nodes.items[node] = (tape_node){.op = OP_CONSTANT, .type = TYPE_FLOAT, .detail = bits.u};
}

/* Free its tape's nodes. */
static void copy_with_flat_maps(const map_response *response, editable_pipeline *copy) {
    const tape *t = response->found->pipeline.fragment.tape;
    *copy = (editable_pipeline){response->found->pipeline, *t};
    copy->pipeline.fragment.tape = &copy->tape;
    copy->tape.nodes.items = memcpy(NEW(tape_node, t->nodes.count), t->nodes.items, t->nodes.count * sizeof(tape_node));
    for (size_t i = 0; i < t->nodes.count; i++) /* what follows from a constant may not claim a derivative */
        copy->tape.nodes.items[i].smooth = false;
    for (size_t i = 0; i < response->lookups.count; i++)
        for (int channel = 0; channel < 3; channel++)
            set_node(copy, response->lookups.items[i].at->out[channel], response->lookups.items[i].flat[channel]);
}

static void evaluate_unit(const pipeline *p, const sampling *s, const shader_vector *v, dvec3 out[MOST_SITES]) {
    float *values = pipeline_at_pixels(p, v->refs, 3, s->sites, s->count, true);
    for (size_t i = 0; i < s->count; i++)
        out[i] = dvec3_normalize(dvec3_load(values + 3 * i));
    free(values);
}

static void measure_tilts(const map_response *response, editable_pipeline *copy, map_lookup *lookup) {
    const sampling *s = &response->found->sampling;
    for (int channel = 0; channel < 2; channel++) {
        dvec3 normals[MOST_SITES];
        set_node(copy, lookup->at->out[channel], lookup->nudged);
        evaluate_unit(&copy->pipeline, s, response->mapped->normal, normals);
        set_node(copy, lookup->at->out[channel], lookup->flat[channel]);
        for (size_t i = 0; i < s->count; i++)
            lookup->tilt[i][channel] = dvec3_scale(dvec3_sub(normals[i], response->flat_normal[i]), 1 / MAP_NUDGE);
    }
}

static void read_texels(const pipeline *p, const sampling *s, map_lookup *lookup) {
    float *values = pipeline_at_pixels(p, lookup->at->out, 2, s->sites, s->count, true);
    for (size_t i = 0; i < 2 * s->count; i++)
        lookup->texel[i / 2][i % 2] = MAP_NUDGE * (values[i] - lookup->flat[0]) / (lookup->nudged - lookup->flat[0]);
    free(values);
}

static void measure_uv_slopes(const pipeline *p, const sampling *s, map_lookup *lookup) {
    float *slopes = pipeline_slopes_at_centres(p, lookup->at->uv, 2, s->sites, s->count);
    for (size_t i = 0; i < s->count; i++)
        for (size_t edge = 0; edge < 2; edge++)
            lookup->uv_slopes[i][edge] = (dvec2){slopes[4 * i + 2 * edge], slopes[4 * i + 2 * edge + 1]};
    free(slopes);
}

void map_response_measure(map_response *response) {
    const roles *found = response->found;
    const sampling *s = &found->sampling;
    editable_pipeline copy;
    copy_with_flat_maps(response, &copy);
    evaluate_unit(&found->pipeline, s, response->mapped->normal, response->drawn_normal);
    evaluate_unit(&copy.pipeline, s, response->mapped->normal, response->flat_normal);
    for (size_t i = 0; i < s->count; i++)
        response->base[i] = (dvec3){NAN, NAN, NAN};
    if (response->mapped->base)
        evaluate_unit(&copy.pipeline, s, response->mapped->base, response->base);
    for (size_t i = 0; i < response->lookups.count; i++) {
        read_texels(&found->pipeline, s, &response->lookups.items[i]);
        measure_tilts(response, &copy, &response->lookups.items[i]);
        measure_uv_slopes(&copy.pipeline, s, &response->lookups.items[i]);
    }
    free(copy.tape.nodes.items);
}

void map_response_with_flat(const map_response *response, double value, dvec3 normals[MOST_SITES]) {
    editable_pipeline copy;
    copy_with_flat_maps(response, &copy);
    for (size_t i = 0; i < response->lookups.count; i++)
        for (int channel = 0; channel < 2; channel++)
            set_node(&copy, response->lookups.items[i].at->out[channel], value);
    evaluate_unit(&copy.pipeline, &response->found->sampling, response->mapped->normal, normals);
    free(copy.tape.nodes.items);
}

void map_response_free(map_response *response) { free(response->lookups.items); }
