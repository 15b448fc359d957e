/* A frame is wrong if it is turned one way all over the mesh, or if on some part it is turned further than the rest
 * scatter, or has other signs than the map's convention allows. Both signs reversed are allowed, since no texel can
 * tell bumps from dents.
 *
 * Tangents are averaged at vertices, so a right one can be far from an odd triangle's own. A small part is therefore
 * turned only if it is so at all three corners of its triangles. */
#include "analysis/maps/frame_faults.h"

#include <stdlib.h>

#include "base/thresholds/maps.h"

/* How a site's frame differs from the right one: the bits of the reversed axes, or that it is turned. */
enum { FRAME_RIGHT = 0, FRAME_TURNED = 4, FRAME_KINDS };

typedef struct {
    unsigned right_signs; /* a bit for each axis that is against its coordinate */
    double most_turn;
} frame_standard;

static unsigned signs_of(const site_frame *frame) { return frame->against[0] | (unsigned)frame->against[1] << 1; }

static double worst_turn(const site_frame *frame) { return fmax(fabs(frame->turns[0]), fabs(frame->turns[1])); }

static bool is_nearly_straight(const site_frame *frame) {
    return frame->strength > 0 && worst_turn(frame) < GROSS_FRAME_TURN;
}

static unsigned kind_of(const site_frame *frame, frame_standard standard) {
    const unsigned reversed = signs_of(frame) ^ standard.right_signs;
    if (reversed && worst_turn(frame) < GROSS_FRAME_TURN)
        return reversed;
    return (reversed ? 90 : worst_turn(frame)) > standard.most_turn ? FRAME_TURNED : FRAME_RIGHT;
}

/* Returns how many sites count. */
static double classify(const site_frame *frames, size_t count, frame_standard standard, unsigned *kinds) {
    double counted = 0;
    for (size_t i = 0; i < count; i++) {
        kinds[i] = frames[i].strength > 0 ? kind_of(&frames[i], standard) : FRAME_RIGHT;
        counted += frames[i].strength > 0;
    }
    return counted;
}

/* The commonest of those that the convention allows. Where none is there, red goes with u on the front, and
 * against it on the back, where a bump is a dent. */
static unsigned choose_right_signs(const site_frame *frames, size_t count, map_convention convention, bool shows_back) {
    size_t uses[4] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) {
        uses[signs_of(&frames[i])] += is_nearly_straight(&frames[i]);
        total += frames[i].strength > 0;
    }
    unsigned best = (convention == MAP_DIRECTX ? 2u : 0u) ^ (shows_back ? 3u : 0u);
    for (unsigned signs = 0; signs < 4; signs++) {
        const map_convention own = signs == 0 || signs == 3 ? MAP_OPENGL : MAP_DIRECTX;
        if (own != map_opposite(convention) && uses[signs] > uses[best] &&
            (double)uses[signs] > LEAST_WRONG_SHARE * (double)total)
            best = signs;
    }
    return best;
}

typedef struct {
    double common;  /* the mean turn, of the axis that has the greater */
    double scatter; /* the mean difference between the turns of neighbouring triangles, which a fault hardly changes */
} turn_statistics;

static turn_statistics measure_turns(const site_frame *frames, size_t count) {
    double sums[2] = {0}, differences = 0, sites = 0;
    for (size_t i = 0; i < count; i++) {
        const site_frame *own = &frames[i], *neighbour = &frames[i ^ 1];
        if (!is_nearly_straight(own) || !is_nearly_straight(neighbour))
            continue;
        sums[0] += own->turns[0];
        sums[1] += own->turns[1];
        differences += fmax(fabs(own->turns[0] - neighbour->turns[0]), fabs(own->turns[1] - neighbour->turns[1]));
        sites++;
    }
    return sites > 0 ? (turn_statistics){fmax(fabs(sums[0]), fabs(sums[1])) / sites, differences / sites}
                     : (turn_statistics){0};
}

