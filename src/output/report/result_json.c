#include "output/report/result_json.h"

#include <string.h>

#include "base/digest.h"

/* jansson leaves out a member that is set to NULL. */
static json_t *text_or_nothing(const char *string) { return string ? json_text(string) : NULL; }

static json_t *figure_or_nothing(double value) { return isnan(value) ? NULL : json_figure(value); }

static json_t *count_to_json(size_t count) { return json_integer((json_int_t)count); }

static json_t *exclusions_to_json(const stats *figures) {
    json_t *reasons = json_object();
    for (int i = EXCLUDED_NOT + 1; i < EXCLUSION_COUNT; i++)
        if (figures->excluded_by[i])
            json_object_set_new(reasons, exclusion_names[i], count_to_json(figures->excluded_by[i]));
    return reasons;
}

/* NULL for NULL. With no scored sample it has only the counts. */
static json_t *stats_to_json(const stats *figures) {
    static const char *const figure_names[] = {"over", "mean", "rms", "p50", "p95", "p99", "max"};
    if (!figures)
        return NULL;
    json_t *object = json_pack("{so so so so*}", "count", count_to_json(figures->count), "excluded",
                               count_to_json(figures->excluded), "invalid", count_to_json(figures->invalid),
                               "excluded_by", figures->excluded ? exclusions_to_json(figures) : NULL);
    if (!figures->count)
        return object;
    for (size_t i = 0; i < COUNT_OF(figure_names); i++)
        json_object_set_new(object, figure_names[i], json_figure(stats_figure(figures, figure_names[i])));
    json_object_set_new(object, "length",
                        json_pack("[oo]", json_figure(figures->shortest), json_figure(figures->longest)));
    json_object_set_new(object, "worst",
                        json_pack("{so so so}", "position", json_vector(figures->worst_position), "got",
                                  json_vector(figures->worst_got), "want", json_vector(figures->worst_want)));
    json_t *histogram = json_array();
    for (int i = 0; i < STATS_BINS; i++)
        json_array_append_new(histogram, count_to_json(figures->histogram[i]));
    json_object_set_new(object, "histogram", histogram);
    return object;
}

