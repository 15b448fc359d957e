/* GitHub Actions' workflow commands, which pin each failure to its file in a pull request. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "output/report/escape.h"
#include "output/report/formats.h"
#include "output/report/report.h"
#include "output/report/report_cases.h"
#include "output/report/result_groups.h"

typedef struct {
    const char *line;
    size_t turn;  /* how many of its kind its input had before it */
    size_t order; /* in the report */
} annotation;

typedef struct {
    LIST(annotation) list;
    json_t *turns; /* by kind and input */
    arena pool;
} annotations;

/* GitHub looks for a file from the root of the workspace, wherever the step ran. */
static const char *from_workspace(arena *pool, const char *file) {
    const char *workspace = getenv("GITHUB_WORKSPACE");
    char *root = workspace ? realpath(workspace, NULL) : NULL, *real = root ? realpath(file, NULL) : NULL;
    if (real && string_starts_with(real, root) && real[strlen(root)] == '/')
        file = arena_format(pool, "%s", real + strlen(root) + 1);
    free(real);
    free(root);
    return string_starts_with(file, "./") ? file + 2 : file;
}

static const char *command_for(arena *pool, const char *kind, const report_case *test, const json_t *result) {
    /* An error with no line stays whole, and is pinned to the input. */
    const error fault = json_to_error(result);
    bool has_place = test->outcome == CASE_ERROR && fault.line;
    location at = has_place ? (location){fault.file, fault.line, fault.column} : cases_place_of(test, result);
    /* A captured shader's text may be in no file. */
    if (!has_place && !file_exists(at.file))
        at = (location){.file = json_get_text(result, "input")};
    text out = {0};
    text_format(&out, "::%s file=", kind);
    escape_annotation_property(&out, from_workspace(pool, at.file));
    if (at.line)
        text_format(&out, ",line=%d", at.line);
    if (at.column)
        text_format(&out, ",col=%d", at.column);
    text_add(&out, ",title=");
    escape_annotation_property(&out, test->name);
    text_add(&out, "::");
    escape_annotation(&out, has_place ? fault.reason : test->message);
    escape_annotation(&out, arena_format(pool, "%s%s", *test->details ? "\n" : "", test->details));
    const char *line = arena_format(pool, "%s\n", out.chars);
    free(out.chars);
    return line;
}

static void add_group(annotations *all, const json_t *report, const result_group *group) {
    const json_t *result = group->leader;
    case_list cases = cases_of(&all->pool, report, result);
    for (size_t i = 0; i < cases.count; i++) {
        report_case test = cases.items[i];
        if (test.outcome == CASE_PASSED)
            continue;
        if (json_object_get(result, "at") || strchr(json_get_text(result, "name"), '/'))
            test.name = arena_format(&all->pool, "%s: %s", wording_result_name(&all->pool, report, result), test.name);
        if (group->others.count)
            test.details = arena_format(&all->pool, "%s%salso: %s", test.details, *test.details ? "\n" : "",
                                        result_group_others(&all->pool, group));
        const char *kind = test.outcome == CASE_WARNED ? "warning" : "error";
        const char *key = arena_format(&all->pool, "%s %s", kind, json_get_text(result, "input"));
        json_int_t turn = json_integer_value(json_object_get(all->turns, key));
        json_object_set_new(all->turns, key, json_integer(turn + 1));
        LIST_ADD(all->list, (annotation){command_for(&all->pool, kind, &test, result), (size_t)turn, all->list.count});
    }
    free(cases.items);
}

static int by_turn(const void *first, const void *second) {
    const annotation *a = first, *b = second;
    return a->turn != b->turn ? (a->turn > b->turn) - (a->turn < b->turn)
                              : (a->order > b->order) - (a->order < b->order);
}

/* GitHub shows only the first ten of a kind, so each input gets one before any gets two. */
void report_as_annotations(text *out, const json_t *report) {
    annotations all = {.turns = json_object()};
    result_groups groups = result_groups_of(report);
    for (size_t i = 0; i < groups.count; i++)
        add_group(&all, report, &groups.items[i]);
    result_groups_free(&groups);
    if (all.list.count)
        qsort(all.list.items, all.list.count, sizeof *all.list.items, by_turn);
    for (size_t i = 0; i < all.list.count; i++)
        text_add(out, all.list.items[i].line);
    free(all.list.items);
    json_decref(all.turns);
    arena_free(&all.pool);
}
