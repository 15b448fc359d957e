#include "analysis/lit_draws.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"

static bool is_of(const cause *named, const char *object) { return named->object && !strcmp(named->object, object); }

static bool has_cause_in(const explanation *said, const char *object) {
    for (size_t i = 0; i < said->causes.count; i++)
        if (is_of(&said->causes.items[i], object))
            return true;
    return false;
}

static void drop_causes_in(explanation *said, const char *object) {
    size_t kept = 0;
    for (size_t i = 0; i < said->causes.count; i++)
        if (!is_of(&said->causes.items[i], object))
            said->causes.items[kept++] = said->causes.items[i];
    said->causes.count = kept;
}

static void add_cause(explanation *said, cause named, const char *object) {
    named.object = arena_format(&said->pool, "%s", object);
    named.message = arena_format(&said->pool, "%s", named.message);
    LIST_ADD(said->causes, named);
}

static void measure_by_map(measured_draw *own, const map_judgement *wrong) {
    if (own->misread_map && own->at_pixels.figures.sum > wrong->figures.sum)
        return;
    own->misread_map = &wrong->use;
    own->has_pixels = own->judged_at_pixels = true;
    own->at_pixels.set = wrong->set;
    own->at_pixels.figures = wrong->figures;
    own->at_pixels.resolution = wrong->resolution;
}

static void report_map(const map_judgement *judged, measured_draw *own, variant_result *result) {
    explanation *said = &result->explained;
    messages_add_all(&said->notes, &judged->explained.notes);
    const char *doubt = judged->doubt ? arena_format(&result->pool, "%s", judged->doubt) : NULL;
    if (doubt && judged->texels_are_unknown) {
        result->doubts.of_any = doubt;
        return;
    }
    if (!result->doubts.of_pass)
        result->doubts.of_pass = doubt;
    if (!judged->explained.causes.count)
        return;
    for (size_t i = 0; i < judged->explained.causes.count; i++) {
        const cause *named = &judged->explained.causes.items[i];
        bool is_new = true;
        for (size_t k = 0; k < said->causes.count; k++)
            is_new &= !is_of(&said->causes.items[k], own->opts.draw->name) || said->causes.items[k].id != named->id;
        if (is_new)
            add_cause(said, *named, own->opts.draw->name);
    }
    measure_by_map(own, judged);
}

/* A normal that is wrong before any map is added would make the maps seem wrong too. But if the bound normal is the
 * mapped one, a misread map is why it does not fit. */
static map_judgements judge_lit_part(const lit_part *lit, known_maps *known, measured_draw *own,
                                     variant_result *result) {
    explanation *said = &result->explained;
    const char *object = own->opts.draw->name;
    const bool misfits = !own->misread_map && has_cause_in(said, object);
    const bool is_mapped = lit->bound->vector->in_fragment && lit->bound->vector->dependencies & FROM_TEXTURE;
    if (lit->bound->note)
        messages_add(&said->notes, "%s", lit->bound->note);
    map_judgements maps = {0};
    if (!result->doubts.of_any && (!misfits || (is_mapped && !lit->found->lit.base)))
        maps = judge_maps(lit->found, result->tolerance, known);
    const bool is_misread = map_judgements_worst(&maps);
    if (misfits && is_misread)
        drop_causes_in(said, object);
    else if (misfits && lit->found->doubt)
        result->doubts.of_failure = arena_format(&result->pool, "%s", lit->found->doubt);
    double *resolution = own->judged_at_pixels ? &own->at_pixels.resolution : &own->at_vertices.resolution;
    if (lit->bound->is_detail)
        *resolution = maps.count ? 0 : MOST_DETAIL;
    for (size_t i = 0; i < maps.count && (!misfits || is_misread || maps.items[i].texels_are_unknown); i++) {
        *resolution = fmax(*resolution, maps.items[i].resolution);
        report_map(&maps.items[i], own, result);
    }
    if ((misfits || is_misread) && tangent_lighting_is_transposed(&lit->found->tangent_space, &lit->found->pipeline,
                                                                  &lit->found->sampling, &lit->found->spaces)) {
        drop_causes_in(said, object);
        add_cause(said,
                  cause_in_words(CAUSE_TBN_TRANSPOSED,
                                 "The lights are taken to tangent space by the frame, and not by its transpose.",
                                 "With frame = mat3(T, B, N), write either way * frame or transpose(frame) * way."),
                  object);
    }
    if (!misfits && lit->found->scales_light)
        add_cause(said, cause_of(CAUSE_NOT_UNIT), object);
    return maps;
}

/* In the frame's world, as other figures are. */
static void place_worst_point(const evaluated_frame *frame, const lit_part *lit, const map_judgement *wrong,
                              stats *figures) {
    const map_site *site = &wrong->worst;
    const double weights[3] = {1 - site->at.x - site->at.y, site->at.x, site->at.y};
    const size_t first = site->triangle.instance * lit->found->pipeline.draw->vertex_count;
    for (size_t k = 0; k < 3; k++)
        figures->worst_position = dvec3_add_scaled(
            figures->worst_position,
            frame_vertex_position(frame, &frame->draws[lit->draw], first + site->triangle.corners[k]), weights[k]);
    figures->worst_got = dvec3_normalize(dmat3_apply(lit->to_world, figures->worst_got));
    figures->worst_want = dvec3_normalize(dmat3_apply(lit->to_world, figures->worst_want));
}

lighting_judgement lit_draws_judge(const evaluated_frame *frame, known_maps *known, measurement *measured,
                                   variant_result *result) {
    lighting_judgement judged = {.maps = NEW(map_judgements, frame->lit.count), .count = frame->lit.count};
    const size_t earlier = result->explained.causes.count;
    for (size_t i = 0; i < frame->lit.count; i++) {
        const lit_part *lit = &frame->lit.items[i];
        judged.maps[i] = judge_lit_part(lit, known, &measured->draws[lit->draw], result);
        const map_judgement *wrong = map_judgements_worst(&judged.maps[i]);
        if (wrong && measured->draws[lit->draw].misread_map == &wrong->use &&
            (!judged.misread || wrong->figures.sum > judged.misread->figures.sum))
            judged.misread = wrong;
    }
    for (size_t i = 0; i < frame->lit.count; i++) {
        const map_judgement *wrong = map_judgements_worst(&judged.maps[i]);
        const lit_part *lit = &frame->lit.items[i];
        if (wrong && measured->draws[lit->draw].misread_map == &wrong->use)
            place_worst_point(frame, lit, wrong, &measured->draws[lit->draw].at_pixels.figures);
        if (frame->pixels)
            measurement_paint_lit_part(measured, frame, lit,
                                       wrong && measured->draws[lit->draw].misread_map ? &wrong->use : NULL);
    }
    if (result->explained.causes.count > earlier)
        result->doubts.of_pass = NULL;
    return judged;
}

void lighting_judgement_free(lighting_judgement *judged) {
    for (size_t i = 0; i < judged->count; i++)
        map_judgements_free(&judged->maps[i]);
    free(judged->maps);
    *judged = (lighting_judgement){0};
}
