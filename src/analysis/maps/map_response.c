#include "analysis/maps/map_response.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/maps.h"
#include "base/thresholds/roles.h"

static float *values_of(const map_response *response, size_t site, size_t pixel, size_t lookup) {
    return response->values + 4 * ((QUAD_PIXELS * site + pixel) * response->use->lookups.count + lookup);
}

static given_nodes given_of(const map_response *response) {
    const size_t count = 4 * response->use->lookups.count;
    return (given_nodes){response->nodes, count, response->values, count};
}

/* The quad is a square on the triangle, as large as a pixel is at that distance. */
static void place_quad(map_response *response, size_t site, dvec2 at) {
    const bool perspective = response->use->found->sampling.perspective;
    const dmat3 from_clip = map_use_from_clip(response->use);
    dvec3 corners[3];
    for (size_t k = 0; k < 3; k++)
        corners[k] = clip_coordinates(pixel_batch_clip(&response->batch, site, k), perspective);
    const dvec3 edges[2] = {dmat3_apply(from_clip, dvec3_sub(corners[1], corners[0])),
                            dmat3_apply(from_clip, dvec3_sub(corners[2], corners[0]))};
    const dvec3 area = dvec3_cross(edges[0], edges[1]);
    site_surface *surface = &response->surface[site];
    surface->position =
        dvec3_add_scaled(dvec3_add_scaled(dmat3_apply(from_clip, corners[0]), edges[0], at.x), edges[1], at.y);
    surface->face = dvec3_normalize(area);
    const double pixel = PIXEL_STEP * dvec3_length(from_clip.y) *
                         (perspective ? dvec3_length(surface->position) / dvec3_length(from_clip.z) : 1);
    surface->steps[0] = dvec3_scale(dvec3_normalize(edges[0]), pixel);
    surface->steps[1] = dvec3_scale(dvec3_cross(surface->face, surface->steps[0]),
                                    pixel_batch_is_anticlockwise(&response->batch) ? 1 : -1);
    pixel_quad *quad = &response->batch.quads[site];
    quad->at = at;
    for (size_t axis = 0; axis < 2; axis++)
        quad->steps[axis] =
            (dvec2){dvec3_dot(dvec3_cross(surface->steps[axis], edges[1]), area) / dvec3_dot(area, area),
                    dvec3_dot(dvec3_cross(edges[0], surface->steps[axis]), area) / dvec3_dot(area, area)};
}

static void find_tangent_frames(map_response *response, const map_site *sites) {
    const roles *found = response->use->found;
    site_on_mesh *corners = NEW(site_on_mesh, 3 * response->count);
    for (size_t i = 0; i < 3 * response->count; i++) {
        const site_on_mesh *own = &sites[i / 3].triangle;
        corners[i] =
            (site_on_mesh){own->instance, {own->corners[i % 3], own->corners[(i + 1) % 3], own->corners[(i + 2) % 3]}};
    }
    dmat3 *frames = tangent_lighting_frames(&found->tangent_space, &found->pipeline, corners, 3 * response->count);
    for (size_t i = 0; i < response->count; i++) {
        const dvec3 weights = {1 - sites[i].at.x - sites[i].at.y, sites[i].at.x, sites[i].at.y};
        const dmat3 *own = frames + 3 * i;
        const dmat3 blended = {dmat3_apply((dmat3){own[0].x, own[1].x, own[2].x}, weights),
                               dmat3_apply((dmat3){own[0].y, own[1].y, own[2].y}, weights),
                               dmat3_apply((dmat3){own[0].z, own[1].z, own[2].z}, weights)};
        response->surface[i].from_tangent = blended;
        response->surface[i].base = dvec3_normalize(blended.z);
    }
    free(frames);
    free(corners);
}

/* A base may be in another space, if the shader goes on to change that. */
static void find_bases(map_response *response) {
    const map_use *use = response->use;
    const shader_vector *base = use->normal.base;
    const dmat3 carry = base ? lighting_carry(&use->found->spaces, base->best_space, use->space) : DMAT3_IDENTITY;
    float *values = base ? pixel_batch_evaluate(&response->batch, base->refs, 3, (given_nodes){0}) : NULL;
    for (size_t i = 0; i < response->count; i++) {
        response->surface[i].base =
            base ? dvec3_normalize(dmat3_apply(carry, dvec3_load(values + 3 * i))) : (dvec3){NAN, NAN, NAN};
        response->surface[i].from_tangent = DMAT3_IDENTITY;
    }
    free(values);
}

