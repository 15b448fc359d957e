#include "audit/finding.h"

#include <stdlib.h>

#define FINDING_ID(constant, id, fix) id,
const char *const finding_ids[FINDING_KIND_COUNT] = {FINDINGS(FINDING_ID)};

#define FINDING_FIX(constant, id, fix) fix,
static const char *const usual_fixes[FINDING_KIND_COUNT] = {FINDINGS(FINDING_FIX)};

const char *const finding_severity_names[3] = {"info", "warning", "error"};

static const size_t most_listed[] = {[SEVERITY_INFO] = 2, [SEVERITY_WARNING] = 20, [SEVERITY_ERROR] = 100};

bool findings_add(finding_list *list, finding item) {
    if (list->ignored >> item.kind & 1)
        return false;
    item.fix = item.fix ? item.fix : usual_fixes[item.kind];
    LIST_ADD(list->found, item);
    return true;
}

void findings_sort(finding_list *list) {
    finding *sorted = NEW(finding, list->found.count), *next = sorted;
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_INFO; severity--)
        for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
            for (size_t i = 0; i < list->found.count; i++)
                if ((int)list->found.items[i].severity == severity && list->found.items[i].kind == kind)
                    *next++ = list->found.items[i];
    free(list->found.items);
    list->found.items = sorted;
    list->found.capacity = list->found.count;
}

static json_t *finding_to_json(const finding *item, json_t *where, json_t *message) {
    return json_pack("{ss ss so sI so* so ss}", "id", finding_ids[item->kind], "severity",
                     finding_severity_names[item->severity], "where", where, "count", (json_int_t)item->count,
                     "degrees", item->degrees > 0 ? json_figure(round(100 * item->degrees) / 100) : NULL, "message",
                     message, "fix", item->fix);
}

static json_t *sum_up(const finding *rest, size_t count) {
    finding total = rest[0];
    for (size_t i = 1; i < count; i++) {
        total.count += rest[i].count;
        total.degrees = fmax(total.degrees, rest[i].degrees);
    }
    return finding_to_json(&total, json_format("%s, and %zu more", total.where, count - 1),
                           json_format("The same finding in %zu more places.", count));
}

json_t *findings_to_json(const finding_list *list) {
    json_t *array = json_array();
    const finding *items = list->found.items;
    for (size_t first = 0, end = 0; first < list->found.count; first = end) {
        while (end < list->found.count && items[end].kind == items[first].kind &&
               items[end].severity == items[first].severity)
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
