/* A shader as a module and its text, and the changes that norma makes to that text. */
#include "support.h"

#include <stdlib.h>

#include "shader/program/conditionals.h"
#include "shader/program/program.h"
#include "shader/tape/trace.h"

static program *load(const char *code, vertex_rewrites rewrites) {
    static const string_list no_folders = {0};
    static glsl_ref inline_code;
    inline_code = (glsl_ref){.code = code, .at = {"a.vert", 1, 0}};
    error err;
    program *loaded = program_load(&(program_request){&inline_code, .include_dirs = &no_folders, .rewrites = rewrites},
                                   STAGE_VERTEX, &err);
    if (!loaded)
        fail_msg("%s", error_describe(&err).text);
    return loaded;
}

/* The x of gl_Position when each scalar of the named input or uniform is `value`. Constants fold as they are traced. */
static float traced_x(const module *m, variable_storage storage, const char *name, word value) {
    const shader_variable *given = module_find(m, storage, name);
    assert_non_null(given);
    tape *t = tape_create();
    ref *memory = trace_initial_memory(m, t);
    for (size_t i = 0; i < given->count; i++)
        memory[given->offset + i] = tape_constant(t, given->kind == SCALAR_FLOAT ? TYPE_FLOAT : TYPE_INT, value);
    assert_true(trace_run(m, t, memory, 1, &(trace_result){0}, &(error){0}));
    const tape_node *x = tape_at(t, memory[module_find(m, STORAGE_OUTPUT, "gl_Position")->offset]);
    assert_int_equal(x->op, OP_CONSTANT);
    const word result = {.u = x->detail};
    free(memory);
    tape_destroy(t);
    return result.f;
}

static void a_module_is_traced_without_its_text(void **state) {
    (void)state;
    program *with_text =
        load("uniform float a;\nvoid main() { gl_Position = vec4(a * a + 1.0); }", (vertex_rewrites){0});
    const uint32_t line = module_find(with_text->module, STORAGE_UNIFORM, "a")->first_use;
    assert_int_equal(module_locate(with_text->module, line).line, 2);

    module *bare = module_parse(with_text->module->words, with_text->module->word_count, NULL, &(error){0});
    program_destroy(with_text);
    assert_near(traced_x(bare, STORAGE_UNIFORM, "a", (word){.f = 3}), 10, 0);
    assert_null(module_locate(bare, line).file);
    module_destroy(bare);
}

static void a_broken_module_without_text_is_an_error(void **state) {
    (void)state;
    error err;
    assert_null(module_parse((const uint32_t[]){1, 2, 3}, 3, NULL, &err));
    assert_contains(err.reason, "malformed");
}

static void the_vertex_id_can_come_from_an_attribute(void **state) {
    (void)state;
    const vertex_rewrites wanted = {.vertex_id_attribute = "oldId"};
    program *p = load("#version 300 es\n#if 1\nfloat id() { return float(gl_VertexID); }\n#endif\n"
                      "void main() { gl_Position = vec4(id()); }",
                      wanted);
    assert_near(traced_x(p->module, STORAGE_INPUT, "oldId", (word){.i = 7}), 7, 0);
    program_destroy(p);

    p = load("// no gl_VertexID\nvoid main() { gl_Position = vec4(1.0); }", wanted);
    assert_null(module_find(p->module, STORAGE_INPUT, "oldId"));
    program_destroy(p);
}

static void the_position_can_be_divided(void **state) {
    (void)state;
    program *p = load("void main() { gl_Position = vec4(1.0, 1.0, 2.0, 4.0); return; }",
                      (vertex_rewrites){.position_divisor = "divisor"});
    assert_near(traced_x(p->module, STORAGE_UNIFORM, "divisor", (word){.f = 2}), 1.0 / 16, 0);
    program_destroy(p);
}

static void inactive_lines_are_blanked_in_place(void **state) {
    (void)state;
    program *p = load("#define N 2\n#if N > 2\nfloat dropped;\n#else\nfloat kept;\n#endif\n"
                      "void main() { gl_Position = vec4(kept); }",
                      (vertex_rewrites){0});
    char *code = conditionals_resolve(&p->source, STAGE_VERTEX);
    assert_int_equal(strlen(code), p->source.code.length);
    assert_contains(code, "float kept");
    assert_null(strstr(code, "dropped"));
    free(code);
    program_destroy(p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_is_traced_without_its_text),
        cmocka_unit_test(a_broken_module_without_text_is_an_error),
        cmocka_unit_test(the_vertex_id_can_come_from_an_attribute),
        cmocka_unit_test(the_position_can_be_divided),
        cmocka_unit_test(inactive_lines_are_blanked_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