static void read_lookups(map_response *response) {
    enum { EACH = 6 }; /* four channels, and two coordinates */
    const size_t count = response->use->lookups.count;
    ref *refs = NEW(ref, (EACH * count));
    for (size_t k = 0; k < count; k++) {
        const tape_lookup *at = response->use->lookups.items[k].at;
        memcpy(response->nodes + 4 * k, at->out, sizeof at->out);
        memcpy(refs + EACH * k, at->out, sizeof at->out);
        memcpy(refs + EACH * k + 4, at->uv, sizeof at->uv);
    }
    float *values = pixel_batch_evaluate_quads(&response->batch, refs, EACH * count, (given_nodes){0});
    for (size_t i = 0; i < QUAD_PIXELS * response->count * count; i++) {
        const size_t k = i % count, pixel = i / count % QUAD_PIXELS, site = i / count / QUAD_PIXELS;
        site_lookup *own = &response->lookups[site * count + k];
        memcpy(own->drawn[pixel], values + EACH * i, sizeof own->drawn[pixel]);
        own->coordinates[pixel] = (dvec2){values[EACH * i + 4], values[EACH * i + 5]};
    }
    free(values);
    free(refs);
}

static void reverse_quads(pixel_batch *batch) {
    for (size_t i = 0; i < 2 * batch->count; i++) {
        dvec2 *step = &batch->quads[i / 2].steps[i % 2];
        *step = (dvec2){-step->x, -step->y};
    }
}

/* `values` has one for each pixel of a quad, `stride` apart. */
static dvec3 gradient_over_quad(const site_surface *surface, const float *values, size_t stride) {
    const dvec3 sum = dvec3_add_scaled(dvec3_scale(surface->steps[0], (double)values[stride] - values[0]),
                                       surface->steps[1], (double)values[2 * stride] - values[0]);
    return dvec3_scale(sum, 1 / dvec3_dot(surface->steps[0], surface->steps[0]));
}

/* With every lookup held at its value, so that parallax and flow add no noise. A coordinate that wraps between two
 * pixels differs ahead and behind. */
static void measure_gradients(map_response *response) {
    const size_t count = response->use->lookups.count;
    ref *refs = NEW(ref, 2 * count);
    for (size_t k = 0; k < 2 * count; k++)
        refs[k] = response->use->lookups.items[k / 2].growing[k % 2];
    for (size_t i = 0; i < QUAD_PIXELS * response->count * count; i++)
        memcpy(response->values + 4 * i, map_response_lookup(response, i / count / QUAD_PIXELS, i % count)->drawn[0],
               sizeof(float[4]));
    float *ahead = pixel_batch_evaluate_quads(&response->batch, refs, 2 * count, given_of(response));
    reverse_quads(&response->batch);
    float *behind = pixel_batch_evaluate_quads(&response->batch, refs, 2 * count, given_of(response));
    reverse_quads(&response->batch);
    for (size_t site = 0; site < response->count; site++) {
        for (size_t k = 0; k < 2 * count; k++) {
            const size_t first = QUAD_PIXELS * site * 2 * count + k;
            const dvec3 forward = gradient_over_quad(&response->surface[site], ahead + first, 2 * count),
                        backward = gradient_over_quad(&response->surface[site], behind + first, 2 * count);
            const bool is_even =
                dvec3_length(dvec3_add(forward, backward)) < MOST_UNEVEN_COORDINATE * dvec3_length(forward);
            response->lookups[site * count + k / 2].gradients[k % 2] = dvec3_scale(
                dvec3_sub(forward, backward), is_even ? response->use->lookups.items[k / 2].sense[k % 2] / 2 : NAN);
        }
    }
    free(ahead);
    free(behind);
    free(refs);
}

map_response map_response_create(const map_use *use, const map_site *sites, size_t count) {
    const size_t lookups = use->lookups.count;
    map_response response = {.use = use, .count = count};
    response.surface = ARENA_NEW(&response.pool, site_surface, count);
    response.lookups = ARENA_NEW(&response.pool, site_lookup, count * lookups);
    response.nodes = ARENA_NEW(&response.pool, ref, 4 * lookups);
    response.values = ARENA_NEW(&response.pool, float, 4 * lookups * QUAD_PIXELS * count);
    site_on_mesh *triangles = ARENA_NEW(&response.pool, site_on_mesh, count);
    for (size_t i = 0; i < count; i++)
        triangles[i] = sites[i].triangle;
    response.batch = pixel_batch_create(&use->found->pipeline, FROM_INPUTS, triangles, count);
    response.batch.from_front = use->from_front;
    for (size_t i = 0; i < count; i++)
        place_quad(&response, i, sites[i].at);
    if (use->normal.in_tangent_space)
        find_tangent_frames(&response, sites);
    else
        find_bases(&response);
    read_lookups(&response);
    measure_gradients(&response);
    for (size_t k = 0; k < lookups; k++)
        map_response_restore(&response, k);
    response.drawn = map_response_normals(&response);
    return response;
}

