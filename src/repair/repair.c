#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "repair/copies.h"
#include "repair/mend_mesh.h"
#include "report/report.h"

enum { MOST_PASSES = 5 };

static const char could_be_meant[] = "It could be meant; --strict mends it too.";
static const char *const usual_reasons[FINDING_KIND_COUNT] = {
    [FINDING_NORMALS_MISSING] = "The file does not say which edges are hard.",
    [FINDING_FACES_FLIPPED] = could_be_meant,
    [FINDING_INSIDE_OUT] = could_be_meant,
    [FINDING_NORMALS_DEVIATE] = could_be_meant,
    [FINDING_HANDEDNESS_WRONG] = could_be_meant,
};

void repairing_note(repairing *job, finding_kind kind, const char *where, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    json_array_append_new(job->changes, json_pack("{ss so so}", "id", finding_ids[kind], "where", json_text(where),
                                                  "message", json_text(message)));
}

void repairing_amend(repairing *job, const char *where, const char *sentence) {
    json_t *last = NULL;
    for (size_t i = 0; i < json_array_size(job->changes); i++)
        last = strcmp(json_get_text(json_array_get(job->changes, i), "where"), where) ? last
                                                                                      : json_array_get(job->changes, i);
    json_object_set_new(last, "message", json_format("%s %s", json_get_text(last, "message"), sentence));
}

void repairing_excuse(repairing *job, finding_set kinds, const char *reason) {
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (kinds >> kind & 1 && !json_object_get(job->reasons, finding_ids[kind]))
            json_object_set_new(job->reasons, finding_ids[kind], json_string(reason));
}

static bool is_rewritable(const model *asset) { return asset->format == MODEL_GLTF || asset->format == MODEL_OBJ; }

static bool mend(repairing *job, error *err) {
    const model *asset = job->found.asset;
    map_mending maps;
    mend_maps_start(&maps, job);
    for (size_t i = 0; asset && is_rewritable(asset) && i < asset->mesh_count; i++)
        mend_mesh(job, &maps, i);
    if (asset && !is_rewritable(asset))
        repairing_excuse(job, UINT32_MAX, "Only the meshes of glTF, GLB and OBJ are rewritten.");
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (usual_reasons[kind] && !(usual_reasons[kind] == could_be_meant && job->request->audit.strict))
            repairing_excuse(job, 1u << kind, usual_reasons[kind]);
    repairing_excuse(job, UINT32_MAX, "No mend for it is certain.");
    return mend_maps_finish(&maps, err);
}

static bool write_copy(repairing *job, error *err) {
    const model *asset = job->found.asset;
    if (!asset)
        return copies_write_model(job, job->maps->bytes, job->maps->size, err);
    if (is_rewritable(asset))
        return (asset->format == MODEL_GLTF ? repairing_write_gltf : repairing_write_obj)(job, err);
    const char *renamed; /* no matter: a map is also looked for by its bare name beside the model */
    for (const model_image *each = asset->images; each < asset->images + asset->image_count; each++)
        if (each->path && !copies_write_needed(job, each->path, each->name, NULL, 0, &renamed, err))
            return false;
    return copies_write_model(job, NULL, 0, err);
}

static void release_edits(repairing *job) {
    for (size_t i = 0; job->meshes && i < job->found.asset->mesh_count; i++) {
        free(job->meshes[i].source);
        free(job->meshes[i].reversed);
        free(job->meshes[i].reshaded);
    }
    for (size_t i = 0; job->maps && i < job->found.map_count; i++)
        free(job->maps[i].bytes);
    free(job->meshes);
    free(job->maps);
}

static void add_account(const repairing *job, json_t *result) {
    EACH (left, result, "findings")
        if (strcmp(json_get_text(left, "severity"), finding_severity_names[SEVERITY_INFO]) != 0)
            json_object_set(left, "left", json_object_get(job->reasons, json_get_text(left, "id")));
    json_object_set(result, "changes", job->changes);
    json_object_set(result, "files", job->files);
}

/* Audits the request's input, and if `mending` mends it. The copy is written if that changes it, or `always`. When
 * nothing changed, `*result` is the audit. A model without a mesh gives false and no error. */
static bool run_pass(repairing *job, bool mending, bool always, json_t **result, error *err) {
    size_t changes_before = json_array_size(job->changes);
    job->found = (auditing){.for_repair = mending};
    bool ok =
        auditing_open(&job->found, &job->request->audit, err) && (!job->found.asset || job->found.asset->mesh_count);
    job->meshes = ok && job->found.asset ? NEW(mesh_edit, job->found.asset->mesh_count) : NULL;
    job->maps = NEW(map_edit, job->found.map_count);
    ok = ok && (!mending || mend(job, err));
    bool changed = json_array_size(job->changes) > changes_before;
    ok = ok && (!(changed || always) || write_copy(job, err));
    *result = ok && !changed ? auditing_result(&job->found) : NULL;
    release_edits(job);
    auditing_close(&job->found);
    return ok;
}

/* One mend can bring another fault to light, and a second repair must find nothing to do. So the copy is repaired in
 * its turn, and the pass that changes nothing is the audit of the files as they were written. */
static json_t *settle_copy(repairing *job, error *err) {
    repair_request again = {job->request->audit, false};
    char *path = string_format("%s/%s", again.audit.out, again.audit.name);
    again.audit.input = path;
    repairing later = {&again, .changes = job->changes, json_array(), job->reasons};
    json_t *result = NULL;
    for (int pass = 1; run_pass(&later, pass < MOST_PASSES, false, &result, err) && !result; pass++) {
        for (size_t i = 0; i < json_array_size(later.files); i++)
            copies_note_change(job, json_array_get(later.files, i));
        json_array_clear(later.files);
    }
    json_decref(later.files);
    free(path);
    return result;
}

json_t *repair_run(const repair_request *request, bool *skipped, error *err) {
    repairing job = {request, .changes = json_array(), json_array(), json_object()};
    json_t *result;
    err->kind = ERR_NONE;
    bool ok = run_pass(&job, true, true, &result, err);
    *skipped = !ok && !err->kind;
    result = ok && !result ? settle_copy(&job, err) : result;
    if (result)
        add_account(&job, result);
    json_decref(job.changes);
    json_decref(job.files);
    json_decref(job.reasons);
    return result;
}