/* Takes a turned site back to FRAME_RIGHT if some corner of its triangle is right. */
static void confirm_at_corners(const map_use *use, const map_site *sites, size_t count, size_t lookup,
                               frame_standard standard, unsigned *kinds) {
    static const dvec2 near_corners[3] = {{0.05, 0.05}, {0.9, 0.05}, {0.05, 0.9}};
    LIST(map_site) corners = {0};
    for (size_t i = 0; i < 3 * count; i++)
        if (kinds[i / 3] == FRAME_TURNED)
            LIST_ADD(corners, (map_site){sites[i / 3].triangle, near_corners[i % 3]});
    if (!corners.count)
        return;
    map_response response = map_response_create(use, corners.items, corners.count);
    map_response_flatten(&response);
    dvec3 *flat = map_response_normals(&response);
    site_frame *frames = map_frames_measure(&response, lookup, flat);
    for (size_t i = 0, next = 0; i < count; i++) {
        const bool is_turned = kinds[i] == FRAME_TURNED;
        for (size_t k = 0; is_turned && k < 3; k++, next++)
            if (frames[next].strength > 0 && kind_of(&frames[next], standard) == FRAME_RIGHT)
                kinds[i] = FRAME_RIGHT;
    }
    free(frames);
    free(flat);
    map_response_free(&response);
    free(corners.items);
}

/* The kind that most sites have, of those that are wrong, and how many do. */
static unsigned commonest_wrong_kind(const unsigned *kinds, size_t count, double *sites) {
    size_t uses[FRAME_KINDS] = {0};
    for (size_t i = 0; i < count; i++)
        uses[kinds[i]]++;
    unsigned commonest = FRAME_TURNED;
    for (unsigned kind = 1; kind < FRAME_TURNED; kind++)
        if (uses[kind] > uses[commonest])
            commonest = kind;
    *sites = (double)uses[commonest];
    return commonest;
}

static bool goes_with_mirroring(const site_frame *frames, const unsigned *kinds, size_t count, unsigned kind) {
    double sites[2] = {0}, mirrored[2] = {0}; /* of the right ones, and of those of that kind */
    for (size_t i = 0; i < count; i++) {
        if (frames[i].strength > 0 && (kinds[i] == kind || kinds[i] == FRAME_RIGHT)) {
            sites[kinds[i] == kind]++;
            mirrored[kinds[i] == kind] += frames[i].is_mirrored;
        }
    }
    const double right = mirrored[0] / sites[0], wrong = mirrored[1] / sites[1];
    return sites[0] > LEAST_WRONG_SHARE * sites[1] && fmax(right, wrong) > MIRRORED_AGREEMENT &&
           fmin(right, wrong) < 1 - MIRRORED_AGREEMENT;
}

static double mean_turn_of_kind(const site_frame *frames, const unsigned *kinds, size_t count) {
    double sum = 0, sites = 0;
    for (size_t i = 0; i < count; i++) {
        sum += kinds[i] == FRAME_TURNED ? worst_turn(&frames[i]) : 0;
        sites += kinds[i] == FRAME_TURNED;
    }
    return sum / sites;
}

frame_faults frame_faults_find(const map_response *response, const map_site *sites, size_t lookup,
                               const site_frame *frames, map_convention convention) {
    const size_t count = response->count;
    const turn_statistics turns = measure_turns(frames, count);
    const double most_turn = fmin(MOST_FRAME_TURN + TURN_PER_SCATTER * turns.scatter, 90);
    frame_standard standard = {choose_right_signs(frames, count, convention, response->use->shows_back),
                               fmin(most_turn, GROSS_FRAME_TURN)};
    frame_faults faults = {.signs = {standard.right_signs & 1 ? -1 : 1, standard.right_signs & 2 ? -1 : 1},
                           .resolution = most_turn};
    unsigned *kinds = NEW(unsigned, count);
    const double counted = classify(frames, count, standard, kinds);
    /* A layer that shows on little of the mesh has too few sites for a share of them to mean much. */
    const double whole = fmax(counted, LEAST_UNCONFIRMED_SHARE * (double)count);
    double wrong;
    unsigned kind = commonest_wrong_kind(kinds, count, &wrong);
    if (wrong > LEAST_WRONG_SHARE * whole && wrong < LEAST_UNCONFIRMED_SHARE * counted) {
        standard.most_turn = most_turn;
        classify(frames, count, standard, kinds);
        confirm_at_corners(response->use, sites, count, lookup, standard, kinds);
        kind = commonest_wrong_kind(kinds, count, &wrong);
    }
    if (wrong > LEAST_WRONG_SHARE * whole) {
        faults.share = wrong / counted;
        faults.turn = kind == FRAME_TURNED ? mean_turn_of_kind(frames, kinds, count) : 0;
        faults.reversed[0] = kind & 1;
        faults.reversed[1] = kind & 2;
        faults.where_mirrored = goes_with_mirroring(frames, kinds, count, kind);
    } else if (turns.common > MOST_FRAME_TURN + turns.scatter && counted > LEAST_WRONG_SHARE * whole) {
        faults.share = 1;
        faults.turn = turns.common;
    }
    free(kinds);
    return faults;
}
