/* Names the causes of one draw's errors.
 *
 * The samples are split into those on the mesh's borders and seams, and the rest, because borders go wrong in ways of
 * their own. The known mistakes are searched on the inner samples (search.c), and the best is then tried on the border
 * too. If no mistake fits, the error may still be recognised as a coarse mesh's or as rounding. Otherwise its cause is
 * "unknown". */
#include "diagnose/diagnose.h"

#include <stdlib.h>
#include <string.h>

#include "diagnose/code.h"
#include "diagnose/scatter.h"
#include "diagnose/search.h"
#include "thresholds/diagnose.h"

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
        if (angle > own->worst)
            own->worst = angle;
        if (angle > found->tolerance) {
            own->over++;
            own->excess += angle - found->tolerance;
        }
    }
    free(borders);
}

static bool fails_on_border(const evidence *found, const region *border, const theory *inside) {
    if (!border->over)
        return false;
    inquiry *q = inquiry_open(found, border->members);
    double residual = theory_residual(q, inside, q->count), slack = inquiry_slack(q, q->count);
    inquiry_close(q);
    return residual >
           BORDER_TOLERANCES * found->tolerance + BORDER_RESIDUALS * inside->residual + BORDER_SLACKS * slack;
}

static bool is_limited_by_fp32(const evidence *found) {
    return surface_rounding(found->surface).mean >
           FP32_LIMIT_SHARE * found->figures->sum / (double)found->figures->count;
}

/* Rounding cannot be predicted, so it is known by its size where the code can be run, and otherwise by its scatter. */
static bool drowns_in_rounding(const inquiry *q) {
    if (!(q->traits & HAS_FORMULA && q->traits & MAY_TAKE_DIFFERENCES) || q->traits & HAS_MAP)
        return false;
    double rounding = code_rounding(q);
    return isnan(rounding) ? scatter_is_noise(q->found) : rounding > DROWNED_SHARE * inquiry_error(q, q->count);
}

/* `q` may be NULL. */
static cause cause_without_a_fit(const evidence *found, const inquiry *q) {
    if (q && q->traits & HAS_DETAIL && inquiry_error(q, q->count) < COARSE_DETAIL_SLACKS * inquiry_slack(q, q->count))
        return cause_in_words(CAUSE_UNKNOWN, "The error is about what a mesh or a map this coarse must cause.",
                              "Use more segments, or a larger map of 16 bits, or raise the tolerance.");
    if (is_limited_by_fp32(found))
        return cause_in_words(CAUSE_UNKNOWN, "The formula may be right: in fp32 the exact one is about as far off.",
                              "Keep time and coordinates small: wrap each phase on the CPU, in double precision.");
    return cause_of(q && drowns_in_rounding(q) ? CAUSE_STEP_TOO_SMALL : CAUSE_UNKNOWN);
}

static void explain_regions(const evidence *found, const region *inner, const region *border, explanation *out) {
    bool confined = border->excess > BORDER_EXCESS_RATIO * inner->excess;
    bool worth_a_search = inner->over || inner->sum > WORTH_A_SEARCH_SHARE * found->tolerance * (double)inner->count;
    inquiry *q = worth_a_search ? inquiry_open(found, inner->members) : NULL;
    explanation fitting = {0};
    theory best;
    bool explained = q && search_causes(q, mistakes_of_draws, &best, &fitting);
    bool at_border = confined;
    if (explained)
        at_border = !(q->traits & IGNORES_SURFACE) && fails_on_border(found, border, &best);

    if (at_border && confined)
        LIST_ADD(out->causes, cause_of(CAUSE_BORDER));
    if (!at_border || evidence_is_fault(found, inner->over, inner->count, inner->worst))
        explanation_take(out, &fitting);
    if (at_border && !confined)
        LIST_ADD(out->causes, cause_in_words(CAUSE_BORDER, "The borders or seams have an error of their own.", NULL));
    if (!explained && !confined)
        LIST_ADD(out->causes, cause_without_a_fit(found, q));
    if (explained && best.residual > found->tolerance)
        messages_add(&out->notes, "The causes named for '%s' leave about %.2g° unexplained.", found->draw->name,
                     best.residual);
    explanation_free(&fitting);
    inquiry_close(q);
}

static void explain_directions(const evidence *found, explanation *out) {
    region inner, border;
    split_at_borders(found, &inner, &border);
    if (evidence_is_fault(found, inner.over + border.over, found->figures->count, fmax(inner.worst, border.worst)))
        explain_regions(found, &inner, &border, out);
    free(inner.members);
    free(border.members);
}

static bool is_not_unit(const evidence *found) {
    const stats *figures = found->figures;
    if (!found->from_fragment_shader ||
        (figures->shortest >= 1 - UNIT_LENGTH_SLACK && figures->longest <= 1 + UNIT_LENGTH_SLACK))
        return false;
    size_t off = 0;
    for (size_t i = 0; i < found->measured->count; i++)
        off += evidence_is_usable(found, i) &&
               fabs(dvec3_length(dvec3_load(found->measured->got[i])) - 1) > UNIT_LENGTH_SLACK;
    return fault_by_share(off, figures->count);
}

/* The usual fixes speak of displace(), which a whole vertex shader does not have. */
static void reword_for_shader(explanation *said) {
    for (size_t i = 0; i < said->causes.count; i++)
        if (strstr(said->causes.items[i].fix, "displace()"))
            said->causes.items[i].fix = "Compute the normal from the surface that main() draws; `norma derive` writes "
                                        "that function for this shader.";
}

/* In mean degrees: less rounding than this is not worth a note. */
#define NOTABLE_ROUNDING 0.01

static void add_surface_notes(const evidence *found, messages *notes) {
    const surface_facts *facts = surface_facts_of(found->surface);
    const char *name = found->draw->name;
    if (facts->folded)
        messages_add(notes,
                     "The surface of '%s' folds over at %zu vertices, where even the exact normal "
                     "points inward; lower the steepness or the amplitude.",
                     name, facts->folded);
    double rounding = facts->loses_digits ? surface_rounding(found->surface).mean : 0;
    if (rounding > NOTABLE_ROUNDING && is_limited_by_fp32(found))
        messages_add(notes,
                     "fp32 itself is the limit for '%s': rounding puts even the exact formula %.2g° off "
                     "on average, as a large time or coordinate does.",
                     name, rounding);
}

explanation diagnose(const evidence *found) {
    const stats *figures = found->figures;
    explanation said = {0};
    if (figures->invalid)
        LIST_ADD(said.causes, cause_of(CAUSE_NOT_FINITE));
    if (!found->excused && evidence_is_fault(found, figures->over, figures->count, figures->max))
        explain_directions(found, &said);
    if (is_not_unit(found))
        LIST_ADD(said.causes, cause_of(CAUSE_NOT_UNIT));
    if (draw_is_users(found->draw))
        reword_for_shader(&said);
    add_surface_notes(found, &said.notes);
    return said;
}
