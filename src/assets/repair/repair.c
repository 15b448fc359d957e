/* A repair is a series of passes. Each audits a file, repairs in memory what the audit is certain of, and writes the
 * copy. The first pass reads the input, and the later ones the copy: one repair can bring another fault to light, and a
 * second run must find nothing to do. The pass that changes nothing is the audit of the files as they were written. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "assets/repair/copied_files.h"
#include "assets/repair/repair_figure.h"
#include "assets/repair/repair_mesh.h"

enum { MOST_PASSES = 5 };

static const char could_be_meant[] = "It could be meant; --strict mends it too.";
static const char *const usual_reasons[FINDING_KIND_COUNT] = {
    [FINDING_NORMALS_MISSING] = "The file does not say which edges are hard.",
    [FINDING_FACES_FLIPPED] = could_be_meant,
    [FINDING_INSIDE_OUT] = could_be_meant,
    [FINDING_NORMALS_DEVIATE] = could_be_meant,
    [FINDING_NORMALS_NOISY] = could_be_meant,
    [FINDING_CARDS_BENT] = could_be_meant,
    [FINDING_TANGENTS_DEVIATE] = could_be_meant,
    [FINDING_HANDEDNESS_WRONG] = could_be_meant,
    [FINDING_EDGES_SMOOTHED] = "The file does not say which edges are hard.",
    [FINDING_BAKE_MISMATCH] = "The file does not hold the normals that the map was baked for.",
    [FINDING_CHANNELS_SWAPPED] =
        "A swap of channels and a rotation of the image look alike, and need different repairs.",
    [FINDING_MAP_DAMAGED] = "What was lost cannot be had from this file.",
};

void repair_pass_note(repair_pass *job, finding_kind kind, const char *where, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    arena *pool = &job->result->pool;
    LIST_ADD(job->result->changes,
             (repair_change){kind, arena_format(pool, "%s", where), arena_format(pool, "%s", message)});
}

void repair_pass_amend(repair_pass *job, const char *where, const char *sentence) {
    for (size_t i = job->result->changes.count; i > 0; i--) {
        repair_change *change = &job->result->changes.items[i - 1];
        if (!strcmp(change->where, where)) {
            change->message = arena_format(&job->result->pool, "%s %s", change->message, sentence);
            return;
        }
    }
}

void repair_pass_leave(repair_pass *job, finding_set kinds, const char *reason) {
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (kinds >> kind & 1 && !job->result->left[kind])
            job->result->left[kind] = reason;
}

static const char *obstacle_to_meshes(const model *asset) {
    if (asset->format == MODEL_FBX || asset->format == MODEL_COLLADA)
        return "The meshes of FBX and Collada are not rewritten.";
    return asset->format == MODEL_PLY ? repair_ply_obstacle(asset) : NULL;
}

static bool repair_in_memory(repair_pass *job, error *err) {
    const model *asset = job->found.asset;
    const char *obstacle = job->obstacle_to_meshes = asset ? obstacle_to_meshes(asset) : NULL;
    repair_maps_plan(job);
    if (obstacle)
        repair_pass_leave(job, SURFACE_FINDINGS | TANGENT_FINDINGS | GREEN_FINDINGS, obstacle);
    for (size_t i = 0; asset && !obstacle && i < asset->mesh_count; i++)
        repair_mesh(job, i);
    return repair_maps_apply(job, err);
}

static void give_usual_reasons(repair_pass *job) {
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (usual_reasons[kind] && !(usual_reasons[kind] == could_be_meant && job->request->audit.strict))
            repair_pass_leave(job, 1u << kind, usual_reasons[kind]);
    repair_pass_leave(job, UINT32_MAX, "No change is shown to light it better.");
}

/* For a format whose names of files are not rewritten. */
static bool copy_images(repair_pass *job, error *err) {
    const model *asset = job->found.asset;
    const char *renamed; /* no matter: a map is also looked for by its bare name beside the model */
    for (const model_image *each = asset->images; each < asset->images + asset->image_count; each++) {
        const needed_file map = {.kind = NEEDED_IMAGE, .path = each->path, .written = each->name};
        if (each->path && !copied_files_write_needed(job, &map, &renamed, err))
            return false;
    }
    return true;
}

