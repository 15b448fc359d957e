/* For each normal that rests on textures:
 *  1. Each lookup is taken for a kind of map, by its texels or by the normal's response (lookup_kinds.c).
 *  2. With the maps flat, the normal must be the surface's (flat_normals.c).
 *  3. Each map's x and y must tilt it the ways that the lookup's own u and v grow, with the signs of the convention
 *     that its texels and the mesh bear out (known_maps.c, frame_faults.c), and towards any relief that the mesh
 *     has too (mesh_relief.c).
 *  4. What is found is undone (right_normals.c). It is a fault if that changes the normals by more than the tolerance.
 *
 * The surface's normal cannot tell apart two spaces that differ by a turn about it, so the draw is right if it is so in
 * any space that fits. */
#include "analysis/maps/judge_maps.h"

#include <stdlib.h>

#include "analysis/maps/lookup_kinds.h"
#include "analysis/maps/lookup_mesh.h"
#include "analysis/maps/map_causes.h"
#include "analysis/maps/map_doubts.h"
#include "analysis/maps/map_layers.h"
#include "analysis/maps/mesh_relief.h"
#include "analysis/maps/right_normals.h"
#include "analysis/maps/unmirrored_draw.h"
#include "base/measure/fault_rule.h"
#include "base/thresholds/maps.h"
#include "base/thresholds/roles.h"
#include "draw/roles/facing.h"

typedef struct {
    const map_site *sites;
    double tolerance;
    known_maps *known;
    bool from_front;
} map_judge;

/* One normal in one space, while it is being judged. */
typedef struct {
    const map_judge *judge;
    map_judgement *out;
    map_response response;
    dvec3 *flat;
    const char *weak_doubt; /* stands if mending what is only suspected would change the normals */
} examination;

static bool has_frame(const map_use *use, size_t lookup) {
    const map_lookup *own = &use->lookups.items[lookup];
    return own->kind == LOOKUP_TANGENT_SPACE || (own->kind == LOOKUP_HEIGHT && own->leader == lookup);
}

static void judge_against_mesh(examination *e, size_t lookup, frame_faults *faults) {
    mesh_relief_find_reversed(&e->response, lookup, e->flat, faults->reversed);
    faults->share = 1;
    for (size_t axis = 0; axis < 2; axis++)
        faults->signs[axis] *= faults->reversed[axis] ? -1 : 1;
}

/* The error that a flipped channel could hide, at a strength of 1, where the convention is not sure; otherwise 0. */
static double unseen_flip(const map_lookup *lookup) {
    const bool is_undecided = lookup->kind == LOOKUP_TANGENT_SPACE && !lookup->map.green.firm;
    return is_undecided ? map_either_flip_degrees(&lookup->map.statistics) : 0;
}

static void note_signs(const map_lookup *lookup, const frame_faults *faults, bool shows_back, messages *notes) {
    const bool may_hide_flip = unseen_flip(lookup) > MOST_FRAME_TURN && !lookup->map.is_mixed;
    if (may_hide_flip && lookup->map.green.convention)
        messages_add(notes, "The texels of '%s' bear out the way that its green is read, but only weakly.",
                     lookup->name);
    else if (may_hide_flip)
        messages_add(notes,
                     "Neither the texels of '%s' nor the mesh show which way its green points, so either sign of a "
                     "channel passes.",
                     lookup->name);
    else if (faults->signs[0] < 0 && !shows_back)
        messages_add(notes, "Both axes of '%s' are reversed, which is right if it was made with bumps for dents.",
                     lookup->name);
}

