#include "audit/baseline.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/relative.h"
#include "base/text.h"
#include "report/report.h"

enum { BASELINE_FORMAT = 1, MOST_BYTES = 256 << 20 };

/* The member by which a worker hands its input's entries to baseline_conclude. */
static const char handed_over[] = "baseline";

static bool is_entry(const json_t *entry) {
    return *json_get_text(entry, "input") && *json_get_text(entry, "id") &&
           json_is_string(json_object_get(entry, "where"));
}

static bool group_entries(baseline *known, const json_t *root, error *err) {
    if (json_get_number(root, "format") > BASELINE_FORMAT)
        return error_in(err, known->path, "this baseline has format %g, and this norma reads %d; upgrade it",
                        json_get_number(root, "format"), BASELINE_FORMAT);
    if (json_get_number(root, "format") != BASELINE_FORMAT || !json_is_array(json_object_get(root, "findings")))
        return error_in(err, known->path, "this is not a baseline of norma's; give --baseline another file");
    EACH (entry, root, "findings") {
        const char *input = json_get_text(entry, "input");
        if (!is_entry(entry))
            return error_in(err, known->path, "finding %zu needs an input, an id and a where", entry_index + 1);
        if (!json_object_get(known->entries, input))
            json_object_set_new(known->entries, input, json_array());
        json_array_append(json_object_get(known->entries, input), entry);
    }
    return true;
}

bool baseline_read(baseline *known, const char *path, bool updating, error *err) {
    *known = (baseline){path, updating, json_object()};
    if (!file_exists(path))
        return updating || error_in(err, path, "there is no such baseline; record one with --update");
    size_t size;
    char *bytes = file_read(path, MOST_BYTES, (location){0}, &size, err);
    if (!bytes)
        return false;
    size_t mark = string_starts_with(bytes, "\xef\xbb\xbf") ? 3 : 0;
    json_error_t problem;
    json_t *root = json_loadb(bytes + mark, size - mark, 0, &problem);
    bool ok = root
                  ? group_entries(known, root, err)
                  : (updating && !size) ||
                        error_at(err, ((location){path, problem.line > 0 ? problem.line : 0, problem.column}),
                                 "this is not a whole baseline (%s); mend it, or delete it and --update", problem.text);
    json_decref(root);
    free(bytes);
    return ok;
}

void baseline_free(baseline *known) { json_decref(known->entries); }

static finding_severity recorded_severity(const json_t *entry) {
    return strcmp(json_get_text(entry, "severity"), "warning") != 0 ? SEVERITY_ERROR : SEVERITY_WARNING;
}

/* Each entry answers for one finding, and not for one that has grown graver since. */
static bool take_entry(json_t *unmatched, const json_t *entry, finding_severity severity) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < json_array_size(unmatched); i++) {
        const json_t *other = json_array_get(unmatched, i);
        if (!json_equal(json_object_get(other, "where"), json_object_get(entry, "where")) ||
            !json_equal(json_object_get(other, "id"), json_object_get(entry, "id")) ||
            recorded_severity(other) < severity)
            continue;
        best = i;
        if (recorded_severity(other) == severity)
            break;
    }
    return !json_array_remove(unmatched, best);
}

static bool is_ignored(const finding_list *findings, const json_t *entry) {
    return findings->ignored & finding_kinds_named(json_get_text(entry, "id"));
}

