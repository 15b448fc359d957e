#include "draw/roles/pixel_batch.h"

#include <stdlib.h>
#include <string.h>

pixel_batch pixel_batch_create(const pipeline *p, dependencies needed, const site_on_mesh *sites, size_t count) {
    pixel_batch batch = {p, count, NEW(pixel_quad, count), .from_front = p->draw->cull != CULL_FRONT};
    LIST(ref) outputs = {0};
    for (size_t k = 0; k < 4; k++)
        LIST_ADD(outputs, p->clip[k]);
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        batch.offsets[i] = outputs.count;
        for (size_t k = 0; needed >> i & 1 && p->varyings[i] && k < p->fragment.inputs.items[i].variable->count; k++)
            LIST_ADD(outputs, p->varyings[i][k]);
    }
    batch.stride = outputs.count;
    vertex_query *queries = NEW(vertex_query, 3 * count);
    for (size_t i = 0; i < 3 * count; i++)
        queries[i].at = site_corner(&sites[i / 3], i % 3);
    batch.corners = pipeline_at_vertices(p, outputs.items, outputs.count, queries, 3 * count);
    free(queries);
    free(outputs.items);
    return batch;
}

void pixel_batch_free(pixel_batch *batch) {
    free(batch->quads);
    free(batch->corners);
}

typedef struct {
    const pixel_batch *batch;
    size_t pixels; /* of each quad */
} pixel_run;

static void feed_pixel(const void *context, size_t point, size_t input, double *scalars) {
    const pixel_run *run = context;
    const pixel_batch *batch = run->batch;
    const shader_variable *v = batch->pipeline->fragment.inputs.items[input].variable;
    if (!batch->pipeline->varyings[input]) {
        for (size_t k = 0; k < v->count; k++)
            scalars[k] = !strcmp(v->name, "gl_FrontFacing") ? batch->from_front : 0.5;
        return;
    }
    const size_t site = point / run->pixels, pixel = point % run->pixels;
    const pixel_quad *quad = &batch->quads[site];
    double weights[3] = {0, quad->at.x, quad->at.y};
    for (size_t axis = 0; axis < 2; axis++) {
        weights[1] += pixel >> axis & 1 ? quad->steps[axis].x : 0;
        weights[2] += pixel >> axis & 1 ? quad->steps[axis].y : 0;
    }
    for (size_t k = 0; k < v->count; k++) {
        const float *first = pixel_batch_clip(batch, site, 0) + batch->offsets[input] + k;
        scalars[k] = *first;
        for (size_t corner = 1; corner < 3 && v->kind == SCALAR_FLOAT; corner++)
            scalars[k] += weights[corner] != 0 ? weights[corner] * ((double)first[corner * batch->stride] - *first) : 0;
    }
}

float *pixel_batch_evaluate_quads(const pixel_batch *batch, const ref *refs, size_t count, given_nodes given) {
    return probe_evaluate(&batch->pipeline->fragment, refs, count, QUAD_PIXELS * batch->count, feed_pixel,
                          &(pixel_run){batch, QUAD_PIXELS}, given);
}

float *pixel_batch_evaluate(const pixel_batch *batch, const ref *refs, size_t count, given_nodes given) {
    const probe *fragment = &batch->pipeline->fragment;
    if (!(probe_dependencies(fragment, refs, count) & FROM_ACROSS)) {
        given.stride *= QUAD_PIXELS;
        return probe_evaluate(fragment, refs, count, batch->count, feed_pixel, &(pixel_run){batch, 1}, given);
    }
    float *values = pixel_batch_evaluate_quads(batch, refs, count, given);
    for (size_t i = 1; i < batch->count; i++)
        memcpy(values + i * count, values + QUAD_PIXELS * i * count, count * sizeof *values);
    return values;
}
