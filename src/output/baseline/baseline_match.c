/* An entry answers for a fault of the same id in the same place, unless the fault has grown more severe, or its error
 * larger.
 *
 * A captured draw's place ends in a mark of its own, as in "mesh.3fa2c1", if its label does not tell it from others.
 * That mark changes with the draw's shaders and vertices. So an entry also answers for a draw of the same label and
 * another mark, if their errors are the same: then it is surely the same fault. */
#include "output/baseline/baseline_match.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/relative_path.h"
#include "base/text.h"

baseline_match baseline_match_begin(const baseline *file, const char *input, bool is_path) {
    char *relative = is_path ? path_from_folder_of(file->path, input) : NULL;
    baseline_match match = {file, json_text(relative ? relative : input), json_array(), json_array(), json_array(), 0};
    free(relative);
    json_array_extend(match.unmatched, json_object_get(file->stored, json_string_value(match.input)));
    return match;
}

static bool have_same(const json_t *a, const json_t *b, const char *key) {
    return !strcmp(json_get_text(a, key), json_get_text(b, key));
}

static bool is_warning(const json_t *entry) { return !strcmp(json_get_text(entry, "severity"), "warning"); }

static size_t length_without_mark(const char *where) {
    const char *label = path_base_name(where);
    return (size_t)(label - where) + strcspn(label, ".");
}

static bool have_same_label(const json_t *a, const json_t *b) {
    const char *first = json_get_text(a, "where"), *second = json_get_text(b, "where");
    return length_without_mark(first) == length_without_mark(second) &&
           !strncmp(first, second, length_without_mark(first));
}

static double degrees_of(const json_t *entry, const char *figure) {
    return json_number_value(json_object_get(json_object_get(entry, "degrees"), figure));
}

/* The name of a figure that is greater in `after` by more than is allowed, or NULL. An entry with no `degrees` allows
 * any. */
static const char *grown_figure(const baseline *file, const json_t *before, const json_t *after) {
    const char *figure;
    json_t *now;
    json_object_foreach(json_object_get(before, "degrees") ? json_object_get(after, "degrees") : NULL, figure, now) {
        const double then = degrees_of(before, figure);
        if (json_number_value(now) > then + file->growth.degrees + file->growth.share * then)
            return figure;
    }
    return NULL;
}

static bool have_same_error(const baseline *file, const json_t *a, const json_t *b) {
    return !grown_figure(file, a, b) && !grown_figure(file, b, a);
}

/* Less is better, and infinity means that `stored` does not answer for the fault. */
static double misfit(const baseline *file, const json_t *stored, const json_t *fault, bool may_be_renamed) {
    if (!have_same(stored, fault, "id") || (is_warning(stored) && !is_warning(fault)) ||
        grown_figure(file, stored, fault))
        return INFINITY;
    const bool is_renamed = !have_same(stored, fault, "where");
    if (is_renamed && !(may_be_renamed && have_same_label(stored, fault) && have_same_error(file, stored, fault)))
        return INFINITY;
    double sum = is_renamed + !have_same(stored, fault, "severity");
    const char *figure;
    json_t *now;
    json_object_foreach(json_object_get(fault, "degrees"), figure, now) sum +=
        fabs(json_number_value(now) - degrees_of(stored, figure));
    return sum;
}

/* Takes the entry that fits best out of the unmatched ones; NULL if none answers. */
static json_t *take_entry(baseline_match *match, const json_t *fault, bool may_be_renamed) {
    size_t best = SIZE_MAX;
    double least = INFINITY;
    for (size_t i = 0; i < json_array_size(match->unmatched) && least > 0; i++) {
        const double each = misfit(match->file, json_array_get(match->unmatched, i), fault, may_be_renamed);
        if (each < least) {
            least = each;
            best = i;
        }
    }
    json_t *taken = json_incref(json_array_get(match->unmatched, best));
    json_array_remove(match->unmatched, best);
    return taken;
}

/* An unmatched entry for the same fault, from when it was less grave. */
static json_t *find_outgrown(const baseline_match *match, const json_t *fault) {
    for (size_t i = 0; i < json_array_size(match->unmatched); i++) {
        json_t *stored = json_array_get(match->unmatched, i);
        if (have_same(stored, fault, "id") && have_same(stored, fault, "where"))
            return stored;
    }
    return NULL;
}

typedef struct {
    bool is_known;
    const json_t *entry;    /* as it would be stored */
    const json_t *outgrown; /* may be NULL */
} fault_match;