static json_t *objects_to_json(const variant_result *variant) {
    json_t *array = json_array();
    for (size_t i = 0; i < variant->object_count; i++) {
        const object_result *each = &variant->objects[i];
        json_t *object = json_pack("{so}", "name", json_text(each->name));
        json_object_set_new(object, "vertex", stats_to_json(each->figures.vertex));
        json_object_set_new(object, "pixel", stats_to_json(each->figures.pixel));
        json_object_set_new(object, "judged_at", json_string(each->judged_at_pixels ? "pixel" : "vertex"));
        json_object_set_new(object, "reference", json_string(each->reference));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *normals_to_json(const normal_results *normals) {
    json_t *array = json_array();
    for (size_t i = 0; i < normals->count; i++) {
        const normal_result *each = &normals->items[i];
        json_array_append_new(array,
                              json_pack("{so* ss so* so*}", "name", text_or_nothing(each->name), "status",
                                        verdict_names[each->status], "vertex", stats_to_json(each->figures.vertex),
                                        "pixel", stats_to_json(each->figures.pixel)));
    }
    return array;
}

static json_t *causes_to_json(const explanation *said) {
    json_t *array = json_array();
    for (size_t i = 0; i < said->causes.count; i++) {
        const cause *each = &said->causes.items[i];
        json_t *object = json_pack("{ss so so so}", "id", cause_ids[each->id], "residual", json_figure(each->residual),
                                   "message", json_text(each->message), "fix", json_text(each->fix));
        json_object_set_new(object, "factor", figure_or_nothing(each->factor));
        json_object_set_new(object, "step", figure_or_nothing(each->step));
        json_object_set_new(object, "either", each->either ? json_integer(each->either) : NULL);
        json_object_set_new(object, "approximation", each->approximation ? json_true() : NULL);
        json_object_set_new(object, "object", text_or_nothing(each->object));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *checked_value(const expectation_result *checked) {
    if (checked->cause)
        return json_string(checked->cause);
    if (checked->is_count && !isnan(checked->figure))
        return json_integer((json_int_t)checked->figure);
    return json_figure(checked->figure);
}

static json_t *checks_to_json(const variant_result *variant) {
    json_t *array = json_array();
    for (size_t i = 0; i < variant->checks.count; i++) {
        const expectation_result *each = &variant->checks.items[i];
        json_array_append_new(array,
                              json_pack("{so so ss}", "expect", json_text(each->expect), "value", checked_value(each),
                                        "status", verdict_names[each->held ? VERDICT_PASS : VERDICT_FAIL]));
    }
    return array;
}

static void add_findings(json_t *object, const variant_result *variant) {
    json_object_set_new(object, "tolerance", json_figure(variant->tolerance));
    if (!isnan(variant->resolution))
        json_object_set_new(object, "resolution", json_figure(variant->resolution));
    json_object_set_new(object, "vertex", stats_to_json(variant->figures.vertex));
    json_object_set_new(object, "pixel", stats_to_json(variant->figures.pixel));
    if (variant->object_count)
        json_object_set_new(object, "objects", objects_to_json(variant));
    if (variant->normals.count)
        json_object_set_new(object, "normals", normals_to_json(&variant->normals));
    if (!isnan(variant->shadow_differs))
        json_object_set_new(object, "shadow", json_pack("{so}", "differs", json_figure(variant->shadow_differs)));
    json_object_set_new(object, "causes", causes_to_json(&variant->explained));
    json_object_set_new(object, "notes", messages_to_json(&variant->explained.notes));
    json_object_set_new(object, "checks", checks_to_json(variant));
}

static void add_pictures(json_t *object, const variant_result *variant) {
    const worst_mark *mark = &variant->mark;
    if (variant->files.count) {
        json_t *paths = json_object();
        for (size_t i = 0; i < variant->files.count; i++)
            json_object_set_new(paths, variant->files.items[i].key, json_text(variant->files.items[i].path));
        json_object_set_new(object, "pictures", paths);
    }
    if (variant->pose)
        json_object_set_new(object, "pose", count_to_json(variant->pose - 1));
    if (mark->is_known)
        json_object_set_new(
            object, "mark",
            json_pack("{so so sb}", "x", json_figure(mark->x), "y", json_figure(mark->y), "hidden", mark->hidden));
}

json_t *variant_result_to_json(const variant_result *variant) {
    json_t *object =
        json_pack("{so so* so ss}", "name", json_text(variant->name), "title", text_or_nothing(variant->title),
                  "method", json_text(variant->method), "status", verdict_names[variant->status]);
    if (variant->is_judged)
        add_findings(object, variant);
    json_object_set_new(object, "message", text_or_nothing(variant->message));
    json_object_set_new(object, "known", variant->known ? json_true() : NULL);
    json_object_set_new(object, "why", text_or_nothing(variant->why));
    add_pictures(object, variant);
    return object;
}

static json_t *call_to_json(const call_result *call) {
    json_t *object = json_pack("{si so so}", "frame", call->frame, "number", count_to_json(call->number), "copies",
                               count_to_json(call->copies));
    json_object_set_new(object, "material", text_or_nothing(call->material));
    json_object_set_new(object, "instances", call->instances ? count_to_json(call->instances) : NULL);
    json_object_set_new(object, "position_attribute", text_or_nothing(call->position_attribute));
    json_object_set_new(object, "normal_attribute", text_or_nothing(call->normal_attribute));
    json_object_set_new(object, "normal", text_or_nothing(call->normal));
    json_object_set_new(object, "space", text_or_nothing(call->space));
    return object;
}

/* For the parent process, which applies them, and leaves them out of the report. */
static json_t *edits_to_json(const check_result *result) {
    json_t *array = json_array();
    for (size_t i = 0; i < result->edit_count; i++) {
        const file_edit *each = &result->edits[i];
        json_array_append_new(array, json_pack("{so ss so so so}", "file", json_text(each->file), "digest",
                                               digest_of(each->bytes, strlen(each->bytes)).hex, "offset",
                                               count_to_json(each->offset), "length", count_to_json(each->length),
                                               "with", json_text(each->with)));
    }
    return array;
}

static json_t *suspects_to_json(const check_result *result) {
    json_t *array = json_array();
    for (size_t i = 0; i < result->suspects.count; i++) {
        const suspect_line *each = &result->suspects.items[i];
        json_t *object =
            json_pack("{so si si so so}", "file", json_text(each->file), "line", each->line, "column", each->column,
                      "source", json_text(each->source), "message", json_text(each->message));
        if (each->now)
            json_object_update_new(object, json_pack("{so so so}", "was", json_text(each->was), "now",
                                                     json_text(each->now), "residual", json_figure(each->residual)));
        json_array_append_new(array, object);
    }
    return array;
}

/* A whole number is written without a point, as it would be typed. */
static json_t *number_as_typed(double number) {
    return number == floor(number) && fabs(number) < 1e9 ? json_integer((json_int_t)number) : json_figure(number);
}

static json_t *assumed_input_to_json(const assumed_input *input) {
    if (input->role)
        return json_text(input->role);
    if (!input->numbers)
        return json_pack("{ss}", "generated", "hills");
    if (input->count == 1)
        return number_as_typed(input->numbers[0]);
    json_t *numbers = json_array();
    for (size_t i = 0; i < input->count; i++)
        json_array_append_new(numbers, number_as_typed(input->numbers[i]));
    return numbers;
}

/* NULL if nothing was assumed. */
static json_t *assumptions_to_json(const assumptions *assumed) {
    json_t *object = json_pack("{so* so* ss* ss* ss* ss*}", "script", text_or_nothing(assumed->script), "fragment",
                               text_or_nothing(assumed->fragment), "shape", assumed->shape, "normal", assumed->normal,
                               "space", assumed->space, "poses", assumed->poses);
    if (!json_object_size(object) && !assumed->input_count) {
        json_decref(object);
        return NULL;
    }
    for (size_t i = 0; i < assumed->input_count; i++) {
        const assumed_input *input = &assumed->inputs[i];
        const char *section = input->role ? "bind" : "uniforms";
        if (!json_object_get(object, section))
            json_object_set_new(object, section, json_object());
        json_object_set_new(json_object_get(object, section), input->name, assumed_input_to_json(input));
    }
    return object;
}

static void add_figures(json_t *object, const string_list *paths) {
    if (paths->count)
        json_object_set_new(object, "figure", json_text(paths->items[0]));
    if (paths->count < 2)
        return;
    json_t *others = json_array();
    for (size_t i = 1; i < paths->count; i++)
        json_array_append_new(others, json_text(paths->items[i]));
    json_object_set_new(object, "figures", others);
}

static json_t *change_to_json(const stored_change *change) {
    json_t *object = json_pack("{so* ss so}", "variant", text_or_nothing(change->variant), "what", change->what,
                               "message", json_text(change->message));
    if (!change->pictures[CHANGE_BEFORE])
        return object;
    json_t *paths = json_object();
    for (int i = 0; i < CHANGE_PICTURE_COUNT; i++)
        json_object_set_new(paths, change_picture_names[i], json_text(change->pictures[i]));
    json_object_set_new(object, "pictures", paths);
    return object;
}

/* NULL if no reference was asked for. */
static json_t *stored_to_json(const stored_result *stored) {
    if (stored->use == STORED_UNUSED)
        return NULL;
    if (stored->use == STORED_UPDATED)
        return json_pack("{ss}", "status", "updated");
    json_t *changes = json_array();
    for (size_t i = 0; i < stored->changes.count; i++)
        json_array_append_new(changes, change_to_json(&stored->changes.items[i]));
    return json_pack("{ss so}", "status", verdict_names[stored->changes.count ? VERDICT_FAIL : VERDICT_PASS], "changes",
                     changes);
}

json_t *check_result_to_json(const check_result *result) {
    json_t *object = json_object(), *variants = json_array();
    for (size_t i = 0; i < result->variants.count; i++)
        json_array_append_new(variants, variant_result_to_json(&result->variants.items[i]));
    json_object_set_new(object, "input", text_or_nothing(result->input));
    json_object_set_new(object, "name", json_text(result->name));
    json_object_set_new(object, "status", json_string(verdict_names[check_result_status(result)]));
    json_object_set_new(object, "title", text_or_nothing(result->title));
    json_object_set_new(object, "description", text_or_nothing(result->description));
    json_object_set_new(object, "warnings", messages_to_json(&result->warnings));
    json_object_set_new(object, "variants", variants);
    json_object_set_new(object, "draw", result->call.number ? call_to_json(&result->call) : NULL);
    json_object_set_new(object, "suspects", result->has_suspects ? suspects_to_json(result) : NULL);
    json_object_set_new(object, "patch", text_or_nothing(result->patch));
    json_object_set_new(object, "diff", text_or_nothing(result->diff));
    json_object_set_new(object, "edits", result->edit_count ? edits_to_json(result) : NULL);
    json_object_set_new(object, "notes", result->notes.count ? messages_to_json(&result->notes) : NULL);
    add_figures(object, &result->figures);
    json_object_set_new(object, "assumed", assumptions_to_json(&result->assumed));
    json_object_set_new(object, "command", text_or_nothing(result->command));
    json_object_set_new(object, "stored", stored_to_json(&result->stored));
    return object;
}

json_t *gl_to_json(const gl_description *gl) {
    if (gl->backend == BACKEND_AUTO)
        return NULL;
    return json_pack("{ss so so}", "backend", gl_backend_names[gl->backend], "renderer", json_text(gl->renderer),
                     "version", json_text(gl->version));
}
