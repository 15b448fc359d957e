/* Nothing is rasterised. To run the fragment shader at a corner or the centre of a triangle, the vertex shader runs at
 * its three corners, and the varyings are interpolated between them. Where the value rests on dFdx or dFdy, three more
 * points along the triangle's edges stand for the rest of a quad of pixels. */
#include "draw/roles/cpu_pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"
#include "shader/tape/trace.h"

bool pipeline_create(pipeline *p, const gpu_draw *d, uint32_t loop_cap, error *err) {
    *p = (pipeline){.draw = d, .loop_cap = loop_cap};
    if (!probe_create(&p->vertex, &(probe_request){d->vertex->module, &d->values, d->placeholder, NULL, p->loop_cap},
                      err))
        return false;
    p->clip = probe_output(&p->vertex, "gl_Position");
    if (!p->clip)
        return error_set(err, ERR_INPUT, "the vertex shader never sets gl_Position");
    return trace_require_known(p->vertex.module, p->vertex.tape, p->clip, 4, err);
}

bool pipeline_add_fragment(pipeline *p, error *err) {
    const gpu_draw *d = p->draw;
    if (!probe_create(&p->fragment,
                      &(probe_request){d->fragment->module, &d->values, d->placeholder, NULL, p->loop_cap}, err))
        return false;
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        const shader_variable *in = p->fragment.inputs.items[i].variable;
        const shader_variable *out = module_find_varying(p->vertex.module, in);
        p->varyings[i] = out && out->count == in->count ? p->vertex.memory + out->offset : NULL;
    }
    return true;
}

void pipeline_free(pipeline *p) {
    probe_free(&p->vertex);
    probe_free(&p->fragment);
}

dependencies pipeline_trace_back(const pipeline *p, dependencies in_fragment) {
    dependencies all = in_fragment & ~FROM_INPUTS;
    for (size_t i = 0; i < p->fragment.inputs.count; i++)
        if (in_fragment >> i & 1 && p->varyings[i])
            all |= probe_dependencies(&p->vertex, p->varyings[i], p->fragment.inputs.items[i].variable->count);
    return all;
}

void pipeline_read_attribute(const gpu_draw *d, const shader_variable *v, const vertex_query *query, double *scalars) {
    const stream *from = d->streams;
    while (from < d->streams + d->stream_count && strcmp(from->name, v->name) != 0)
        from++;
    if (from == d->streams + d->stream_count) {
        const uniform *constant = uniforms_find(&d->values, v->name);
        for (size_t k = 0; k < v->count; k++)
            scalars[k] = constant && k < constant->count ? constant->numbers[k] : 0;
        if (!strcmp(v->name, "gl_InstanceID"))
            scalars[0] = query->at.instance;
        return;
    }
    bool replaced = from == query->replaced;
    const double offset[] = {query->offset.x, query->offset.y, query->offset.z};
    for (size_t k = 0; k < v->count; k++)
        scalars[k] = stream_component(
                         from, replaced ? (instance_vertex){query->at.instance, query->source_vertex} : query->at, k) +
                     (replaced && k < 3 ? offset[k] : 0);
}

typedef struct {
    const pipeline *pipeline;
    const vertex_query *queries;
} vertex_run;

static void feed_vertex(const void *context, size_t point, size_t input, double *scalars) {
    const vertex_run *run = context;
    const pipeline *p = run->pipeline;
    pipeline_read_attribute(p->draw, p->vertex.inputs.items[input].variable, &run->queries[point], scalars);
}

float *pipeline_at_vertices(const pipeline *p, const ref *refs, size_t count, const vertex_query *queries,
                            size_t places) {
    return probe_evaluate(&p->vertex, refs, count, places, feed_vertex, &(vertex_run){p, queries});
}

typedef struct {
    const pipeline *pipeline;
    size_t offsets[MOST_PROBE_INPUTS], stride; /* in `corners`, where gl_Position comes first */
    const float *corners;
    size_t lanes; /* 4 where derivatives need a quad, and otherwise 1 */
    bool centres, fine;
} pixel_run;

/* How far along the edge from the first corner to corner `k` the next pixel of a quad lies. */
static double step_along(const pixel_run *run, const float *corners, size_t k) {
    const float *a = corners, *b = corners + k * run->stride;
    double on_screen = hypotf(b[0] / b[3] - a[0] / a[3], b[1] / b[3] - a[1] / a[3]);
    return run->fine && on_screen > PIXEL_STEP ? PIXEL_STEP / on_screen : 1;
}

/* The corner towards which a quad's x runs. On the screen, x to y is anticlockwise. */
static size_t corner_along_x(const gpu_draw *d) { return d->clockwise == (d->cull != CULL_FRONT) ? 2 : 1; }

