/* Each rule of the role finder, on both sides of its line. No name in these shaders says what a thing is. */
#include "support.h"

#include <stdlib.h>

#include "draw/roles/outputs.h"
#include "draw/roles/roles.h"

#define PROJECT "gl_Position = m0 * m1 * m2 * vec4(p, 1);"
#define IN_WORLD "a = (m2 * vec4(p, 1)).xyz; b = transpose(inverse(mat3(m2))) * n;"
#define USUAL IN_WORLD PROJECT
#define LAMP "colour = vec4(lamp(normalize(b)));"
#define SUN "colour = vec4(dot(normalize(b), vec3(0.6, 0.8, 0)));"

/* `vertex` and `fragment` are the bodies of main(). The stream s1 has the positions, and s0 the normals. */
typedef struct {
    const char *vertex, *fragment;
    bool on_plane;            /* and not on a sphere */
    dvec3 (*stored)(dvec3 n); /* changes what s0 holds */
    culling cull;
} setup;

/* One draw at a time, which lasts until the next or the end. */
static struct {
    glsl_ref texts[2];
    program *stages[2];
    gpu_draw draw;
    roles *found;
    error err;
    arena pool;
} current;

static int release(void **state) {
    (void)state;
    roles_destroy(current.found);
    uniforms_free(&current.draw.values);
    program_destroy(current.stages[0]);
    program_destroy(current.stages[1]);
    arena_free(&current.pool);
    memset(&current, 0, sizeof current);
    return 0;
}

static const program *compile(shader_stage stage, const char *declarations, const char *body) {
    const size_t k = stage == STAGE_FRAGMENT;
    current.texts[k] = (glsl_ref){
        .code = arena_format(&current.pool, "#version 330\nuniform mat4 m0, m1, m2, m3;\n%s %s }", declarations, body),
        .at = {"shader", 1, 0}};
    const program_request request = {&current.texts[k], .include_dirs = &(string_list){0}};
    if (!(current.stages[k] = program_load(&request, stage, &current.err)))
        fail_msg("%s", current.err.reason);
    return current.stages[k];
}

static void add_mesh(gpu_draw *d, setup how) {
    const shape_kind kind = how.on_plane ? SHAPE_PLANE : SHAPE_SPHERE;
    shape_spec spec = shape_types[kind]->defaults;
    spec.kind = kind;
    spec.segments[0] = spec.segments[1] = 48;
    shape *base = shape_generate(&spec);
    const mesh *m = base->mesh;
    float *normals = ARENA_NEW(&current.pool, float, 6 * m->vertex_count), *positions = normals + 3 * m->vertex_count;
    for (size_t i = 0; i < m->vertex_count; i++) {
        const dvec3 normal = dvec3_load(m->vertices[i].normal);
        dvec3_store(normals + 3 * i, how.stored ? how.stored(normal) : normal);
        dvec3_store(positions + 3 * i, dvec3_load(m->vertices[i].position));
    }
    d->streams = ARENA_NEW(&current.pool, stream, d->stream_count = 2);
    d->streams[0] = (stream){"s0", SOURCE_HELD, normals, 3, .count = m->vertex_count};
    d->streams[1] = (stream){"s1", SOURCE_HELD, positions, 3, .count = m->vertex_count};
    d->indices = ARENA_NEW(&current.pool, uint32_t, 3 * m->triangle_count);
    memcpy(d->indices, m->indices, sizeof(uint32_t[3]) * m->triangle_count);
    d->vertex_count = m->vertex_count;
    d->triangle_count = m->triangle_count;
    shape_destroy(base);
}

static const camera CAMERA = {{4, 3, 6}, {0, 0, 0}, {0, 1, 0}, .fov = 45, .aspect = 1, .near = 0.1, .far = 100};

/* m0 is the projection, m1 the view, m2 a model that stretches, and m3 the product of the first two. */
static const gpu_draw *make_draw(setup how) {
    release(NULL);
    gpu_draw *d = &current.draw;
    *d = (gpu_draw){.instance_count = 1, .aspect = 1, .cull = how.cull};
    d->vertex = compile(STAGE_VERTEX, "in vec3 s0, s1; out vec3 a, b, c; void main() { vec3 p = s1, n = s0; c = p;",
                        how.vertex ? how.vertex : USUAL);
    if (how.fragment)
        d->fragment = compile(STAGE_FRAGMENT,
                              "in vec3 a, b, c; out vec4 colour; uniform samplerCube unread;"
                              "float lamp(vec3 n) { return dot(n, normalize(vec3(3, 4, 5) - a)); } void main() {",
                              how.fragment);
    add_mesh(d, how);
    const matrix4 projection = camera_projection(&CAMERA);
    const matrix4 both = matrix4_mul(projection, matrix4_from_affine(camera_view(&CAMERA)));
    uniforms_add_matrix(&d->values, "m0", projection.m, 4);
    uniforms_add_affine(&d->values, "m1", camera_view(&CAMERA));
    uniforms_add_affine(&d->values, "m2", (affine){{{1.2, 0.9, 0}, {-0.6, 0.8, 0}, {0, 0, 1}}, {0.3, 0, 0.2}});
    uniforms_add_matrix(&d->values, "m3", both.m, 4);
    return d;
}

