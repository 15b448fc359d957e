/* The audit of a lone image. */
#include <string.h>

#include "assets/audit/audit_state.h"
#include "assets/audit/map_encoding.h"
#include "base/file.h"

static bool is_named_as_normal_map(const char *path) {
    static const char *const marks[] = {"normal", "_nor.", "_nor_", "_norm.", "_nrm", "_ddn", "_n."};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcasestr(path_base_name(path), marks[i]))
            return true;
    return false;
}

/* A colour can be a unit vector by chance, with or without a curve. So an image that nobody called a normal map must
 * show more: the slopes of a real surface, or unit vectors of many directions. */
static bool is_meant_as_normals(const audited_map *map, bool named) {
    const map_statistics *statistics = &map->statistics;
    bool has_relief = map->green.mixed || map->green.convention;
    return map_holds_normals(statistics) && (named || statistics->evident || (has_relief && statistics->upright));
}

static void report_other_image(audit_state *job, const audited_map *map, bool named) {
    findings_add(&job->findings,
                 (finding){FINDING_MAP_NOT_TANGENT_SPACE, named ? SEVERITY_WARNING : SEVERITY_INFO,
                           map->statistics.texels, .fix = "Nothing, unless it is meant as one.", map->where,
                           named ? "It is named like a normal map, but is not one."
                                 : "It is not a normal map, so it was not judged."});
}

static void judge_green(audit_state *job, audited_map *map) {
    finding_list *findings = &job->findings;
    const char *expected = job->request->green;
    map_convention wrong = job->green_down ? MAP_OPENGL : MAP_DIRECTX;
    finding item = {FINDING_GREEN_FLIPPED, SEVERITY_ERROR, map->statistics.texels,
                    map_flip_degrees(&map->statistics, 1), .where = map->where};
    if (map->green.mixed) {
        item.kind = FINDING_GREEN_MIXED;
        item.severity = expected ? SEVERITY_ERROR : SEVERITY_WARNING; /* a model's tangents may make up for it */
        const char *parts = green_name_parts(&map->green, wrong, NULL, findings, &item);
        item.message = arena_format(&findings->pool, "The map mixes conventions. It is %s in %s.",
                                    map_convention_titles[wrong], parts);
    } else if (expected && map->green.convention == wrong) {
        item.message =
            arena_format(&findings->pool,
                         "The map is %s where green %s is expected, so its relief is lit upside down, by up to %.0f°.",
                         map_convention_titles[wrong], expected, item.degrees);
    }
    map->lit_wrong = item.message && findings_add(findings, item);
}

bool audit_image(audit_state *job, error *err) {
    const audit_request *request = job->request;
    audited_map *map = job->maps = NEW(audited_map, job->map_count = 1);
    map->picture = image_read(request->input, (location){0}, err);
    if (!map->picture)
        return false;
    map->where = arena_format(&job->findings.pool, "image '%s'", path_base_name(request->input));
    audited_map_measure(map, map->picture);
    bool named = is_named_as_normal_map(request->input);
    map->holds_normals = !request->found_in_folder || is_meant_as_normals(map, named);
    if (map->holds_normals) {
        map->found = map_report(&map->statistics, &job->findings, map->where);
        judge_green(job, map);
    } else {
        report_other_image(job, map, named);
    }
    return true;
}
