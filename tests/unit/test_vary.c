#include "support.h"

#include <stdlib.h>

#include "cli/vary_option.h"

static void values_are_read_as_typed(void **state) {
    (void)state;
    static const struct {
        const char *argument;
        bool log, log_axis;
        const char *at, *last;
    } cases[] = {
        {"time=0,.5, 1e1", false, false, "[0,0.5,10]", "1e1"},
        {"step=1,0.1,0.01", false, true, "[1,0.1,0.01]", "0.01"},
        {"time=-0.3..0.3:3", false, false, "[-0.3,0,0.3]", "0.3"},
        {"step=1e-3..1:4", true, true, "[0.001,0.01,0.1,1]", "1"},
        {"wind=[0,1],[1, 0]", false, false, "[[0,1],[1,0]]", "[1, 0]"},
        {"a.b=é,{x: true},'1'", false, false, "[\"é\",{\"x\":true},\"1\"]", "'1'"},
        {"a.file=../a.glsl,b.glsl", false, false, "[\"../a.glsl\",\"b.glsl\"]", "b.glsl"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vary sweep;
        error err;
        assert_true(vary_parse(&sweep, cases[i].argument, cases[i].log, &err));
        char *at = json_dumps(sweep.at, JSON_COMPACT | JSON_REAL_PRECISION(12));
        assert_string_equal(at, cases[i].at);
        assert_string_equal(sweep.values.items[sweep.values.count - 1], cases[i].last);
        assert_int_equal(sweep.log_axis, cases[i].log_axis);
        free(at);
        vary_free(&sweep);
    }
}

static void bad_values_say_what_to_write(void **state) {
    (void)state;
    static const struct {
        const char *argument;
        bool log;
        const char *message;
    } cases[] = {
        {"time", false, "has no values"},         {"time=", false, "0 values"},
        {"=1,2", false, "key is missing"},        {"time=0..1", false, "FROM..TO:N"},
        {"time=0..1:1001", false, "2 to 1000"},   {"time=0..1:5", true, "above zero"},
        {"time=1,a", true, "above zero"},         {"time=[1,2", false, "cannot read the values"},
        {"time=1],[2", false, "cannot read the"}, {"time=*a", false, "cannot read the values"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        vary sweep;
        error err;
        assert_false(vary_parse(&sweep, cases[i].argument, cases[i].log, &err));
        assert_contains(error_describe(&err).text, cases[i].message);
        vary_free(&sweep);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_are_read_as_typed),
                                       cmocka_unit_test(bad_values_say_what_to_write)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
