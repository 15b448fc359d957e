/* Names the causes of one draw's errors.
 *
 * The samples are split into those on the mesh's borders and seams, and the rest, because borders go wrong in ways of
 * their own. The known mistakes are searched on the inner samples (cause_search.c), and the best is then tried on the
 * border too. If no mistake fits, the error may still be recognised as a coarse mesh's or as rounding. Otherwise its
 * cause is "unknown". */
#include "analysis/diagnose/diagnose.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/diagnose/cause_search.h"
#include "analysis/diagnose/code_traits.h"
#include "analysis/diagnose/rounding_noise.h"
#include "base/thresholds/diagnose.h"
#include "geometry/mesh/affine_fit.h"

static const mistake *const mistakes_of_draws[] = {slope_mistakes, map_mistakes,        matrix_mistakes,
                                                   face_mistakes,  difference_mistakes, NULL};

/* The usable samples on one side of the line between borders and the rest. */
typedef struct {
    bool *members;
    size_t count, over;
    double sum, worst, excess; /* of the angles, and of their part above the tolerance */
} region;

static bool is_on_border(const diagnose_input *input, const bool *borders, size_t sample) {
    if (!input->seen)
        return borders[sample];
    const uint32_t *corners = sample_corners(input, sample);
    return borders[corners[0]] || borders[corners[1]] || borders[corners[2]];
}

/* A mesh that is mostly border, such as a plain cube, is taken to have none. */
static void split_at_borders(const diagnose_input *input, region *inner, region *border) {
    size_t total = input->measured->count, on_border = 0;
    bool *borders = shape_find_borders(input->draw->base);
    *inner = (region){.members = NEW(bool, total)};
    *border = (region){.members = NEW(bool, total)};
    for (size_t i = 0; i < total; i++)
        on_border += border->members[i] = is_on_border(input, borders, i);
    for (size_t i = 0; i < total; i++) {
        region *own = border->members[i] && 2 * on_border < total ? border : inner;
        border->members[i] = false;
        if (!sample_is_usable(input, i))
            continue;
        double angle = input->measured->angles[i];
        own->members[i] = true;
        own->count++;
        own->sum += angle;
        if (angle > own->worst)
            own->worst = angle;
        if (angle > input->tolerance) {
            own->over++;
            own->excess += angle - input->tolerance;
        }
    }
    free(borders);
}

static bool fails_on_border(const diagnose_input *input, const region *border, const hypothesis *inside) {
    if (!border->over)
        return false;
    picked_samples *picked = picked_samples_create(input, border->members);
    double residual = hypothesis_residual(picked, inside, picked->count), slack = picked_samples_slack(picked);
    picked_samples_destroy(picked);
    return residual >
           BORDER_TOLERANCES * input->tolerance + BORDER_RESIDUALS * inside->residual + BORDER_SLACKS * slack;
}

static bool is_limited_by_fp32(const diagnose_input *input) {
    return surface_rounding(input->surface) > FP32_LIMIT_SHARE * input->figures->sum / (double)input->figures->count;
}

/* Rounding cannot be predicted, so it is known by its size where the code can be run, and otherwise by its scatter. */
static bool drowns_in_rounding(const picked_samples *picked) {
    if (!(picked->traits & HAS_FORMULA && picked->traits & MAY_TAKE_DIFFERENCES) || picked->traits & HAS_MAP)
        return false;
    double rounding = code_rounding(picked);
    return isnan(rounding) ? errors_are_rounding_noise(picked->input)
                           : rounding > DROWNED_SHARE * picked_samples_error(picked, picked->count);
}

/* `picked` may be NULL. */
static cause cause_without_a_fit(const diagnose_input *input, const picked_samples *picked) {
    if (picked && picked->traits & HAS_DETAIL &&
        picked_samples_error(picked, picked->count) < COARSE_DETAIL_SLACKS * picked_samples_slack(picked))
        return cause_in_words(CAUSE_UNKNOWN, "The error is about what a mesh or a map this coarse must cause.",
                              "Use more segments, or a larger map of 16 bits, or raise the tolerance.");
    if (is_limited_by_fp32(input))
        return cause_in_words(CAUSE_UNKNOWN, "The formula may be right: in fp32 the exact one is about as far off.",
                              "Keep time and coordinates small: wrap each phase on the CPU, in double precision.");
    return cause_of(picked && drowns_in_rounding(picked) ? CAUSE_STEP_TOO_SMALL : CAUSE_UNKNOWN);
}

