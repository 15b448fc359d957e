/* A fragment shader has only what its vertices hand it. So besides the exact normal at its pixel, it may rightly give
 * the blend of right vertex normals, a map decoded in their blended frame, or its triangle's own normal.
 *
 * This file predicts each of those at the pixels that are over the tolerance. A prediction fits if the pixels that
 * miss it too are few enough to pass the fault rule. One prediction must fit the whole draw. */
#include <stdlib.h>

#include "analysis/judge/private.h"

/* A vertex shader may hand on its normal at any of these lengths, and each weights the corners differently. The rest
 * are the ways to decode a map. */
typedef enum {
    UNIT_IN_WORLD,
    UNIT_IN_OBJECT,
    UNIT_ALONG_BASE_NORMAL,
    BITANGENT_AT_PIXEL,
    BITANGENT_AT_VERTEX,
    FACE,
} pixel_model;

typedef struct {
    const judge_opts *opts;
    const judgement *found;
    normal_field field;
    pixel_model how;
} pixel_prediction;

static dvec3 face_normal(const judge_opts *opts, const uint32_t *corners) {
    vec4_array *positions = surface_facts_of(opts->surface)->positions;
    dmat3 to_world = draw_position_to_world(opts->draw, opts->cam).linear;
    dvec3 first = dvec3_load(positions[corners[0]]);
    double side = draw_winding_side(opts->draw, corners[0]);
    return dvec3_scale(dvec3_cross(dmat3_apply(to_world, dvec3_sub(dvec3_load(positions[corners[1]]), first)),
                                   dmat3_apply(to_world, dvec3_sub(dvec3_load(positions[corners[2]]), first))),
                       side);
}

static bool is_edge_on(const judge_opts *opts, const uint32_t *corners) {
    const camera *cam = opts->cam;
    dvec3 place = affine_apply(draw_position_to_world(opts->draw, cam),
                               dvec3_load(surface_facts_of(opts->surface)->positions[corners[0]]));
    dvec3 sight = dvec3_sub(cam->height > 0 ? cam->target : place, cam->eye);
    return fabs(dvec3_dot(dvec3_normalize(face_normal(opts, corners)), dvec3_normalize(sight))) < EDGE_ON_COSINE;
}

static dvec2 blend_uvs(const draw *d, const uint32_t *corners, const double weights[3]) {
    dvec2 uv = {0};
    for (size_t k = 0; k < 3; k++) {
        const float *own = d->base->mesh->vertices[corners[k]].uv;
        uv = (dvec2){uv.x + weights[k] * own[0], uv.y + weights[k] * own[1]};
    }
    return uv;
}

/* There a shader may as well clamp as wrap. */
static bool is_on_last_texel(const image *map, dvec2 uv) {
    return fabs(uv.x - round(uv.x)) * map->width < 1 || fabs(uv.y - round(uv.y)) * map->height < 1;
}

static dvec3 blend_normals(const pixel_prediction *a, const float (*normals)[3], const uint32_t *corners,
                           const double weights[3]) {
    const draw *d = a->opts->draw;
    dvec3 sum = {0};
    for (size_t k = 0; k < 3; k++) {
        dvec3 normal = dvec3_load(normals[corners[k]]), own = dmat3_apply_transposed(d->transform.linear, normal);
        double size = a->how == UNIT_IN_OBJECT ? dvec3_length(own)
                      : a->how == UNIT_ALONG_BASE_NORMAL
                          ? dvec3_dot(own, dvec3_load(d->base->mesh->vertices[corners[k]].normal))
                          : 1;
        if (dvec3_is_finite(normal))
            sum = dvec3_add_scaled(sum, normal, weights[k] / size);
    }
    return sum;
}

static dvec3 decode_map(const pixel_prediction *a, const normal_map *map, const uint32_t *corners,
                        const double weights[3]) {
    corner_frame sum = {0};
    dvec3 bitangent = {0};
    for (size_t k = 0; k < 3; k++) {
        corner_frame own = surface_corner_frame(a->opts->surface, corners[k], dvec3_load(a->field.want[corners[k]]));
        sum = corner_frame_add(sum, own, weights[k]);
        bitangent = dvec3_add_scaled(bitangent, dvec3_cross(own.normal, own.tangent), weights[k] * own.handedness);
    }
    dmat3 frame = corner_frame_matrix(sum);
    if (a->how == BITANGENT_AT_VERTEX)
        frame.y = bitangent;
    return dmat3_apply(frame,
                       normal_map_decode(map, normal_map_texel(map, blend_uvs(a->opts->draw, corners, weights))));
}