/* Takes over `fault`. Its entry keeps what people have added, such as `why`. It also keeps figures that have hardly
 * moved, so that a diff shows just what changed. */
static fault_match hold(baseline_match *match, json_t *fault, bool may_be_renamed) {
    json_t *stored = take_entry(match, fault, may_be_renamed), *outgrown = stored ? NULL : find_outgrown(match, fault);
    if (stored && have_same_error(match->file, stored, fault))
        json_object_del(fault, "degrees");
    json_object_update_missing(fault, stored ? stored : outgrown);
    if (json_object_get(outgrown, "degrees"))
        json_array_append(match->outgrown, outgrown);
    const bool is_known = stored || match->file->updating;
    match->new_count += !is_known;
    json_array_append_new(match->entries, fault);
    json_decref(stored);
    return (fault_match){is_known, fault, outgrown};
}

static json_t *create_fault(const baseline_match *match, const char *id, bool is_error, const char *where) {
    return json_pack("{sO ss ss so}", "input", match->input, "id", id, "severity", is_error ? "error" : "warning",
                     "where", json_text(where));
}

bool baseline_match_finding(baseline_match *match, const char *id, bool is_error, const char *where) {
    return hold(match, create_fault(match, id, is_error, where), false).is_known;
}

/* A level that is within the tolerance holds only noise, and is left out. */
static json_t *degrees_to_json(const variant_result *variant) {
    static const char *const groups[] = {"vertex", "pixel"}, *const fields[] = {"max", "mean"};
    json_t *degrees = json_object();
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const bool is_wrong = variant_result_figure(variant, groups[i], "max") > variant->tolerance;
        for (size_t k = 0; is_wrong && k < COUNT_OF(fields); k++) {
            char *figure = string_format("%s.%s", groups[i], fields[k]);
            json_object_set_new(degrees, figure, json_figure(variant_result_figure(variant, groups[i], fields[k])));
            free(figure);
        }
    }
    return degrees;
}

static bool hold_cause(baseline_match *match, const char *id, const char *where, variant_result *variant) {
    json_t *fault = create_fault(match, id, true, where);
    json_object_set_new(fault, "degrees", degrees_to_json(variant));
    const fault_match held = hold(match, fault, true);
    const char *why = json_get_text(held.entry, "why"), *figure = grown_figure(match->file, held.outgrown, held.entry);
    if (*why)
        variant->why = arena_format(&variant->pool, "%s", why);
    if (figure && !held.is_known)
        messages_add(&variant->explained.notes,
                     "The baseline has this fault, but its %s has grown from %.3g° to %.3g°.", figure,
                     degrees_of(held.outgrown, figure), degrees_of(held.entry, figure));
    return held.is_known;
}

void baseline_match_variant(baseline_match *match, const char *where, variant_result *variant) {
    if (variant->status == VERDICT_PASS)
        return;
    const size_t count = variant->status == VERDICT_FAIL ? variant->explained.causes.count : 0;
    bool all_known = count || hold_cause(match, verdict_names[variant->status], where, variant);
    for (size_t i = 0; i < count; i++)
        all_known &= hold_cause(match, cause_ids[variant->explained.causes.items[i].id], where, variant);
    variant->known = all_known;
}

void baseline_match_keep(baseline_match *match, bool (*applies)(const void *context, const json_t *entry),
                         const void *context) {
    for (size_t i = json_array_size(match->unmatched); i-- > 0;) {
        if (!applies(context, json_array_get(match->unmatched, i)))
            continue;
        json_array_append(match->entries, json_array_get(match->unmatched, i));
        json_array_remove(match->unmatched, i);
    }
}

static bool includes(const json_t *entries, const json_t *entry) {
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (json_array_get(entries, i) == entry)
            return true;
    return false;
}

json_t *baseline_match_finish(baseline_match *match) {
    if (!match->file)
        return NULL;
    json_t *gone = json_array();
    for (size_t i = 0; i < json_array_size(match->unmatched); i++)
        if (!includes(match->outgrown, json_array_get(match->unmatched, i)))
            json_array_append(gone, json_array_get(match->unmatched, i));
    json_t *outcome = json_pack("{so so so sI}", "input", match->input, "entries", match->entries, "gone", gone, "new",
                                (json_int_t)match->new_count);
    json_decref(match->unmatched);
    json_decref(match->outgrown);
    *match = (baseline_match){0};
    return outcome;
}
