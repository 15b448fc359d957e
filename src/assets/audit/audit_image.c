/* The audit of a lone image. */
#include <stdlib.h>
#include <string.h>

#include "assets/audit/audit_state.h"
#include "assets/audit/map_findings.h"
#include "base/file.h"
#include "base/text.h"

/* An image that nobody called a normal map may have this share of its texels far from unit length. */
#define MOST_OFF_UNIT_UNNAMED 0.2

/* `mark` is the "_n." in the path. The north face of a sky has a west one beside it. */
static bool is_north_face(const char *path, const char *mark) {
    char *west = string_format("%.*s_%c%s", (int)(mark - path), path, mark[1] == 'N' ? 'W' : 'w', mark + 2);
    const bool has_west = file_exists(west);
    free(west);
    return has_west;
}

static bool is_named_as_normal_map(const char *path) {
    static const char *const marks[] = {"normal", "_nor.", "_nor_", "_norm.", "_nrm", "_ddn", "_nmap", "_nm."};
    const char *name = path_base_name(path), *letter = strcasestr(name, "_n.");
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcasestr(name, marks[i]))
            return true;
    return letter && !is_north_face(path, letter);
}

/* Flow maps, noise and the faces of a cube hold vectors too, and a colour can be a unit vector by chance. So an image
 * that nobody called a normal map must be one in tangent space, and show more: the slopes of a real surface, or unit
 * vectors round +Z in all three channels. */
static bool is_meant_as_normals(const audited_map *map, bool named) {
    const map_statistics *statistics = &map->statistics;
    if (named || statistics->content != MAP_TANGENT_SPACE)
        return named && map_holds_normals(statistics);
    const bool has_relief = (map->green.mixed || map->green.convention) && map->swap_degrees == 0;
    const bool stores_z = !map->is_expanded && statistics->decoding.encoding != MAP_TWO_CHANNEL;
    return (has_relief && statistics->upright) ||
           (stores_z && statistics->evident && statistics->off_unit < MOST_OFF_UNIT_UNNAMED);
}

static void report_misnamed(audit_state *job, const audited_map *map) {
    findings_add(&job->findings, (finding){FINDING_MAP_NOT_TANGENT_SPACE, SEVERITY_WARNING, map->statistics.texels,
                                           .fix = "Nothing, unless it is meant as one.", map->where,
                                           "It is named like a normal map, but is not one."});
}

static void judge_green(audit_state *job, audited_map *map) {
    finding_list *findings = &job->findings;
    const char *expected = job->request->green;
    map_convention wrong = map_opposite(audit_state_expected_convention(job));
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
    } else if (expected && map->green.islands && !map->green.convention) {
        map->found |= map_findings_add_undecided(map, findings);
    }
    if (item.kind == FINDING_GREEN_FLIPPED)
        item.fix = "Invert the map's green channel. If its bumps are then lit as dents, it was red that was reversed.";
    map->lit_wrong = item.message && findings_add(findings, item);
}

bool audit_image(audit_state *job, error *err) {
    const audit_request *request = job->request;
    audited_map *map = job->maps = NEW(audited_map, job->map_count = 1);
    image *stored = image_read(request->input, (location){0}, err);
    if (!stored)
        return false;
    map->where = arena_format(&job->findings.pool, "image '%s'", path_base_name(request->input));
    audited_map_measure(map, stored, NULL, audit_state_expected_convention(job));
    bool named = is_named_as_normal_map(request->input);
    map->holds_normals = !request->found_in_folder || is_meant_as_normals(map, named);
    if (map->holds_normals) {
        map->found = map_findings_add(map, false, &job->findings);
        judge_green(job, map);
    } else if (named) {
        report_misnamed(job, map);
    } else {
        job->left_out = (audit_omission){"not-a-normal-map", "not a normal map"};
    }
    return true;
}