static const roles *try_to_find(setup how) {
    const gpu_draw *d = make_draw(how);
    return current.found = roles_find(d, &current.err);
}

static const roles *find(setup how) {
    if (!how.fragment)
        how.fragment = LAMP;
    if (!try_to_find(how))
        fail_msg("%s", current.err.reason);
    return current.found;
}

#define FIND(...) find((setup){__VA_ARGS__})

static void the_position_is_the_attribute_that_explains_the_edges(void **state) {
    (void)state;
    assert_string_equal(FIND(.vertex = "p += 0.3 * n;" USUAL)->sampling.position->name, "s1");
    assert_string_equal(FIND(.vertex = "p = 0.3 * p + n;" USUAL)->sampling.position->name, "s0");
}

static dvec3 a_little_long(dvec3 n) { return dvec3_scale(n, 1.08); }
static dvec3 too_long(dvec3 n) { return dvec3_scale(n, 1.12); }
static dvec3 tilted_55(dvec3 n) {
    return (dvec3){-sin(55 / DEGREES_PER_RADIAN), 0, n.z * cos(55 / DEGREES_PER_RADIAN)};
}
static dvec3 tilted_65(dvec3 n) {
    return (dvec3){-sin(65 / DEGREES_PER_RADIAN), 0, n.z * cos(65 / DEGREES_PER_RADIAN)};
}
static dvec3 inward(dvec3 n) { return dvec3_scale(n, -1); }

#define SHOWN "colour = vec4(b, 1);"

static void a_normal_attribute_is_of_unit_length_or_lights(void **state) {
    (void)state;
    assert_string_equal(FIND(.stored = a_little_long, .fragment = SHOWN)->sampling.normal->name, "s0");
    assert_null(FIND(.stored = too_long, .fragment = SHOWN)->sampling.normal);
    assert_string_equal(FIND(.stored = too_long)->sampling.normal->name, "s0");
}

static void a_normal_attribute_agrees_with_the_faces_or_lights(void **state) {
    (void)state;
    const char *const unused = "colour = vec4(c, 1);";
    assert_non_null(FIND(.on_plane = true, .stored = tilted_55, .fragment = unused)->sampling.normal);
    assert_null(FIND(.on_plane = true, .stored = tilted_65, .fragment = unused)->sampling.normal);
    assert_non_null(FIND(.on_plane = true, .stored = tilted_65)->sampling.normal);
    assert_int_equal(FIND(.stored = NULL)->sampling.normal_side, 1);
    assert_int_equal(FIND(.stored = inward)->sampling.normal_side, -1);
}

static void the_chain_is_followed_inward_as_far_as_a_displacement(void **state) {
    (void)state;
    const matrix_chain *chain = &FIND(.vertex = USUAL)->chain;
    assert_int_equal(chain->length, 3);
    assert_string_equal(chain->names[0], "m0");
    assert_string_equal(chain->names[2], "m2");
    chain = &FIND(.vertex = IN_WORLD "a.y += 0.2 * a.x * a.x; gl_Position = m0 * m1 * vec4(a, 1);")->chain;
    assert_int_equal(chain->length, 2);
    assert_int_equal(chain->involved, 3);
}

static void the_outermost_matrix_may_hold_the_view(void **state) {
    (void)state;
    assert_true(FIND(.vertex = USUAL)->chain.projects_only);
    assert_false(FIND(.vertex = IN_WORLD "gl_Position = m3 * m2 * vec4(p, 1);")->chain.projects_only);
    assert_int_equal(current.found->candidates->space, SPACE_WORLD);
}

static void a_w_other_than_1_needs_division(void **state) {
    (void)state;
    assert_false(FIND(.vertex = USUAL)->chain.needs_division);
    assert_true(FIND(.vertex = USUAL "gl_Position = m0 * m1 * m2 * vec4(p, 1.01);")->chain.needs_division);
}

static void under_a_sun_the_space_is_the_one_that_fits(void **state) {
    (void)state;
    assert_int_equal(FIND(USUAL, .fragment = SUN)->candidates->space, SPACE_WORLD);
    assert_int_equal(FIND(USUAL "b = mat3(m1) * b;", .fragment = SUN)->candidates->space, SPACE_VIEW);
}

