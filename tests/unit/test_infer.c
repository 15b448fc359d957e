/* Each guess about a shader file, on both sides of its line. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "input/infer/guesses_as_flags.h"
#include "input/infer/names.h"

/* No name here says what a thing is. */
#define INPUTS "in vec3 a, b; uniform mat4 m1, m2, m3; uniform mat3 m4; out vec3 o1, o2;"
#define PROJECT "gl_Position = m3 * m2 * m1 * vec4(p, 1);"
#define THREE_PROJECT "gl_Position = projectionMatrix * modelViewMatrix * vec4(p, 1);"

/* One inference at a time, which lasts until the next or the end. */
static inference found;
static error failure;
static char folder[] = "/tmp/norma-infer-XXXXXX", path[64];

static int set_up(void **state) {
    (void)state;
    return !mkdtemp(folder) || snprintf(path, sizeof path, "%s/a.vert", folder) < 0;
}

static int tear_down(void **state) {
    (void)state;
    infer_free(&found);
    return unlink(path) || rmdir(folder);
}

static bool try_to_infer(const char *declarations, const char *body, scene_overrides given) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "#version 330\n%s\nvoid main() { %s }\n", declarations, body);
    assert_int_equal(fclose(file), 0);
    infer_free(&found);
    return infer_flags(&found, path, &given, &failure);
}

static const char *command_of(size_t candidate) {
    assert_in_range(candidate, 0, found.count - 1);
    return flags_command("a.vert", &found.candidates[candidate].flags, false, &found.pool);
}

/* Returns the likeliest command. */
static const char *infer(const char *declarations, const char *body) {
    if (!try_to_infer(declarations, body, (scene_overrides){0}))
        fail_msg("%s", failure.reason);
    return command_of(0);
}

/* With `p` and `n` from the attributes a and b, in a shader that ends in PROJECT. */
static const char *nameless(const char *body) {
    char whole[512];
    snprintf(whole, sizeof whole, "vec3 p = a, n = b; %s " PROJECT, body);
    return infer(INPUTS, whole);
}

static const char *three_js(const char *declarations, const char *body) {
    char head[256], whole[512];
    snprintf(head, sizeof head, "out vec3 vNormal; %s", declarations);
    snprintf(whole, sizeof whole, "vec3 p = position, n = normal; %s vNormal = normalMatrix * n; " THREE_PROJECT, body);
    return infer(head, whole);
}

static const assumed_input *assumed(const char *name) {
    const assumptions *all = &found.candidates->assumed;
    for (size_t i = 0; i < all->input_count; i++)
        if (!strcmp(all->inputs[i].name, name))
            return &all->inputs[i];
    return NULL;
}

static void a_name_is_matched_by_whole_words(void **state) {
    (void)state;
    assert_true(name_has("uMVPMatrix", "mvp"));
    assert_false(name_has("abnormal", "normal"));
    assert_true(name_has("u_frequency", "freq*"));
    assert_false(name_has("u_frequency", "freq"));
    assert_false(name_has("m2", "m"));
}

static void the_position_is_followed_one_for_one(void **state) {
    (void)state;
    assert_contains(nameless("p = a + 0.2 * b; o1 = m4 * b;"), "a=position --bind b=normal");
    assert_contains(nameless("p = b + 0.2 * a; o1 = m4 * a;"), "a=normal --bind b=position");
}

static void a_name_tells_the_position_from_an_offset(void **state) {
    (void)state;
    const char *const body = "vec3 p = offset + a; o1 = m4 * b;" PROJECT;
    assert_contains(infer("in vec3 offset;" INPUTS, body), "a=position");
    assert_contains(infer(INPUTS "in vec3 offset;", body), "a=position");
}

static void matrices_are_ordered_by_what_they_do(void **state) {
    (void)state;
    assert_contains(nameless("o1 = m4 * n;"), "m1=modelMatrix");
    assert_contains(infer(INPUTS, "o1 = m4 * b; gl_Position = m1 * m2 * m3 * vec4(a, 1);"), "m1=projectionMatrix");
    assert_contains(infer(INPUTS, "o1 = b * m4; gl_Position = vec4(a, 1) * m1 * m2 * m3;"),
                    "m1=transpose(modelMatrix)");
}

