/* The draw's mesh is a few dozen separate triangles, scattered over the shape, each the size of one of its cells. An
 * attribute that was given a part of the mesh becomes a stream, and every other input becomes a constant.
 *
 * The space of an output is found by turning the camera, which parts view space from the world's. The role finder gives
 * the output's angle to the surface in each. In the output's own space that angle is what it was before the turn,
 * however wrong the normal is: a stale normal in view space may go from 15 and 15 degrees to 15 and 60. */
#include "input/infer/guessed_draw.h"

#include <stdlib.h>

#include "base/thresholds/roles.h"
#include "input/infer/matrices.h"
#include "input/infer/surface_estimate.h"

enum { TRIANGLES = 64, VERTICES = 3 * TRIANGLES };

/* It leaves no axis along another or across one, so that a normal with its axes exchanged changes its angle too. */
static dmat3 camera_turn(void) { return dmat3_scale((dmat3){{8, -4, -19}, {16, 13, 4}, {11, -16, 8}}, 1.0 / 21); }

static stream stream_of(const shader_input *in, const base_point *corners, arena *pool) {
    const size_t components = in->variable->count < 4 ? in->variable->count : 4;
    float *data = ARENA_NEW(pool, float, (VERTICES * components));
    for (size_t i = 0; i < VERTICES * components; i++)
        data[i] = (float)attribute_component(&corners[i / components], in->role, i % components).x;
    return (stream){in->variable->name, SOURCE_HELD, .data = data, .components = components, .count = VERTICES};
}

/* Free its `values`. The rest is in `pool`. */
static gpu_draw make_draw(const open_shader *shader, const shape_spec *base, dvec3 offset, arena *pool) {
    gpu_draw d = {.vertex = shader->vertex,
                  .streams = ARENA_NEW(pool, stream, shader->inputs.count),
                  .indices = ARENA_NEW(pool, uint32_t, VERTICES),
                  .vertex_count = VERTICES,
                  .triangle_count = TRIANGLES,
                  .instance_count = 1,
                  .aspect = 1};
    base_point corners[VERTICES];
    for (uint32_t i = 0; i < VERTICES; i++) {
        corners[i] = estimate_point(base, (int)(i / 3), (dvec2){i % 3 == 1, i % 3 == 2});
        corners[i].p = dvec3_add(corners[i].p, offset);
        d.indices[i] = i;
    }
    uniforms_add_all(&d.values, &shader->textures);
    EACH_INPUT (in, shader) {
        if (builtin_is_attribute(in->role)) {
            d.streams[d.stream_count++] = stream_of(in, corners, pool);
        } else if (!input_is_sampler(in)) {
            double *numbers = ARENA_NEW(pool, double, in->variable->count);
            for (size_t i = 0; i < in->variable->count; i++)
                numbers[i] = open_shader_number(shader, in, i);
            uniforms_add(&d.values, (uniform){in->variable->name, numbers, .count = in->variable->count});
        }
    }
    return d;
}

/* Indexed by coordinate_space. */
static lighting_spaces spaces_under(const open_shader *shader, dmat3 view) {
    const dmat3 unproject = {{1 / shader->aspect[0], 0, 0}, {0, 1 / shader->aspect[1], 0}, {0, 0, 1}};
    const bool is_viewed = matrices_apply(shader, RESULT_POSITION, HAS_VIEW);
    const dmat3 to_view = is_viewed ? unproject : dmat3_mul(view, unproject);
    return (lighting_spaces){
        {[SPACE_VIEW] = {to_view, SPACE_VIEW, .needs_proof = false},
         [SPACE_WORLD] = {dmat3_mul(dmat3_transpose(view), to_view), SPACE_WORLD, .needs_proof = false}},
        2};
}

static void find_roles(open_shader *shader, const shape_spec *base, dvec3 offset, dmat3 view,
                       output_role roles[MOST_OUTPUTS]) {
    arena pool = {0};
    matrices_set_view(shader, view);
    gpu_draw d = make_draw(shader, base, offset, &pool);
    matrices_set_view(shader, DMAT3_IDENTITY);
    const char *names[MOST_OUTPUTS];
    for (size_t i = 0; i < shader->output_count; i++)
        names[i] = shader->outputs[i].variable->name;
    const lighting_spaces spaces = spaces_under(shader, view);
    outputs_find_roles(&d, &spaces, names, shader->output_count, roles);
    uniforms_free(&d.values);
    arena_free(&pool);
}

void guessed_draw_find_roles(open_shader *shader, const shape_spec *base, dvec3 offset,
                             output_role roles[MOST_OUTPUTS]) {
    find_roles(shader, base, offset, DMAT3_IDENTITY, roles);
}

bool guessed_draw_find_space(open_shader *shader, const shape_spec *base, size_t output, coordinate_space *space) {
    output_role unturned[MOST_OUTPUTS], turned[MOST_OUTPUTS];
    find_roles(shader, base, (dvec3){0}, DMAT3_IDENTITY, unturned);
    find_roles(shader, base, (dvec3){0}, camera_turn(), turned);
    const double before = unturned[output].off_surface[SPACE_VIEW], *after = turned[output].off_surface;
    *space = fabs(after[SPACE_WORLD] - before) < fabs(after[SPACE_VIEW] - before) ? SPACE_WORLD : SPACE_VIEW;
    const bool has_direction = fmin(after[SPACE_VIEW], after[SPACE_WORLD]) < 90 - SAME_ANGLE;
    return has_direction && fabs(after[*space] - before) < UNCHANGED_ANGLE;
}