static void judge_frame(examination *e, size_t lookup, const site_frame *frames) {
    map_judgement *out = e->out;
    map_lookup *own = &out->use.lookups.items[lookup];
    const green_verdict green = own->kind == LOOKUP_HEIGHT ? (green_verdict){MAP_OPENGL, true} : own->map.green;
    const map_site *sites = e->judge->sites;
    frame_faults faults =
        frame_faults_find(&e->response, sites, lookup, frames, green.firm ? green.convention : MAP_UNDECIDED);
    if (!frame_faults_exist(&faults) && own->kind == LOOKUP_TANGENT_SPACE && !out->use.is_misplaced)
        judge_against_mesh(e, lookup, &faults);
    const bool is_wrong = frame_faults_exist(&faults);
    if (is_wrong && !out->use.is_misplaced)
        map_causes_of_frame(&out->use, lookup, &faults, &out->explained);
    if (!is_wrong && green.convention && !green.firm)
        faults = frame_faults_find(&e->response, sites, lookup, frames, green.convention);
    if (!is_wrong && frame_faults_exist(&faults))
        e->weak_doubt =
            arena_format(&out->pool,
                         "the green of '%s' seems to be read upside down, though its texels show "
                         "that only weakly; negate y after unpacking, or export the map in the other convention",
                         own->name);
    else if (!is_wrong)
        note_signs(own, &faults, out->use.shows_back, &out->explained.notes);
    /* A frame that is not even the surface's says nothing of whether the map has dents for bumps. */
    const double dents = out->use.is_misplaced ? faults.signs[0] : 1;
    own->has_wrong_frame = out->use.is_misplaced || frame_faults_exist(&faults);
    own->right_signs[0] = dents * faults.signs[0];
    own->right_signs[1] = dents * faults.signs[1];
    out->resolution = fmax(out->resolution, fmax(faults.resolution, unseen_flip(own)));
}

static void find_convention(examination *e, size_t lookup) {
    map_lookup *own = &e->out->use.lookups.items[lookup];
    arena scratch = {0};
    const model_mesh part = lookup_mesh_create(&e->response, e->judge->sites, lookup, &scratch);
    own->map = known_maps_on_mesh(e->judge->known, &own->map, &part);
    arena_free(&scratch);
    if (own->map.is_mixed && !e->out->doubt)
        e->out->doubt = arena_format(&e->out->pool,
                                     "green points up in parts of '%s' and down in others, so no one reading is "
                                     "right; `norma audit` names the parts, and `norma repair` mends them",
                                     own->name);
}

static void judge_acting_lookup(examination *e, size_t lookup, const site_frame *frames) {
    map_judgement *out = e->out;
    map_lookup *own = &out->use.lookups.items[lookup];
    const char *doubt = map_doubt_texels(&e->response, lookup, &out->pool);
    if (doubt) {
        out->doubt = doubt;
        out->texels_are_unknown = true;
        return;
    }
    if (own->kind == LOOKUP_TANGENT_SPACE)
        find_convention(e, lookup);
    const bool is_one_sided =
        !out->use.is_misplaced && map_response_one_sided_share(&e->response, lookup, e->flat) > MOST_ONE_SIDED_SHARE;
    own->is_one_sided = is_one_sided && own->kind == LOOKUP_TANGENT_SPACE;
    if (is_one_sided && own->kind == LOOKUP_HEIGHT)
        out->doubt = arena_format(&out->pool,
                                  "the rises and falls of '%s' do not tilt the normal opposite ways; do not clamp its "
                                  "slopes, or take abs() of them",
                                  own->name);
    if (own->is_one_sided)
        map_causes_of_one_side(own, &out->explained);
    else
        judge_frame(e, lookup, frames);
}

static bool acts_anywhere(const site_frame *frames, size_t count) {
    for (size_t i = 0; frames && i < count; i++)
        if (frames[i].strength > 0)
            return true;
    return false;
}