void map_response_free(map_response *response) {
    pixel_batch_free(&response->batch);
    free(response->drawn);
    arena_free(&response->pool);
}

bool map_response_is_grey(const map_response *response, size_t lookup) {
    const float *first = map_response_lookup(response, 0, lookup)->drawn[0];
    double contrast = 0, colour = 0;
    for (size_t i = 0; i < response->count; i++) {
        const float *texel = map_response_lookup(response, i, lookup)->drawn[0];
        contrast += fabsf(texel[0] - first[0]);
        colour += fabsf(texel[0] - texel[1]) + fabsf(texel[0] - texel[2]);
    }
    const bool is_rgb = response->use->lookups.items[lookup].map.channels.of[2] != NO_CHANNEL;
    return is_rgb && colour < MOST_COLOUR_IN_GREY * contrast;
}

void map_response_restore(map_response *response, size_t lookup) {
    for (size_t i = 0; i < QUAD_PIXELS * response->count; i++)
        memcpy(values_of(response, i / QUAD_PIXELS, i % QUAD_PIXELS, lookup),
               map_response_lookup(response, i / QUAD_PIXELS, lookup)->drawn[i % QUAD_PIXELS], sizeof(float[4]));
}

static dvec2 texels_in_unit(const map_lookup *lookup) {
    if (lookup->at->is_fetch)
        return (dvec2){1, 1};
    if (!lookup->map.picture)
        return (dvec2){USUAL_MAP_SIDE, USUAL_MAP_SIDE};
    const image *whole = lookup->sampler->image;
    return (dvec2){whole->width, (double)whole->height / uniform_layers_at(lookup->sampler, 0)};
}

/* A plane through the leader's own height, which falls along u by x and along v by y. */
static void give_slopes(map_response *response, size_t leader, size_t site, dvec3 slopes) {
    const site_lookup *centre = map_response_lookup(response, site, leader);
    for (size_t k = leader; k < response->use->lookups.count; k++) {
        const map_lookup *lookup = &response->use->lookups.items[k];
        for (size_t pixel = 0; lookup->leader == leader && pixel < QUAD_PIXELS; pixel++) {
            const dvec2 at = map_response_lookup(response, site, k)->coordinates[pixel], scale = texels_in_unit(lookup);
            const double fall = slopes.x * scale.x * (at.x - centre->coordinates[0].x) +
                                slopes.y * scale.y * (at.y - centre->coordinates[0].y);
            for (size_t channel = 0; channel < 4; channel++)
                values_of(response, site, pixel, k)[channel] =
                    (float)(centre->drawn[0][channel] - (isfinite(fall) ? fall : 0));
        }
    }
}

void map_response_give(map_response *response, size_t lookup, size_t site, dvec3 texel) {
    const map_lookup *own = &response->use->lookups.items[lookup];
    if (own->kind == LOOKUP_HEIGHT) {
        give_slopes(response, lookup, site, texel);
        return;
    }
    float values[4];
    memcpy(values, map_response_lookup(response, site, lookup)->drawn[0], sizeof values);
    if (own->kind != LOOKUP_OTHER)
        map_lookup_encode(own, texel, values);
    for (size_t pixel = 0; pixel < QUAD_PIXELS; pixel++)
        memcpy(values_of(response, site, pixel, lookup), values, sizeof values);
}

void map_response_level(map_response *response, size_t lookup, float offset) {
    float mean[4] = {offset, offset, offset, offset};
    for (size_t i = 0; i < 4 * response->count; i++)
        mean[i % 4] += map_response_lookup(response, i / 4, lookup)->drawn[0][i % 4] / (float)response->count;
    for (size_t i = 0; i < QUAD_PIXELS * response->count; i++)
        memcpy(values_of(response, i / QUAD_PIXELS, i % QUAD_PIXELS, lookup), mean, sizeof mean);
}

void map_response_flatten(map_response *response) {
    for (size_t k = 0; k < response->use->lookups.count; k++) {
        const map_lookup *lookup = &response->use->lookups.items[k];
        for (size_t site = 0; lookup->leader == k && site < response->count; site++)
            map_response_give(response, k, site,
                              lookup->kind == LOOKUP_OBJECT_SPACE ? map_response_texel(response, site, k)
                                                                  : (dvec3){0, 0, 1});
    }
}

