#include "assets/audit/finding.h"

#include <stdlib.h>
#include <string.h>

#define FINDING_ID(constant, id, fix) id,
const char *const finding_ids[FINDING_KIND_COUNT] = {FINDINGS(FINDING_ID)};

#define FINDING_FIX(constant, id, fix) fix,
static const char *const usual_fixes[FINDING_KIND_COUNT] = {FINDINGS(FINDING_FIX)};

const char *const finding_severity_names[3] = {"info", "warning", "error"};

finding_set finding_kinds_named(const char *id) {
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (!strcmp(id, finding_ids[kind]))
            return 1u << kind;
    return 0;
}

finding_set finding_kinds_listed(const string_list *ids) {
    finding_set kinds = 0;
    for (size_t i = 0; i < ids->count; i++)
        kinds |= finding_kinds_named(ids->items[i]);
    return kinds;
}

bool findings_add(finding_list *list, finding item) {
    if (list->ignored >> item.kind & 1)
        return false;
    if (!item.fix)
        item.fix = usual_fixes[item.kind];
    item.where = arena_format(&list->pool, "%s", item.where); /* it may be a label that goes with the model */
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