static void under_a_lamp_the_space_is_the_lamps(void **state) {
    (void)state;
    assert_null(FIND(.vertex = USUAL)->misplaced.vector);
    const roles *found = FIND(.vertex = USUAL "b = mat3(m1) * b;");
    assert_int_equal(found->candidates->space, SPACE_WORLD);
    assert_non_null(found->misplaced.vector);
    assert_int_equal(found->misplaced.space, SPACE_VIEW);
}

static void the_normal_is_what_meets_the_light_however_wrong(void **state) {
    (void)state;
    const char *const two = USUAL "c = b.yzx;";
    assert_string_equal(FIND(two, .fragment = LAMP "colour.rgb += c;")->candidates->output, "b");
    assert_string_equal(FIND(two, .fragment = "colour = vec4(b, lamp(normalize(c)));")->candidates->output, "c");
}

static void with_no_light_a_normal_is_still_told_from_a_position(void **state) {
    (void)state;
    assert_string_equal(FIND(.fragment = "colour = vec4(normalize(b), 1);")->candidates->output, "b");
    assert_ptr_equal(FIND(.fragment = "colour = vec4(c, 1);")->skipped, roles_unlit);
}

static void a_normal_that_is_not_normalised_scales_the_light(void **state) {
    (void)state;
    assert_false(FIND(.fragment = LAMP)->scales_light);
    assert_true(FIND(.fragment = "colour = vec4(lamp(b));")->scales_light);
}

static void culling_or_the_facing_makes_a_draw_one_sided(void **state) {
    (void)state;
    assert_false(FIND(.cull = CULL_NONE)->one_sided);
    assert_true(FIND(.cull = CULL_BACK)->one_sided);
    assert_true(FIND(.fragment = "colour = vec4(lamp(normalize(gl_FrontFacing ? b : -b)));")->one_sided);
}

static void the_inside_alone_may_keep_its_outward_normals(void **state) {
    (void)state;
    assert_int_equal(FIND(.cull = CULL_BACK)->candidate_count, 1);
    const roles *found = FIND(.cull = CULL_FRONT);
    assert_int_equal(found->candidate_count, 2);
    assert_near(found->candidates[0].sign * found->candidates[1].sign, -1, 0);
}

static void a_normal_from_screen_derivatives_is_faceted(void **state) {
    (void)state;
    assert_false(FIND(.fragment = LAMP)->candidates->faceted);
    assert_true(FIND(.fragment = "colour = vec4(lamp(normalize(cross(dFdx(a), dFdy(a)))));")->candidates->faceted);
}

static bool allows_detail(const char *fragment) {
    const roles *found = FIND(.fragment = fragment, .on_plane = true);
    return found->candidates[found->candidate_count - 1].is_detail;
}

static void a_pattern_is_detail_unless_it_leans_one_way(void **state) {
    (void)state;
    assert_true(allows_detail("colour = vec4(lamp(normalize(vec3(0.3 * sin(20.0 * c.x), 0, 1))));"));
    assert_false(allows_detail("colour = vec4(lamp(normalize(vec3(0.3 * sin(20.0 * c.x) + 0.6, 0, 1))));"));
}

static void only_a_normal_that_rests_on_an_unread_texture_is_doubted(void **state) {
    (void)state;
    assert_null(FIND(.fragment = LAMP "colour *= texture(unread, c);")->doubt);
    assert_non_null(FIND(.fragment = "colour = vec4(lamp(normalize(b + texture(unread, c).xyz)));")->doubt);
}

static void a_draw_that_is_flat_on_the_screen_is_skipped(void **state) {
    (void)state;
    assert_contains(FIND("gl_Position = vec4(p, 1);", .on_plane = true, .stored = too_long)->skipped, "full-screen");
    assert_null(FIND(USUAL, .on_plane = true, .stored = too_long)->skipped);
}

/* `k` counts the iterations, of which there are LEAST or up to two more. */
#define LOOP(LEAST) "float k = 0.0; while (k < " #LEAST " + c.x * c.x) k++;"
#define LIT_BY_LOOP "colour = vec4(lamp(normalize(b + vec3(0.001 * k, 0, 0))));"

static void a_loop_under_the_normal_is_unrolled_to_its_end(void **state) {
    (void)state;
    assert_int_equal(FIND(.fragment = LOOP(20.0) LIT_BY_LOOP)->pipeline.loop_cap, 32);
    assert_int_equal(FIND(.fragment = LOOP(40.0) LIT_BY_LOOP)->pipeline.loop_cap, 64);
    assert_int_equal(FIND(.vertex = LOOP(40.0) "p.x += 0.01 * k;" USUAL)->pipeline.loop_cap, 64);
}

