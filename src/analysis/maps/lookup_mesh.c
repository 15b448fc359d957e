/* The shader may scale, turn or flip its UVs. So each pair of components of each attribute is fitted to the lookup's
 * coordinates by least squares, and is taken for the UVs if that leaves next to nothing. */
#include "analysis/maps/lookup_mesh.h"

#include "base/thresholds/maps.h"

typedef struct {
    const stream *from;
    size_t first; /* of its two components */
} uv_attribute;

/* With a 1 after them, for the offset. */
static dvec3 uv_at_vertex(uv_attribute uvs, uint32_t vertex) {
    const instance_vertex at = {0, vertex};
    return (dvec3){stream_component(uvs.from, at, uvs.first), stream_component(uvs.from, at, uvs.first + 1), 1};
}

static dvec3 uv_at_site(uv_attribute uvs, const map_site *site) {
    const uint32_t *corners = site->triangle.corners;
    const dmat3 values = {uv_at_vertex(uvs, corners[0]), uv_at_vertex(uvs, corners[1]), uv_at_vertex(uvs, corners[2])};
    return dmat3_apply(values, (dvec3){1 - site->at.x - site->at.y, site->at.x, site->at.y});
}

/* From 0 to 1 over the map. */
static dvec2 coordinates_at(const map_response *response, size_t site, size_t lookup) {
    const map_lookup *own = &response->use->lookups.items[lookup];
    const dvec2 at = map_response_lookup(response, site, lookup)->coordinates[0];
    return own->at->is_fetch ? (dvec2){at.x / own->map.picture->width, at.y / own->map.picture->height} : at;
}

static bool fit_transform(const map_response *response, const map_site *sites, size_t lookup, uv_attribute uvs,
                          uv_transform *out) {
    dmat3 products = {0};
    dvec3 with_u = {0}, with_v = {0};
    for (size_t i = 0; i < response->count; i++) {
        const dvec3 stored = uv_at_site(uvs, &sites[i]);
        const dvec2 read = coordinates_at(response, i, lookup);
        products = dmat3_add_outer_product(products, stored, stored);
        with_u = dvec3_add_scaled(with_u, stored, read.x);
        with_v = dvec3_add_scaled(with_v, stored, read.y);
    }
    const dmat3 inverse = dmat3_inverse_transpose(products); /* which is symmetric */
    const dvec3 u = dmat3_apply(inverse, with_u), v = dmat3_apply(inverse, with_v);
    const image *picture = response->use->lookups.items[lookup].map.picture;
    double texels = 0;
    for (size_t i = 0; i < response->count; i++) {
        const dvec3 stored = uv_at_site(uvs, &sites[i]);
        const dvec2 read = coordinates_at(response, i, lookup);
        texels +=
            hypot((dvec3_dot(u, stored) - read.x) * picture->width, (dvec3_dot(v, stored) - read.y) * picture->height);
    }
    *out = (uv_transform){{u.x, v.x}, {u.y, v.y}, {u.z, v.z}};
    return texels < MOST_UV_MISS * (double)response->count;
}

/* Its `from` is NULL if none fits. */
static uv_attribute find_uvs(const map_response *response, const map_site *sites, size_t lookup, uv_transform *out) {
    const gpu_draw *d = response->use->found->pipeline.draw;
    for (const stream *from = d->streams; from < d->streams + d->stream_count; from++)
        for (size_t first = 0; !from->divisor && first + 1 < from->components; first += 2)
            if (fit_transform(response, sites, lookup, (uv_attribute){from, first}, out))
                return (uv_attribute){from, first};
    return (uv_attribute){0};
}

model_mesh lookup_mesh_create(const map_response *response, const map_site *sites, size_t lookup, arena *pool) {
    const gpu_draw *d = response->use->found->pipeline.draw;
    const sampling *s = &response->use->found->sampling;
    const uniform *sampler = response->use->lookups.items[lookup].sampler;
    model_material *material = ARENA_NEW(pool, model_material, 1);
    material->normal = (model_texture){.wrap = {sampler->wrap[0], sampler->wrap[1]}};
    const uv_attribute uvs = find_uvs(response, sites, lookup, &material->normal.transform);
    if (!uvs.from || !s->position || sampler->layers)
        return (model_mesh){0};

    model_mesh part = {.material = material, .vertex_count = d->vertex_count, .triangle_count = d->triangle_count};
    part.positions = arena_new(pool, part.vertex_count, sizeof *part.positions);
    part.normals = s->normal ? arena_new(pool, part.vertex_count, sizeof *part.normals) : NULL;
    part.uvs = arena_new(pool, part.vertex_count, sizeof *part.uvs);
    for (uint32_t i = 0; i < part.vertex_count; i++) {
        const dvec3 uv = uv_at_vertex(uvs, i);
        part.uvs[i][0] = (float)uv.x;
        part.uvs[i][1] = (float)uv.y;
        dvec3_store(part.positions[i], stream_vector(s->position, (instance_vertex){0, i}));
        if (s->normal)
            dvec3_store(part.normals[i], stream_vector(s->normal, (instance_vertex){0, i}));
    }
    const size_t corner_count = 3 * part.triangle_count;
    part.indices = ARENA_NEW(pool, uint32_t, corner_count);
    for (size_t i = 0; i < corner_count; i++)
        part.indices[i] = d->indices[s->normal_side < 0 ? corner_count - 1 - i : i];
    return part;
}