static void explain_regions(const diagnose_input *input, const region *inner, const region *border, explanation *out) {
    bool confined = border->excess > BORDER_EXCESS_RATIO * inner->excess;
    bool worth_a_search = inner->over || inner->sum > WORTH_A_SEARCH_SHARE * input->tolerance * (double)inner->count;
    picked_samples *picked = worth_a_search ? picked_samples_create(input, inner->members) : NULL;
    explanation fitting = {0};
    hypothesis best;
    bool explained = picked && cause_search_run(picked, mistakes_of_draws, &best, &fitting);
    bool at_border = confined;
    if (explained)
        at_border = !(picked->traits & IGNORES_SURFACE) && fails_on_border(input, border, &best);

    if (at_border && confined)
        LIST_ADD(out->causes, cause_of(CAUSE_BORDER));
    if (!at_border || samples_are_fault(input, inner->over, inner->count, inner->worst))
        explanation_take(out, &fitting);
    if (at_border && !confined)
        LIST_ADD(out->causes, cause_in_words(CAUSE_BORDER, "The borders or seams have an error of their own.", NULL));
    if (!explained && !confined)
        LIST_ADD(out->causes, cause_without_a_fit(input, picked));
    if (explained && best.residual > input->tolerance)
        messages_add(&out->notes, "The causes named for '%s' leave about %.2g° unexplained.", input->draw->name,
                     best.residual);
    explanation_free(&fitting);
    picked_samples_destroy(picked);
}

static void explain_directions(const diagnose_input *input, explanation *out) {
    region inner, border;
    split_at_borders(input, &inner, &border);
    if (samples_are_fault(input, inner.over + border.over, input->figures->count, fmax(inner.worst, border.worst)))
        explain_regions(input, &inner, &border, out);
    free(inner.members);
    free(border.members);
}

static bool is_not_unit(const diagnose_input *input) {
    const stats *figures = input->figures;
    if (!input->from_fragment_shader ||
        (figures->shortest >= 1 - UNIT_LENGTH_SLACK && figures->longest <= 1 + UNIT_LENGTH_SLACK))
        return false;
    size_t off = 0;
    for (size_t i = 0; i < input->measured->count; i++)
        off += sample_is_usable(input, i) &&
               fabs(dvec3_length(dvec3_load(input->measured->got[i])) - 1) > UNIT_LENGTH_SLACK;
    return fault_by_share(off, figures->count);
}

/* The usual fixes speak of displace(), which a whole vertex shader does not have. */
static void reword_for_shader(explanation *said) {
    for (size_t i = 0; i < said->causes.count; i++)
        if (strstr(said->causes.items[i].fix, "displace()"))
            said->causes.items[i].fix = "Compute the normal from the surface that main() draws; `norma derive` writes "
                                        "that function for this shader.";
}

static bool only_places_instances(const diagnose_input *input) {
    const draw *d = input->draw;
    const size_t each = draw_instance_vertices(d);
    bool is_affine = d->instance_count > 1;
    for (size_t first = 0; is_affine && first < draw_vertex_count(d); first += each)
        is_affine = is_affine_image(VERTEX_FLOATS(d->base->mesh->vertices, position),
                                    (strided_floats){surface_facts_of(input->surface)->positions[first], 4}, each);
    return is_affine;
}

/* Normals that miss a matrix are not stale, though they are the same as stale ones. */
static void rename_for_instances(const diagnose_input *input, explanation *said) {
    for (size_t i = 0; i < said->causes.count; i++) {
        cause *named = &said->causes.items[i];
        if (named->id == CAUSE_STALE && only_places_instances(input)) {
            named->id = CAUSE_UNTRANSFORMED;
            named->message = "Each instance's own transform is applied to its positions, but not to its normals.";
            named->fix =
                "Multiply them by transpose(inverse(mat3(instanceMatrix))) first; mat3(instanceMatrix) will do "
                "if no instance is scaled unevenly.";
        }
    }
}

/* In mean degrees: less rounding than this is not worth a note. */
#define NOTABLE_ROUNDING 0.01

static void add_surface_notes(const diagnose_input *input, messages *notes) {
    const surface_facts *facts = surface_facts_of(input->surface);
    const char *name = input->draw->name;
    if (facts->folded)
        messages_add(notes,
                     "The surface of '%s' folds over at %zu vertices, where even the exact normal "
                     "points inward; %s.",
                     name, facts->folded,
                     facts->weights_held[0] ? "skin does so inside a bent joint, and smoother weights lessen it"
                                            : "that is the fault of what moves the vertices, and not of the normals");
    double rounding = facts->loses_digits ? surface_rounding(input->surface) : 0;
    if (rounding > NOTABLE_ROUNDING && is_limited_by_fp32(input))
        messages_add(notes,
                     "fp32 itself is the limit for '%s': rounding puts even the exact formula %.2g° off "
                     "on average, as a large time or coordinate does.",
                     name, rounding);
}

explanation diagnose(const diagnose_input *input) {
    const stats *figures = input->figures;
    explanation said = {0};
    if (figures->invalid)
        LIST_ADD(said.causes, cause_of(CAUSE_NOT_FINITE));
    if (!input->is_accounted_for && samples_are_fault(input, figures->over, figures->count, figures->max))
        explain_directions(input, &said);
    if (is_not_unit(input))
        LIST_ADD(said.causes, cause_of(CAUSE_NOT_UNIT));
    rename_for_instances(input, &said);
    if (draw_is_users(input->draw))
        reword_for_shader(&said);
    add_surface_notes(input, &said.notes);
    return said;
}
