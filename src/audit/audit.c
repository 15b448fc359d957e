#include "audit/audit.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "audit/auditing.h"
#include "base/file.h"
#include "base/suggest.h"
#include "base/text.h"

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
    json_object_set_new(result, "status", json_string(job->failure.kind ? "error" : fails ? "fail" : "pass"));
    if (job->failure.kind)
        json_object_update_new(result, json_from_error(&job->failure));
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
    auditing job = {request, .green_down = request->green && !strcmp(request->green, "down")};
    for (size_t i = 0; i < request->ignored.count; i++)
        job.findings.ignored |= kinds_named(request->ignored.items[i]);
    json_t *result = json_pack("{so so ss}", "input", json_text(request->input), "name", json_text(request->name),
                               "status", "error");
    bool ok = is_image_path(request->input) ? auditing_image(&job, result, err) : auditing_model(&job, err);
    findings_sort(&job.findings);
    add_verdict(&job, result);
    ok = ok && add_figure(&job, result, err);
    release(&job);
    if (!ok)
        json_decref(result);
    return ok ? result : NULL;
}
