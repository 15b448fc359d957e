#include "output/report/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum { MOST_REPORT_BYTES = 256 << 20 };

/* From best to worst. */
enum { RANK_PASS, RANK_INCONCLUSIVE, RANK_FAIL, RANK_ERROR };

static const struct {
    const char *name;
    int exit_status;
} statuses[] = {
    [RANK_PASS] = {"pass", 0},
    [RANK_INCONCLUSIVE] = {"inconclusive", 1},
    [RANK_FAIL] = {"fail", 1},
    [RANK_ERROR] = {"error", ERR_INPUT},
};

const char *report_string(const json_t *value) { return json_is_string(value) ? json_string_value(value) : ""; }

bool report_has_status(const json_t *object, const char *status) {
    return !strcmp(json_get_text(object, "status"), status);
}

bool report_is_known(const json_t *fault) { return json_is_true(json_object_get(fault, "known")); }

const char *report_severity(const json_t *finding) {
    return report_is_known(finding) ? "known" : json_get_text(finding, "severity");
}

size_t report_count_warnings(const json_t *result) {
    size_t count = json_array_size(json_object_get(result, "warnings"));
    EACH (finding, result, "findings")
        count += !strcmp(report_severity(finding), "warning");
    return count;
}

/* A status that we do not know counts as the worst. */
static size_t rank_of(const json_t *result) {
    size_t rank = 0;
    while (rank + 1 < COUNT_OF(statuses) && !report_has_status(result, statuses[rank].name))
        rank++;
    return rank;
}

static bool has_only_other_images(const json_t *report) {
    EACH (skipped, report, "skipped")
        if (strcmp(json_get_text(skipped, "kind"), "not-a-normal-map") != 0)
            return false;
    return json_array_size(json_object_get(report, "skipped")) > 0;
}

/* A shard may be dealt nothing, and a folder of colour textures holds nothing that could be wrong. Any other run that
 * judged nothing has not passed. */
void report_update_status(json_t *report) {
    const bool may_pass = json_array_size(json_object_get(report, "results")) || json_object_get(report, "shard") ||
                          has_only_other_images(report);
    size_t worst = may_pass ? RANK_PASS : RANK_INCONCLUSIVE;
    EACH (result, report, "results")
        if (rank_of(result) > worst)
            worst = rank_of(result);
    json_object_set_new(report, "status", json_string(statuses[worst].name));
}

json_t *report_create(const char *command, json_t *gl, json_t *results, json_t *shard) {
    json_t *report = json_pack("{si ss so ss so* so so*}", "format", REPORT_FORMAT, "version", NORMA_VERSION, "command",
                               json_text(command), "status", "", "gl", gl, "results", results, "shard", shard);
    report_update_status(report);
    return report;
}

void report_set_list(json_t *object, const char *key, json_t *list) {
    if (json_array_size(list))
        json_object_set(object, key, list);
    json_decref(list);
}

json_t *report_error_result(const char *input, const char *name, const error *err) {
    json_t *result = json_pack("{so so ss}", "input", json_text(input), "name", json_text(name), "status", "error");
    json_object_update_new(result, json_from_error(err));
    return result;
}

int report_exit_status(const json_t *report) {
    int highest = statuses[rank_of(report)].exit_status;
    EACH (result, report, "results") {
        bool machine = !strcmp(json_get_text(result, "fault"), "machine");
        int status = machine ? ERR_MACHINE : statuses[rank_of(result)].exit_status;
        if (status > highest)
            highest = status;
    }
    return highest;
}

static void add_path(string_list *paths, const json_t *path) {
    if (path)
        LIST_ADD(*paths, report_string(path));
}

static void add_member_paths(string_list *paths, json_t *pictures) {
    for (void *member = json_object_iter(pictures); member; member = json_object_iter_next(pictures, member))
        add_path(paths, json_object_iter_value(member));
}

string_list report_pictures(const json_t *report) {
    string_list paths = {0};
    const json_t *sweep = json_object_get(report, "sweep");
    add_path(&paths, json_object_get(sweep, "plot"));
    add_path(&paths, json_object_get(sweep, "animation"));
    EACH (path, sweep, "plots")
        add_path(&paths, path);
    EACH (result, report, "results") {
        add_path(&paths, json_object_get(result, "figure"));
        add_path(&paths, json_object_get(result, "patch"));
        EACH (path, result, "figures")
            add_path(&paths, path);
        EACH (variant, result, "variants")
            add_member_paths(&paths, json_object_get(variant, "pictures"));
        EACH (change, json_object_get(result, "stored"), "changes")
            add_member_paths(&paths, json_object_get(change, "pictures"));
    }
    return paths;
}

bool report_path_is_inside(const char *path) {
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") == length)
            return false;
        path += length;
        if (!*path)
            return true;
    }
}

static bool check_results(const json_t *report, const char *path, error *err) {
    if (!json_is_array(json_object_get(report, "results")))
        return error_in(err, path, "this report has no list of results; write it again with norma");
    EACH (result, report, "results")
        if (!*json_get_text(result, "name") || !report_has_status(result, statuses[rank_of(result)].name))
            return error_in(err, path, "result %zu has no name or no known status; write the report again with norma",
                            result_index + 1);
    string_list pictures = report_pictures(report);
    bool ok = true;
    for (size_t i = 0; ok && i < pictures.count; i++)
        if (!report_path_is_inside(pictures.items[i]))
            ok = error_in(err, path, "the picture '%s' is not inside the report's folder", pictures.items[i]);
    free(pictures.items);
    return ok;
}

json_t *report_parse(const char *bytes, size_t size, const char *path, error *err) {
    json_error_t problem;
    json_t *report = json_parse_saved(bytes, size, 0, &problem);
    double format = json_get_number(report, "format");
    if (!report)
        error_write_at(err, (location){path, problem.line > 0 ? problem.line : 0, problem.column},
                       "this is not a whole report (%s); write it again with norma", problem.text);
    else if (format > REPORT_FORMAT)
        error_write_at(err, (location){.file = path}, "this report has format %g, and this norma reads %d; upgrade it",
                       format, REPORT_FORMAT);
    else if (format != REPORT_FORMAT)
        error_write_at(err, (location){.file = path}, "this is not a report of norma's: it has no format number");
    else if (check_results(report, path, err))
        return report;
    json_decref(report);
    return NULL;
}

json_t *report_read(const char *folder, error *err) {
    char *path = string_format("%s/report.json", folder);
    size_t size;
    char *bytes = file_read(path, MOST_REPORT_BYTES, (location){.file = folder}, &size, err);
    json_t *report = bytes ? report_parse(bytes, size, path, err) : NULL;
    free(bytes);
    free(path);
    return report;
}