void baseline_apply(const baseline *known, const char *input, finding_list *findings, json_t *result) {
    char *relative = path_from_folder_of(known->path, input);
    json_t *key = json_text(relative), *entries = json_array(), *unmatched = json_array(), *gone = json_array();
    json_array_extend(unmatched, json_object_get(known->entries, json_string_value(key)));
    size_t fresh = 0;
    for (finding *item = findings->found.items; item < findings->found.items + findings->found.count; item++) {
        if (item->severity == SEVERITY_INFO)
            continue;
        json_t *entry = json_pack("{sO ss ss so}", "input", key, "id", finding_ids[item->kind], "severity",
                                  finding_severity_names[item->severity], "where", json_text(item->where));
        item->known = take_entry(unmatched, entry, item->severity) || known->updating;
        fresh += !item->known;
        json_array_append_new(entries, entry);
    }
    for (size_t i = 0; i < json_array_size(unmatched); i++) {
        json_t *entry = json_array_get(unmatched, i);
        if (is_ignored(findings, entry))
            json_array_append(entries, entry);
        else
            json_array_append_new(gone, json_pack("{sO sO}", "id", json_object_get(entry, "id"), "where",
                                                  json_object_get(entry, "where")));
    }
    if (json_array_size(gone))
        json_object_set(result, "gone", gone);
    json_object_set_new(result, handed_over,
                        json_pack("{so so sI}", "input", key, "entries", entries, "new", (json_int_t)fresh));
    json_decref(gone);
    json_decref(unmatched);
    free(relative);
}

static int by_place(const void *a, const void *b) {
    static const char *const keys[] = {"input", "id", "where", "severity"};
    int order = 0;
    for (size_t i = 0; !order && i < COUNT_OF(keys); i++)
        order = strcmp(json_get_text(*(json_t *const *)a, keys[i]), json_get_text(*(json_t *const *)b, keys[i]));
    return order;
}

/* One entry to a line, in an order that only the entries decide, so that a diff shows just what changed. */
static bool write_file(const baseline *known, error *err) {
    LIST(json_t *) all = {0};
    for (void *each = json_object_iter(known->entries); each; each = json_object_iter_next(known->entries, each))
        for (size_t i = 0; i < json_array_size(json_object_iter_value(each)); i++)
            LIST_ADD(all, json_array_get(json_object_iter_value(each), i));
    if (all.count)
        qsort(all.items, all.count, sizeof(json_t *), by_place);
    text out = {0};
    text_format(&out, "{\n  \"format\": %d,\n  \"findings\": [\n", BASELINE_FORMAT);
    for (size_t i = 0; i < all.count; i++) {
        char *line = json_dumps(all.items[i], 0);
        text_format(&out, "    %s%s\n", line, i + 1 < all.count ? "," : "");
        free(line);
    }
    text_add(&out, "  ]\n}\n");
    bool ok = file_write(known->path, out.chars, out.length, err);
    free(out.chars);
    free(all.items);
    return ok;
}

static void add_gone(json_t *gone, const char *input, const json_t *entries) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        json_array_append_new(gone, json_pack("{ss ss ss}", "input", input, "id", json_get_text(entry, "id"), "where",
                                              json_get_text(entry, "where")));
    }
}

static void drop_deleted_inputs(baseline *known, json_t *gone) {
    for (void *each = json_object_iter(known->entries); each; each = json_object_iter_next(known->entries, each)) {
        char *path = path_beside(known->path, json_object_iter_key(each));
        if (!file_exists(path)) {
            add_gone(gone, json_object_iter_key(each), json_object_iter_value(each));
            json_array_clear(json_object_iter_value(each));
        }
        free(path);
    }
}

bool baseline_conclude(baseline *known, json_t *report, error *err) {
    json_t *gone = json_array(), *judged = json_object();
    json_int_t total = 0, fresh = 0;
    EACH (result, report, "results") {
        json_t *handed = json_object_get(result, handed_over);
        if (!handed)
            continue;
        const char *input = json_get_text(handed, "input");
        add_gone(gone, input, json_object_get(result, "gone"));
        json_object_del(known->entries, input);
        json_object_set(judged, input, json_object_get(handed, "entries"));
        total += (json_int_t)json_array_size(json_object_get(handed, "entries"));
        fresh += json_integer_value(json_object_get(handed, "new"));
        json_object_del(result, handed_over);
    }
    drop_deleted_inputs(known, gone);
    json_object_update_new(known->entries, judged);
    json_object_set_new(report, "baseline",
                        json_pack("{so sb sI sI so}", "file", json_text(known->path), "updated", known->updating,
                                  "known", total - fresh, "new", fresh, "gone", gone));
    return !known->updating || write_file(known, err);
}
