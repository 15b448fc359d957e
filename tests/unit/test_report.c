#include "support.h"

#include <stdlib.h>

#include "output/report/escape.h"
#include "output/report/formats.h"
#include "output/report/report.h"
#include "output/report/report_cases.h"
#include "output/report/shard.h"
#include "output/report/terminal_report.h"

static const char sample[] =
    "{'format': 1, 'command': 'check', 'status': 'fail', 'results': [{'input': 'sea.yaml', 'name': 'sea',"
    " 'title': 'Waves', 'status': 'fail', 'figure': 'sea/figure.png', 'variants': ["
    "  {'name': 'stale', 'method': 'original', 'status': 'fail', 'tolerance': 1,"
    "   'vertex': {'count': 100, 'excluded': 0, 'invalid': 0, 'over': 0.996, 'mean': 14.935, 'p99': 30.692,"
    "    'max': 33.085, 'histogram': [1, 0, 99], 'worst': {'position': [1, 2, 3], 'got': [0, 0, 1], 'want': [0.6, 0, "
    "0.8]}},"
    "   'causes': [{'id': 'stale', 'message': 'They never moved.', 'fix': 'Move them.'}],"
    "   'checks': [{'expect': 'vertex.max < 1', 'value': 33.085, 'status': 'fail'}],"
    "   'pictures': {'shaded': 'sea/stale.shaded.png'}},"
    "  {'name': 'exact', 'method': 'analytic', 'status': 'pass',"
    "   'vertex': {'count': 100, 'over': 0, 'mean': 0.00001, 'p99': 0.0002, 'max': 0.0123}}]}]}";

