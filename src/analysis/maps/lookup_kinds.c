/* A texture is a tangent-space map if its red and green tilt the normal along u and v, whatever it holds; one that was
 * not recorded needs only to tilt it. It is a height field if a ramp in it tilts the normal. */
#include "analysis/maps/lookup_kinds.h"

#include <stdlib.h>

#include "analysis/maps/map_frames.h"
#include "base/thresholds/maps.h"

/* Whether it tilts the normal anywhere; with `along_uv`, mostly in about the right directions. */
static bool acts_as_map(map_response *response, size_t lookup, bool along_uv) {
    map_response_flatten(response);
    dvec3 *flat = map_response_normals(response);
    site_frame *frames = map_frames_measure(response, lookup, flat);
    const bool is_height = response->use->lookups.items[lookup].kind == LOOKUP_HEIGHT;
    size_t acting = 0, turned = 0;
    for (size_t i = 0; i < response->count; i++) {
        acting += frames[i].strength > 0 || (is_height && frames[i].is_collapsed);
        turned += fmax(fabs(frames[i].turns[0]), fabs(frames[i].turns[1])) > GROSS_FRAME_TURN;
    }
    free(frames);
    free(flat);
    return acting && (!along_uv || (double)turned < LEAST_UNCONFIRMED_SHARE * (double)acting);
}

static bool is_same_field_at(const site_lookup *a, const site_lookup *b, double reach) {
    const dvec2 *at = a->coordinates;
    const double steps = hypot(at[3].x - at[0].x, at[3].y - at[0].y) + hypot(at[1].x - at[2].x, at[1].y - at[2].y);
    bool is_same = hypot(b->coordinates[0].x - at[0].x, b->coordinates[0].y - at[0].y) < reach + 2 * steps;
    for (size_t axis = 0; axis < 2; axis++)
        is_same &= !(dvec3_distance(a->gradients[axis], b->gradients[axis]) >
                     SAME_FIELD_RATE * dvec3_length(a->gradients[axis]));
    return is_same;
}

static bool is_same_field(const map_response *response, size_t first, size_t other) {
    const map_lookup *a = &response->use->lookups.items[first], *b = &response->use->lookups.items[other];
    if (b->kind != LOOKUP_OTHER || a->at->sampler != b->at->sampler || a->at->is_fetch != b->at->is_fetch)
        return false;
    const double reach = SAME_FIELD_DISTANCE * (a->at->is_fetch ? USUAL_MAP_SIDE : 1);
    size_t same = 0;
    for (size_t i = 0; i < response->count; i++)
        same +=
            is_same_field_at(map_response_lookup(response, i, first), map_response_lookup(response, i, other), reach);
    return 2 * same > response->count;
}

/* Which lookups reach the normal only through the coordinates of others. Such a height is for parallax, though it
 * changes a frame that is made of those coordinates. To free(). */
static bool *find_parallax_heights(const map_use *use) {
    const tape *t = use->found->pipeline.fragment.tape;
    bool *is_coordinate = NEW(bool, t->nodes.count);
    for (size_t k = 0; k < 2 * use->lookups.count; k++)
        is_coordinate[use->lookups.items[k / 2].at->uv[k % 2]] = true;
    bool *live = tape_find_live_until(t, use->normal.normal->refs, 3, is_coordinate);
    bool *is_parallax = NEW(bool, use->lookups.count);
    for (size_t k = 0; k < use->lookups.count; k++) {
        const ref *out = use->lookups.items[k].at->out;
        is_parallax[k] = !live[out[0]] && !live[out[1]] && !live[out[2]] && !live[out[3]];
    }
    free(live);
    free(is_coordinate);
    return is_parallax;
}

/* Flags the lookups that it tried. */
static void try_as_height(map_use *use, map_response *response, size_t leader, bool *is_tried) {
    map_lookup *lookups = use->lookups.items;
    for (size_t k = leader; k < use->lookups.count; k++) {
        if (k == leader || (!is_tried[k] && is_same_field(response, leader, k))) {
            lookups[k].kind = LOOKUP_HEIGHT;
            lookups[k].leader = leader;
            is_tried[k] = true;
        }
    }
    if (acts_as_map(response, leader, false))
        return;
    for (size_t k = leader; k < use->lookups.count; k++) {
        if (lookups[k].leader == leader) {
            lookups[k].kind = LOOKUP_OTHER;
            lookups[k].leader = k;
        }
    }
}

void lookup_kinds_find(map_use *use, map_response *response) {
    bool *is_tried = find_parallax_heights(use);
    for (size_t k = 0; k < use->lookups.count; k++) {
        map_lookup *lookup = &use->lookups.items[k];
        if (lookup->kind == LOOKUP_OTHER && !is_tried[k])
            try_as_height(use, response, k, is_tried);
        const bool holds_normals = lookup->map.statistics.content == MAP_TANGENT_SPACE && lookup->map.picture;
        if (lookup->kind != LOOKUP_OTHER || lookup->axes_read < (holds_normals ? 1 : 2))
            continue;
        lookup->kind = LOOKUP_TANGENT_SPACE;
        if (!holds_normals && !acts_as_map(response, k, lookup->map.picture))
            lookup->kind = LOOKUP_OTHER;
    }
    free(is_tried);
}
