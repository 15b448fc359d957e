#include "draw/roles/drop_degenerate.h"

#include <stdlib.h>
#include <string.h>

/* Marks the triangles that have no area in the position attribute, and returns how many. */
static size_t mark_at_rest(const gpu_draw *d, const stream *position, bool *collapsed) {
    size_t count = 0;
    for (size_t t = 0; t < d->triangle_count; t++) {
        dvec3 corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = stream_vector(position, (instance_vertex){0, d->indices[3 * t + k]});
        count += collapsed[t] = !sampling_has_area(corners);
    }
    return count;
}

/* A ribbon or a billboard has no area until its shader opens it. */
static void spare_opened(const gpu_draw *d, const roles *found, bool *collapsed, size_t count) {
    vertex_query *queries = NEW(vertex_query, 3 * count), *next = queries;
    for (size_t i = 0; i < 3 * d->triangle_count; i++)
        if (collapsed[i / 3])
            next++->at.vertex = d->indices[i];
    float *clip = pipeline_at_vertices(&found->pipeline, found->pipeline.clip, 4, queries, 3 * count);
    const float *corner = clip;
    for (size_t t = 0; t < d->triangle_count; t++) {
        dvec3 corners[3];
        for (size_t k = 0; collapsed[t] && k < 3; k++, corner += 4)
            corners[k] = clip_coordinates(corner, found->sampling.perspective);
        collapsed[t] = collapsed[t] && !sampling_has_area(corners);
    }
    free(clip);
    free(queries);
}

/* Keeps the vertices that are `used` or at a site, and renumbers whatever refers to them. */
static void keep_vertices(gpu_draw *d, sampling *s, bool *used) {
    for (size_t i = 0; i < 3 * s->count; i++)
        used[s->sites[i / 3].corners[i % 3]] = true;
    uint32_t *places = NEW(uint32_t, d->vertex_count), kept = 0;
    for (size_t i = 0; i < d->vertex_count; kept += used[i++]) {
        places[i] = kept;
        for (const stream *each = d->streams; used[i] && each < d->streams + d->stream_count; each++)
            if (!each->divisor)
                memmove((uint32_t *)each->data + kept * each->components,
                        (const uint32_t *)each->data + i * each->components, each->components * sizeof(uint32_t));
    }
    for (size_t i = 0; i < 3 * d->triangle_count; i++)
        d->indices[i] = places[d->indices[i]];
    for (size_t i = 0; i < 3 * s->count; i++)
        s->sites[i / 3].corners[i % 3] = places[s->sites[i / 3].corners[i % 3]];
    for (stream *each = d->streams; each < d->streams + d->stream_count; each++)
        each->count = each->divisor ? each->count : kept;
    d->vertex_count = kept;
    free(places);
}

/* Whether the shader hands on a zero, as against the NaN of normalising one. */
static bool passes_zero_on(const roles *found, uint32_t vertex) {
    const char *output = found->candidates->output;
    const ref *refs = output ? probe_output(&found->pipeline.vertex, output) : NULL;
    float *value =
        refs ? pipeline_at_vertices(&found->pipeline, refs, 3, &(vertex_query){.at.vertex = vertex}, 1) : NULL;
    bool zero = value && dvec3_length(dvec3_load(value)) == 0;
    free(value);
    return zero && found->candidates->vector->normalised;
}

void drop_apexes(gpu_draw *d, const roles *found) {
    const stream *normals = found->sampling.normal;
    dvec3 *sums = NULL;
    for (size_t i = 0; normals && i < 3 * d->triangle_count; i++) {
        if (dvec3_length(stream_vector(normals, (instance_vertex){0, d->indices[i]})) != 0)
            continue;
        if (!sums && !passes_zero_on(found, d->indices[i]))
            return;
        if (!sums)
            sums = NEW(dvec3, d->vertex_count);
        for (size_t k = 0; k < 3; k++)
            sums[d->indices[i]] =
                dvec3_add(sums[d->indices[i]], stream_vector(normals, (instance_vertex){0, d->indices[i / 3 * 3 + k]}));
    }
    for (size_t i = 0; sums && i < d->vertex_count; i++)
        if (dvec3_length(sums[i]) > 0)
            dvec3_store((float *)normals->data + i * normals->components, dvec3_normalize(sums[i]));
    free(sums);
}

void drop_collapsed(gpu_draw *d, roles *found) {
    bool *collapsed = NEW(bool, d->triangle_count), *used = NEW(bool, d->vertex_count);
    size_t count = found->sampling.position ? mark_at_rest(d, found->sampling.position, collapsed) : 0, kept = 0;
    if (count && count < d->triangle_count) {
        spare_opened(d, found, collapsed, count);
        for (size_t i = 0; i < 3 * d->triangle_count; i++)
            if (!collapsed[i / 3])
                used[d->indices[kept++] = d->indices[i]] = true;
        d->triangle_count = kept / 3;
        keep_vertices(d, &found->sampling, used);
    }
    free(used);
    free(collapsed);
}
