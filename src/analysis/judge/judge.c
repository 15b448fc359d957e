#include "analysis/judge/private.h"

static dvec3 vertex_position(const judge_opts *opts, size_t vertex) {
    return affine_apply(draw_position_to_world(opts->draw, opts->cam),
                        dvec3_load(surface_facts_of(opts->surface)->positions[vertex]));
}

judgement judge_vertices(const judge_opts *opts, const vec4_array *got, float *angles) {
    judgement found = {.set = {got ? draw_vertex_count(opts->draw) : 0, got, .angles = angles}};
    vertices_measure(opts, &found);
    found.figures.worst_position = vertex_position(opts, found.figures.worst);
    return found;
}

judgement judge_pixels(const judge_opts *opts, const pixel_samples *pixels, const vec4_array *got, float *angles) {
    judgement found = {.set = {pixels->count, got, pixels->want, pixels->excluded, angles, NULL},
                       .pixels = pixels,
                       .resolution = control_resolution(opts, NULL),
                       .on_mesh = surface_facts_of(opts->surface)->basis};
    found.figures = stats_measure(&found.set, opts->tolerance);
    found.is_fault = fault_in_stats(&found.figures, opts->tolerance, false);
    if (found.is_fault && pixels->from_fragment_shader)
        pixels_find_allowance(opts, &found);
    found.on_mesh |= found.allowance > ALLOWANCE_BLENDED;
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

const char *judge_reference_name(const judge_opts *opts, const judgement *found) {
    return found->on_mesh ? "mesh" : surface_facts_of(opts->surface)->on_gl ? "gl" : "oracle";
}

const char *judge_doubt(const judge_opts *opts, arena *pool) {
    const surface_facts *facts = surface_facts_of(opts->surface);
    if (facts->not_finite)
        return arena_format(pool,
                            "%zu vertices of '%s' have a position that is NaN or infinite; look for a division by "
                            "zero, or a root, power or logarithm of a negative number",
                            facts->not_finite, opts->draw->name);
    if (facts->unconfirmed)
        return arena_format(pool,
                            "GL draws '%s' elsewhere than its GLSL says, so there is no reference; look for "
                            "undefined behaviour, or replace a float hash with an integer one",
                            opts->draw->name);
    return NULL;
}
