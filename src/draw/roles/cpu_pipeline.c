#include "draw/roles/cpu_pipeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/measure/pick.h"
#include "base/thresholds/roles.h"
#include "draw/roles/pixel_batch.h"
#include "shader/tape/trace.h"

bool pipeline_create(pipeline *p, const gpu_draw *d, uint32_t loop_cap, error *err) {
    *p = (pipeline){.draw = d, .loop_cap = loop_cap};
    if (!probe_create(&p->vertex,
                      &(probe_request){d->vertex->module, &d->values, d->placeholder, NULL, p->loop_cap, {0}}, err))
        return false;
    p->clip = probe_output(&p->vertex, "gl_Position");
    if (!p->clip)
        return error_set(err, ERR_INPUT, "the vertex shader never sets gl_Position");
    return trace_require_known(p->vertex.module, p->vertex.tape, p->clip, 4, err);
}

bool pipeline_add_fragment(pipeline *p, error *err) {
    const gpu_draw *d = p->draw;
    if (!probe_create(&p->fragment,
                      &(probe_request){d->fragment->module, &d->values, d->placeholder, NULL, p->loop_cap, {0}}, err))
        return false;
    for (size_t i = 0; i < p->fragment.inputs.count; i++) {
        const shader_variable *in = p->fragment.inputs.items[i].variable;
        const shader_variable *out = module_find_varying(p->vertex.module, in);
        p->varyings[i] = out && out->count >= in->count ? p->vertex.memory + out->offset : NULL;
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
    const stream *from = stream_find(d->streams, d->stream_count, v->name);
    if (!from) {
        const uniform *constant = uniforms_find(&d->values, v->name);
        for (size_t k = 0; k < v->count; k++)
            scalars[k] = constant && k < constant->count ? constant->numbers[k] : 0;
        if (!strcmp(v->name, "gl_InstanceID"))
            scalars[0] = query->at.instance;
        else if (!strcmp(v->name, "gl_VertexID"))
            scalars[0] = query->at.vertex;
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
    return probe_evaluate(&p->vertex, refs, count, places, feed_vertex, &(vertex_run){p, queries}, (given_nodes){0});
}

/* How far along the edge from the first corner to corner `k` the next pixel lies. */
static double pixel_step_along(const pixel_batch *batch, size_t site, size_t k) {
    const float *a = pixel_batch_clip(batch, site, 0), *b = pixel_batch_clip(batch, site, k);
    const double on_screen = hypotf(b[0] / b[3] - a[0] / a[3], b[1] / b[3] - a[1] / a[3]);
    return on_screen > PIXEL_STEP ? PIXEL_STEP / on_screen : 1;
}

/* The quad's sides run along two edges: for all their length, unless a texture may vary within that. */
static pixel_quad quad_along_edges(const pixel_batch *batch, size_t site, pixel_place where, bool fine) {
    const dvec2 edges[2] = {{fine ? pixel_step_along(batch, site, 1) : 1, 0},
                            {0, fine ? pixel_step_along(batch, site, 2) : 1}};
    const double inward = where == PIXEL_AT_CENTRE ? 1.0 / 3 : 0;
    const bool anticlockwise = pixel_batch_is_anticlockwise(batch);
    return (pixel_quad){where == PIXEL_SCATTERED ? pick_in_triangle(site) : (dvec2){inward, inward},
                        {edges[!anticlockwise], edges[anticlockwise]}};
}

float *pipeline_at_pixels(const pipeline *p, const ref *refs, size_t count, const site_on_mesh *sites, size_t places,
                          pixel_place where) {
    /* Bounds the memory that the corners' outputs take. */
    enum { BATCH = 1 << 15 };
    const dependencies needed = probe_dependencies(&p->fragment, refs, count);
    float *values = NEW(float, (places * count));
    for (size_t first = 0; first < places; first += BATCH) {
        const size_t size = places - first < BATCH ? places - first : BATCH;
        pixel_batch batch = pixel_batch_create(p, needed, sites + first, size);
        for (size_t i = 0; i < size; i++)
            batch.quads[i] = quad_along_edges(&batch, i, where, needed & FROM_TEXTURE);
        float *own = pixel_batch_evaluate(&batch, refs, count, (given_nodes){0});
        memcpy(values + first * count, own, size * count * sizeof *values);
        free(own);
        pixel_batch_free(&batch);
    }
    return values;
}

static bool overflows_at(const pipeline *p, shader_stage stage, const site_on_mesh *sites, size_t count) {
    vertex_query *queries = NEW(vertex_query, count);
    for (size_t i = 0; i < count; i++)
        queries[i].at = site_corner(&sites[i], 0);
    float *overflow = stage == STAGE_VERTEX
                          ? pipeline_at_vertices(p, &p->vertex.loops.overflow, 1, queries, count)
                          : pipeline_at_pixels(p, &p->fragment.loops.overflow, 1, sites, count, PIXEL_AT_CORNER);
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
