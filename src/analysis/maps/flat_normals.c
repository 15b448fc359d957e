/* A shader may add waves to a map, or bend its normals to the sky, so a lean is no fault by itself. Each known
 * misreading is undone in turn, in one lookup, in one texture and in all. It is the cause if the lean holds just as
 * much of it as it would make, whatever else the lean holds. */
#include "analysis/maps/flat_normals.h"

#include <stdlib.h>

#include "base/thresholds/maps.h"
#include "base/thresholds/roles.h"
#include "draw/roles/facing.h"

typedef struct {
    map_use *use;
    map_response *response;
    const dvec3 *wanted;
    dvec3 *flat; /* under the use's readings */
} lean_search;

/* A sheet may be lit on either side, so normals are compared as lines. */
static dvec3 turned_to(dvec3 normal, dvec3 side) { return dvec3_scale(normal, sign_of(dvec3_dot(normal, side))); }

dvec3 *flat_normals_wanted(const map_response *response) {
    const map_use *use = response->use;
    const double side = facing_lit_side(use->found, use->normal.normal, map_use_from_clip(use));
    dvec3 *wanted = NEW(dvec3, response->count);
    for (size_t i = 0; i < response->count; i++) {
        const dvec3 base = response->surface[i].base, face = dvec3_scale(response->surface[i].face, side);
        wanted[i] = dvec3_is_finite(base) ? turned_to(base, face) : face;
    }
    return wanted;
}

static dvec3 *flat_normals_of(map_response *response) {
    map_response_flatten(response);
    return map_response_normals(response);
}

typedef struct {
    double mean;   /* degrees */
    double common; /* the degrees of it that are in one direction. Relief has next to none, however steep */
    double side;   /* the mean cosine */
} lean_statistics;

static lean_statistics measure_lean(const dvec3 *normals, const dvec3 *wanted, size_t count) {
    lean_statistics sum = {0};
    dvec3 twist = {0};
    double counted = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(dvec3_dot(normals[i], wanted[i])))
            continue;
        sum.mean += angle_between_lines(normals[i], wanted[i]);
        sum.side += dvec3_dot(normals[i], wanted[i]);
        twist = dvec3_add(twist, dvec3_cross(turned_to(wanted[i], normals[i]), normals[i]));
        counted++;
    }
    return (lean_statistics){sum.mean / counted, DEGREES_PER_RADIAN * asin(fmin(dvec3_length(twist) / counted, 1)),
                             sum.side / counted};
}

/* How much of the way from `from` to `to` the normals have gone: 0 if none of it, and 1 if all. */
static double gain_along(const dvec3 *normals, const dvec3 *from, const dvec3 *to, size_t count) {
    double along = 0, whole = 0;
    for (size_t i = 0; i < count; i++) {
        const dvec3 way = dvec3_sub(to[i], from[i]), gone = dvec3_sub(turned_to(normals[i], to[i]), from[i]);
        if (!isfinite(dvec3_dot(way, gone)))
            continue;
        along += dvec3_dot(way, gone);
        whole += dvec3_dot(way, way);
    }
    return along / whole;
}

static bool is_normal_map(const map_lookup *lookup) {
    return lookup->kind == LOOKUP_TANGENT_SPACE || lookup->kind == LOOKUP_OBJECT_SPACE;
}

typedef enum { OF_ALL, OF_TEXTURE, OF_LOOKUP, EXTENT_COUNT } reading_extent;

typedef struct {
    texel_reading reading;
    size_t lookup;
    reading_extent extent;
    double left; /* the mean lean under it */
} misreading;

/* Returns how many lookups it sets, or 0 if `lookup` is not the first of them. */
static size_t set_readings(map_use *use, misreading tried) {
    const map_lookup *own = &use->lookups.items[tried.lookup];
    size_t count = 0, earlier = 0;
    for (size_t k = 0; k < use->lookups.count; k++) {
        map_lookup *other = &use->lookups.items[k];
        const bool is_set =
            other->kind == own->kind && (tried.extent == OF_ALL || k == tried.lookup ||
                                         (tried.extent == OF_TEXTURE && other->sampler == own->sampler));
        other->reading = is_set ? tried.reading : (texel_reading){0};
        count += is_set;
        earlier += is_set && k < tried.lookup;
    }
    return earlier ? 0 : count;
}

