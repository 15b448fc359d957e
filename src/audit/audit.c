#include "audit/audit.h"

#include <stdlib.h>
#include <string.h>

#include "audit/auditing.h"
#include "audit/sheet.h"
#include "base/suggest.h"
#include "base/text.h"

bool audit_accepts(const char *path) { return model_accepts(path) || image_accepts(path); }

bool audit_check_id(const char *id, error *err) {
    return finding_kinds_named(id) || error_in(err, "--ignore", "there is no finding '%.100s'; %s", id,
                                               suggest(id, finding_ids, FINDING_KIND_COUNT).text);
}

bool auditing_open(auditing *job, const audit_request *request, error *err) {
    job->request = request;
    job->green_down = request->green && !strcmp(request->green, "down");
    for (size_t i = 0; i < request->ignored.count; i++)
        job->findings.ignored |= finding_kinds_named(request->ignored.items[i]);
    bool ok = image_accepts(request->input) ? auditing_image(job, err) : auditing_model(job, err);
    findings_sort(&job->findings);
    return ok;
}

void auditing_close(auditing *job) {
    for (size_t i = 0; job->asset && i < job->asset->mesh_count; i++) {
        free(job->marks[i].triangles);
        inspection_close(&job->looks[i]);
    }
    free(job->looks);
    for (size_t i = 0; i < job->map_count; i++)
        audited_map_free(&job->maps[i]);
    free(job->maps);
    free(job->marks);
    model_destroy(job->asset);
    findings_free(&job->findings);
}

static bool has_new(const finding_list *findings, finding_severity least, finding_set kinds) {
    for (const finding *item = findings->found.items; item < findings->found.items + findings->found.count; item++)
        if (!item->known && item->severity >= least && kinds >> item->kind & 1)
            return true;
    return false;
}

json_t *auditing_result(auditing *job) {
    const audit_request *request = job->request;
    finding_list *findings = &job->findings;
    json_t *result =
        json_pack("{so so ss}", "input", json_text(request->input), "name", json_text(request->name), "status", "pass");
    if (request->known) {
        baseline_apply(request->known, request->input, findings, result);
        findings_sort(findings);
    }
    if (has_new(findings, request->strict ? SEVERITY_WARNING : SEVERITY_ERROR, UINT32_MAX))
        json_object_set_new(result, "status", json_string("fail"));
    if (job->failure.kind && has_new(findings, SEVERITY_ERROR, 1u << FINDING_MAP_UNREADABLE)) {
        json_object_set_new(result, "status", json_string("error"));
        json_object_update_new(result, json_from_error(&job->failure));
    }
    if (!job->asset) {
        const audited_map *map = job->maps;
        map_convention convention = map->holds_normals && !map->green.mixed ? map->green.convention : MAP_UNDECIDED;
        json_object_set_new(result, "convention", json_string(map_convention_ids[convention]));
    }
    json_object_set_new(result, "findings", findings_to_json(findings));
    return result;
}

static bool add_figure(const auditing *job, json_t *result, error *err) {
    const audit_request *request = job->request;
    bool has_subject =
        job->asset ? has_new(&job->findings, SEVERITY_INFO, UINT32_MAX) : job->maps->found || job->maps->lit_wrong;
    if (!(request->pictures & VIEW_FIGURE_BIT) || !has_subject)
        return true;
    char *path = string_format("%s/%s/figure.png", request->out, request->name);
    bool ok = sheet_write(job, path, err);
    free(path);
    json_object_set_new(result, "figure", json_format("%s/figure.png", request->name));
    return ok;
}

json_t *audit_run(const audit_request *request, bool *skipped, error *err) {
    auditing job = {0};
    json_t *result = NULL;
    bool ok = auditing_open(&job, request, err);
    *skipped = ok && job.asset && !job.asset->mesh_count;
    if (ok && !*skipped) {
        result = auditing_result(&job);
        ok = add_figure(&job, result, err);
    }
    auditing_close(&job);
    if (!ok)
        json_decref(result);
    return ok ? result : NULL;
}