/* Single quotes stand for double ones. */
static json_t *parse(const char *quoted, error *err) {
    char *bytes = memory_copy_string(quoted);
    for (char *quote = bytes; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *report = report_parse(bytes, strlen(bytes), "report.json", err);
    free(bytes);
    return report;
}

static void the_table_shows_figures_cause_fix_and_worst_place(void **state) {
    (void)state;
    error err;
    json_t *report = parse(sample, &err);
    text out = {0};
    report_as_table(&out, report, &(table_style){.folder = "out"});
    assert_string_equal(out.chars,
                        "FAIL  sea  Waves\n"
                        "    variant  method    at            mean      p99      max  over 1°  cause\n"
                        "  ✗ stale    original  vertices    14.94°   30.69°   33.09°    99.6%  stale\n"
                        "  ✓ exact    analytic  vertices  <0.0001°  0.0002°  0.0123°       0%\n"
                        "\n"
                        "  stale\n"
                        "    failed   expected vertex.max < 1, but it is 33.085\n"
                        "    cause    stale: They never moved.\n"
                        "    fix      Move them.\n"
                        "    worst    33.09° at (1, 2, 3): got (0, 0, 1), want (0.6, 0, 0.8)\n"
                        "\n"
                        "Angles are to the true normal. \"over\" is the share of samples beyond the tolerance.\n"
                        "1 failed. See out/index.html\n");
    free(out.chars);
    json_decref(report);
}

static void a_warning_is_counted_and_fails_only_when_strict(void **state) {
    (void)state;
    error err;
    json_t *report = parse("{'format': 1, 'results': [{'name': 'a.glb', 'status': 'pass', 'findings': [{'id': 'bent',"
                           " 'severity': 'warning', 'where': 'mesh 2', 'message': 'They lean.', 'fix': 'Redo.'}]}]}",
                           &err);
    text table = {0}, lenient = {0}, strict = {0};
    report_as_table(&table, report, &(table_style){0});
    assert_string_equal(table.chars, "WARN  a.glb\n  warning  bent: They lean.\n  where    mesh 2\n  fix      Redo.\n\n"
                                     "1 passed, with 1 warning\n");
    report_as_junit(&lenient, report);
    assert_contains(lenient.chars, "tests=\"1\" failures=\"0\"");
    json_object_set_new(report, "strict", json_true());
    report_as_junit(&strict, report);
    assert_contains(strict.chars, "tests=\"1\" failures=\"1\"");
    free(table.chars);
    free(lenient.chars);
    free(strict.chars);
    json_decref(report);
}

static void each_format_keeps_text_as_text(void **state) {
    (void)state;
    static const struct {
        void (*escape)(text *out, const char *string);
        const char *from, *to;
    } cases[] = {
        {escape_terminal, "a\033[2J\n\xC2\x9B", "a\uFFFD[2J \uFFFD"},
        {escape_markup, "<a b='\"'>&\x01\xEF\xBF\xBF", "&lt;a b=&#39;&#34;&#39;&gt;&amp;\uFFFD\uFFFD"},
        {escape_markdown, "[a](b)|<i>*\n#", "\\[a\\](b)\\|&lt;i&gt;\\* \\#"},
        {escape_url, "a b/é#?:\".png", "a%20b/%C3%A9%23%3F%3A%22.png"},
        {escape_csv, "=A1,\"b\"", "\"'=A1,\"\"b\"\"\""},
        {escape_annotation, "1%\n::stop::", "1%25%0A::stop::"},
        {escape_annotation_property, "a,b:c", "a%2Cb%3Ac"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        text out = {0};
        cases[i].escape(&out, cases[i].from);
        assert_string_equal(out.chars, cases[i].to);
        free(out.chars);
    }
}

static void a_result_that_did_not_pass_always_has_a_failing_case(void **state) {
    (void)state;
    error err;
    json_t *report = parse("{'format': 1, 'results': [{'name': 'a', 'status': 'fail', 'variants': []},"
                           " {'name': 'b', 'status': 'error'}, {'name': 'c', 'status': 'inconclusive', 'variants':"
                           " [{'status': 'inconclusive', 'checks': [{'status': 'pass'}]}]},"
                           " {'name': 'd', 'status': 'fail', 'findings': [{'severity': 'info'}]}]}",
                           &err);
    assert_int_equal(report_exit_status(report), 2);
    EACH (result, report, "results") {
        arena pool = {0};
        case_list cases = cases_of(&pool, report, result);
        assert_true(cases.items[cases.count - 1].outcome >= CASE_FAILED);
        free(cases.items);
        arena_free(&pool);
    }
    json_decref(report);
}

static void damaged_reports_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'format': 1,\n'results': [", "report.json:2:"},
        {"{'format': 2, 'results': []}", "upgrade"},
        {"[]", "no format number"},
        {"{'format': 1}", "no list of results"},
        {"{'format': 1, 'results': [{'name': 'a', 'status': 'fine'}]}", "no known status"},
        {"{'format': 1, 'results': [{'name': 'a', 'status': 'pass', 'figure': 'a/../../b.png'}]}", "not inside"},
        {"{'format': 1, 'results': [{'name': 'a', 'status': 'pass', 'figures': ['/b.png']}]}", "not inside"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        error err;
        assert_null(parse(cases[i][0], &err));
        assert_contains(error_describe(&err).text, cases[i][1]);
    }
}

static json_t *shard_report(shard part, const string_list *names) {
    json_t *results = json_array();
    for (size_t job = 0; job < shard_size(part, names->count); job++)
        json_array_append_new(results,
                              json_pack("{ss ss}", "name", names->items[shard_input(part, job)], "status", "pass"));
    return report_create("check", NULL, results, shard_describe(part, names));
}

static void any_number_of_shards_merges_back_into_input_order(void **state) {
    (void)state;
    const char *letters[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i"};
    for (size_t inputs = 1; inputs <= COUNT_OF(letters); inputs++) {
        for (size_t count = 1; count <= COUNT_OF(letters); count++) {
            json_t *parts = json_array();
            for (size_t index = count; index; index--)
                json_array_append_new(parts, shard_report((shard){index, count}, &(string_list){letters, inputs, 0}));
            error err;
            json_t *merged = shard_merge(parts, letters, &err);
            assert_int_equal(json_array_size(json_object_get(merged, "results")), inputs);
            EACH (result, merged, "results")
                assert_string_equal(json_get_text(result, "name"), letters[result_index]);
            json_decref(merged);
            json_decref(parts);
        }
    }
}

static void a_long_summary_keeps_its_failures_and_fits_in_a_comment(void **state) {
    (void)state;
    error err;
    json_t *report = parse(sample, &err), *results = json_object_get(report, "results");
    for (int i = 0; i < 5000; i++)
        json_array_insert_new(results, 0, json_pack("{ss ss}", "name", "a-scene-that-passed", "status", "pass"));
    text out = {0};
    report_as_markdown(&out, report);
    assert_true(out.length < 65536);
    assert_contains(out.chars, "5000 passed, 1 failed");
    assert_contains(out.chars, "Move them.");
    assert_contains(out.chars, "no room here");
    free(out.chars);
    json_decref(report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_shows_figures_cause_fix_and_worst_place),
        cmocka_unit_test(a_warning_is_counted_and_fails_only_when_strict),
        cmocka_unit_test(each_format_keeps_text_as_text),
        cmocka_unit_test(a_result_that_did_not_pass_always_has_a_failing_case),
        cmocka_unit_test(damaged_reports_are_refused),
        cmocka_unit_test(any_number_of_shards_merges_back_into_input_order),
        cmocka_unit_test(a_long_summary_keeps_its_failures_and_fits_in_a_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
