#include "audit/finding.h"

#include <stdlib.h>
#include <string.h>

#define FINDING_ID(constant, id, fix) id,
const char *const finding_ids[FINDING_KIND_COUNT] = {FINDINGS(FINDING_ID)};

#define FINDING_FIX(constant, id, fix) fix,
static const char *const usual_fixes[FINDING_KIND_COUNT] = {FINDINGS(FINDING_FIX)};

const char *const finding_severity_names[3] = {"info", "warning", "error"};

static const size_t most_listed[] = {[SEVERITY_INFO] = 2, [SEVERITY_WARNING] = 20, [SEVERITY_ERROR] = 100};

finding_set finding_kinds_named(const char *id) {
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (!strcmp(id, finding_ids[kind]))
            return 1u << kind;
    return 0;
}

bool findings_add(finding_list *list, finding item) {
    if (list->ignored >> item.kind & 1)
        return false;
    item.fix = item.fix ? item.fix : usual_fixes[item.kind];
    LIST_ADD(list->found, item);
    return true;
}

enum { RANK_COUNT = 2 * (SEVERITY_ERROR + 1) * FINDING_KIND_COUNT };

static size_t rank_of(const finding *item) {
    return ((size_t)item->known * (SEVERITY_ERROR + 1) + SEVERITY_ERROR - item->severity) * FINDING_KIND_COUNT +
           item->kind;
}

void findings_sort(finding_list *list) {
    finding *sorted = NEW(finding, list->found.count), *next = sorted;
    for (size_t rank = 0; rank < RANK_COUNT; rank++)
        for (size_t i = 0; i < list->found.count; i++)
            if (rank_of(&list->found.items[i]) == rank)
                *next++ = list->found.items[i];
    free(list->found.items);
    list->found.items = sorted;
    list->found.capacity = list->found.count;
}

static json_t *islands_to_json(const finding *item) {
    json_t *array = item->island_count ? json_array() : NULL;
    for (const finding_island *each = item->islands; array && each < item->islands + item->island_count; each++)
        json_array_append_new(array,
                              json_pack("{ss s[oooo]}", "name", each->name, "uv", json_figure(each->uv[0]),
                                        json_figure(each->uv[1]), json_figure(each->uv[2]), json_figure(each->uv[3])));
    return array;
}

static json_t *finding_to_json(const finding *item, json_t *where, json_t *message) {
    return json_pack("{ss ss so so* so* sI so* so ss so*}", "id", finding_ids[item->kind], "severity",
                     finding_severity_names[item->severity], "where", where, "at",
                     item->at ? json_vector(*item->at) : NULL, "islands", islands_to_json(item), "count",
                     (json_int_t)item->count, "degrees",
                     item->degrees > 0 ? json_figure(round(100 * item->degrees) / 100) : NULL, "message", message,
                     "fix", item->fix, "known", item->known ? json_true() : NULL);
}

static json_t *sum_up(const finding *rest, size_t count) {
    finding total = rest[0];
    for (size_t i = 1; i < count; i++) {
        total.count += rest[i].count;
        total.degrees = fmax(total.degrees, rest[i].degrees);
    }
    json_t *summed = finding_to_json(&total, json_format("%s, and %zu more", total.where, count - 1),
                                     json_format("The same finding in %zu more places.", count));
    json_object_set_new(summed, "places", json_integer((json_int_t)count));
    return summed;
}

json_t *findings_to_json(const finding_list *list) {
    json_t *array = json_array();
    const finding *items = list->found.items;
    for (size_t first = 0, end = 0; first < list->found.count; first = end) {
        while (end < list->found.count && rank_of(&items[end]) == rank_of(&items[first]))
            end++;
        size_t most = most_listed[items[first].severity], listed_end = end - first > most + 1 ? first + most : end;
        for (size_t i = first; i < listed_end; i++)
            json_array_append_new(array,
                                  finding_to_json(&items[i], json_text(items[i].where), json_text(items[i].message)));
        if (listed_end < end)
            json_array_append_new(array, sum_up(&items[listed_end], end - listed_end));
    }
    return array;
}

void findings_free(finding_list *list) {
    free(list->found.items);
    arena_free(&list->pool);
}

const char *findings_share(finding_list *list, size_t count, size_t total, const char *noun) {
    if (count != total)
        return arena_format(&list->pool, "%zu of %zu %ss", count, total, noun);
    return total == 1 ? arena_format(&list->pool, "the only %s", noun)
                      : arena_format(&list->pool, "all %zu %ss", total, noun);
}
