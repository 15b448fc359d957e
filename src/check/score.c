#include "check/score.h"

#include <stdlib.h>

#include "base/timing.h"
#include "diagnose/diagnose.h"
#include "measure/verdict.h"

/* The vertices, or the pixels, of each actor. One with no normals at its vertices has an empty set. */
typedef struct {
    samples *sets;
    stats *each;
    bool measured;
} level;

static level measure_vertices(const trial *t) {
    const stage *s = t->stage;
    level at = {NEW(samples, s->actor_count), NEW(stats, s->actor_count), false};
    for (size_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        const surface_facts *facts = surface_facts_of(a->surface);
        size_t count = t->computed[i].at_vertices ? a->object->arrays.count : 0;
        at.sets[i] = (samples){count, (const vec4_array *)t->computed[i].at_vertices, (const float(*)[3])facts->want,
                               facts->excluded, NEW(float, count)};
        at.each[i] = stats_measure(&at.sets[i], t->spec->tolerance);
        at.each[i].worst_position = stage_vertex_position(s, a, at.each[i].worst);
        at.measured |= count > 0;
    }
    return at;
}

static level measure_pixels(const trial *t, const mesh_sample **worst) {
    const stage *s = t->stage;
    level at = {NEW(samples, s->actor_count), NEW(stats, s->actor_count), true};
    double greatest = -1;
    for (size_t i = 0; i < s->actor_count; i++) {
        sample_range range = actor_samples(&s->actors[i], s->pixels);
        at.sets[i] =
            (samples){range.count, (const vec4_array *)t->got + range.first, (const float(*)[3])s->want + range.first,
                      t->excluded + range.first, t->angles + range.first};
        at.each[i] = stats_measure(&at.sets[i], t->spec->tolerance);
        if (!at.each[i].count)
            continue;
        const mesh_sample *seen = &s->pixels->samples[range.first + at.each[i].worst];
        at.each[i].worst_position = stage_sample_position(s, &s->actors[i], seen);
        *worst = at.each[i].max > greatest ? seen : *worst;
        greatest = fmax(greatest, at.each[i].max);
    }
    return at;
}

static bool is_judged_at_pixels(const trial *t, size_t index) {
    const object *o = t->stage->actors[index].object;
    return t->computed[index].judged_at_pixels || o->relief || object_has_normal_map(o);
}

static void add_causes(const trial *t, size_t index, const level *judged, json_t *causes, json_t *notes) {
    const stage *s = t->stage;
    const actor *a = &s->actors[index];
    size_t first = actor_samples(a, s->pixels).first, parts = a->object->base->mesh->part_count;
    size_t *part_starts = NEW(size_t, parts + 1);
    for (size_t part = 0; part <= parts; part++)
        part_starts[part] = s->pixels->starts[a->first_part + part] - first;
    const evidence found = {.object = a->object,
                            .surface = a->surface,
                            .lens = &s->lens,
                            .seen = is_judged_at_pixels(t, index) ? s->pixels->samples + first : NULL,
                            .part_starts = part_starts,
                            .measured = &judged->sets[index],
                            .figures = &judged->each[index],
                            .tolerance = t->spec->tolerance,
                            .from_fragment_shader = !t->computed[index].pixel_shader};
    json_t *own = found.figures->count ? diagnose(&found, notes) : json_array();
    for (size_t i = 0; i < json_array_size(own); i++)
        json_object_set_new(json_array_get(own, i), "object", json_text(a->object->spec->name));
    json_array_extend(causes, own);
    json_decref(own);
    free(part_starts);
    if (surface_facts_of(a->surface)->on_gl)
        json_array_append_new(notes,
                              json_format("The shape of '%s' depends on the driver's arithmetic, as a float hash "
                                          "does, so its exact derivatives were run on GL, in fp32.",
                                          a->object->spec->name));
}

static json_t *describe_object(const trial *t, size_t index, const level *vertices, const level *pixels) {
    const actor *a = &t->stage->actors[index];
    return json_pack("{so so* so ss ss}", "name", json_text(a->object->spec->name), "vertex",
                     vertices->sets[index].count ? stats_to_json(&vertices->each[index]) : NULL, "pixel",
                     stats_to_json(&pixels->each[index]), "judged_at",
                     is_judged_at_pixels(t, index) ? "pixel" : "vertex", "reference",
                     surface_facts_of(a->surface)->on_gl ? "gl" : "oracle");
}

static json_t *describe_level(const trial *t, const level *at) {
    stats all = stats_join(at->sets, at->each, t->stage->actor_count);
    return at->measured ? stats_to_json(&all) : NULL;
}

/* To free(), or NULL. */
static char *doubt_about_surfaces(const stage *s) {
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        const surface_facts *facts = surface_facts_of(a->surface);
        if (facts->not_finite)
            return string_format("%zu vertices of '%s' have a position that is NaN or infinite; look for a division by "
                                 "zero, or a root, power or logarithm of a negative number",
                                 facts->not_finite, a->object->spec->name);
        if (facts->unconfirmed)
            return string_format("GL draws '%s' elsewhere than its GLSL says, so there is no reference; look for "
                                 "undefined behaviour, or replace a float hash with an integer one",
                                 a->object->spec->name);
    }
    return NULL;
}

static void judge(const trial *t, const level *pixels, json_t *variant) {
    level vertices = measure_vertices(t);
    timing_mark("statistics");
    json_t *objects = json_array(), *causes = json_array(), *notes = json_array();
    for (size_t i = 0; i < t->stage->actor_count; i++) {
        json_array_append_new(objects, describe_object(t, i, &vertices, pixels));
        add_causes(t, i, is_judged_at_pixels(t, i) ? pixels : &vertices, causes, notes);
    }
    timing_mark("diagnosis");
    json_t *shadow = t->shadow ? json_pack("{so}", "differs", json_figure(t->shadow_differs)) : NULL;
    json_object_update_new(variant,
                           json_pack("{so so* so so so* so so}", "tolerance", json_figure(t->spec->tolerance), "vertex",
                                     describe_level(t, &vertices), "pixel", describe_level(t, pixels), "objects",
                                     objects, "shadow", shadow, "causes", causes, "notes", notes));
    char *doubt = doubt_about_surfaces(t->stage);
    verdict_judge(variant, t->spec->expectations, t->spec->expectation_count, doubt);
    free(doubt);
    for (size_t i = 0; i < t->stage->actor_count; i++)
        free(vertices.sets[i].angles);
    free(vertices.sets);
    free(vertices.each);
}

const mesh_sample *score_trial(trial *t, json_t *variant) {
    const mesh_sample *worst = NULL;
    level pixels = measure_pixels(t, &worst);
    if (variant)
        judge(t, &pixels, variant);
    free(pixels.sets);
    free(pixels.each);
    return worst;
}
