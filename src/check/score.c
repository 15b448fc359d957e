#include "check/score.h"

#include <stdlib.h>

#include "base/timing.h"
#include "judge/bending.h"

/* One actor's share of a trial. */
typedef struct {
    judge_opts opts;
    pixel_samples pixels;
    judgement at_vertices, at_pixels;
    bool judged_at_pixels;
} actor_score;

static void measure_pixels(const trial *t, size_t index, bool strict, arena *pool, actor_score *out) {
    const stage *s = t->stage;
    const actor *a = &s->actors[index];
    const draw *d = a->draw;
    sample_range range = actor_samples(a, s->pixels);
    size_t parts = d->base->mesh->part_count, *part_starts = ARENA_NEW(pool, size_t, parts + 1);
    for (size_t part = 0; part <= parts; part++)
        part_starts[part] = s->pixels->starts[a->first_part + part] - range.first;
    bool by_user = t->kinds[index] == METHOD_SHADER || t->kinds[index] == METHOD_ANALYTIC;
    out->opts = (judge_opts){d, a->surface, &s->lens, t->spec->tolerance, strict, by_user};
    out->pixels = (pixel_samples){range.count,
                                  s->pixels->samples + range.first,
                                  part_starts,
                                  (const float(*)[3])s->want + range.first,
                                  t->excluded + range.first,
                                  !t->computed[index].pixel_shader};
    out->at_pixels =
        judge_pixels(&out->opts, &out->pixels, (const vec4_array *)t->got + range.first, t->angles + range.first);
    out->judged_at_pixels = t->computed[index].judged_at_pixels || d->detail.relief || draw_has_normal_map(d);
}

/* NULL if no actor has any such samples. */
static const stats *join(const actor_score *each, size_t count, bool at_pixels, arena *pool) {
    samples *sets = ARENA_NEW(pool, samples, count);
    stats *figures = ARENA_NEW(pool, stats, count + 1);
    bool measured = at_pixels;
    for (size_t i = 0; i < count; i++) {
        const judgement *level = at_pixels ? &each[i].at_pixels : &each[i].at_vertices;
        sets[i] = level->set;
        figures[i] = level->figures;
        measured |= level->set.count > 0;
    }
    figures[count] = stats_join(sets, figures, count);
    return measured ? &figures[count] : NULL;
}

static verdict judge(trial *t, score_opts standard, actor_score *each, arena *pool, json_t *variant) {
    size_t count = t->stage->actor_count;
    for (size_t i = 0; i < count; i++) {
        const vec4_array *got = (const vec4_array *)t->computed[i].at_vertices;
        float *angles = ARENA_NEW(&t->pool, float, got ? draw_vertex_count(each[i].opts.draw) : 0);
        each[i].at_vertices = judge_vertices(&each[i].opts, got, angles);
        t->vertex_judged[i] = each[i].at_vertices.set;
        t->vertex_angles[i] = each[i].judged_at_pixels ? NULL : angles;
    }
    timing_mark("statistics");
    object_outcome *objects = ARENA_NEW(pool, object_outcome, count);
    variant_outcome found = {{t->spec->name, join(each, count, false, pool), join(each, count, true, pool)},
                             objects,
                             count,
                             t->spec->tolerance,
                             t->shadow ? t->shadow_differs : NAN,
                             .causes = json_array(),
                             .notes = json_array()};
    char *doubt = NULL, *gap = NULL;
    for (size_t i = 0; i < count; i++) {
        const actor_score *own = &each[i];
        const judgement *judged = own->judged_at_pixels ? &own->at_pixels : &own->at_vertices;
        objects[i] =
            (object_outcome){{own->opts.draw->name, own->at_vertices.set.count ? &own->at_vertices.figures : NULL,
                              &own->at_pixels.figures},
                             own->judged_at_pixels,
                             judge_reference_name(&own->opts, judged)};
        judge_explain(&own->opts, judged, found.causes, found.notes);
        found.doubt = doubt = doubt ? doubt : judge_doubt(&own->opts);
        found.gap = gap =
            gap || json_array_size(found.causes) ? gap : bending_gap(&own->opts, judged, standard.values_fixed);
    }
    timing_mark("diagnosis");
    verdict status = verdict_judge(&found, t->spec->expectations, t->spec->expectation_count, variant);
    json_decref(found.causes);
    json_decref(found.notes);
    free(doubt);
    free(gap);
    return status;
}

score score_trial(trial *t, score_opts standard, json_t *variant) {
    arena pool = {0};
    size_t count = t->stage->actor_count;
    actor_score *each = ARENA_NEW(&pool, actor_score, count);
    score result = {VERDICT_PASS, NULL};
    double greatest = -1;
    for (size_t i = 0; i < count; i++) {
        measure_pixels(t, i, standard.strict, &pool, &each[i]);
        const stats *figures = &each[i].at_pixels.figures;
        if (figures->count && figures->max > greatest) {
            greatest = figures->max;
            result.worst = &each[i].pixels.seen[figures->worst];
        }
    }
    if (variant)
        result.status = judge(t, standard, each, &pool, variant);
    for (size_t i = 0; i < count; i++) {
        arena_adopt(&t->pool, &each[i].at_vertices.pool);
        judgement_free(&each[i].at_pixels);
    }
    arena_free(&pool);
    return result;
}

bool score_finds_fault_at_pixels(trial *t, score_opts standard) {
    arena pool = {0};
    bool fault = false;
    for (size_t i = 0; i < t->stage->actor_count; i++) {
        actor_score own;
        measure_pixels(t, i, standard.strict, &pool, &own);
        fault |= own.pixels.from_fragment_shader && own.at_pixels.is_fault && !own.at_pixels.excuse;
        judgement_free(&own.at_pixels);
    }
    arena_free(&pool);
    return fault;
}
