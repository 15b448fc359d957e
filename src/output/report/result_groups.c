#include "output/report/result_groups.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/string_map.h"
#include "output/report/readable_values.h"
#include "output/report/report.h"

enum { MOST_LISTED_PASSES = 3, MOST_NAMED = 3, MOST_NOTES = 3 };

static const json_t *variant_of(const json_t *draw) { return json_array_get(json_object_get(draw, "variants"), 0); }

/* Sentences that differ only in their figures, and in the names that they quote, say the same. */
static const char *gist_of(arena *pool, const char *sentence) {
    char *gist = arena_format(pool, "%s", sentence), *end = gist;
    for (const char *c = sentence; *c; c++) {
        const char *closing = *c == '\'' && c > sentence && c[-1] == ' ' ? strchr(c + 1, '\'') : NULL;
        if (closing)
            c = closing;
        else if (isalpha((unsigned char)*c))
            *end++ = *c;
    }
    *end = '\0';
    return gist;
}

/* NULL for a result that stands alone. */
static const char *key_of(arena *pool, const json_t *result, outcome verdict) {
    const json_t *draw = json_object_get(result, "draw"), *variant = variant_of(result);
    if (!draw || json_object_get(result, "fixed") || report_has_status(json_object_get(result, "stored"), "fail"))
        return NULL;
    if (verdict == OUTCOME_PASS)
        return json_get_text(result, "input");
    return arena_format(pool, "%s\n%s\n%s\n%s\n%s", json_get_text(result, "input"), json_get_text(draw, "material"),
                        wording_cause_ids(pool, variant, " "), gist_of(pool, json_get_text(variant, "message")),
                        json_get_text(variant, "why"));
}

static void add_groups(result_groups *groups, const json_t *report, outcome verdict) {
    string_map places = {0};
    EACH (result, report, "results") {
        if (outcome_of(report, result) != verdict)
            continue;
        arena pool = {0};
        const char *key = key_of(&pool, result, verdict);
        if (groups->count && string_map_has(&places, key) && !json_object_get(result, "patch")) {
            LIST_ADD(groups->items[string_map_get(&places, key)].others, result);
        } else {
            if (key)
                string_map_set(&places, key, groups->count);
            LIST_ADD(*groups, (result_group){.verdict = verdict, .leader = result});
        }
        arena_free(&pool);
    }
    string_map_free(&places);
}

result_groups result_groups_of(const json_t *report) {
    result_groups groups = {0};
    for (outcome verdict = 0; verdict < OUTCOME_COUNT; verdict++)
        add_groups(&groups, report, verdict);
    return groups;
}

void result_groups_free(result_groups *groups) {
    for (size_t i = 0; i < groups->count; i++)
        free((void *)groups->items[i].others.items);
    free(groups->items);
}

const char *result_group_others(arena *pool, const result_group *group) {
    const size_t count = group->others.count;
    if (!count)
        return "";
    double worst = NAN;
    for (size_t i = 0; i < count; i++)
        worst = fmax(worst, outcome_degrees(group->others.items[i]));
    text out = {0};
    text_format(&out, "%zu more with this material and fault", count);
    if (!isnan(worst))
        text_format(&out, ", up to %s", readable_degrees(pool, worst));
    for (size_t i = 0; i < count && i < MOST_NAMED; i++)
        text_format(&out, "%s%s", i ? ", " : ": ", json_get_text(group->others.items[i], "name"));
    text_add(&out, count > MOST_NAMED ? "…" : "");
    return readable_keep(pool, &out);
}

bool result_group_is_counted(const result_group *group) {
    return group->verdict == OUTCOME_PASS && group->others.count >= MOST_LISTED_PASSES;
}

const json_t *result_group_member(const result_group *group, size_t index) {
    return index ? group->others.items[index - 1] : group->leader;
}

const char *result_group_count(arena *pool, const result_group *group) {
    double worst = NAN;
    const json_t *coarsest = variant_of(group->leader);
    for (size_t i = 0; i <= group->others.count; i++) {
        const json_t *variant = variant_of(result_group_member(group, i));
        worst = fmax(worst, json_get_number(wording_figures(variant), "max"));
        if (!(json_get_number(variant, "resolution") <= json_get_number(coarsest, "resolution")) &&
            json_object_get(variant, "resolution"))
            coarsest = variant;
    }
    return arena_format(pool, "%zu meshes, max %s%s%s", group->others.count + 1, readable_degrees(pool, worst),
                        wording_has_resolution(coarsest) ? ", resolution up to " : "",
                        wording_resolution(pool, coarsest));
}

typedef struct {
    const char *sentence, *name; /* of the first result that has it */
    size_t count, order;
} shared_note;

typedef struct {
    LIST(shared_note) list;
    string_map places; /* by gist */
} shared_notes;

static void count_notes(shared_notes *notes, arena *pool, const json_t *result, remark_list remarks) {
    for (size_t i = 0; i < remarks.count; i++) {
        if (strcmp(remarks.items[i].label, "note") != 0 && strcmp(remarks.items[i].label, "cause") != 0)
            continue;
        const char *gist = gist_of(pool, remarks.items[i].text);
        if (!notes->list.count || !string_map_has(&notes->places, gist)) {
            string_map_set(&notes->places, gist, notes->list.count);
            LIST_ADD(notes->list,
                     (shared_note){remarks.items[i].text, json_get_text(result, "name"), 0, notes->list.count});
        }
        notes->list.items[string_map_get(&notes->places, gist)].count++;
    }
    free(remarks.items);
}

static int commonest_first(const void *left, const void *right) {
    const shared_note *a = left, *b = right;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : (a->order > b->order) - (a->order < b->order);
}

remark_list result_group_notes(arena *pool, const result_group *group) {
    shared_notes notes = {0};
    for (size_t i = 0; i <= group->others.count; i++) {
        const json_t *result = result_group_member(group, i);
        count_notes(&notes, pool, result, wording_remarks(pool, variant_of(result)));
        count_notes(&notes, pool, result, wording_result_remarks(pool, result));
    }
    if (notes.list.count)
        qsort(notes.list.items, notes.list.count, sizeof *notes.list.items, commonest_first);
    remark_list remarks = {0};
    for (size_t i = 0; i < notes.list.count && i < MOST_NOTES; i++) {
        const shared_note *each = &notes.list.items[i];
        const char *more = each->count > 1 ? arena_format(pool, " and %zu more", each->count - 1) : "";
        LIST_ADD(remarks, (remark){"note", arena_format(pool, "%s%s: %s", each->name, more, each->sentence)});
    }
    if (notes.list.count > MOST_NOTES)
        LIST_ADD(remarks,
                 (remark){"note", arena_format(pool, "index.html has %s.",
                                               readable_count(pool, notes.list.count - MOST_NOTES, "other note"))});
    free(notes.list.items);
    string_map_free(&notes.places);
    return remarks;
}