static void judge_frames(examination *e) {
    const size_t lookups = e->out->use.lookups.count, count = e->response.count;
    map_response_flatten(&e->response);
    e->flat = map_response_normals(&e->response);
    site_frame **frames = NEW(site_frame *, lookups);
    for (size_t k = 0; k < lookups; k++)
        frames[k] = has_frame(&e->out->use, k) ? map_frames_measure(&e->response, k, e->flat) : NULL;
    const double unframed = map_layers_unframed_error(&e->response, frames, e->flat);
    if (!e->out->doubt)
        e->out->doubt = map_layers_doubt_weights(&e->response, frames, &e->out->pool);
    map_layers_keep_strongest(frames, lookups, count);
    bool any_acts = false;
    for (size_t k = 0; k < lookups; k++) {
        if (frames[k] && !e->out->doubt)
            e->out->doubt = map_doubt_collapsed(&e->response, k, frames[k], &e->out->pool);
        if (acts_anywhere(frames[k], count)) {
            any_acts = true;
            judge_acting_lookup(e, k, frames[k]);
        }
        free(frames[k]);
    }
    if (any_acts && unframed > e->out->resolution) {
        e->out->resolution = unframed;
        messages_add(&e->out->explained.notes, "On a part of the mesh the UVs are smeared into a line or a point, so "
                                               "the way that a map tilts the normal there is not judged.");
    }
    if (!any_acts && !e->out->doubt)
        e->out->doubt = map_doubt_idle(&e->response, e->flat, e->judge->tolerance, &e->out->pool);
    free((void *)frames);
}

/* A normal that a flat texel gives, and the real one does not, counts as invalid. */
static void measure_errors(examination *e) {
    map_judgement *out = e->out;
    const size_t count = e->response.count;
    dvec3 *right = right_normals_of(&e->response);
    float(*got)[4] = arena_new(&out->pool, count, sizeof *got), (*want)[3] = arena_new(&out->pool, count, sizeof *want);
    uint8_t *excluded = ARENA_NEW(&out->pool, uint8_t, count);
    for (size_t i = 0; i < count; i++) {
        dvec3_store(got[i], e->response.drawn[i]);
        const bool is_lost = !out->doubt && dvec3_is_finite(e->flat[i]) && !dvec3_is_finite(e->response.drawn[i]);
        dvec3_store(want[i], is_lost ? e->flat[i] : right[i]);
        excluded[i] = is_lost || isfinite(dvec3_dot(right[i], e->response.drawn[i])) ? EXCLUDED_NOT : EXCLUDED_SINGULAR;
    }
    out->set = (samples){
        count, (const float(*)[4])got, (const float(*)[3])want, excluded, ARENA_NEW(&out->pool, float, count), NULL};
    out->figures = stats_measure(&out->set, e->judge->tolerance);
    out->worst = e->judge->sites[out->figures.worst];
    free(right);
}

/* Takes over the use. Returns how far its flat normals are from the triangles. */
static double examine(const map_judge *judge, map_use use, map_judgement *out) {
    *out = (map_judgement){.use = use};
    out->use.from_front = judge->from_front;
    /* Under a mirror, an engine may cull the fronts in order to show the outside. */
    const bool has_one_side = use.found->pipeline.draw->cull != CULL_NONE && use.found->sampling.normal;
    out->use.shows_back = (!judge->from_front && !has_one_side) ||
                          facing_opposes_mesh(use.found, use.normal.normal, map_use_from_clip(&use));
    examination e = {judge, out, .response = map_response_create(&out->use, judge->sites, MAP_SITES)};
    lookup_kinds_find(&out->use, &e.response);
    const flat_lean lean = flat_normals_judge(&out->use, &e.response, judge->tolerance);
    if (lean.kind == LEAN_BY_HEIGHT)
        out->doubt = arena_format(&out->pool,
                                  "the heights of '%s' tilt the normal, and not their slopes; take differences along u "
                                  "and v, or use a normal map",
                                  out->use.lookups.items[lean.misread].name);
    else if (lean.kind == LEAN_DOUBTFUL)
        out->doubt = arena_format(&out->pool,
                                  "its fragment shader tilts the normal to one side, by %.0f° on average, which no map "
                                  "accounts for; if that is meant, run without it to check the rest",
                                  lean.degrees);
    else if (lean.kind != LEAN_NONE && lean.kind != LEAN_LOST)
        map_causes_of_lean(&out->use, &lean, &out->explained);
    /* What is added to the maps is the author's own, and has no reference. */
    const bool adds_detail = lean.left > MOST_COMMON_TILT;
    out->resolution = adds_detail ? MOST_DETAIL : MOST_COMMON_TILT;
    if (adds_detail && lean.kind == LEAN_NONE)
        messages_add(&out->explained.notes,
                     "The fragment shader tilts the normal every way, by %.0f° on average, beyond what "
                     "any tangent-space map does. That is taken for detail.",
                     lean.left);
    if (map_doubt_tangent_space(&use.found->tangent_space))
        out->doubt = map_doubt_tangent_space(&use.found->tangent_space);
    if (lean.kind == LEAN_LOST)
        out->doubt = "a flat texel gives it no normal at all; see that z is read, or worked out from x and y, and that "
                     "it multiplies the surface's normal";
    judge_frames(&e);
    measure_errors(&e);
    if (!fault_by_share(out->figures.over, out->figures.count))
        out->explained.causes.count = 0;
    else if (!out->doubt)
        out->doubt = e.weak_doubt;
    if (!out->explained.causes.count && fault_by_share(out->figures.invalid, out->figures.count))
        LIST_ADD(out->explained.causes, cause_of(CAUSE_NOT_FINITE));
    free(e.flat);
    map_response_free(&e.response);
    return lean.off_faces;
}

