/* What the program's own tests cannot stage: a file that changes before --fix, and a write that fails half way. */
#include "support.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/edited_files.h"

static const char shader[] = "out float v;\nvoid main() { v = 1.0 + 2.0; }\n";

/* Puts `with` for the plus sign, while no file may grow past `room` bytes. Returns the file's text then, to free(). */
static char *fix(const char *meanwhile, const char *with, rlim_t room, error *err) {
    char folder[] = "/tmp/norma-patch-XXXXXX", *path = string_format("%s/a.vert", mkdtemp(folder));
    assert_true(file_write(path, meanwhile, strlen(meanwhile), err));
    json_t *edits = json_pack("[{ss ss si si ss}]", "file", path, "digest", digest_of(shader, strlen(shader)).hex,
                              "offset", (int)strcspn(shader, "+"), "length", 1, "with", with);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
    edited_files files;
    const bool applied = edited_files_create(&files, edits, err) && edited_files_write(&files, folder, err);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_int_equal(applied, !err->kind);
    char *after = file_read(path, 1000, (location){0}, NULL, &(error){0});
    edited_files_free(&files);
    json_decref(edits);
    unlink(path);
    assert_int_equal(rmdir(folder), 0); /* no spare copy is left */
    free(path);
    return after;
}

static void a_file_is_fixed_only_if_it_is_as_it_was_read(void **state) {
    (void)state;
    error err = {0};
    char *after = fix(shader, "-", 1000, &err);
    assert_string_equal(after, "out float v;\nvoid main() { v = 1.0 - 2.0; }\n");
    free(after);

    const char *edited = "out float w;\nvoid main() { w = 1.0 + 2.0; }\n";
    after = fix(edited, "-", 1000, &err);
    assert_string_equal(after, edited);
    assert_non_null(strstr(err.reason, "changed while norma ran"));
    free(after);
}

static void a_write_that_fails_leaves_the_file_as_it_was(void **state) {
    (void)state;
    const rlim_t rooms[] = {sizeof shader, sizeof shader / 2}; /* for the old text and not the new, and for neither */
    for (size_t i = 0; i < COUNT_OF(rooms); i++) {
        error err = {0};
        char *after = fix(shader, "- 3.0 * 4.0 -", rooms[i], &err);
        assert_string_equal(after, shader);
        assert_non_null(strstr(err.reason, "it is as it was"));
        free(after);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_file_is_fixed_only_if_it_is_as_it_was_read),
                                       cmocka_unit_test(a_write_that_fails_leaves_the_file_as_it_was)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
