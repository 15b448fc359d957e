#include "output/report/audit_json.h"

/* Of one kind, by severity. The rest are summed up in one more finding. */
static const size_t most_listed[] = {[SEVERITY_INFO] = 2, [SEVERITY_WARNING] = 20, [SEVERITY_ERROR] = 100};

static const char *const status_names[] = {
    [AUDIT_PASSED] = "pass", [AUDIT_FAILED] = "fail", [AUDIT_INCOMPLETE] = "error"};

/* The member in which a worker hands on its baseline_match. */
static const char match_key[] = "baseline";

static json_t *islands_to_json(const finding *item) {
    json_t *array = json_array();
    for (const finding_island *each = item->islands; each < item->islands + item->island_count; each++)
        json_array_append_new(array,
                              json_pack("{ss s[oooo]}", "name", each->name, "uv", json_figure(each->uv[0]),
                                        json_figure(each->uv[1]), json_figure(each->uv[2]), json_figure(each->uv[3])));
    return array;
}

/* `places` is how many findings it sums up, or 0. */
static json_t *finding_to_json(const finding *item, size_t places, const char *const *left) {
    json_t *object = json_pack("{ss ss so}", "id", finding_ids[item->kind], "severity",
                               finding_severity_names[item->severity], "where", json_text(item->where));
    if (item->at)
        json_object_set_new(object, "at", json_vector(*item->at));
    if (item->island_count)
        json_object_set_new(object, "islands", islands_to_json(item));
    json_object_set_new(object, "count", json_integer((json_int_t)item->count));
    if (item->degrees > 0)
        json_object_set_new(object, "degrees", json_figure(round(100 * item->degrees) / 100));
    json_object_set_new(object, "message", json_text(item->message));
    json_object_set_new(object, "fix", json_string(item->fix));
    if (item->known)
        json_object_set_new(object, "known", json_true());
    if (places)
        json_object_set_new(object, "places", json_integer((json_int_t)places));
    if (left && left[item->kind] && item->severity != SEVERITY_INFO)
        json_object_set_new(object, "left", json_string(left[item->kind]));
    return object;
}

static json_t *sum_up(const finding *rest, size_t count, const char *const *left) {
    arena pool = {0};
    finding total = rest[0];
    for (size_t i = 1; i < count; i++) {
        total.count += rest[i].count;
        total.degrees = fmax(total.degrees, rest[i].degrees);
    }
    total.where = arena_format(&pool, "%s, and %zu more", total.where, count - 1);
    total.message = arena_format(&pool, "The same finding in %zu more places.", count);
    json_t *summed = finding_to_json(&total, count, left);
    arena_free(&pool);
    return summed;
}

static bool are_alike(const finding *a, const finding *b) {
    return a->kind == b->kind && a->severity == b->severity && a->known == b->known;
}

static json_t *findings_to_json(const finding_list *list, const char *const *left) {
    json_t *array = json_array();
    const finding *items = list->found.items;
    for (size_t first = 0, end = 0; first < list->found.count; first = end) {
        while (end < list->found.count && are_alike(&items[end], &items[first]))
            end++;
        size_t most = most_listed[items[first].severity], listed_end = end - first > most + 1 ? first + most : end;
        for (size_t i = first; i < listed_end; i++)
            json_array_append_new(array, finding_to_json(&items[i], 0, left));
        if (listed_end < end)
            json_array_append_new(array, sum_up(&items[listed_end], end - listed_end, left));
    }
    return array;
}

typedef enum { ENTRY_PLACE, ENTRY_WITH_INPUT, ENTRY_WITH_SEVERITY } entry_form;

static json_t *entries_to_json(const baseline_entries *entries, entry_form form) {
    json_t *array = json_array();
    for (size_t i = 0; i < entries->count; i++) {
        const baseline_entry *entry = &entries->items[i];
        json_array_append_new(array,
                              json_pack("{ss* ss ss ss*}", "input", form == ENTRY_WITH_INPUT ? entry->input : NULL,
                                        "id", entry->id, "where", entry->where, "severity",
                                        form == ENTRY_WITH_SEVERITY ? entry->severity : NULL));
    }
    return array;
}

json_t *audit_json_result(const audit_result *result, const char *const *left) {
    json_t *object = json_pack("{so so ss}", "input", json_text(result->input), "name", json_text(result->name),
                               "status", status_names[result->status]);
    const baseline_match *match = &result->baseline;
    if (match->gone.count)
        json_object_set_new(object, "gone", entries_to_json(&match->gone, ENTRY_PLACE));
    if (match->input)
        json_object_set_new(object, match_key,
                            json_pack("{ss so sI}", "input", match->input, "found",
                                      entries_to_json(&match->found, ENTRY_WITH_SEVERITY), "new",
                                      (json_int_t)match->new_count));
    if (result->status == AUDIT_INCOMPLETE)
        json_object_update_new(object, json_from_error(&result->failure));
    if (result->is_image)
        json_object_set_new(object, "convention", json_string(map_convention_ids[result->convention]));
    json_object_set_new(object, "findings", findings_to_json(&result->findings, left));
    if (result->figure)
        json_object_set_new(object, "figure", json_text(result->figure));
    return object;
}

json_t *audit_json_skipped(const audit_result *result) {
    return json_pack("[{so ss}]", "name", json_text(result->name), "reason", "it has no mesh");
}

static const char *copy_text(const json_t *object, const char *key, arena *pool) {
    return arena_format(pool, "%s", json_get_text(object, key));
}

static baseline_entries entries_from_json(const json_t *object, const char *key, const char *input, arena *pool) {
    baseline_entries entries = {0};
    EACH (entry, object, key)
        LIST_ADD(entries, (baseline_entry){input, copy_text(entry, "id", pool), copy_text(entry, "severity", pool),
                                           copy_text(entry, "where", pool)});
    return entries;
}

baseline_match audit_json_take_match(json_t *result, arena *pool) {
    const json_t *handed = json_object_get(result, match_key);
    if (!handed)
        return (baseline_match){0};
    const char *input = copy_text(handed, "input", pool);
    baseline_match match = {input, entries_from_json(handed, "found", input, pool),
                            entries_from_json(result, "gone", input, pool),
                            (size_t)json_integer_value(json_object_get(handed, "new"))};
    json_object_del(result, match_key);
    return match;
}

void audit_json_add_baseline(json_t *report, const baseline *known) {
    json_object_set_new(report, "baseline",
                        json_pack("{so sb sI sI so}", "file", json_text(known->path), "updated", known->updating,
                                  "known", (json_int_t)known->known_count, "new", (json_int_t)known->new_count, "gone",
                                  entries_to_json(&known->gone, ENTRY_WITH_INPUT)));
}