static void an_endless_loop_matters_only_under_the_normal(void **state) {
    (void)state;
    assert_int_equal(FIND(.fragment = LOOP(5000.0) LAMP "colour *= k;")->pipeline.loop_cap, 32);
    assert_null(try_to_find((setup){.fragment = LOOP(5000.0) LIT_BY_LOOP}));
    assert_contains(current.err.reason, "never ends");
}

/* Of the output b, with no fragment shader and no matrices. */
static output_role role_of(const char *b, bool on_plane) {
    char *body = string_format("b = %s; gl_Position = vec4(p + vec3(0, 0, 3), 1);", b);
    const gpu_draw *d = make_draw((setup){body, .on_plane = on_plane});
    free(body);
    output_role found;
    const lighting_spaces spaces = {{{DMAT3_IDENTITY, SPACE_VIEW, .needs_proof = false}}, 1};
    outputs_find_roles(d, &spaces, (const char *const[]){"b"}, 1, &found);
    return found;
}

static void an_output_is_a_normal_if_it_follows_the_surface(void **state) {
    (void)state;
    assert_near(role_of("n + vec3(1, 0, 0)", true).off_surface[0], 45, 1e-3);
    assert_int_equal(role_of("2.0 * (n + vec3(tan(radians(28.0)), 0, 0))", true).role, VECTOR_NORMAL);
    assert_int_equal(role_of("2.0 * (n + vec3(tan(radians(32.0)), 0, 0))", true).role, VECTOR_OTHER);
}

static void a_wrong_output_is_like_a_normal_if_it_is_near_unit_length(void **state) {
    (void)state;
    assert_int_equal(role_of("1.04 * n.zxy", true).role, VECTOR_LIKE_NORMAL);
    assert_int_equal(role_of("1.06 * n.zxy", true).role, VECTOR_OTHER);

    /* One that is related to the surface's normal, here by about 40 degrees, may be further from it. */
    assert_int_equal(role_of("1.49 * normalize(n + 0.84 * normalize(cross(n, vec3(1, 2, 3))))", true).role,
                     VECTOR_LIKE_NORMAL);
    assert_int_equal(role_of("1.51 * normalize(n + 0.84 * normalize(cross(n, vec3(1, 2, 3))))", true).role,
                     VECTOR_OTHER);
}

static void the_way_to_a_place_is_no_normal_unless_that_is_inside(void **state) {
    (void)state;
    assert_int_equal(role_of("vec3(0, 0, 9) - p", true).role, VECTOR_POINT);
    assert_int_equal(role_of("normalize(vec3(0, 0, 9) - p)", true).role, VECTOR_OTHER);
    assert_int_equal(role_of("normalize(p)", false).role, VECTOR_NORMAL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_position_is_the_attribute_that_explains_the_edges),
        cmocka_unit_test(a_normal_attribute_is_of_unit_length_or_lights),
        cmocka_unit_test(a_normal_attribute_agrees_with_the_faces_or_lights),
        cmocka_unit_test(the_chain_is_followed_inward_as_far_as_a_displacement),
        cmocka_unit_test(the_outermost_matrix_may_hold_the_view),
        cmocka_unit_test(a_w_other_than_1_needs_division),
        cmocka_unit_test(under_a_sun_the_space_is_the_one_that_fits),
        cmocka_unit_test(under_a_lamp_the_space_is_the_lamps),
        cmocka_unit_test(the_normal_is_what_meets_the_light_however_wrong),
        cmocka_unit_test(with_no_light_a_normal_is_still_told_from_a_position),
        cmocka_unit_test(a_normal_that_is_not_normalised_scales_the_light),
        cmocka_unit_test(culling_or_the_facing_makes_a_draw_one_sided),
        cmocka_unit_test(the_inside_alone_may_keep_its_outward_normals),
        cmocka_unit_test(a_normal_from_screen_derivatives_is_faceted),
        cmocka_unit_test(a_pattern_is_detail_unless_it_leans_one_way),
        cmocka_unit_test(only_a_normal_that_rests_on_an_unread_texture_is_doubted),
        cmocka_unit_test(a_draw_that_is_flat_on_the_screen_is_skipped),
        cmocka_unit_test(a_loop_under_the_normal_is_unrolled_to_its_end),
        cmocka_unit_test(an_endless_loop_matters_only_under_the_normal),
        cmocka_unit_test(an_output_is_a_normal_if_it_follows_the_surface),
        cmocka_unit_test(a_wrong_output_is_like_a_normal_if_it_is_near_unit_length),
        cmocka_unit_test(the_way_to_a_place_is_no_normal_unless_that_is_inside),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