static bool write_copy(repair_pass *job, error *err) {
    const model *asset = job->found.asset;
    if (!asset)
        return copied_files_write_model(job, job->maps->bytes, job->maps->size, err);
    if (asset->format == MODEL_GLTF || asset->format == MODEL_OBJ)
        return (asset->format == MODEL_GLTF ? repair_write_gltf : repair_write_obj)(job, err);
    bool is_edited = false;
    for (size_t i = 0; i < asset->mesh_count; i++)
        is_edited |= job->meshes[i].normals || job->meshes[i].reversed;
    if (!copy_images(job, err))
        return false;
    if (!is_edited)
        return copied_files_write_model(job, NULL, 0, err);
    return (asset->format == MODEL_PLY ? repair_write_ply : repair_write_stl)(job, err);
}

static void release_edits(repair_pass *job) {
    for (size_t i = 0; job->meshes && i < job->found.asset->mesh_count; i++) {
        free(job->meshes[i].source);
        free(job->meshes[i].reversed);
        free(job->meshes[i].reshaded);
    }
    for (size_t i = 0; job->maps && i < job->found.map_count; i++) {
        free(job->maps[i].bytes);
        free(job->maps[i].green);
    }
    free(job->meshes);
    free(job->maps);
}

typedef enum {
    PASS_FIRST, /* it writes the copy even if nothing changes */
    PASS_LATER,
    PASS_LAST, /* it only audits */
} pass_kind;

/* If nothing `*changed`, the result has its audit. */
static bool run_pass(repair_pass *job, pass_kind kind, bool *changed, error *err) {
    size_t changes_before = job->result->changes.count;
    job->found = (audit_state){.for_repair = kind != PASS_LAST};
    bool ok = audit_state_open(&job->found, &job->request->audit, err);
    const model *asset = job->found.asset;
    *changed = false;
    if (ok && (asset ? asset->mesh_count : job->found.map_count)) {
        job->meshes = asset ? NEW(mesh_edit, asset->mesh_count) : NULL;
        job->maps = NEW(map_edit, job->found.map_count);
        ok = kind == PASS_LAST || repair_in_memory(job, err);
        *changed = job->result->changes.count > changes_before;
        if (ok && (*changed || kind == PASS_FIRST))
            ok = write_copy(job, err);
        release_edits(job);
    }
    if (ok && !*changed) {
        give_usual_reasons(job);
        audit_state_conclude(&job->found, &job->result->audit);
    }
    audit_state_close(&job->found);
    return ok;
}

static bool repair_copy(const repair_request *request, repair_result *result, error *err) {
    repair_request again = {request->audit, .apart = false};
    again.audit.input = arena_format(&result->pool, "%s/%s", again.audit.out, again.audit.name);
    bool ok = true, changed = true;
    for (int pass = 1; ok && changed; pass++) {
        repair_files written = {0};
        repair_pass job = {&again, .result = result, .files = &written};
        ok = run_pass(&job, pass < MOST_PASSES ? PASS_LATER : PASS_LAST, &changed, err);
        copied_files_note_changes(&result->files, &written);
        free(written.items);
    }
    return ok;
}

bool repair_run(const repair_request *request, repair_result *result, error *err) {
    *result = (repair_result){0};
    repair_pass job = {request, .result = result, .files = &result->files};
    bool changed;
    if (!run_pass(&job, PASS_FIRST, &changed, err) || (changed && !repair_copy(request, result, err)))
        return false;
    if (!changed || !request->figures)
        return true;
    result->audit.figure = arena_format(&result->pool, "%s/%s/figure.png", request->figures, request->audit.name);
    return repair_figure_write(request, result, result->audit.figure, err);
}

void repair_result_free(repair_result *result) {
    audit_result_free(&result->audit);
    messages_free(&result->notes);
    free(result->changes.items);
    free(result->files.items);
    arena_free(&result->pool);
}
