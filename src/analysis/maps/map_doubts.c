#include "analysis/maps/map_doubts.h"

#include "base/thresholds/maps.h"

static bool leans_one_way(const map_response *response, size_t lookup) {
    dvec3 sum = {0};
    for (size_t i = 0; i < response->count; i++)
        sum = dvec3_add(sum, map_response_texel(response, i, lookup));
    return response->use->lookups.items[lookup].map.statistics.content != MAP_TANGENT_SPACE &&
           hypot(sum.x, sum.y) > MOST_MEAN_TEXEL * (double)response->count;
}

const char *map_doubt_texels(const map_response *response, size_t lookup, arena *pool) {
    const map_lookup *own = &response->use->lookups.items[lookup];
    if (!own->map.picture)
        return arena_format(pool,
                            "its map '%s' could not be recorded, so how it is read is not known; use one that is no "
                            "render target, and give a large one `normal` or `bump` in its sampler's name",
                            own->name);
    if (own->kind == LOOKUP_HEIGHT || !(map_response_is_grey(response, lookup) || leans_one_way(response, lookup)))
        return NULL;
    return arena_format(pool,
                        "'%s' is read as a normal map, but holds no normals; bind a map of normals, or if it has not "
                        "loaded yet, record a later frame with --frame",
                        own->name);
}

const char *map_doubt_collapsed(const map_response *response, size_t lookup, const site_frame *frames, arena *pool) {
    double collapsed = 0;
    for (size_t i = 0; i < response->count; i++)
        collapsed += frames[i].is_collapsed;
    if (!(collapsed > LEAST_UNCONFIRMED_SHARE * (double)response->count))
        return NULL;
    const map_lookup *own = &response->use->lookups.items[lookup];
    if (own->kind == LOOKUP_HEIGHT)
        return arena_format(pool,
                            "the heights of '%s' tilt the normal along one line only; see that one difference is along "
                            "u and the other along v",
                            own->name);
    return arena_format(pool,
                        "the red and green of '%s' tilt the normal along one line only; see that both are read, and "
                        "that the bitangent and the tangent's w are not zero",
                        own->name);
}

/* One that the normal rests on. An attribute that a mesh lacks is zero too. */
static const stream *find_zero_attribute(const map_use *use) {
    const pipeline *p = &use->found->pipeline;
    const sampling *s = &use->found->sampling;
    for (const stream *from = p->draw->streams; from < p->draw->streams + p->draw->stream_count; from++) {
        bool is_zero = from->components > 1 && use->normal.normal->attributes & probe_input_bit(&p->vertex, from->name);
        for (size_t i = 0; is_zero && i < 3 * s->count; i++)
            is_zero = dvec3_length(stream_vector(from, site_corner(&s->sites[i / 3], i % 3))) == 0;
        if (is_zero)
            return from;
    }
    return NULL;
}

static const map_lookup *find_map_with_relief(const map_use *use, double tolerance) {
    for (size_t k = 0; k < use->lookups.count; k++) {
        const map_lookup *own = &use->lookups.items[k];
        if (own->kind == LOOKUP_TANGENT_SPACE && map_either_flip_degrees(&own->map.statistics) > tolerance)
            return own;
    }
    return NULL;
}

const char *map_doubt_idle(const map_response *response, const dvec3 *flat, double tolerance, arena *pool) {
    const map_lookup *map = find_map_with_relief(response->use, tolerance);
    if (!map)
        return NULL;
    const stream *zero = find_zero_attribute(response->use);
    if (zero)
        return arena_format(pool, "its map '%s' gives no relief, and the attribute '%s' is missing or zero; supply it",
                            map->name, zero->name);
    const size_t lookup = (size_t)(map - response->use->lookups.items);
    const dvec2 first = map_response_lookup(response, 0, lookup)->coordinates[0];
    bool is_one_texel = true;
    for (size_t i = 1; i < response->count; i++) {
        const dvec2 at = map_response_lookup(response, i, lookup)->coordinates[0];
        is_one_texel &= at.x == first.x && at.y == first.y;
    }
    if (is_one_texel)
        return arena_format(pool, "its map '%s' is read at one point all over the mesh; give the mesh those UVs",
                            map->name);
    double changed = 0;
    for (size_t i = 0; i < response->count; i++)
        changed += dvec3_angle(flat[i], response->drawn[i]) > tolerance;
    if (!(changed > LEAST_WRONG_SHARE * (double)response->count))
        return NULL;
    return arena_format(pool,
                        "its map '%s' changes the normal, but not along its own u and v; see that those vary over the "
                        "mesh, and that maps' slopes are added and not multiplied",
                        map->name);
}

const char *map_doubt_tangent_space(const tangent_lighting *lighting) {
    if (lighting->leaves_a_light)
        return "it lights in tangent space, but the way to one lamp or to the eye is not taken there; multiply each by "
               "the frame";
    if (lighting->looks_up_cube)
        return "it reads a cube map by a direction in tangent space; take that back to the world first";
    if (lighting->mixes_spaces)
        return "both its texel and the way to a lamp or the eye go through the tangent frame; take only one of them to "
               "the other's space";
    return NULL;
}