static void feed_pixel(const void *context, size_t point, size_t input, double *scalars) {
    const pixel_run *run = context;
    const pipeline *p = run->pipeline;
    const shader_variable *v = p->fragment.inputs.items[input].variable;
    bool from_front = p->draw->cull != CULL_FRONT;
    if (!p->varyings[input]) {
        for (size_t k = 0; k < v->count; k++)
            scalars[k] = !strcmp(v->name, "gl_FrontFacing") ? from_front : 0.5;
        return;
    }
    size_t along_x = corner_along_x(p->draw), along_y = 3 - along_x, lane = point % run->lanes;
    const float *corners = run->corners + point / run->lanes * 3 * run->stride;
    double weights[3] = {0, run->centres / 3.0, run->centres / 3.0};
    weights[along_x] += lane & 1 ? step_along(run, corners, along_x) : 0;
    weights[along_y] += lane & 2 ? step_along(run, corners, along_y) : 0;
    for (size_t k = 0; k < v->count; k++) {
        const float *first = corners + run->offsets[input] + k;
        scalars[k] = *first;
        for (size_t corner = 1; corner < 3 && v->kind == SCALAR_FLOAT; corner++)
            scalars[k] += weights[corner] != 0 ? weights[corner] * ((double)first[corner * run->stride] - *first) : 0;
    }
}

static float *run_corners(pixel_run *run, dependencies needed, const site_on_mesh *sites, size_t places) {
    const pipeline *p = run->pipeline;
    LIST(ref) outputs = {0};
    for (size_t k = 0; k < 4; k++)
        LIST_ADD(outputs, p->clip[k]);
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        run->offsets[i] = outputs.count;
        for (size_t k = 0; needed >> i & 1 && p->varyings[i] && k < p->fragment.inputs.items[i].variable->count; k++)
            LIST_ADD(outputs, p->varyings[i][k]);
    }
    run->stride = outputs.count;
    vertex_query *queries = NEW(vertex_query, 3 * places);
    for (size_t i = 0; i < 3 * places; i++)
        queries[i].at = site_corner(&sites[i / 3], i % 3);
    float *corners = pipeline_at_vertices(p, outputs.items, outputs.count, queries, 3 * places);
    free(queries);
    free(outputs.items);
    return corners;
}

float *pipeline_at_pixels(const pipeline *p, const ref *refs, size_t count, const site_on_mesh *sites, size_t places,
                          bool centres) {
    /* Bounds the memory that the corners' outputs take. */
    enum { BATCH = 1 << 15 };
    dependencies needed = probe_dependencies(&p->fragment, refs, count);
    pixel_run run = {p, .lanes = needed & FROM_ACROSS ? 4 : 1, .centres = centres, .fine = needed & FROM_TEXTURE};
    float *values = NEW(float, (places * count));
    for (size_t first = 0; first < places; first += BATCH) {
        size_t size = places - first < BATCH ? places - first : BATCH;
        float *corners = run_corners(&run, needed, sites + first, size);
        run.corners = corners;
        float *quads = probe_evaluate(&p->fragment, refs, count, size * run.lanes, feed_pixel, &run);
        for (size_t i = 0; i < size; i++)
            memcpy(values + (first + i) * count, quads + i * run.lanes * count, count * sizeof *values);
        free(quads);
        free(corners);
    }
    return values;
}

float *pipeline_slopes_at_centres(const pipeline *p, const ref *refs, size_t count, const site_on_mesh *sites,
                                  size_t places) {
    pixel_run run = {p, .lanes = 4, .centres = true, .fine = true};
    float *corners = run_corners(&run, probe_dependencies(&p->fragment, refs, count), sites, places);
    run.corners = corners;
    float *quads = probe_evaluate(&p->fragment, refs, count, 4 * places, feed_pixel, &run);
    float *slopes = NEW(float, (2 * places * count));
    for (size_t i = 0; i < 2 * places; i++) {
        const size_t place = i / 2, corner = 1 + i % 2, lane = corner == corner_along_x(p->draw) ? 1 : 2;
        const double step = step_along(&run, corners + 3 * place * run.stride, corner);
        const float *here = quads + 4 * place * count, *there = here + lane * count;
        for (size_t k = 0; k < count; k++)
            slopes[i * count + k] = (float)((there[k] - here[k]) / step);
    }
    free(quads);
    free(corners);
    return slopes;
}

static bool overflows_at(const pipeline *p, shader_stage stage, const site_on_mesh *sites, size_t count) {
    vertex_query *queries = NEW(vertex_query, count);
    for (size_t i = 0; i < count; i++)
        queries[i].at = site_corner(&sites[i], 0);
    float *overflow = stage == STAGE_VERTEX
                          ? pipeline_at_vertices(p, &p->vertex.loops.overflow, 1, queries, count)
                          : pipeline_at_pixels(p, &p->fragment.loops.overflow, 1, sites, count, false);
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= overflow[i] != 0;
    free(overflow);
    free(queries);
    return any;
}

bool pipeline_overflows(const pipeline *p, shader_stage stage) {
    const gpu_draw *d = p->draw;
    bool *is_listed = NEW(bool, d->vertex_count), any = false;
    site_on_mesh *sites = NEW(site_on_mesh, d->vertex_count);
    size_t count = 0;
    for (size_t corner = 0; corner < 3 * d->triangle_count; corner++) {
        const uint32_t *of = d->indices + corner / 3 * 3;
        if (!is_listed[d->indices[corner]])
            sites[count++] = (site_on_mesh){0, {of[corner % 3], of[(corner + 1) % 3], of[(corner + 2) % 3]}};
        is_listed[d->indices[corner]] = true;
    }
    for (uint32_t instance = 0; !any && instance < d->instance_count; instance++) {
        for (size_t i = 0; i < count; i++)
            sites[i].instance = instance;
        any = overflows_at(p, stage, sites, count);
    }
    free(sites);
    free(is_listed);
    return any;
}
