/* A map is read rightly if, at the sampled triangles:
 *  1. A flat texel gives the surface's own normal. If not, other values are tried, to name the wrong decoding.
 *  2. Red tilts the normal along the line in which the lookup's u grows, and green along that of v.
 *  3. The two signs agree with the convention that the map's texels bear out, by the audit's curl test. Both reversed
 *     is right too, since no texel can tell bumps from dents.
 *  4. Where the mesh itself has the map's relief, each channel tilts the normal towards the triangles' and not away.
 *
 * The surface's normal cannot tell apart two spaces that differ by a turn about it, so the draw is right if it is so in
 * any space that fits. */
#include "analysis/judge/judge_maps.h"

#include <stdlib.h>

#include "analysis/judge/map_frames.h"
#include "base/color.h"
#include "base/thresholds/maps.h"
#include "base/thresholds/roles.h"

typedef struct {
    map_response response;
    known_maps *known;
    double tolerance;
    arena *pool;
} map_judge;

/* NULL for a texture of which nothing was recorded. */
static const known_map *map_of(const map_judge *judge, const uniform *sampler) {
    const image *picture =
        sampler->image == judge->response.found->pipeline.draw->placeholder ? sampler->reduced : sampler->image;
    return picture ? known_maps_get(judge->known, picture) : NULL;
}

/* What a lookup gives for one component of a normal. */
static double looked_up(double component, map_encoding encoding, const uniform *sampler) {
    double stored = encoding == MAP_SIGNED ? component : 0.5 * component + 0.5;
    if (encoding == MAP_SRGB_ENCODED)
        stored = linear_to_srgb(stored);
    else if (encoding == MAP_SRGB_DECODED)
        stored = srgb_to_linear(stored);
    return sampler->srgb ? srgb_to_linear(stored) : stored;
}

/* Keeps the lookups in tangent-space maps, and those in textures that may be such. */
static void choose_lookups(map_judge *judge) {
    map_response *response = &judge->response;
    size_t kept = 0;
    for (size_t i = 0; i < response->lookups.count; i++) {
        map_lookup *lookup = &response->lookups.items[i];
        const known_map *map = map_of(judge, lookup->sampler);
        if (map && map->statistics.content != MAP_TANGENT_SPACE)
            continue;
        map_encoding encoding = map ? map->statistics.decoding.encoding : MAP_PLAIN;
        lookup->flat[0] = lookup->flat[1] = looked_up(0, encoding, lookup->sampler);
        lookup->flat[2] = encoding == MAP_TWO_CHANNEL ? 0 : looked_up(1, encoding, lookup->sampler);
        lookup->nudged = looked_up(MAP_NUDGE, encoding, lookup->sampler);
        response->lookups.items[kept++] = *lookup;
    }
    response->lookups.count = kept;
}

/* The mean degrees from the normals to their base, or with none to the triangles. */
static double mean_lean(const map_response *response, const dvec3 normals[MOST_SITES], size_t space) {
    const roles *found = response->found;
    const dmat3 carry = lighting_carry(
        &found->spaces, response->mapped->base == found->lit.base ? found->lit.base_space : space, space);
    double sum = 0, count = 0;
    for (size_t i = 0; i < found->sampling.count; i++) {
        if (!dvec3_is_finite(normals[i]))
            continue;
        dvec3 face = sampling_face(&found->sampling, i, found->spaces.items[space].from_clip);
        sum += fmin(angle_between_lines(normals[i], face),
                    angle_between_lines(normals[i], dmat3_apply(carry, response->base[i])));
        count++;
    }
    return sum / count;
}

/* The mean tilt in one direction from the triangles, in degrees. Relief has next to none, however steep. */
static double bias_of(const roles *found, const dvec3 normals[MOST_SITES], size_t space) {
    dvec3 sum = {0};
    double count = 0;
    for (size_t i = 0; i < found->sampling.count; i++) {
        if (!dvec3_is_finite(normals[i]))
            continue;
        dvec3 face = sampling_face(&found->sampling, i, found->spaces.items[space].from_clip);
        sum = dvec3_add_scaled(sum, dvec3_cross(face, normals[i]), dvec3_dot(face, normals[i]) < 0 ? -1 : 1);
        count++;
    }
    return DEGREES_PER_RADIAN * asin(fmin(dvec3_length(sum) / count, 1));
}

