/* The order of the binder's rules, and what each gives. */
#include "support.h"

#include <stdlib.h>

#include "draw/binder.h"
#include "shader/program/program.h"

static const char *const CODE = "#version 330\n"
                                "in vec4 constant; uniform float given, unset, initialised = 7.0; uniform int whole;\n"
                                "uniform sampler2D maps[2]; out vec4 a, b;\n"
                                "void main() {\n"
                                "    a = vec4(given, unset, initialised, whole);\n"
                                "    b = vec4(constant.zw, textureSize(maps[1], 0));\n"
                                "    gl_Position = vec4(0);\n"
                                "}";

typedef struct {
    glsl_ref text;
    program *shader;
    tape *tape;
    uniforms values;
    ref *memory;
} fixture;

static int set_up(void **state) {
    fixture *f = *state = NEW(fixture, 1);
    f->text = (glsl_ref){.code = CODE, .at = {"a.vert", 1, 0}};
    f->shader =
        program_load(&(program_request){&f->text, .include_dirs = &(string_list){0}}, STAGE_VERTEX, &(error){0});
    f->tape = tape_create();
    return !f->shader;
}

static int tear_down(void **state) {
    fixture *f = *state;
    free(f->memory);
    uniforms_free(&f->values);
    tape_destroy(f->tape);
    program_destroy(f->shader);
    free(f);
    return 0;
}

static void trace(fixture *f, binder_request request) {
    request.module = f->shader->module;
    request.values = &f->values;
    request.loop_cap = 4;
    request.context = f;
    f->memory = binder_trace(f->tape, &request, &(trace_result){0}, &(error){0});
    assert_non_null(f->memory);
}

static const tape_node *output(const fixture *f, const char *name, size_t component) {
    return tape_at(f->tape, f->memory[module_find(f->shader->module, STORAGE_OUTPUT, name)->offset + component]);
}

static double constant(const fixture *f, const char *name, size_t component) {
    const tape_node *node = output(f, name, component);
    return node->op == OP_CONSTANT ? (word){.u = node->detail}.f : NAN;
}

static void a_value_comes_before_an_initialiser(void **state) {
    fixture *f = *state;
    uniforms_add_number(&f->values, "initialised", 3);
    uniforms_add_number(&f->values, "whole", -2);
    trace(f, (binder_request){0});
    assert_near(constant(f, "a", 2), 3, 0);
    assert_near(constant(f, "a", 3), -2, 0);
}

static void with_no_value_it_is_the_initialiser_or_zero(void **state) {
    trace(*state, (binder_request){0});
    assert_near(constant(*state, "a", 1), 0, 0);
    assert_near(constant(*state, "a", 2), 7, 0);
}

static char *name_it(void *context, const shader_variable *variable) {
    (void)context;
    return memory_copy_string(variable->name);
}

static void an_unset_variable_can_be_unknown_instead(void **state) {
    fixture *f = *state;
    trace(f, (binder_request){.describe_unset = name_it});
    assert_int_equal(output(f, "a", 1)->op, OP_UNKNOWN);
    assert_string_equal(f->tape->unknowns.items[output(f, "a", 1)->detail], "unset");
    assert_near(constant(f, "a", 2), 7, 0);
}

static bool open_given(void *context, const shader_variable *variable, ref *scalars) {
    if (strcmp(variable->name, "given") != 0)
        return false;
    binder_add_inputs(((fixture *)context)->tape, variable, false, scalars);
    return true;
}

static void an_open_variable_ignores_its_value(void **state) {
    fixture *f = *state;
    uniforms_add_number(&f->values, "given", 5);
    trace(f, (binder_request){.bind_open = open_given});
    assert_int_equal(output(f, "a", 0)->op, OP_INPUT);
    assert_int_equal(f->tape->inputs.count, 1);
}

static void a_short_attribute_is_filled_out_as_on_gl(void **state) {
    fixture *f = *state;
    uniforms_add_numbers(&f->values, "constant", (const double[]){4, 5}, 2);
    trace(f, (binder_request){0});
    assert_near(constant(f, "b", 0), 0, 0);
    assert_near(constant(f, "b", 1), 1, 0);
}

static void each_sampler_of_an_array_has_its_own_image(void **state) {
    static uint8_t texels[6];
    static const image first = {1, 1, 1, IMAGE_U8, .data = texels}, second = {3, 2, 1, IMAGE_U8, .data = texels};
    fixture *f = *state;
    uniforms_add(&f->values, (uniform){"maps[0]", .image = &first});
    uniforms_add(&f->values, (uniform){"maps[1]", .image = &second});
    trace(f, (binder_request){0});
    assert_near(constant(f, "b", 2), 3, 0);
    assert_near(constant(f, "b", 3), 2, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_value_comes_before_an_initialiser),      TEST(with_no_value_it_is_the_initialiser_or_zero),
        TEST(an_unset_variable_can_be_unknown_instead), TEST(an_open_variable_ignores_its_value),
        TEST(a_short_attribute_is_filled_out_as_on_gl), TEST(each_sampler_of_an_array_has_its_own_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