static void map_judgement_free(map_judgement *judged) {
    map_use_free(&judged->use);
    explanation_free(&judged->explained);
    arena_free(&judged->pool);
}

static bool is_right(const map_judgement *judged) { return !judged->explained.causes.count && !judged->doubt; }

/* Takes over the use. A space fits by the normal of a flat texel, since a few real texels can fit any space by chance.
 */
static map_judgement judge_in_any_space(const map_judge *judge, map_use use) {
    const roles *found = use.found;
    const mapped_normal normal = use.normal;
    map_judgement best;
    double best_fit = examine(judge, use, &best);
    for (size_t space = 0; space < found->spaces.count && !is_right(&best); space++) {
        if (!(found->lit.spaces >> space & 1) || space == found->lit.space)
            continue;
        map_judgement other;
        const double fit = examine(judge, map_use_create(found, &normal, space, judge->known), &other);
        if (fit < best_fit + (is_right(&other) ? SPACE_TIE_ANGLE : -SPACE_TIE_ANGLE)) {
            map_judgement_free(&best);
            best = other;
            best_fit = fit;
        } else {
            map_judgement_free(&other);
        }
    }
    return best;
}

static map_judgement judge_other_side(const map_judge *judge, const map_use *like) {
    map_judge other_side = *judge;
    other_side.from_front = !judge->from_front;
    return judge_in_any_space(&other_side,
                              map_use_create(like->found, &like->normal, like->found->lit.space, judge->known));
}

/* A frame from screen derivatives is mirrored from behind. To negate a channel would then break the fronts. */
static void blame_backs_if_fronts_are_right(const map_judge *judge, map_judgement *backs) {
    map_judgement fronts = judge_other_side(judge, &backs->use);
    if (is_right(&fronts))
        map_causes_blame_backs(&backs->explained);
    map_judgement_free(&fronts);
}

/* Takes over the use. The side that is less seen is judged too, if the shader treats it in a way of its own. */
static map_judgement judge_on_both_sides(const map_judge *judge, map_use use) {
    const shader_vector *normal = use.normal.normal;
    map_judgement first = judge_in_any_space(judge, use);
    if (first.explained.causes.count && !judge->from_front && use.found->pipeline.draw->cull == CULL_NONE &&
        normal->dependencies & FROM_ACROSS)
        blame_backs_if_fronts_are_right(judge, &first);
    if (!is_right(&first) || !facing_shows_other_backs(use.found, normal))
        return first;
    map_judgement second = judge_other_side(judge, &first.use);
    const bool is_wrong = !is_right(&second);
    if (judge->from_front)
        map_causes_blame_backs(&second.explained);
    if (is_wrong)
        messages_add(&second.explained.notes, "That is so of the %s faces only.", judge->from_front ? "back" : "front");
    map_judgement_free(is_wrong ? &first : &second);
    return is_wrong ? second : first;
}

/* Flags the use's lookups by their first nodes, and returns whether any was not flagged before. */
static bool mark_lookups(const map_use *use, bool *is_judged) {
    bool any_new = false;
    for (size_t k = 0; k < use->lookups.count; k++) {
        any_new |= !is_judged[use->lookups.items[k].at->out[0]];
        is_judged[use->lookups.items[k].at->out[0]] = true;
    }
    return any_new;
}