/* Each of these returns whether it found a fault. */
static bool find_misread_flat(const map_judge *judge, size_t space, cause *fault) {
    const map_response *response = &judge->response;
    const double lean = mean_lean(response, response->flat_normal, space);
    if (!(lean > judge->tolerance))
        return false;
    bool any_srgb = false;
    for (size_t i = 0; i < response->lookups.count; i++)
        any_srgb |= response->lookups.items[i].sampler->srgb;
    /* What the lookups would have to give, to undo each mistake. */
    const struct {
        double value;
        cause_id id;
    } mistakes[] = {
        {0.5, any_srgb ? CAUSE_SRGB : CAUSE_UNKNOWN}, {linear_to_srgb(0.5), CAUSE_SRGB}, {0, CAUSE_NOT_UNPACKED}};
    const char *message = arena_format(judge->pool, "A flat texel of the normal map tilts the normal by %.0f°.", lean);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        dvec3 normals[MOST_SITES];
        map_response_with_flat(response, mistakes[i].value, normals);
        if (mean_lean(response, normals, space) < MOST_LEAN_LEFT * lean) {
            *fault = cause_of(mistakes[i].id);
            fault->message = arena_format(judge->pool, "%s %s", fault->message, message);
            if (mistakes[i].id == CAUSE_UNKNOWN)
                *fault =
                    cause_in_words(CAUSE_UNKNOWN, message,
                                   "Store a flat normal as (0.5, 0.5, 1); `norma audit` says how the map is encoded.");
            return true;
        }
    }
    *fault = cause_in_words(CAUSE_UNKNOWN, message,
                            "Carry the texel from tangent space by the tangent, the bitangent and the normal.");
    const roles *found = response->found;
    const double bias =
        fmin(bias_of(found, response->flat_normal, space), bias_of(found, response->drawn_normal, space));
    return lean > MOST_DETAIL || (!response->mapped->base && bias > MOST_FRAME_TURN);
}

static bool find_wrong_frame(const map_judge *judge, const map_lookup *lookup, size_t space, cause *fault) {
    const known_map *map = map_of(judge, lookup->sampler);
    if (!map)
        return false;
    const frame_shares shares = map_frames_measure(&judge->response, lookup, space);
    const double degrees = map_flip_degrees(&map->statistics, shares.strength);
    if (!(degrees > judge->tolerance))
        return false;
    if (shares.turned > LEAST_TURNED_SHARE) {
        *fault = cause_in_words(CAUSE_UNKNOWN,
                                "The normal map's red and green do not tilt the normal the ways that its u and v grow.",
                                "Put the tangents in the normal's space, make them follow the coordinates at which the "
                                "map is read, and write frame * m, not m * frame.");
        return true;
    }
    if (fmin(map_frames_against(&shares, MAP_OPENGL), map_frames_against(&shares, MAP_DIRECTX)) > LEAST_MIRRORED_SHARE)
        *fault = cause_of(CAUSE_HANDEDNESS);
    else if (map->green.firm && map_frames_against(&shares, map->green.convention) > 0.5)
        *fault = cause_of(shares.by_sign[1][0] + shares.by_sign[1][1] > 0.5 ? CAUSE_RED_FLIPPED : CAUSE_GREEN_FLIPPED);
    else
        return false;
    fault->message = arena_format(judge->pool, "%s That turns its steepest normals by %.0f°.", fault->message, degrees);
    return true;
}

/* How a channel's values go with the triangles' own tilt in the direction in which that channel tilts the normal. It is
 * near 0 for detail that the mesh does not have, and NaN where the triangles have no tilt to speak of. */
static double correlation_with_mesh(const map_response *response, const map_lookup *lookup, int channel, size_t space) {
    const roles *found = response->found;
    double both = 0, of_map = 0, of_mesh = 0, count = 0;
    for (size_t i = 0; i < found->sampling.count; i++) {
        const dvec3 tilt = lookup->tilt[i][channel];
        const dvec3 face = sampling_face(&found->sampling, i, found->spaces.items[space].from_clip);
        const double side = dvec3_dot(face, response->flat_normal[i]) < 0 ? -1 : 1;
        const double by_mesh = side * dvec3_dot(face, dvec3_normalize(tilt)),
                     by_map = lookup->texel[i][channel] * dvec3_length(tilt);
        if (!(dvec3_length(tilt) > LEAST_MAP_STRENGTH) || !isfinite(by_mesh * by_map))
            continue;
        both += by_map * by_mesh;
        of_map += by_map * by_map;
        of_mesh += by_mesh * by_mesh;
        count++;
    }
    const bool is_bent =
        count >= FEWEST_RELIEF_SITES && DEGREES_PER_RADIAN * sqrt(fmin(of_map, of_mesh) / count) > DISPLACED_ANGLE;
    return is_bent ? both / sqrt(of_map * of_mesh) : (double)NAN;
}

static bool find_channel_against_mesh(const map_judge *judge, const map_lookup *lookup, size_t space, cause *fault) {
    const bool red = correlation_with_mesh(&judge->response, lookup, 0, space) < -LEAST_RELIEF_CORRELATION;
    const bool green = correlation_with_mesh(&judge->response, lookup, 1, space) < -LEAST_RELIEF_CORRELATION;
    *fault = cause_of(red && green ? CAUSE_SLOPE_SIGN : red ? CAUSE_RED_FLIPPED : CAUSE_GREEN_FLIPPED);
    return red || green;
}

