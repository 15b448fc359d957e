#include "assets/audit/audit.h"

#include <stdlib.h>
#include <string.h>

#include "assets/audit/audit_figure.h"
#include "assets/audit/audit_state.h"
#include "assets/audit/unread_formats.h"
#include "base/suggest.h"

bool audit_accepts(const char *path) {
    return model_accepts(path) || image_accepts(path) || unread_format_by_name(path);
}

bool audit_check_id(const char *id, error *err) {
    return finding_kinds_named(id) || error_in(err, "--ignore", "there is no finding '%.100s'; %s", id,
                                               suggest(id, finding_ids, FINDING_KIND_COUNT).text);
}

bool audit_state_open(audit_state *job, const audit_request *request, error *err) {
    job->request = request;
    job->green_down = request->green && !strcmp(request->green, "down");
    job->findings.ignored = finding_kinds_listed(&request->ignored);
    const char *unread = request->found_in_folder ? unread_format_of(request->input) : NULL;
    if (unread) {
        job->left_out = (audit_omission){
            "unread", arena_format(&job->findings.pool, "in a format that norma cannot read (%s)", unread)};
        return true;
    }
    bool ok = image_accepts(request->input) ? audit_image(job, err) : audit_model(job, err);
    findings_sort(&job->findings);
    return ok;
}

void audit_state_close(audit_state *job) {
    for (size_t i = 0; job->asset && i < job->asset->mesh_count; i++) {
        free(job->marks[i].triangles);
        audited_mesh_close(&job->meshes[i]);
    }
    free(job->meshes);
    for (size_t i = 0; i < job->map_count; i++)
        audited_map_free(&job->maps[i]);
    free(job->maps);
    free(job->marks);
    free(job->weights);
    model_destroy(job->asset);
    findings_free(&job->findings);
}

static bool has_new(const finding_list *findings, finding_severity least, finding_set kinds) {
    for (const finding *item = findings->found.items; item < findings->found.items + findings->found.count; item++)
        if (!item->known && item->severity >= least && kinds >> item->kind & 1)
            return true;
    return false;
}

static audit_status status_of(const audit_state *job, const finding_list *findings) {
    if (job->left_out.kind)
        return AUDIT_LEFT_OUT;
    if (job->failure.kind && has_new(findings, SEVERITY_ERROR, 1u << FINDING_MAP_UNREADABLE))
        return AUDIT_INCOMPLETE;
    if (has_new(findings, job->request->strict ? SEVERITY_WARNING : SEVERITY_ERROR, UINT32_MAX))
        return AUDIT_FAILED;
    return AUDIT_PASSED;
}

static bool is_ignored(const void *context, const json_t *entry) {
    const finding_list *findings = context;
    return findings->ignored & finding_kinds_named(json_get_text(entry, "id"));
}

/* Information has no entry, since it never fails. */
static void hold_to_baseline(baseline_match *match, finding_list *findings) {
    baseline_match_keep(match, is_ignored, findings);
    for (finding *item = findings->found.items; item < findings->found.items + findings->found.count; item++)
        if (item->severity != SEVERITY_INFO)
            item->known =
                baseline_match_finding(match, finding_ids[item->kind], item->severity == SEVERITY_ERROR, item->where);
    findings_sort(findings);
}

void audit_state_conclude(audit_state *job, audit_result *result) {
    const audit_request *request = job->request;
    *result = (audit_result){.failure = job->failure,
                             .left_out = job->left_out,
                             .findings = job->findings,
                             .is_image = !job->asset && job->maps};
    job->findings = (finding_list){0};
    result->input = arena_format(&result->findings.pool, "%s", request->input);
    result->name = arena_format(&result->findings.pool, "%s", request->name);
    if (request->known)
        hold_to_baseline(request->known, &result->findings);
    result->status = status_of(job, &result->findings);
    if (result->is_image && job->maps->holds_normals && !job->maps->green.mixed)
        result->convention = job->maps->green.convention;
}

static bool add_figure(const audit_state *job, audit_result *result, error *err) {
    const audit_request *request = job->request;
    if (!(request->pictures & VIEW_FIGURE_BIT) || result->status == AUDIT_LEFT_OUT)
        return true;
    if (job->asset ? !has_new(&result->findings, SEVERITY_INFO, UINT32_MAX)
                   : !job->maps->found && !job->maps->lit_wrong)
        return true;
    arena *pool = &result->findings.pool;
    result->figure = arena_format(pool, "%s/figure.png", request->name);
    return audit_figure_write(job, &result->findings, arena_format(pool, "%s/%s", request->out, result->figure), err);
}

bool audit_run(const audit_request *request, audit_result *result, error *err) {
    audit_state job = {0};
    *result = (audit_result){0};
    bool ok = audit_state_open(&job, request, err);
    if (ok) {
        audit_state_conclude(&job, result);
        ok = add_figure(&job, result, err);
    }
    audit_state_close(&job);
    return ok;
}

void audit_result_free(audit_result *result) { findings_free(&result->findings); }
