#include "diagnose/diagnose.h"

#include <stdlib.h>

#include "diagnose/code.h"
#include "diagnose/scatter.h"
#include "diagnose/search.h"

static const mistake *const mistakes_of_draws[] = {slope_mistakes, map_mistakes,        matrix_mistakes,
                                                   face_mistakes,  difference_mistakes, NULL};

/* The usable samples on one side of the line between borders and the rest. */
typedef struct {
    bool *members;
    size_t count, over;
    double sum, worst, excess; /* of the angles, and of their part above the tolerance */
} region;

static bool is_on_border(const evidence *found, const bool *borders, size_t sample) {
    if (!found->seen)
        return borders[sample];
    const uint32_t *corners = evidence_corners(found, sample);
    return borders[corners[0]] || borders[corners[1]] || borders[corners[2]];
}

/* A mesh that is mostly border, such as a plain cube, is taken to have none. */
static void split_at_borders(const evidence *found, region *inner, region *border) {
    size_t total = found->measured->count, on_border = 0;
    bool *borders = shape_find_borders(found->draw->base);
    *inner = (region){.members = NEW(bool, total)};
    *border = (region){.members = NEW(bool, total)};
    for (size_t i = 0; i < total; i++)
        on_border += border->members[i] = is_on_border(found, borders, i);
    for (size_t i = 0; i < total; i++) {
        region *own = border->members[i] && 2 * on_border < total ? border : inner;
        border->members[i] = false;
        if (!evidence_is_usable(found, i))
            continue;
        double angle = found->measured->angles[i];
        own->members[i] = true;
        own->count++;
        own->sum += angle;
        own->worst = angle > own->worst ? angle : own->worst;
        own->over += angle > found->tolerance;
        own->excess += angle > found->tolerance ? angle - found->tolerance : 0;
    }
    free(borders);
}

static bool fails_on_border(const evidence *found, const region *border, const theory *inside) {
    if (!border->over)
        return false;
    inquiry *q = inquiry_open(found, border->members);
    double residual = theory_residual(q, inside, q->count), slack = inquiry_slack(q, q->count);
    inquiry_close(q);
    return residual > 2 * found->tolerance + 4 * inside->residual + 2 * slack;
}

static bool is_limited_by_fp32(const evidence *found) {
    return surface_rounding(found->surface).mean > 0.3 * found->figures->sum / (double)found->figures->count;
}

/* Rounding cannot be predicted, so it is known by its size where the code can be run, and otherwise by its scatter. */
static bool drowns_in_rounding(const inquiry *q) {
    if (!(q->traits & HAS_FORMULA && q->traits & MAY_TAKE_DIFFERENCES) || q->traits & HAS_MAP)
        return false;
    double rounding = code_rounding(q);
    return isnan(rounding) ? scatter_is_noise(q->found) : rounding > 0.5 * inquiry_error(q, q->count);
}

static void explain_the_rest(const evidence *found, const inquiry *q, json_t *causes) {
    if (q && q->traits & HAS_DETAIL && inquiry_error(q, q->count) < 1.3 * inquiry_slack(q, q->count))
        json_array_append_new(
            causes, cause_to_json(CAUSE_UNKNOWN, NAN, "The error is about what a mesh or a map this coarse must cause.",
                                  "Use more segments, or a larger map of 16 bits, or raise the tolerance."));
    else if (is_limited_by_fp32(found))
        json_array_append_new(
            causes,
            cause_to_json(CAUSE_UNKNOWN, NAN, "The formula may be right: in fp32 the exact one is about as far off.",
                          "Keep time and coordinates small: wrap each phase on the CPU, in double precision."));
    else
        json_array_append_new(
            causes, cause_to_json(q && drowns_in_rounding(q) ? CAUSE_STEP_TOO_SMALL : CAUSE_UNKNOWN, NAN, NULL, NULL));
}

/* Borders go wrong in ways of their own, so theories are found on the inner samples and only then tried there. */
static void explain_directions(const evidence *found, json_t *causes, json_t *notes) {
    region inner, border;
    split_at_borders(found, &inner, &border);
    if (evidence_is_fault(found, inner.over + border.over, found->figures->count, fmax(inner.worst, border.worst))) {
        bool confined = border.excess > 9 * inner.excess;
        bool inner_fault = evidence_is_fault(found, inner.over, inner.count, inner.worst);
        bool worth_a_search = inner.over || inner.sum > 0.02 * found->tolerance * (double)inner.count;
        inquiry *q = worth_a_search ? inquiry_open(found, inner.members) : NULL;
        json_t *fitting = json_array();
        theory best;
        bool explained = q && search_causes(q, mistakes_of_draws, &best, fitting);
        bool at_border =
            explained ? !(q->traits & IGNORES_SURFACE) && fails_on_border(found, &border, &best) : confined;
        if (at_border && confined)
            json_array_append_new(causes, cause_to_json(CAUSE_BORDER, NAN, NULL, NULL));
        if (inner_fault || !at_border)
            json_array_extend(causes, fitting);
        if (at_border && !confined)
            json_array_append_new(
                causes, cause_to_json(CAUSE_BORDER, NAN, "The borders or seams have an error of their own.", NULL));
        if (!explained && !confined)
            explain_the_rest(found, q, causes);
        if (explained && best.residual > found->tolerance)
            json_array_append_new(notes, json_format("The causes named for '%s' leave about %.2g° unexplained.",
                                                     found->draw->name, best.residual));
        json_decref(fitting);
        inquiry_close(q);
    }
    free(inner.members);
    free(border.members);
}

static bool is_not_unit(const evidence *found) {
    const double slack = 0.02; /* well above the rounding of mediump */
    if (!found->from_fragment_shader || (found->figures->shortest >= 1 - slack && found->figures->longest <= 1 + slack))
        return false;
    size_t off = 0;
    for (size_t i = 0; i < found->measured->count; i++)
        off += evidence_is_usable(found, i) && fabs(dvec3_length(dvec3_load(found->measured->got[i])) - 1) > slack;
    return evidence_is_fault(found, off, found->figures->count, 0);
}

static void add_surface_notes(const evidence *found, json_t *notes) {
    const surface_facts *facts = surface_facts_of(found->surface);
    const char *name = found->draw->name;
    if (facts->folded)
        json_array_append_new(notes,
                              json_format("The surface of '%s' folds over at %zu vertices, where even the exact normal "
                                          "points inward; lower the steepness or the amplitude.",
                                          name, facts->folded));
    rounding_error rounding = facts->loses_digits ? surface_rounding(found->surface) : (rounding_error){0};
    if (rounding.mean > 0.01 && is_limited_by_fp32(found))
        json_array_append_new(
            notes, json_format("fp32 itself is the limit for '%s': rounding puts even the exact formula %.2g° off "
                               "on average, as a large time or coordinate does.",
                               name, rounding.mean));
}

json_t *diagnose(const evidence *found, json_t *notes) {
    const stats *figures = found->figures;
    json_t *causes = json_array();
    if (figures->invalid)
        json_array_append_new(causes, cause_to_json(CAUSE_NOT_FINITE, NAN, NULL, NULL));
    if (!found->excused && evidence_is_fault(found, figures->over, figures->count, figures->max))
        explain_directions(found, causes, notes);
    if (is_not_unit(found))
        json_array_append_new(causes, cause_to_json(CAUSE_NOT_UNIT, NAN, NULL, NULL));
    for (size_t i = 0; draw_is_users(found->draw) && i < json_array_size(causes); i++)
        cause_reword_for_shader(json_array_get(causes, i));
    add_surface_notes(found, notes);
    return causes;
}