static void names_choose_where_the_chain_is_cut(void **state) {
    (void)state;
    const char *const declarations = INPUTS "uniform mat4 model, modelView;";
    assert_contains(infer(declarations, "o1 = m4 * b; gl_Position = m1 * model * vec4(a, 1);"), "m1=viewProjection");
    assert_contains(infer(declarations, "o1 = m4 * b; gl_Position = m1 * modelView * vec4(a, 1);"), "m1=projection");
}

static void the_normal_is_not_the_position_even_on_a_sphere(void **state) {
    (void)state;
    const char *command = nameless("p *= 1.0 + 0.2 * n.y * n.y; o1 = mat3(m1) * p; o2 = mat3(m1) * n;");
    assert_contains(command, "--shape sphere --normal o2");
    assert_int_equal(found.count, 1);
}

static void a_lit_colour_is_no_normal(void **state) {
    (void)state;
    assert_contains(nameless("o1 = vec3(0.8 * (m4 * n).z);"), "--normal auto");
    assert_contains(found.doubt_of_failure, "--bind m4=normalMatrix");
    assert_contains(nameless("o1 = vec3(0.8 * (m4 * n).z); o2 = m4 * n;"), "--normal o2");
}

static void an_output_that_is_called_a_normal_is_judged_however_wrong(void **state) {
    (void)state;
    assert_contains(infer(INPUTS "out vec3 N;", "vec3 p = a; N = 3.0 * b.zxy; o1 = m4 * b;" PROJECT), "--normal N");
    assert_contains(infer(INPUTS "out vec3 N;", "vec3 p = N = a; o1 = m4 * b;" PROJECT), "--normal o1");
}

static void two_normals_are_two_candidates(void **state) {
    (void)state;
    assert_contains(nameless("o1 = m4 * n; o2 = mat3(m1) * n;"), "--normal o1 --space view");
    assert_contains(command_of(1), "--normal o2 --space world");
}

static void the_space_is_where_the_matrices_lead_however_wrong_the_normal(void **state) {
    (void)state;
    static const char *const normals[] = {"n", "-n", "n.xzy", "n.zyx"};
    static const struct {
        const char *format, *space, *matrix;
    } ways[] = {
        {"o1 = m4 * %s;", "view", "m4=normalMatrix"},
        {"o1 = mat3(m2) * m4 * %s;", "view", "m4=worldNormalMatrix"},
        {"o1 = m4 * %s * mat3(m2);", "world", "m4=normalMatrix"},
        {"o1 = mat3(m1) * %s;", "world", "m1=modelMatrix"},
        {"o1 = mat3(m1) * %s * (1.0 - 0.001 * length(m2 * vec4(p, 1)));", "world", "m2=viewMatrix"},
    };
    for (size_t i = 0; i < COUNT_OF(ways) * COUNT_OF(normals); i++) {
        char body[128];
        snprintf(body, sizeof body, ways[i / COUNT_OF(normals)].format, normals[i % COUNT_OF(normals)]);
        assert_contains(nameless(body), ways[i / COUNT_OF(normals)].matrix);
        assert_string_equal(found.candidates->flags.space, ways[i / COUNT_OF(normals)].space);
    }
}

static void a_normal_with_no_matrix_may_be_in_object_space(void **state) {
    (void)state;
    nameless("o1 = mat3(m1) * n;");
    assert_int_equal(found.count, 1);
    assert_contains(nameless("o1 = n;"), "--space world");
    assert_contains(command_of(1), "--space object");
}

static void vnormal_is_in_view_space_only_among_the_names_of_three_js(void **state) {
    (void)state;
    assert_contains(
        infer("out vec3 vNormal;", "vec3 p = position; vNormal = mat3(modelMatrix) * normal;" THREE_PROJECT),
        "--space view");
    assert_contains(found.note_on_failure, "--space world");
    assert_contains(infer(INPUTS "out vec3 vNormal;", "vec3 p = a; vNormal = mat3(m1) * b;" PROJECT), "--space world");
}

