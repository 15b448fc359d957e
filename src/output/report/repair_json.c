#include "output/report/repair_json.h"

#include "output/report/audit_json.h"

json_t *repair_json_result(const repair_result *result) {
    json_t *object = audit_json_result(&result->audit, result->left), *changes = json_array(), *files = json_array();
    for (size_t i = 0; i < result->changes.count; i++) {
        const repair_change *change = &result->changes.items[i];
        json_array_append_new(changes, json_pack("{ss so so}", "id", finding_ids[change->kind], "where",
                                                 json_text(change->where), "message", json_text(change->message)));
    }
    for (size_t i = 0; i < result->files.count; i++) {
        const repair_file *file = &result->files.items[i];
        json_array_append_new(
            files, json_pack("{ss ss sb}", "name", file->name, "from", file->from, "changed", file->changed));
    }
    json_object_set_new(object, "changes", changes);
    json_object_set_new(object, "files", files);
    json_object_set_new(object, "notes", result->notes.count ? messages_to_json(&result->notes) : NULL);
    return object;
}

repair_files repair_json_read_files(const json_t *result, arena *pool) {
    repair_files files = {0};
    EACH (file, result, "files")
        LIST_ADD(files, (repair_file){arena_format(pool, "%s", json_get_text(file, "name")),
                                      arena_format(pool, "%s", json_get_text(file, "from")),
                                      json_is_true(json_object_get(file, "changed"))});
    return files;
}

void repair_json_set_output(json_t *result, const repair_files *files, const char *out) {
    json_t *paths = json_array();
    for (size_t i = 0; i < files->count; i++)
        json_array_append_new(paths, json_format("%s/%s", out, files->items[i].name));
    json_object_set(result, "output", json_array_get(paths, 0));
    json_object_set_new(result, "files", paths);
}
