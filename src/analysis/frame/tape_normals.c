#include "analysis/frame/tape_normals.h"

#include <stdlib.h>

#include "draw/roles/cpu_pipeline.h"

/* Each vertex, with a triangle that it is a corner of; or each triangle. To free(). */
static site_on_mesh *list_sites(const gpu_draw *d, bool triangles, size_t each) {
    site_on_mesh *sites = NEW(site_on_mesh, (each * d->instance_count));
    for (uint32_t i = 0; !triangles && i < each; i++) /* for a vertex that no triangle has */
        sites[i] = (site_on_mesh){0, {i, i, i}};
    for (size_t corner = 0; corner < 3 * d->triangle_count; corner += triangles ? 3 : 1) {
        const uint32_t *of = d->indices + corner / 3 * 3;
        sites[triangles ? corner / 3 : d->indices[corner]] =
            (site_on_mesh){0, {of[corner % 3], of[(corner + 1) % 3], of[(corner + 2) % 3]}};
    }
    for (size_t i = each; i < each * d->instance_count; i++) {
        sites[i] = sites[i % each];
        sites[i].instance = (uint32_t)(i / each);
    }
    return sites;
}

static float *evaluate_at(const tape_normal *nodes, const site_on_mesh *sites, size_t count) {
    if (nodes->in_fragment)
        return pipeline_at_pixels(nodes->pipeline, nodes->refs, 3, sites, count,
                                  nodes->per_face ? PIXEL_AT_CENTRE : PIXEL_AT_CORNER);
    vertex_query *queries = NEW(vertex_query, count);
    for (size_t i = 0; i < count; i++)
        queries[i].at = site_corner(&sites[i], 0);
    float *values = pipeline_at_vertices(nodes->pipeline, nodes->refs, 3, queries, count);
    free(queries);
    return values;
}

vec4_array *tape_normals_evaluate(const tape_normal *nodes) {
    const gpu_draw *d = nodes->pipeline->draw;
    size_t each = nodes->per_face ? d->triangle_count : d->vertex_count, count = each * d->instance_count;
    site_on_mesh *sites = list_sites(d, nodes->per_face, each);
    float *values = evaluate_at(nodes, sites, count);
    vec4_array *normals = NEW(vec4_array, count);
    for (size_t i = 0; i < count; i++)
        dvec3_store(normals[i], dvec3_load(values + 3 * i));
    free(values);
    free(sites);
    return normals;
}