static void the_shape_is_one_that_the_shader_bends(void **state) {
    (void)state;
    assert_contains(three_js("", ""), "--shape plane");
    assert_contains(three_js("", "p.z += 0.2 * sin(3.0 * p.x);"), "--shape plane");
    assert_contains(three_js("", "p.y += 0.2 * sin(3.0 * p.z);"), "--shape ground");
    assert_contains(three_js("", "p = normalize(p) * (1.0 + 0.2 * sin(3.0 * p.z + p.y));"), "sphere");
    assert_contains(three_js("", "p.y += 3.0 * sin(0.05 * p.z);"), "facing: y, size");
}

static void a_shape_on_which_the_normal_is_right_is_a_candidate(void **state) {
    (void)state;
    three_js("", "n = normalize(p);");
    assert_contains(command_of(1), "--shape sphere");
    three_js("", "n = normalize(p.yzx);");
    assert_int_equal(found.count, 1);
}

static void numbers_are_tuned_until_the_surface_bends(void **state) {
    (void)state;
    three_js("uniform float k;", "p.z += 0.01 * k * sin(3.0 * p.x);");
    const double steepest = atan(0.03 * assumed("k")->numbers[0]) * DEGREES_PER_RADIAN;
    assert_in_range((int)steepest, 11, 35);
}

static void a_value_of_the_files_or_the_users_is_no_guess(void **state) {
    (void)state;
    three_js("uniform float k = 0.2;", "p.z += k * sin(3.0 * p.x);");
    assert_null(assumed("k"));
    const char *values[] = {"k=0.2"};
    assert_true(try_to_infer("uniform float k, time; out vec3 vNormal;",
                             "vec3 p = position; p.z += k * sin(3.0 * p.x + time); vNormal = normal;" THREE_PROJECT,
                             (scene_overrides){.uniforms = {values, 1, 1}}));
    assert_null(assumed("k"));
    assert_non_null(assumed("time"));
}

static void a_failure_is_doubted_if_a_value_decides_it(void **state) {
    (void)state;
    three_js("uniform float k;", "p.z += k * sin(3.0 * p.x); n.x = -k * cos(3.0 * p.x);");
    assert_null(found.doubt_of_failure);
    three_js("uniform float k;", "p.z += 0.2 * sin(3.0 * p.x); n.x = -k * cos(3.0 * p.x);");
    assert_contains(found.doubt_of_failure, "-u k=");
}

static void a_pass_is_doubted_if_an_unknown_attribute_moves_the_vertices(void **state) {
    (void)state;
    three_js("in float instanceScale;", "p *= 1.0 + instanceScale;");
    assert_null(found.doubt_of_pass);
    three_js("in float lift;", "p *= 1.0 + lift;");
    assert_contains(found.doubt_of_pass, "`lift`");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_is_matched_by_whole_words),
        cmocka_unit_test(the_position_is_followed_one_for_one),
        cmocka_unit_test(a_name_tells_the_position_from_an_offset),
        cmocka_unit_test(matrices_are_ordered_by_what_they_do),
        cmocka_unit_test(names_choose_where_the_chain_is_cut),
        cmocka_unit_test(the_normal_is_not_the_position_even_on_a_sphere),
        cmocka_unit_test(a_lit_colour_is_no_normal),
        cmocka_unit_test(an_output_that_is_called_a_normal_is_judged_however_wrong),
        cmocka_unit_test(two_normals_are_two_candidates),
        cmocka_unit_test(the_space_is_where_the_matrices_lead_however_wrong_the_normal),
        cmocka_unit_test(a_normal_with_no_matrix_may_be_in_object_space),
        cmocka_unit_test(vnormal_is_in_view_space_only_among_the_names_of_three_js),
        cmocka_unit_test(the_shape_is_one_that_the_shader_bends),
        cmocka_unit_test(a_shape_on_which_the_normal_is_right_is_a_candidate),
        cmocka_unit_test(numbers_are_tuned_until_the_surface_bends),
        cmocka_unit_test(a_value_of_the_files_or_the_users_is_no_guess),
        cmocka_unit_test(a_failure_is_doubted_if_a_value_decides_it),
        cmocka_unit_test(a_pass_is_doubted_if_an_unknown_attribute_moves_the_vertices),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