dvec3 *map_response_normals(const map_response *response) {
    float *values = pixel_batch_evaluate(&response->batch, response->use->normal.normal->refs, 3, given_of(response));
    dvec3 *normals = NEW(dvec3, response->count);
    for (size_t i = 0; i < response->count; i++)
        normals[i] = dvec3_normalize(dmat3_apply(response->surface[i].from_tangent, dvec3_load(values + 3 * i)));
    free(values);
    return normals;
}

float *map_response_colours(const map_response *response, const dvec3 *normals) {
    const ref *colours = response->use->found->vectors.colours.items, *own = response->use->normal.normal->refs;
    const size_t outputs = response->use->found->vectors.colours.count;
    const ref rgb[3] = {colours[0], colours[1 % outputs], colours[2 % outputs]};
    const tape *t = response->batch.pipeline->fragment.tape;
    if (!normals || tape_is(t, own[0], OP_CONSTANT) || tape_is(t, own[1], OP_CONSTANT) ||
        tape_is(t, own[2], OP_CONSTANT))
        return pixel_batch_evaluate(&response->batch, rgb, 3, given_of(response));
    float *values = NEW(float, 3 * QUAD_PIXELS * response->count);
    for (size_t i = 0; i < QUAD_PIXELS * response->count; i++) {
        const dmat3 to_tangent = dmat3_transpose(response->surface[i / QUAD_PIXELS].from_tangent);
        dvec3_store(values + 3 * i, dmat3_apply(to_tangent, normals[i / QUAD_PIXELS]));
    }
    float *lit = pixel_batch_evaluate(&response->batch, rgb, 3, (given_nodes){own, 3, values, 3});
    free(values);
    return lit;
}

/* For each unit of the nudge, at each site. To free(). */
static dvec3 *slopes_of_nudge(map_response *response, size_t lookup, const dvec3 *flat, dvec2 way, double nudge) {
    for (size_t site = 0; site < response->count; site++)
        map_response_give(response, lookup, site, (dvec3){nudge * way.x, nudge * way.y, 1});
    dvec3 *slopes = map_response_normals(response);
    for (size_t site = 0; site < response->count; site++) {
        slopes[site] = dvec3_scale(slope_from(flat[site], slopes[site]), 1 / nudge);
        map_response_give(response, lookup, site, (dvec3){0, 0, 1});
    }
    return slopes;
}

static bool are_all_zero(const dvec3 *slopes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (dvec3_length(slopes[i]) > LEAST_MAP_STRENGTH)
            return false;
    return true;
}

static dvec3 *slopes_along(map_response *response, size_t lookup, const dvec3 *flat, size_t axis) {
    const dvec2 way = {axis == 0, axis == 1};
    dvec3 *slopes = slopes_of_nudge(response, lookup, flat, way, MAP_NUDGE);
    if (response->use->lookups.items[lookup].kind == LOOKUP_HEIGHT || !are_all_zero(slopes, response->count))
        return slopes;
    free(slopes);
    return slopes_of_nudge(response, lookup, flat, way, WIDE_MAP_NUDGE);
}

map_tilts *map_response_tilts(map_response *response, size_t lookup, const dvec3 *flat) {
    map_tilts *tilts = NEW(map_tilts, response->count);
    for (size_t axis = 0; axis < 2; axis++) {
        dvec3 *slopes = slopes_along(response, lookup, flat, axis);
        for (size_t site = 0; site < response->count; site++)
            tilts[site].of[axis] = slopes[site];
        free(slopes);
    }
    return tilts;
}

static double one_sided_share(map_response *response, size_t lookup, const dvec3 *flat, double nudge) {
    dvec3 *ahead = slopes_of_nudge(response, lookup, flat, (dvec2){1, 1}, nudge),
          *behind = slopes_of_nudge(response, lookup, flat, (dvec2){-1, -1}, nudge);
    double tilted = 0, one_sided = 0;
    for (size_t i = 0; i < response->count; i++) {
        const double size = dvec3_length(ahead[i]);
        tilted += size > LEAST_MAP_STRENGTH;
        one_sided +=
            size > LEAST_MAP_STRENGTH && dvec3_length(dvec3_add(ahead[i], behind[i])) > MOST_UNEVEN_TILT * size;
    }
    free(ahead);
    free(behind);
    return one_sided / tilted;
}

double map_response_one_sided_share(map_response *response, size_t lookup, const dvec3 *flat) {
    const bool is_height = response->use->lookups.items[lookup].kind == LOOKUP_HEIGHT;
    return fmax(one_sided_share(response, lookup, flat, MAP_NUDGE),
                is_height ? 0 : one_sided_share(response, lookup, flat, STEEP_TEXEL));
}