static bool reads_map_of(const map_use *use, map_content content) {
    for (size_t k = 0; k < use->lookups.count; k++)
        if (use->lookups.items[k].map.statistics.content == content)
            return true;
    return false;
}

/* Clustered lights keep their places and axes in a texture. What is made of those meets other directions too, but is
 * added to no normal. */
static bool is_light_from_texture(const map_use *use) {
    return use->normal.lights && !use->normal.base && !reads_map_of(use, MAP_TANGENT_SPACE) &&
           !reads_map_of(use, MAP_OBJECT_SPACE);
}

/* An anisotropy map turns the tangent within the surface, and that meets the lights much as a second normal does. A
 * normal map that is read with its axes exchanged can lie there too, but its texels show what it is. */
static bool is_mapped_tangent(const map_judge *judge, const map_use *use) {
    if (use->normal.normal == use->found->lit.normal || !use->normal.base)
        return false;
    if (reads_map_of(use, MAP_TANGENT_SPACE))
        return false;
    map_response response = map_response_create(use, judge->sites, MAP_SITES);
    double across = 0;
    for (size_t i = 0; i < response.count; i++)
        across += angle_between_lines(response.drawn[i], response.surface[i].base) > 90 - MOST_FRAME_TURN;
    map_response_free(&response);
    return across > (1 - LEAST_WRONG_SHARE) * MAP_SITES;
}

static map_judgements judge_each_normal(const roles *found, double tolerance, known_maps *known) {
    map_judgements all = {0};
    if (!found->lit.mapped_count)
        return all;
    map_site *sites = map_sites_choose(found, MAP_SITES);
    const map_judge judge = {sites, tolerance, known, map_sites_are_seen_from_front(found)};
    bool *is_judged = NEW(bool, found->pipeline.fragment.tape->nodes.count);
    for (size_t i = 0; i < found->lit.mapped_count; i++) {
        map_use use = map_use_create(found, &found->lit.mapped[i], found->lit.space, known);
        if (!is_light_from_texture(&use) && !is_mapped_tangent(&judge, &use) &&
            (mark_lookups(&use, is_judged) || !i || use.normal.lights))
            LIST_ADD(all, judge_on_both_sides(&judge, use));
        else
            map_use_free(&use);
    }
    free(is_judged);
    free(sites);
    return all;
}

static bool fails_unmirrored(const roles *found, double tolerance, known_maps *known) {
    gpu_draw plain = unmirrored_draw_create(found);
    roles *unmirrored = roles_find(&plain, &(error){0});
    map_judgements all = {0};
    if (unmirrored && unmirrored->candidate_count)
        all = judge_each_normal(unmirrored, tolerance, known);
    const map_judgement *worst = map_judgements_worst(&all);
    const bool fails = worst && worst->explained.causes.items[0].id == CAUSE_GREEN_FLIPPED;
    map_judgements_free(&all);
    roles_destroy(unmirrored);
    uniforms_free(&plain.values);
    return fails;
}

/* A bitangent that ignores a mirroring matrix gives the same normals as a flipped green. Only the latter is still
 * there without the mirror. */
map_judgements judge_maps(const roles *found, double tolerance, known_maps *known) {
    map_judgements all = judge_each_normal(found, tolerance, known);
    for (size_t i = 0; i < all.count; i++) {
        explanation *said = &all.items[i].explained;
        if (map_causes_blame_mirror(said) && fails_unmirrored(found, tolerance, known))
            map_causes_drop_mirror(said);
    }
    return all;
}

void map_judgements_free(map_judgements *all) {
    for (size_t i = 0; i < all->count; i++)
        map_judgement_free(&all->items[i]);
    free(all->items);
    *all = (map_judgements){0};
}

const map_judgement *map_judgements_worst(const map_judgements *all) {
    const map_judgement *worst = NULL;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].explained.causes.count && (!worst || all->items[i].figures.sum > worst->figures.sum))
            worst = &all->items[i];
    return worst;
}
