#include "assets/audit/relief_lighting.h"

#include <stdlib.h>

/* A map that a wrong green turns by less than this is too flat for it to show. */
#define LEAST_FLIP_DEGREES 2.0

static const char negate_w[] = "Negate w in every tangent.";
static const char *const green_fixes[] = {
    [RED_UNKNOWN] = "Invert the map's green channel. If its bumps are then lit as dents, it was red that was reversed.",
    [RED_SUSPECTED] =
        "Invert the map's green channel, or its red: the colour texture is dark where the map has hollows "
        "only with red inverted.",
    [RED_REVERSED] = NULL};

typedef struct {
    const audited_mesh *job;
    const uint8_t *ways;
    bitangent_way way;
    double degrees;
} relief_lighting;

/* With MAP_UNDECIDED, whatever the map holds there. `islands` may be NULL. */
static size_t mark(const relief_lighting *audited, finding_kind kind, map_convention convention, bool *islands) {
    const audited_mesh *job = audited->job;
    fault_count marked = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        if ((audited->ways && audited->ways[t] != audited->way) ||
            (convention && !green_reaches(&job->map->green, job->use, t, convention)))
            continue;
        audited_mesh_mark(job, kind, t, 180, &marked);
        if (islands)
            islands[job->use->island_of[job->part->indices[3 * t]]] = true;
    }
    return marked.count;
}

/* Returns whether any of the mesh is lit upside down. */
static bool check_mixed(const relief_lighting *audited, map_convention wrong) {
    const audited_mesh *job = audited->job;
    bool *islands = NEW(bool, job->map->green.island_count);
    finding item = {FINDING_GREEN_MIXED, SEVERITY_ERROR, mark(audited, FINDING_GREEN_MIXED, wrong, islands),
                    audited->degrees, .where = job->map_where};
    const char *parts = green_name_parts(&job->map->green, wrong, islands, job->findings, &item);
    if (item.count)
        audited_mesh_report(job, item,
                            "The map mixes conventions. It is %s in %s, so the relief on %s is lit upside down.",
                            map_convention_titles[wrong], parts, audited_mesh_triangles(job, item.count));
    free(islands);
    return item.count > 0;
}

static void report_flipped(const relief_lighting *audited, map_convention convention) {
    const audited_mesh *job = audited->job;
    size_t count = mark(audited, FINDING_GREEN_FLIPPED, MAP_UNDECIDED, NULL);
    bool down = audited->way == BITANGENT_DOWN;
    const char *fix = down ? negate_w : green_fixes[job->map->red.verdict];
    const bool is_faint = audited->degrees < LEAST_FLIP_DEGREES;
    audited_mesh_report(job,
                        (finding){FINDING_GREEN_FLIPPED, is_faint ? SEVERITY_WARNING : SEVERITY_ERROR, count,
                                  audited->degrees, fix, .where = job->map_where},
                        "The map is %s %s, so the relief on %s is lit upside down, %s.",
                        map_convention_titles[convention],
                        down              ? "but the bitangents point down the image"
                        : job->green_down ? "where green down is expected"
                                          : "where green up is expected",
                        audited_mesh_triangles(job, count),
                        is_faint ? "though nearly all of it is flat"
                                 : arena_format(&job->findings->pool, "by up to %.0f°", audited->degrees));
}

static void report_down(const relief_lighting *audited, finding_severity severity) {
    size_t count = mark(audited, FINDING_HANDEDNESS_WRONG, MAP_UNDECIDED, NULL);
    audited_mesh_report(audited->job, (finding){FINDING_HANDEDNESS_WRONG, severity, count, 180, .fix = negate_w},
                        "The bitangents of %s point down the image, which suits only a map with green reversed.",
                        audited_mesh_triangles(audited->job, count));
}

static void report_cancelled(const relief_lighting *audited, map_convention convention) {
    size_t count = mark(audited, FINDING_REVERSALS_CANCEL, MAP_UNDECIDED, NULL);
    audited_mesh_report(audited->job,
                        (finding){FINDING_REVERSALS_CANCEL, SEVERITY_INFO, count, .where = audited->job->map_where},
                        "The map is %s and the bitangents point down the image, so the relief is lit correctly.",
                        map_convention_titles[convention]);
}

static void report_cancelled_in_siblings(const relief_lighting *audited) {
    size_t count = mark(audited, FINDING_REVERSALS_CANCEL, MAP_UNDECIDED, NULL);
    audited_mesh_report(audited->job,
                        (finding){FINDING_REVERSALS_CANCEL, SEVERITY_INFO, count, .where = audited->job->map_where},
                        "The bitangents point down the image. This map does not show its convention, but the model's "
                        "others have green reversed to suit, so the relief is taken to be lit correctly.");
}

void relief_lighting_check(const audited_mesh *job, const uint8_t *ways, bitangent_way prevailing) {
    double strength = fabs((double)job->part->material->normal_strength);
    bool down = prevailing == BITANGENT_DOWN, read = job->use && strength > 0;
    relief_lighting audited = {job, ways, prevailing, read ? map_flip_degrees(&job->map->statistics, strength) : 0};
    map_convention wrong = down == job->green_down ? MAP_DIRECTX : MAP_OPENGL;
    map_convention convention = read ? job->map->green.convention : MAP_UNDECIDED;
    if (read && job->map->green.mixed) {
        if (!check_mixed(&audited, wrong) && down)
            report_cancelled(&audited, map_opposite(wrong));
    } else if (convention == wrong) {
        report_flipped(&audited, convention);
        if (down)
            report_down(&audited, SEVERITY_WARNING);
    } else if (down && convention) {
        report_cancelled(&audited, convention);
    } else if (down && read && job->reversals_cancel) {
        report_cancelled_in_siblings(&audited);
    } else if (down) {
        /* Nothing shows that the map makes up for it. */
        report_down(&audited, audited.degrees > LEAST_FLIP_DEGREES ? SEVERITY_ERROR : SEVERITY_WARNING);
    }
}
