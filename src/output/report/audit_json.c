#include "output/report/audit_json.h"

/* Of one kind, by severity. The rest are summed up in one more finding. */
static const size_t most_listed[] = {[SEVERITY_INFO] = 2, [SEVERITY_WARNING] = 20, [SEVERITY_ERROR] = 100};

static const char *const status_names[] = {
    [AUDIT_PASSED] = "pass", [AUDIT_FAILED] = "fail", [AUDIT_INCOMPLETE] = "error"};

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
    if (item->area > 0 && !places)
        json_object_set_new(object, "area", json_figure(item->area));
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

json_t *audit_json_result(const audit_result *result, const char *const *left) {
    json_t *object = json_pack("{so so ss}", "input", json_text(result->input), "name", json_text(result->name),
                               "status", status_names[result->status]);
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
    return json_pack("[{so ss ss}]", "name", json_text(result->name), "reason", result->left_out.reason, "kind",
                     result->left_out.kind);
}

json_t *audit_json_gone(const json_t *outcome) {
    json_t *gone = json_array();
    EACH (entry, outcome, "gone")
        json_array_append_new(
            gone, json_pack("{ss ss}", "id", json_get_text(entry, "id"), "where", json_get_text(entry, "where")));
    return gone;
}
