/* The audit of a model: each mesh, with the normal map of its material. */
#include <stdlib.h>
#include <string.h>

#include "audit/auditing.h"

typedef struct {
    bool opened, readable;
    map_survey survey;
    finding_set found;
    error fault;
} map_record;

/* A map that the file names and that cannot be read leaves the audit undone. One in a bump slot may be only heights,
 * and a glTF texture may have its source in an extension. */
static void report_unreadable(auditing *job, const model_material *material, const error *fault, const char *where) {
    bool needed = !material->normal.source->unlisted && !material->normal_may_be_height;
    finding item = {FINDING_MAP_UNREADABLE, needed ? SEVERITY_ERROR : SEVERITY_WARNING, 1, .where = where};
    item.message = arena_format(&job->findings.pool, "The map was not judged: %s.", fault->reason);
    if (findings_add(&job->findings, item) && needed && !job->failure.kind)
        job->failure = *fault;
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

bool auditing_model(auditing *job, error *err) {
    model *asset = job->subject.asset = model_read(job->request->input, (location){0}, err);
    if (!asset)
        return false;
    job->subject.marks = NEW(mesh_marks, asset->mesh_count);
    map_record *records = NEW(map_record, asset->image_count + 1); /* the last is for textures with no image */
    const char **places = place_meshes(asset, &job->findings.pool);
    for (size_t i = 0; i < asset->mesh_count; i++) {
        const model_image *source = asset->meshes[i].material->normal.source;
        bool listed = source && !source->unlisted;
        map_record *record = &records[listed ? (size_t)(source - asset->images) : asset->image_count];
        inspection look = {&asset->meshes[i],
                           asset->format,
                           places[i],
                           .green_down = job->green_down,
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
