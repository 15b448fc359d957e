/* The audit of a lone image. */
#include <string.h>

#include "audit/auditing.h"
#include "base/file.h"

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
    if (!request->green || survey->convention != (job->green_down ? MAP_OPENGL : MAP_DIRECTX))
        return;
    finding item = {FINDING_GREEN_FLIPPED, SEVERITY_ERROR, survey->texels, map_flip_degrees(survey, 1), .where = where};
    item.message = arena_format(
        &findings->pool, "The map is %s where green %s is expected, so its relief is lit upside down, by up to %.0f°.",
        map_convention_titles[survey->convention], request->green, item.degrees);
    job->subject.map_findings |= findings_add(findings, item) ? 1u << item.kind : 0;
}

bool auditing_image(auditing *job, json_t *result, error *err) {
    sheet_subject *subject = &job->subject;
    subject->map = image_read(job->request->input, (location){0}, err);
    if (!subject->map)
        return false;
    subject->survey = map_survey_of(subject->map);
    judge_lone_map(job, &subject->survey);
    json_object_set_new(result, "convention", json_string(map_convention_ids[subject->survey.convention]));
    return true;
}