static void try_misreading(const lean_search *search, misreading tried, double tolerance, misreading *best) {
    const size_t count = search->response->count;
    set_readings(search->use, tried);
    dvec3 *mended = flat_normals_of(search->response);
    const lean_statistics lean = measure_lean(mended, search->wanted, count);
    const double gain = gain_along(search->wanted, search->flat, mended, count);
    tried.left = lean.mean;
    /* Among so many readings, one may go part of the way by chance. */
    const bool leaves_only_detail = lean.common < MOST_COMMON_TILT && (!tried.reading.negated || lean.side > 0);
    if (gain > LEAST_MISREADING_GAIN && gain < MOST_MISREADING_GAIN && tried.left < best->left - SAME_ANGLE &&
        leaves_only_detail && measure_lean(mended, search->flat, count).mean > tolerance)
        *best = tried;
    free(mended);
}

/* A flat texel shows only which channel holds z. */
static void try_readings_of(const lean_search *search, misreading tried, double tolerance, misreading *best) {
    const bool is_whole = search->use->lookups.items[tried.lookup].kind == LOOKUP_OBJECT_SPACE;
    for (texel_transfer transfer = TRANSFER_PACKED; transfer < TRANSFER_COUNT; transfer++) {
        tried.reading = (texel_reading){.transfer = transfer};
        try_misreading(search, tried, tolerance, best);
    }
    for (int order = 0; order < (is_whole ? TEXEL_ORDER_COUNT : 3); order++) {
        for (int negated = !order; negated < (is_whole ? 8 : 1); negated++) {
            tried.reading = (texel_reading){TRANSFER_AS_DRAWN, (uint8_t)order, (uint8_t)negated};
            try_misreading(search, tried, tolerance, best);
        }
    }
}

static bool find_misreading(lean_search *search, double tolerance, flat_lean *lean) {
    map_use *use = search->use;
    misreading best = {.left = lean->degrees};
    for (size_t k = 0; k < use->lookups.count; k++) {
        size_t last_count = 0;
        for (reading_extent extent = OF_ALL; is_normal_map(&use->lookups.items[k]) && extent < EXTENT_COUNT; extent++) {
            const misreading tried = {.lookup = k, .extent = extent};
            const size_t count = set_readings(use, tried);
            if (count && count != last_count)
                try_readings_of(search, tried, tolerance, &best);
            last_count = count;
        }
    }
    if (use->lookups.count)
        set_readings(use, best);
    if (best.left == lean->degrees)
        return false;
    free(search->flat);
    search->flat = flat_normals_of(search->response);
    lean->misread = best.lookup;
    return true;
}

/* Of all the tangent-space maps together. To free(). */
static map_tilts *sum_tilts(const lean_search *search) {
    const size_t count = search->response->count;
    map_tilts *sums = NEW(map_tilts, count);
    map_response_flatten(search->response);
    for (size_t k = 0; k < search->use->lookups.count; k++) {
        if (search->use->lookups.items[k].kind != LOOKUP_TANGENT_SPACE)
            continue;
        map_tilts *own = map_response_tilts(search->response, k, search->flat);
        for (size_t i = 0; i < 2 * count; i++)
            sums[i / 2].of[i % 2] = dvec3_add(sums[i / 2].of[i % 2], own[i / 2].of[i % 2]);
        free(own);
    }
    return sums;
}

/* Whether the transpose of the frame that the maps are read in has the surface's normal for its z. */
static bool is_transposed(const lean_search *search, double lean) {
    const size_t count = search->response->count;
    map_tilts *tilts = sum_tilts(search);
    dvec3 *normals = NEW(dvec3, count);
    double least = INFINITY;
    for (unsigned signs = 0; signs < 4; signs++) {
        for (size_t i = 0; i < count; i++)
            normals[i] =
                dvec3_normalize((dvec3){dvec3_normalize(tilts[i].of[0]).z * (signs & 1 ? -1 : 1),
                                        dvec3_normalize(tilts[i].of[1]).z * (signs & 2 ? -1 : 1), search->flat[i].z});
        least = fmin(least, measure_lean(normals, search->wanted, count).mean);
    }
    free(normals);
    free(tilts);
    return least < MOST_LEAN_LEFT * lean;
}

/* The node itself, unless it is a component of normalize(). */
static ref before_normalising(const tape *t, ref r) {
    const tape_node *node = tape_at(t, r);
    for (size_t k = 0; node->op == OP_MUL && k < 2; k++)
        if (tape_is(t, node->operands[k], OP_RSQRT))
            return node->operands[1 - k];
    return r;
}

static bool is_along(const tape *t, const ref *refs, const shader_vector *v) {
    bool is_same = true;
    for (size_t k = 0; k < 3; k++)
        is_same &= before_normalising(t, refs[k]) == before_normalising(t, v->refs[k]);
    return is_same;
}

