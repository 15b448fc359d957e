#include "audit/audit.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "audit/inspection.h"
#include "audit/sheet.h"
#include "base/file.h"
#include "base/suggest.h"
#include "base/text.h"

typedef struct {
    bool opened, readable;
    map_survey survey;
    finding_set found;
    error fault;
} map_record;

typedef struct {
    const audit_request *request;
    finding_list findings;
    sheet_subject subject;
    const char *failure; /* why the audit is incomplete, if it is */
} auditing;

static bool is_image_path(const char *path) {
    static const char *const extensions[] = {"png", "jpg", "jpeg", "tga", "bmp", "exr"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (!strcasecmp(path_extension(path), extensions[i]))
            return true;
    return false;
}

bool audit_accepts(const char *path) { return model_accepts(path) || is_image_path(path); }

static finding_set kinds_named(const char *id) {
    for (finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (!strcmp(id, finding_ids[kind]))
            return 1u << kind;
    return 0;
}

bool audit_check_id(const char *id, error *err) {
    return kinds_named(id) || error_in(err, "--ignore", "there is no finding '%.100s'; %s", id,
                                       suggest(id, finding_ids, FINDING_KIND_COUNT).text);
}

static bool expects_green_down(const audit_request *request) {
    return request->green && !strcmp(request->green, "down");
}

static bool is_named_as_normal_map(const char *path) {
    static const char *const marks[] = {"normal", "_nor", "_nrm", "_ddn", "_n."};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcasestr(path_base_name(path), marks[i]))
            return true;
    return false;
}

static void judge_lone_map(auditing *job, const map_survey *survey) {
    const audit_request *request = job->request;
    finding_list *findings = &job->findings;
    const char *where = arena_format(&findings->pool, "image '%s'", path_base_name(request->input));
    bool holds_normals = survey->content == MAP_TANGENT_SPACE || survey->content == MAP_OBJECT_SPACE;
    if (!holds_normals && request->found_in_folder) {
        bool named = is_named_as_normal_map(request->input);
        findings_add(findings, (finding){FINDING_MAP_NOT_TANGENT_SPACE, named ? SEVERITY_WARNING : SEVERITY_INFO,
                                         survey->texels, .fix = "Nothing, unless it is meant as one.", where,
                                         named ? "It is named like a normal map, but is not one."
                                               : "It is not a normal map, so it was not judged."});
        return;
    }
    job->subject.map_findings = map_report(survey, findings, where);
    if (!request->green || survey->convention != (expects_green_down(request) ? MAP_OPENGL : MAP_DIRECTX))
        return;
    finding item = {FINDING_GREEN_FLIPPED, SEVERITY_ERROR, survey->texels, map_flip_degrees(survey, 1), .where = where};
    item.message = arena_format(
        &findings->pool, "The map is %s where green %s is expected, so its relief is lit upside down, by up to %.0f°.",
        map_convention_titles[survey->convention], request->green, item.degrees);
    job->subject.map_findings |= findings_add(findings, item) ? 1u << item.kind : 0;
}

static bool audit_image(auditing *job, json_t *result, error *err) {
    sheet_subject *subject = &job->subject;
    subject->map = image_read(job->request->input, (location){0}, err);
    if (!subject->map)
        return false;
    subject->survey = map_survey_of(subject->map);
    judge_lone_map(job, &subject->survey);
    json_object_set_new(result, "convention", json_string(map_convention_ids[subject->survey.convention]));
    return true;
}

/* A map that the file names and that cannot be read leaves the audit undone. One in a bump slot may be only heights,
 * and a glTF texture may have its source in an extension. */
static void report_unreadable(auditing *job, const model_material *material, const error *fault, const char *where) {
    const model *asset = job->subject.asset;
    const model_image *source = material->normal.source;
    bool listed = source >= asset->images && source < asset->images + asset->image_count;
    bool needed = listed && !material->normal_may_be_height;
    const char *reason = strstr(fault->message, "error: ");
    finding item = {FINDING_MAP_UNREADABLE, needed ? SEVERITY_ERROR : SEVERITY_WARNING, 1, .where = where};
    item.message = arena_format(&job->findings.pool, "The map was not judged: %s.",
                                reason ? reason + strlen("error: ") : fault->message);
    if (findings_add(&job->findings, item) && needed && !job->failure)
        job->failure = arena_format(&job->findings.pool, "%s", fault->message);
}

static void open_map(auditing *job, const model_image *source, map_record *record) {
    image *picture = model_read_image(job->subject.asset, source, (location){0}, &record->fault);
    record->opened = true;
    record->readable = picture != NULL;
    if (picture)
        record->survey = map_survey_of(picture);
    image_destroy(picture);
}

/* Each image is opened and reported once, however many meshes use it. */
static void attach_map(auditing *job, map_record *record, inspection *look) {
    const model_material *material = look->part->material;
    arena *pool = &job->findings.pool;
    const char *where = arena_format(pool, "%s, image '%s'", material->label, material->normal.source->name);
    if (!record->opened) {
        open_map(job, material->normal.source, record);
        if (!record->readable)
            report_unreadable(job, material, &record->fault, where);
    }
    bool heights = material->normal_may_be_height &&
                   (!record->readable || record->survey.content == MAP_GREY || record->survey.content == MAP_COLORS);
    look->mapped = !heights;
    if (heights || !record->readable)
        return;
    if (!record->found)
        record->found = map_report(&record->survey, &job->findings, where);
    look->map = &record->survey;
    look->map_where = arena_format(pool, "%s, %s", look->where, where);
}

static const char **place_meshes(const model *asset, arena *pool) {
    const char **places = ARENA_NEW(pool, const char *, asset->mesh_count);
    for (size_t i = 0; i < asset->instances.count; i++) {
        const model_instance *instance = &asset->instances.items[i];
        if (instance->label && !places[instance->mesh])
            places[instance->mesh] = arena_format(pool, "%s, %s", instance->label, asset->meshes[instance->mesh].label);
    }
    for (size_t i = 0; i < asset->mesh_count; i++)
        places[i] = places[i] ? places[i] : asset->meshes[i].label;
    return places;
}

/* The figure shows the first map that has a finding. */
static void note_map_findings(auditing *job, const inspection *look, const map_record *record) {
    sheet_subject *subject = &job->subject;
    look->marks->mesh |= record->found;
    for (size_t t = 0; t < look->part->triangle_count; t++)
        look->marks->triangles[t] |= record->found;
    finding_set shown = record->found | (look->marks->mesh & 1u << FINDING_GREEN_FLIPPED);
    if (!shown || subject->map_findings || !(job->request->pictures & VIEW_FIGURE_BIT))
        return;
    error unused;
    subject->map = model_read_image(subject->asset, look->part->material->normal.source, (location){0}, &unused);
    subject->survey = record->survey;
    subject->map_findings = shown;
}

static bool audit_model(auditing *job, error *err) {
    model *asset = job->subject.asset = model_read(job->request->input, (location){0}, err);
    if (!asset)
        return false;
    job->subject.marks = NEW(mesh_marks, asset->mesh_count);
    map_record *records = NEW(map_record, asset->image_count + 1); /* the last is for textures with no image */
    const char **places = place_meshes(asset, &job->findings.pool);
    for (size_t i = 0; i < asset->mesh_count; i++) {
        const model_image *source = asset->meshes[i].material->normal.source;
        bool listed = source >= asset->images && source < asset->images + asset->image_count;
        map_record *record = &records[listed ? (size_t)(source - asset->images) : asset->image_count];
        inspection look = {&asset->meshes[i],
                           asset->format,
                           places[i],
                           .green_down = expects_green_down(job->request),
                           .findings = &job->findings,
                           .marks = &job->subject.marks[i]};
        if (source)
            attach_map(job, record, &look);
        inspection_run(&look);
        if (look.map)
            note_map_findings(job, &look, record);
    }
    free(records);
    if (asset->missing_library)
        findings_add(&job->findings,
                     (finding){FINDING_MAP_UNREADABLE, SEVERITY_INFO, 1, .fix = "Put it beside the model.",
                               arena_format(&job->findings.pool, "material library '%s'", asset->missing_library),
                               "It is missing, so any normal maps that it names were not judged."});
    return true;
}

static bool add_figure(const auditing *job, json_t *result, error *err) {
    const audit_request *request = job->request;
    bool has_subject = job->subject.asset ? job->findings.found.count > 0 : job->subject.map_findings != 0;
    if (!(request->pictures & VIEW_FIGURE_BIT) || !has_subject)
        return true;
    char *path = string_format("%s/%s/figure.png", request->out, request->name);
    bool ok = sheet_write(&job->subject, &job->findings, request->name, path, err);
    free(path);
    json_object_set_new(result, "figure", json_format("%s/figure.png", request->name));
    return ok;
}

static void add_verdict(const auditing *job, json_t *result) {
    const finding_list *findings = &job->findings;
    finding_severity failing = job->request->strict ? SEVERITY_WARNING : SEVERITY_ERROR;
    bool fails = findings->found.count && findings->found.items[0].severity >= failing;
    json_object_set_new(result, "status", json_string(job->failure ? "error" : fails ? "fail" : "pass"));
    if (job->failure)
        json_object_set_new(result, "message", json_text(job->failure));
    json_object_set_new(result, "findings", findings_to_json(findings));
}

static void release(auditing *job) {
    for (size_t i = 0; job->subject.asset && i < job->subject.asset->mesh_count; i++)
        free(job->subject.marks[i].triangles);
    free(job->subject.marks);
    model_destroy(job->subject.asset);
    image_destroy(job->subject.map);
    findings_free(&job->findings);
}

json_t *audit_run(const audit_request *request, error *err) {
    auditing job = {.request = request};
    for (size_t i = 0; i < request->ignored.count; i++)
        job.findings.ignored |= kinds_named(request->ignored.items[i]);
    json_t *result = json_pack("{so so ss}", "input", json_text(request->input), "name", json_text(request->name),
                               "status", "error");
    bool ok = is_image_path(request->input) ? audit_image(&job, result, err) : audit_model(&job, err);
    findings_sort(&job.findings);
    add_verdict(&job, result);
    ok = ok && add_figure(&job, result, err);
    release(&job);
    if (!ok)
        json_decref(result);
    return ok ? result : NULL;
}
