/* What the terminal, Markdown and the page say of a report. */
#include "support.h"

#include <stdlib.h>

#include "output/report/formats.h"
#include "output/report/report.h"
#include "output/report/sweep.h"
#include "output/report/terminal_report.h"

typedef struct {
    text table, markdown, page;
} formats;

/* The members of a report, with single quotes for double ones. */
static formats write_report(const char *members) {
    char *bytes = string_format("{'format': 1, %s}", members);
    for (char *quote = bytes; (quote = strchr(quote, '\''));)
        *quote = '"';
    error err;
    json_t *report = report_parse(bytes, strlen(bytes), "report.json", &err);
    assert_non_null(report);
    formats out = {0};
    report_as_table(&out.table, report, &(table_style){.folder = "out"});
    report_as_markdown(&out.markdown, report);
    report_as_html(&out.page, report);
    json_decref(report);
    free(bytes);
    return out;
}

static void free_formats(formats *out) {
    free(out->table.chars);
    free(out->markdown.chars);
    free(out->page.chars);
}

static void every_format_gives_the_reason_for_a_verdict(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"'results': [{'name': 'a', 'status': 'fail', 'stored': {'status': 'fail'}}]",
         "only because it does not match"},
        {"'strict': true, 'results': [{'name': 'a', 'status': 'fail', 'findings': [{'severity': 'warning'}]}]",
         "1 warning and no error, and fails only because of"},
        {"'results': [{'name': 'a', 'status': 'fail', 'variants': [{'status': 'fail', 'causes': [{'id': 'x',"
         " 'approximation': true}]}]}]",
         "it passes without"},
        {"'results': [{'name': 'a', 'status': 'fail', 'variants': [{'status': 'fail', 'vertex': {}, 'causes': [{'id':"
         " 'x', 'either': 1}, {'id': 'y', 'either': 1}, {'id': 'z', 'either': 2}]}]}]",
         "x or y, z"},
        {"'results': [{'name': 'a', 'status': 'pass', 'variants': [{'status': 'pass', 'vertex': {}, 'checks': []}]}]",
         "not judged"},
        {"'results': [{'name': 'a', 'status': 'pass', 'assumed': {'shape': 'sphere', 'bind': {'p': 'position'},"
         " 'uniforms': {'t': 1.5}}}]",
         "shape sphere, p is position, t = 1.5"},
        {"'skipped': [{'name': 'sky', 'count': 3, 'reason': 'unlit'}], 'results': []", "sky, 3 draws: unlit"},
        {"'baseline': {'file': 'k.json', 'known': 2, 'new': 1, 'gone': [{'input': 'a', 'id': 'x'}]}, 'results': []",
         "k.json: 2 known, 1 new, 1 gone"},
        {"'results': [{'name': 'a', 'status': 'fail', 'findings': [{'id': 'x', 'severity': 'error', 'places': 4}]},"
         " {'name': 'b', 'status': 'fail', 'findings': [{'id': 'x', 'severity': 'error'}]},"
         " {'name': 'c', 'status': 'pass', 'findings': [{'id': 'x', 'severity': 'error', 'known': true}]}]",
         "in 2 inputs, at 5 places"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        formats out = write_report(cases[i][0]);
        assert_contains(out.table.chars, cases[i][1]);
        assert_contains(out.markdown.chars, cases[i][1]);
        assert_contains(out.page.chars, cases[i][1]);
        free_formats(&out);
    }
}

static void tolerances_that_differ_get_a_column(void **state) {
    (void)state;
    formats out = write_report("'results': [{'name': 'a', 'status': 'pass', 'variants': ["
                               "{'name': 'b', 'status': 'pass', 'tolerance': 1, 'vertex': {'over': 0}},"
                               "{'name': 'c', 'status': 'pass', 'tolerance': 4, 'vertex': {'over': 0}}]}]");
    assert_contains(out.table.chars, "tolerance  over\n  ✓ b        vertices         1°    0%\n");
    free_formats(&out);
}

static void the_caret_stands_under_the_fault_after_tabs_and_accents(void **state) {
    (void)state;
    formats out = write_report("'results': [{'name': 'w', 'status': 'fail', 'patch': 'w/fix.patch', 'diff': '-a<b\\n',"
                               " 'suspects': [{'file': 'w.vert', 'line': 5, 'column': 11, 'was': 'a<b', 'now': 'b<a',"
                               " 'source': '\\té =\\t1 + a<b;\\r', 'message': 'Swap `a<b`.'}]}]");
    assert_contains(out.table.chars, "  w.vert:5:11: Swap `a<b`.\n"
                                     "      5 | é = 1 + a<b;\n"
                                     "        |         ^~~\n"
                                     "        |         b<a\n");
    assert_contains(out.table.chars, "out/w/fix.patch");
    assert_contains(out.markdown.chars, "Swap <code>a&lt;b</code>.");
    assert_contains(out.page.chars, "<pre>é = 1 + <mark>a&lt;b</mark>;</pre>");
    assert_contains(out.page.chars, "<del>-a&lt;b</del>");
    free_formats(&out);
}

static void swept_values_have_as_few_digits_as_tell_them_apart(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"[5.66666666667, 11.3333333333]", "t = 5.667"},
                                           {"[1.00000013333, 1.00000026667]", "t = 1.0000001"},
                                           {"[123456, 1]", "t = 123456"},
                                           {"[0.12345, 0.12345]", "t = 0.12345"},
                                           {"[\"low\", \"high\"]", "t = low"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        arena pool = {0};
        json_t *values = json_loads(cases[i][0], 0, NULL);
        assert_string_equal(sweep_label(&pool, "t", values, 0), cases[i][1]);
        json_decref(values);
        arena_free(&pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_reason_for_a_verdict),
        cmocka_unit_test(tolerances_that_differ_get_a_column),
        cmocka_unit_test(the_caret_stands_under_the_fault_after_tabs_and_accents),
        cmocka_unit_test(swept_values_have_as_few_digits_as_tell_them_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
