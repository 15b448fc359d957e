/* Includes, judged by what glslang makes of the result and by where its errors point. */
#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "shader/program/compile.h"
#include "shader/program/include.h"

static char folder[] = "/tmp/norma-include-XXXXXX";

static void save(const char *name, const char *contents) {
    error err;
    assert_true(file_write(name, contents, strlen(contents), &err));
}

/* The first error in `code`, saved as src/a.glsl with lib/ to include from; "" when it compiles. */
static const char *first_error(const char *code) {
    static error err;
    arena pool = {0};
    glsl_source user = {0}, whole = {0};
    const string_list folders = {(const char *[]){"lib"}, 1, 0};
    save("src/a.glsl", code);
    spirv compiled = {0};
    if (include_file(&user, "src/a.glsl", (location){0}, &(include_opts){&folders, &pool}, &err)) {
        source_begin(&whole, &user);
        source_append(&whole, &user);
        source_add(&whole, "void main() {}", (location){.file = "main"});
        compiled = compile_shader(&whole, LANGUAGE_GLSL, STAGE_VERTEX, &err);
    }
    bool ok = compiled.words;
    free(compiled.words);
    source_free(&whole);
    source_free(&user);
    arena_free(&pool);
    static error_line line;
    line = error_describe(&err);
    return ok ? "" : line.text;
}

static void the_files_own_folder_comes_before_the_search_path(void **state) {
    (void)state;
    save("src/both.glsl", "float near;");
    save("lib/both.glsl", "float far;");
    save("lib/deep/one.glsl", "#include \"two\"");
    save("lib/deep/two.glsl", "float two;");
    assert_string_equal(
        first_error("#include \"both.glsl\"\n # include <deep\\one.glsl>\nfloat f() { return near + two; }"), "");
}

static void guards_and_cycles_give_one_copy(void **state) {
    (void)state;
    save("src/once.glsl", "#  pragma   once\nfloat once;");
    save("src/guarded.glsl", "#ifndef GUARD\n#define GUARD\n#include \"a.glsl\"\nfloat guarded;\n#endif");
    assert_string_equal(first_error("#include \"once.glsl\"\n#include \"../src/once.glsl\"\n#include \"guarded.glsl\"\n"
                                    "#include \"guarded.glsl\"\n#include <norma/noise>\n#include <norma/noise.glsl>\n"
                                    "float f() { return once + guarded; }"),
                        "");
}

static void a_pragma_once_in_a_comment_guards_nothing(void **state) {
    (void)state;
    save("src/twice.glsl", "// no #pragma once here\nfloat NAME;");
    assert_string_equal(first_error("#define NAME a\n#include \"twice.glsl\"\n#undef NAME\n#define NAME b\n"
                                    "#include \"twice.glsl\"\nfloat f() { return a + b; }"),
                        "");
}

static void an_include_that_is_switched_off_need_not_exist(void **state) {
    (void)state;
    assert_string_equal(first_error("#if 0\n#include \"gone.glsl\"\n#endif\n/*\n#include \"gone.glsl\"\n*/"), "");
    assert_contains(first_error("\n#include \"gone.glsl\""), "src/a.glsl:2: error: cannot find 'gone.glsl'");
    assert_contains(first_error("#include <norma/niose.glsl>"), "did you mean 'noise.glsl'?");
    assert_contains(first_error("#include \"gone.glsl"), "write it as #include \"file.glsl\"");
}

static void errors_point_at_the_users_own_line(void **state) {
    (void)state;
    save("src/bad.glsl", "\xEF\xBB\xBF/* two\r\nlines */\r\nfloat x = y;");
    assert_contains(first_error("\n\n\n\n#include \"bad.glsl\""), "src/bad.glsl:3:11: error: 'y' is not declared");
    static const char *const on_line_4[] = {
        "#include <norma/noise.glsl>\n\n\nfloat x = y;",
        "#version 300 es\n#line 90\n#extension GL_OES_standard_derivatives : enable\nfloat x = y;",
        "#define TWO \\\n 1.0 + \\\r\n 1.0\nfloat x = y;",
        "#define ONE /* a\nb\nc */ 1.0\nfloat x = ONE + y;",
        "float a; /* a\n\n\n*/ float x = y;",
        "// caf\xE9 \xE6\xB3\xA2 \\\rfloat a;\r\rfloat x = a + y;",
        "float a = \\\n1.0; /*\n*/\nfloat x = y;",
        "/* a\n*/ #define ONE 1.0\n\nfloat x = ONE + y;",
    };
    for (size_t i = 0; i < COUNT_OF(on_line_4); i++) {
        const char *message = first_error(on_line_4[i]);
        assert_contains(message, "src/a.glsl:4:");
        assert_contains(message, "'y' is not declared");
    }
}

static void a_directive_may_follow_a_comment(void **state) {
    (void)state;
    save("src/part.glsl", "float part;");
    assert_string_equal(
        first_error("/* A licence,\n   of two lines. */ #version 300 es\n/* and\n*/ #include \"part.glsl\"\n"
                    "/**/ #define ONE /*\n*/ 1.0\nfloat f() { return part + ONE; }"),
        "");
}

static void slips_of_the_editor_are_named(void **state) {
    (void)state;
    assert_string_equal(first_error("float\xC2\xA0x;\f\n\x1A"), "");
    assert_contains(first_error("\nfloat x = \xE2\x88\x92 1.0;"), "a.glsl:2: error: GLSL allows only ASCII");
    assert_contains(first_error("\n/* never closed\nfloat x;"), "a.glsl:2: error: this comment is never closed");
}

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state) {
    (void)state;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_files_own_folder_comes_before_the_search_path),
        cmocka_unit_test(guards_and_cycles_give_one_copy),
        cmocka_unit_test(a_pragma_once_in_a_comment_guards_nothing),
        cmocka_unit_test(an_include_that_is_switched_off_need_not_exist),
        cmocka_unit_test(errors_point_at_the_users_own_line),
        cmocka_unit_test(a_directive_may_follow_a_comment),
        cmocka_unit_test(slips_of_the_editor_are_named),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
