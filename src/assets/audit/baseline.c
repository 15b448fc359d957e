#include "assets/audit/baseline.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/relative_path.h"
#include "base/text.h"

enum { BASELINE_FORMAT = 1, MOST_BYTES = 256 << 20 };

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
        if (!json_object_get(known->stored, input))
            json_object_set_new(known->stored, input, json_array());
        json_array_append(json_object_get(known->stored, input), entry);
    }
    return true;
}

bool baseline_read(baseline *known, const char *path, bool updating, error *err) {
    *known = (baseline){path, updating, .stored = json_object(), .judged = json_object()};
    if (!file_exists(path))
        return updating || error_in(err, path, "there is no such baseline; record one with --update");
    size_t size;
    char *bytes = file_read(path, MOST_BYTES, (location){0}, &size, err);
    if (!bytes)
        return false;
    json_error_t problem;
    json_t *root = json_parse_saved(bytes, size, 0, &problem);
    bool ok = root
                  ? group_entries(known, root, err)
                  : (updating && !size) ||
                        error_at(err, ((location){path, problem.line > 0 ? problem.line : 0, problem.column}),
                                 "this is not a whole baseline (%s); mend it, or delete it and --update", problem.text);
    json_decref(root);
    free(bytes);
    return ok;
}

void baseline_free(baseline *known) {
    json_decref(known->stored);
    json_decref(known->judged);
    free(known->gone.items);
    arena_free(&known->pool);
}

/* It borrows the strings. */
static baseline_entry entry_from_file(const json_t *stored) {
    return (baseline_entry){json_get_text(stored, "input"), json_get_text(stored, "id"),
                            json_get_text(stored, "severity"), json_get_text(stored, "where")};
}

static json_t *entry_for_file(const baseline_entry *entry) {
    return json_pack("{ss ss ss ss}", "input", entry->input, "id", entry->id, "severity", entry->severity, "where",
                     entry->where);
}

static finding_severity recorded_severity(const baseline_entry *entry) {
    return strcmp(entry->severity, finding_severity_names[SEVERITY_WARNING]) != 0 ? SEVERITY_ERROR : SEVERITY_WARNING;
}

/* Each entry answers for one finding, and not for one that has grown more severe since. */
static bool take_entry(baseline_entries *unmatched, const baseline_entry *found) {
    finding_severity severity = recorded_severity(found);
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < unmatched->count; i++) {
        const baseline_entry *other = &unmatched->items[i];
        if (strcmp(other->where, found->where) != 0 || strcmp(other->id, found->id) != 0 ||
            recorded_severity(other) < severity)
            continue;
        best = i;
        if (recorded_severity(other) == severity)
            break;
    }
    if (best == SIZE_MAX)
        return false;
    unmatched->count--;
    memmove(&unmatched->items[best], &unmatched->items[best + 1], (unmatched->count - best) * sizeof *unmatched->items);
    return true;
}

static bool is_ignored(finding_set ignored, const json_t *stored) {
    return ignored & finding_kinds_named(json_get_text(stored, "id"));
}

static const char *as_in_file(arena *pool, const char *string) {
    char *valid = string_to_valid_utf8(string);
    const char *kept = arena_format(pool, "%s", valid);
    free(valid);
    return kept;
}

baseline_match baseline_apply(const baseline *known, const char *input, finding_list *findings) {
    char *relative = path_from_folder_of(known->path, input);
    baseline_match match = {.input = as_in_file(&findings->pool, relative)};
    free(relative);
    EACH (stored, known->stored, match.input)
        if (!is_ignored(findings->ignored, stored))
            LIST_ADD(match.gone, entry_from_file(stored));
    for (finding *item = findings->found.items; item < findings->found.items + findings->found.count; item++) {
        if (item->severity == SEVERITY_INFO)
            continue;
        const baseline_entry entry = {match.input, finding_ids[item->kind], finding_severity_names[item->severity],
                                      as_in_file(&findings->pool, item->where)};
        item->known = take_entry(&match.gone, &entry) || known->updating;
        match.new_count += !item->known;
        LIST_ADD(match.found, entry);
    }
    return match;
}

void baseline_match_free(baseline_match *match) {
    free(match->found.items);
    free(match->gone.items);
}

static void add_gone(baseline *known, baseline_entry entry) {
    arena *pool = &known->pool;
    LIST_ADD(known->gone,
             (baseline_entry){arena_format(pool, "%s", entry.input), arena_format(pool, "%s", entry.id),
                              arena_format(pool, "%s", entry.severity), arena_format(pool, "%s", entry.where)});
}

void baseline_record(baseline *known, const baseline_match *match, finding_set ignored) {
    json_t *entries = json_array();
    for (size_t i = 0; i < match->found.count; i++)
        json_array_append_new(entries, entry_for_file(&match->found.items[i]));
    EACH (stored, known->stored, match->input)
        if (is_ignored(ignored, stored))
            json_array_append(entries, stored);
    known->known_count += json_array_size(entries) - match->new_count;
    known->new_count += match->new_count;
    json_object_set_new(known->judged, match->input, entries);
    for (size_t i = 0; i < match->gone.count; i++)
        add_gone(known, match->gone.items[i]);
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
    for (void *each = json_object_iter(known->stored); each; each = json_object_iter_next(known->stored, each))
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

static void drop_deleted_inputs(baseline *known) {
    for (void *each = json_object_iter(known->stored); each; each = json_object_iter_next(known->stored, each)) {
        const char *input = json_object_iter_key(each);
        char *path = path_beside(known->path, input);
        if (!json_object_get(known->judged, input) && !file_exists(path)) {
            EACH (stored, known->stored, input)
                add_gone(known, entry_from_file(stored));
            json_array_clear(json_object_iter_value(each));
        }
        free(path);
    }
}

bool baseline_conclude(baseline *known, error *err) {
    drop_deleted_inputs(known);
    json_object_update(known->stored, known->judged);
    return !known->updating || write_file(known, err);
}