/* As `texel * frame` gives it: z is the product with the frame's normal, whether or not the frame is square. */
static bool is_product_with_frame(const map_use *use) {
    const tape *t = use->found->pipeline.fragment.tape;
    const tape_node *z = tape_at(t, before_normalising(t, use->normal.normal->refs[2]));
    const tape_dot_product *dot = z->op == OP_DOT ? &t->dots.items[z->detail] : NULL;
    const shader_vector *base = use->normal.base;
    return dot && base && (is_along(t, dot->a, base) || is_along(t, dot->b, base));
}

static bool is_constant(const dvec3 *normals, size_t count) {
    bool is_same = true;
    for (size_t i = 1; i < count; i++)
        is_same &= !(dvec3_angle(normals[i], normals[0]) > SAME_ANGLE);
    return is_same;
}

static void change_kind(lean_search *search, const bool *among, lookup_kind kind) {
    for (size_t k = 0; k < search->use->lookups.count; k++)
        if (among[k])
            search->use->lookups.items[k].kind = kind;
    free(search->flat);
    search->flat = flat_normals_of(search->response);
}

/* Flat texels give one normal all over a surface that is not flat. That is right if the map has the surface's own
 * slopes, as a terrain's does: its texels then only look like a tangent-space map's. */
static lean_kind judge_as_object_space(lean_search *search, double tolerance, flat_lean *lean) {
    const size_t count = search->response->count;
    bool *is_tangent = NEW(bool, search->use->lookups.count);
    for (size_t k = 0; k < search->use->lookups.count; k++)
        is_tangent[k] = search->use->lookups.items[k].kind == LOOKUP_TANGENT_SPACE;
    dvec3 *level = flat_normals_of(search->response), *faces = NEW(dvec3, count);
    for (size_t i = 0; i < count; i++)
        faces[i] = turned_to(search->wanted[i], level[i]);
    change_kind(search, is_tangent, LOOKUP_OBJECT_SPACE);
    flat_lean whole = {.degrees = measure_lean(search->flat, search->wanted, count).mean};
    lean_kind kind = find_misreading(search, tolerance, &whole) ? LEAN_MISREAD : LEAN_NONE;
    if (gain_along(search->flat, level, faces, count) > NO_MAP_GAIN) {
        *lean = whole;
    } else {
        set_readings(search->use, (misreading){0});
        change_kind(search, is_tangent, LOOKUP_TANGENT_SPACE);
        kind = LEAN_NO_FRAME;
    }
    free(faces);
    free(level);
    free(is_tangent);
    return kind;
}

static bool has_kind(const map_use *use, lookup_kind kind) {
    for (size_t k = 0; k < use->lookups.count; k++)
        if (use->lookups.items[k].kind == kind)
            return true;
    return false;
}

/* Only where the eye sees the side that the base is on, since a shader may turn its normal to the other side's. Along
 * the outline a smooth base and its triangle disagree on that. */
static bool points_inward(const lean_search *search) {
    const map_response *response = search->response;
    const roles *found = search->use->found;
    const dmat3 from_clip = map_use_from_clip(search->use);
    const double front = -sign_of(dmat3_determinant(from_clip)) * (found->pipeline.draw->clockwise ? -1 : 1);
    double seen = 0, inward = 0;
    for (size_t i = 0; i < response->count; i++) {
        const site_surface *at = &response->surface[i];
        const dvec3 away = found->sampling.perspective ? at->position : from_clip.z;
        const bool is_on_outline = !(dvec3_dot(at->base, at->face) * dvec3_dot(at->face, away) < 0);
        if (is_on_outline || !(dvec3_dot(at->base, away) < 0) ||
            (front * dvec3_dot(at->face, away) < 0) != search->use->from_front)
            continue;
        seen++;
        inward += dvec3_dot(search->flat[i], at->base) < 0;
    }
    return inward > LEAST_WRONG_SHARE * fmax(seen, LEAST_UNCONFIRMED_SHARE * (double)response->count);
}

/* A lean along the tangent or the bitangent goes every way round a solid. These are its degrees in the frame of u and
 * v. */
static double common_lean_in_frame(const lean_search *search, const dvec3 *normals) {
    const map_response *response = search->response;
    size_t lookup = 0;
    while (lookup < search->use->lookups.count && search->use->lookups.items[lookup].kind != LOOKUP_TANGENT_SPACE)
        lookup++;
    dvec2 sum = {0};
    for (size_t i = 0; lookup < search->use->lookups.count && i < response->count; i++) {
        const dvec3 *gradients = map_response_lookup(response, i, lookup)->gradients;
        const dvec3 tilt = dvec3_reject(normals[i], search->wanted[i]);
        const dvec2 own = {dvec3_dot(tilt, dvec3_normalize(gradients[0])),
                           dvec3_dot(tilt, dvec3_normalize(gradients[1]))};
        if (isfinite(own.x + own.y))
            sum = (dvec2){sum.x + own.x, sum.y + own.y};
    }
    return DEGREES_PER_RADIAN * asin(fmin(hypot(sum.x, sum.y) / (double)response->count, 1));
}