static bool find_fault(const map_judge *judge, size_t space, cause *fault) {
    const map_response *response = &judge->response;
    bool found = find_misread_flat(judge, space, fault);
    for (size_t i = 0; !found && i < response->lookups.count; i++)
        found = find_wrong_frame(judge, &response->lookups.items[i], space, fault) ||
                find_channel_against_mesh(judge, &response->lookups.items[i], space, fault);
    return found;
}

/* Returns the space in which the maps are right, or else -1, with the fault in the space that fits best. A space fits
 * by the normal of a flat texel, since a few real texels can fit any space by chance. */
static int find_right_space(const map_judge *judge, cause *fault) {
    const map_response *response = &judge->response;
    const roles *found = response->found;
    if (!find_fault(judge, found->lit.space, fault))
        return (int)found->lit.space;
    const double lean = mean_lean(response, response->flat_normal, found->lit.space);
    for (size_t space = 0; space < found->spaces.count; space++) {
        if (!(found->lit.spaces >> space & 1) || space == found->lit.space)
            continue;
        const double other_lean = mean_lean(response, response->flat_normal, space);
        cause other = {0};
        if (other_lean < lean + SPACE_TIE_ANGLE && !find_fault(judge, space, &other))
            return (int)space;
        if (other_lean < lean - SPACE_TIE_ANGLE)
            *fault = other;
    }
    return -1;
}

/* Where the texels are not clear enough to fail a draw, adds a note or returns a doubt. */
static const char *weigh_unclear_conventions(const map_judge *judge, size_t space, messages *notes) {
    bool any_undecided = false;
    for (size_t i = 0; i < judge->response.lookups.count; i++) {
        const map_lookup *lookup = &judge->response.lookups.items[i];
        const known_map *map = map_of(judge, lookup->sampler);
        const frame_shares shares = map_frames_measure(&judge->response, lookup, space);
        if (!map || !(map_flip_degrees(&map->statistics, shares.strength) > judge->tolerance))
            continue;
        if (map_frames_against(&shares, map->green.convention) > 0.5)
            return "its normal map's green seems to be read upside down, though the texels show that only weakly; "
                   "negate y after unpacking, or export the map in the other convention";
        any_undecided |= map->green.convention == MAP_UNDECIDED;
    }
    if (any_undecided)
        messages_add(notes, "The normal map's texels do not show which way its green points.");
    return NULL;
}

/* Of a response that has been measured. Returns a doubt, or NULL. */
static const char *judge_response(const map_judge *judge, explanation *out) {
    const map_response *response = &judge->response;
    bool acts = false;
    for (size_t i = 0; i < response->lookups.count; i++) {
        const map_lookup *lookup = &response->lookups.items[i];
        if (map_frames_measure(response, lookup, response->found->lit.space).strength == 0)
            continue;
        if (!map_of(judge, lookup->sampler))
            return "its normal map could not be recorded, so which way it is read is not known; run with an "
                   "uncompressed 8-bit map that is no render target";
        acts = true;
    }
    if (!acts)
        return NULL;
    if (response->mapped->in_tangent_space)
        return "it lights in tangent space, where the frame of its normal map cannot be judged; carry the normal to "
               "view or world space instead";
    cause fault;
    int space = find_right_space(judge, &fault);
    if (space >= 0)
        return weigh_unclear_conventions(judge, (size_t)space, &out->notes);
    LIST_ADD(out->causes, fault);
    return NULL;
}

/* Flags the response's lookups by their first nodes, and returns whether any was not flagged before. */
static bool mark_lookups(const map_response *response, bool *is_judged) {
    bool any_new = false;
    for (size_t i = 0; i < response->lookups.count; i++) {
        any_new |= !is_judged[response->lookups.items[i].at->out[0]];
        is_judged[response->lookups.items[i].at->out[0]] = true;
    }
    return any_new;
}

map_verdict judge_maps(const roles *found, double tolerance, known_maps *known, explanation *out) {
    map_verdict verdict = {0};
    const size_t earlier = out->causes.count;
    bool *is_judged = NEW(bool, found->pipeline.fragment.tape->nodes.count);
    for (size_t i = 0; i < found->lit.mapped_count && !verdict.faulty; i++) {
        map_judge judge = {map_response_create(found, &found->lit.mapped[i]), known, tolerance, &out->pool};
        choose_lookups(&judge);
        if (mark_lookups(&judge.response, is_judged)) {
            map_response_measure(&judge.response);
            const char *doubt = judge_response(&judge, out);
            verdict.doubt = verdict.doubt ? verdict.doubt : doubt;
            verdict.faulty = out->causes.count > earlier ? found->lit.mapped[i].normal : NULL;
        }
        map_response_free(&judge.response);
    }
    free(is_judged);
    return verdict;
}
