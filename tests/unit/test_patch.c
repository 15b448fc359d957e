/* What the program's own tests cannot stage: a file that changes between the search and --fix. */
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/mend/patch.h"
#include "base/file.h"
#include "shader/program/include.h"

static const char shader[] = "out float v;\nvoid main() { v = 1.0 + 2.0; }\n";

/* Returns the file's text afterwards, to free(). */
static char *fix(const char *meanwhile, bool *applied, error *err) {
    char path[] = "/tmp/norma-patch-XXXXXX";
    close(mkstemp(path));
    assert_true(file_write(path, shader, strlen(shader), err));
    arena pool = {0};
    glsl_source source = {0};
    assert_true(include_file(&source, path, (location){0}, &(include_opts){&(string_list){0}, &pool}, err));
    parsed_shader *o = parsed_shader_create(&source, STAGE_VERTEX);
    line_origin_cache known = {0};
    source_patch changes = {0};
    assert_true(patch_add(&changes, &known, o, o->full_expressions.items[0].value->span, "1.0 - 2.0"));
    if (meanwhile)
        assert_true(file_write(path, meanwhile, strlen(meanwhile), err));
    *applied = patch_apply(&changes, err);
    char *after = file_read(path, 1000, (location){0}, NULL, &(error){0});
    unlink(path);
    patch_free(&changes);
    line_origin_cache_free(&known);
    parsed_shader_destroy(o);
    source_free(&source);
    arena_free(&pool);
    return after;
}

static void a_file_is_fixed_only_if_it_is_as_it_was_read(void **state) {
    (void)state;
    bool applied;
    error err = {0};
    char *after = fix(NULL, &applied, &err);
    assert_true(applied);
    assert_string_equal(after, "out float v;\nvoid main() { v = 1.0 - 2.0; }\n");
    free(after);

    const char *edited = "out float w;\nvoid main() { w = 1.0 + 2.0; }\n";
    after = fix(edited, &applied, &err);
    assert_false(applied);
    assert_string_equal(after, edited);
    assert_non_null(strstr(err.reason, "changed while norma ran"));
    free(after);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_file_is_fixed_only_if_it_is_as_it_was_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