static double common_lean(const lean_search *search, const dvec3 *normals) {
    return fmax(measure_lean(normals, search->wanted, search->response->count).common,
                common_lean_in_frame(search, normals));
}

static bool is_lost_when_flat(const lean_search *search) {
    double lost = 0;
    for (size_t i = 0; i < search->response->count; i++)
        lost += dvec3_is_finite(search->response->drawn[i]) && !dvec3_is_finite(search->flat[i]);
    return lost > LEAST_UNCONFIRMED_SHARE * (double)search->response->count;
}

static double lean_when_level(const lean_search *search, size_t lookup, float offset) {
    map_response_flatten(search->response);
    map_response_level(search->response, lookup, offset);
    dvec3 *level = map_response_normals(search->response);
    const double degrees = measure_lean(level, search->wanted, search->response->count).mean;
    free(level);
    return degrees;
}

/* Detail that has a source of its own stays when a phase is level, and is gone at one end of a mask. A height that is
 * taken for a tilt leaves the normal alone only in the middle. */
static bool find_height_that_tilts(const lean_search *search, flat_lean *lean) {
    const double least = MOST_LEAN_LEFT * lean->degrees;
    for (size_t k = 0; lean->degrees > MOST_COMMON_TILT && k < search->use->lookups.count; k++) {
        const map_lookup *own = &search->use->lookups.items[k];
        if (own->kind != LOOKUP_OTHER || !own->map.picture ||
            (own->axes_read > 1 && !map_response_is_grey(search->response, k)))
            continue;
        if (lean_when_level(search, k, 0) < least && lean_when_level(search, k, -0.5f) > least &&
            lean_when_level(search, k, 0.5f) > least) {
            lean->misread = k;
            return true;
        }
    }
    return false;
}

static lean_kind explain_lean(lean_search *search, double tolerance, flat_lean *lean) {
    const size_t count = search->response->count;
    const bool has_base = search->use->normal.base || search->use->normal.in_tangent_space;
    if (is_lost_when_flat(search))
        return LEAN_LOST;
    if (!(lean->degrees > tolerance))
        return LEAN_NONE;
    if (find_misreading(search, tolerance, lean))
        return LEAN_MISREAD;
    if (is_transposed(search, lean->degrees) || is_product_with_frame(search->use))
        return LEAN_TRANSPOSED;
    if (!has_base && lean->degrees > MOST_COMMON_TILT && has_kind(search->use, LOOKUP_TANGENT_SPACE) &&
        is_constant(search->flat, count)) {
        const lean_kind kind = judge_as_object_space(search, tolerance, lean);
        if (kind != LEAN_NONE)
            return kind;
    }
    if (lean->degrees > MOST_DETAIL)
        return LEAN_UNEXPLAINED;
    const double common = fmin(common_lean(search, search->flat), common_lean(search, search->response->drawn));
    if (!(common > MOST_COMMON_TILT))
        return find_height_that_tilts(search, lean) ? LEAN_BY_HEIGHT : LEAN_NONE;
    return has_kind(search->use, LOOKUP_OBJECT_SPACE) ? LEAN_UNEXPLAINED : LEAN_DOUBTFUL;
}

flat_lean flat_normals_judge(map_use *use, map_response *response, double tolerance) {
    dvec3 *wanted = flat_normals_wanted(response);
    lean_search search = {use, response, wanted, flat_normals_of(response)};
    flat_lean lean = {.degrees = measure_lean(search.flat, wanted, response->count).mean};
    lean.kind = explain_lean(&search, tolerance, &lean);
    if (lean.kind == LEAN_NONE && points_inward(&search))
        lean.kind = LEAN_INWARD;
    use->is_misplaced = lean.kind == LEAN_TRANSPOSED || lean.kind == LEAN_NO_FRAME || lean.kind == LEAN_INWARD ||
                        lean.kind == LEAN_UNEXPLAINED;
    lean.left = measure_lean(search.flat, wanted, response->count).mean;
    for (size_t i = 0; i < response->count; i++)
        wanted[i] = response->surface[i].face;
    lean.off_faces = measure_lean(search.flat, wanted, response->count).mean;
    free(search.flat);
    free(wanted);
    return lean;
}