/* `exact` may be NULL. Otherwise the field's slack must be earned, by being nearer to it than those normals are. */
static bool fits(const pixel_prediction *a, const float (*exact)[3]) {
    const samples *set = &a->found->set;
    const pixel_samples *pixels = a->found->pixels;
    nearness sum = {0};
    for (size_t i = 0, part = 0, over = 0; i < set->count; i++) {
        while (pixels->part_starts[part + 1] <= i)
            part++;
        if (!(set->angles[i] > a->opts->tolerance) && !exact)
            continue;
        const mesh_sample *seen = &pixels->seen[i];
        const uint32_t *corners = &a->opts->draw->base->mesh->indices[3 * (size_t)seen->triangle];
        const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
        const normal_map map = draw_normal_map(a->opts->draw, part);
        bool mapped = map.image && (a->how == BITANGENT_AT_PIXEL || a->how == BITANGENT_AT_VERTEX);
        dvec3 got = dvec3_load(set->got[i]), want = a->how == FACE ? face_normal(a->opts, corners)
                                                    : mapped       ? decode_map(a, &map, corners, weights)
                                                                   : blend_normals(a, a->field.want, corners, weights);
        double slack = 0;
        for (size_t k = 0; k < 3 && a->how != FACE; k++)
            slack = fmax(slack, a->field.slack[corners[k]]);
        if (exact && !mapped)
            nearness_add(&sum, got, blend_normals(a, exact, corners, weights), want, a->opts->tolerance);
        over += set->angles[i] > a->opts->tolerance && !(dvec3_angle(got, want) <= a->opts->tolerance + slack) &&
                !is_edge_on(a->opts, corners) &&
                !(mapped && is_on_last_texel(map.image, blend_uvs(a->opts->draw, corners, weights)));
        if (fault_by_share(over, a->found->figures.count))
            return false;
    }
    return !exact || a->how >= BITANGENT_AT_PIXEL || nearness_earns_slack(sum);
}

/* The control works at vertices. Each gets the field's normal, plus the mean error of the pixels on its triangles. */
static bool is_biased(const pixel_prediction *a) {
    const size_t count = draw_vertex_count(a->opts->draw);
    const samples *set = &a->found->set;
    vec4_array *sums = NEW(vec4_array, count); /* the fourth is the weight */
    for (size_t i = 0; i < set->count; i++) {
        const mesh_sample *seen = &a->found->pixels->seen[i];
        const uint32_t *corners = &a->opts->draw->base->mesh->indices[3 * (size_t)seen->triangle];
        const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
        const dvec3 off = dvec3_sub(dvec3_normalize(dvec3_load(set->got[i])),
                                    dvec3_normalize(blend_normals(a, a->field.want, corners, weights)));
        for (size_t k = 0; k < 3 && !isnan(set->angles[i]) && dvec3_is_finite(off); k++) {
            dvec3_store(sums[corners[k]], dvec3_add(dvec3_load(sums[corners[k]]), off));
            sums[corners[k]][3]++;
        }
    }
    for (size_t i = 0; i < count; i++)
        dvec3_store(sums[i], dvec3_add_scaled(dvec3_load(a->field.want[i]), dvec3_load(sums[i]), 1 / sums[i][3]));
    const bool biased = control_finds_bias(a->opts, &a->field, (const vec4_array *)sums);
    free(sums);
    return biased;
}

static bool fits_field(const judge_opts *opts, judgement *found, normal_field field, const float (*exact)[3]) {
    if (!field.want)
        return false;
    pixel_prediction a = {opts, found, field_with_creases(opts, field, &found->pool), UNIT_IN_WORLD};
    bool mapped = draw_has_normal_map(opts->draw);
    for (a.how = mapped ? BITANGENT_AT_PIXEL : UNIT_IN_WORLD; a.how < (mapped ? FACE : BITANGENT_AT_PIXEL); a.how++) {
        if (!fits(&a, exact) || (field.slack && !mapped && is_biased(&a)))
            continue;
        found->resolution = control_resolution(opts, field.slack);
        return true;
    }
    return false;
}

void pixels_find_allowance(const judge_opts *opts, judgement *found) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    const draw *d = opts->draw;
    bool mapped = draw_has_normal_map(d);
    if (found->figures.invalid || (d->detail.relief && !mapped) ||
        (mapped && (d->detail.map.object_space || !d->detail.engine_frame)))
        return;
    normal_field reference = field_of_reference(opts, &found->pool);
    const bool needs_earning = facts->triangles_because == BECAUSE_OF_STEPS || facts->stored.is_error;
    if (fits_field(opts, found, reference, needs_earning ? (const float(*)[3])facts->exact : NULL))
        found->allowance = ALLOWANCE_BLENDED;
    else if (!mapped && fits(&(pixel_prediction){opts, found, reference, FACE}, NULL))
        found->allowance = ALLOWANCE_FACES;
    for (footprint size = 0; size <= FOOTPRINT_TEXEL && !found->allowance; size++) {
        const normal_field averaged = field_of_footprint(opts, reference, size, &found->pool);
        if (fits_field(opts, found, averaged, averaged.smooths_facets ? NULL : reference.want)) {
            found->allowance = ALLOWANCE_FOOTPRINT;
            found->footprint = size;
            found->passes_stale = !field_rejects_stale(opts, &averaged);
        }
    }
    for (size_t k = 0; k < COUNT_OF(facts->weights_held) && !found->allowance; k++) {
        const normal_field stock = {.want = (const float(*)[3])facts->weights_held[k], .slack = reference.slack};
        if (fits_field(opts, found, stock, NULL))
            found->allowance = ALLOWANCE_WEIGHTS;
    }
}
