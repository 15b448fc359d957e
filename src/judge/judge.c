#include "judge/judge.h"

#include "diagnose/diagnose.h"

static dvec3 vertex_position(const judge_opts *opts, size_t vertex) {
    return affine_apply(draw_position_to_world(opts->draw, opts->lens),
                        dvec3_load(surface_facts_of(opts->surface)->positions[vertex]));
}

judgement judge_vertices(const judge_opts *opts, const vec4_array *got, float *angles) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    judgement found = {
        .set = {got ? draw_vertex_count(opts->draw) : 0, got, (const float(*)[3])facts->want, facts->excluded, angles}};
    found.figures = stats_measure(&found.set, opts->tolerance);
    found.figures.worst_position = vertex_position(opts, found.figures.worst);
    return found;
}

judgement judge_pixels(const judge_opts *opts, const pixel_samples *pixels, const vec4_array *got, float *angles) {
    judgement found = {.set = {pixels->count, got, pixels->want, pixels->excluded, angles}, .pixels = pixels};
    found.figures = stats_measure(&found.set, opts->tolerance);
    if (!found.figures.count)
        return found;
    const mesh_sample *seen = &pixels->seen[found.figures.worst];
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    for (size_t k = 0; k < 3; k++)
        found.figures.worst_position = dvec3_add_scaled(
            found.figures.worst_position,
            vertex_position(opts, opts->draw->base->mesh->indices[3 * (size_t)seen->triangle + k]), weights[k]);
    return found;
}

void judgement_free(judgement *found) { arena_free(&found->pool); }

void judge_explain(const judge_opts *opts, const judgement *found, json_t *causes, json_t *notes) {
    const pixel_samples *pixels = found->pixels;
    const evidence shown = {.draw = opts->draw,
                            .surface = opts->surface,
                            .lens = opts->lens,
                            .seen = pixels ? pixels->seen : NULL,
                            .part_starts = pixels ? pixels->part_starts : NULL,
                            .measured = &found->set,
                            .figures = &found->figures,
                            .tolerance = opts->tolerance,
                            .by_user = opts->by_user,
                            .from_fragment_shader = pixels && pixels->from_fragment_shader};
    json_t *own = found->figures.count ? diagnose(&shown, notes) : json_array();
    for (size_t i = 0; i < json_array_size(own); i++)
        json_object_set_new(json_array_get(own, i), "object", json_text(opts->draw->name));
    json_array_extend(causes, own);
    json_decref(own);
    if (surface_facts_of(opts->surface)->on_gl)
        json_array_append_new(notes,
                              json_format("The shape of '%s' depends on the driver's arithmetic, as a float hash "
                                          "does, so its exact derivatives were run on GL, in fp32.",
                                          opts->draw->name));
}

const char *judge_reference_name(const judge_opts *opts, const judgement *found) {
    return found->on_mesh ? "mesh" : surface_facts_of(opts->surface)->on_gl ? "gl" : "oracle";
}

char *judge_doubt(const judge_opts *opts) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (facts->not_finite)
        return string_format("%zu vertices of '%s' have a position that is NaN or infinite; look for a division by "
                             "zero, or a root, power or logarithm of a negative number",
                             facts->not_finite, opts->draw->name);
    if (facts->unconfirmed)
        return string_format("GL draws '%s' elsewhere than its GLSL says, so there is no reference; look for "
                             "undefined behaviour, or replace a float hash with an integer one",
                             opts->draw->name);
    return NULL;
}
