#include "audit/relief.h"

#include <stdlib.h>

/* A map that a wrong green turns by less than this is too flat for it to show. */
#define LEAST_FLIP_DEGREES 2.0

static const char negate_w[] = "Negate w in every tangent.";

typedef struct {
    const inspection *job;
    const uint8_t *ways;
    bitangent_way way;
    double degrees;
} relief_look;

/* With MAP_UNDECIDED, whatever the map holds there. `islands` may be NULL. */
static size_t mark(const relief_look *look, finding_kind kind, map_convention convention, bool *islands) {
    const inspection *job = look->job;
    tally marked = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        if ((look->ways && look->ways[t] != look->way) ||
            (convention && !green_reaches(&job->map->green, job->wearer, t, convention)))
            continue;
        inspection_mark(job, kind, t, 180, &marked);
        if (islands)
            islands[job->wearer->island_of[job->part->indices[3 * t]]] = true;
    }
    return marked.count;
}

/* Returns whether any of the mesh is lit upside down. */
static bool inspect_mixed(const relief_look *look, map_convention wrong) {
    const inspection *job = look->job;
    bool *islands = NEW(bool, job->map->green.island_count);
    finding item = {FINDING_GREEN_MIXED, SEVERITY_ERROR, mark(look, FINDING_GREEN_MIXED, wrong, islands), look->degrees,
                    .where = job->map_where};
    const char *parts = green_name_parts(&job->map->green, wrong, islands, job->findings, &item);
    if (item.count)
        inspection_report(job, item,
                          "The map mixes conventions. It is %s in %s, so the relief on %s is lit upside down.",
                          map_convention_titles[wrong], parts, inspection_triangles(job, item.count));
    free(islands);
    return item.count > 0;
}

static void report_flipped(const relief_look *look, map_convention convention) {
    const inspection *job = look->job;
    size_t count = mark(look, FINDING_GREEN_FLIPPED, MAP_UNDECIDED, NULL);
    bool down = look->way == BITANGENT_DOWN;
    inspection_report(job,
                      (finding){FINDING_GREEN_FLIPPED, SEVERITY_ERROR, count, look->degrees, down ? negate_w : NULL,
                                .where = job->map_where},
                      "The map is %s %s, so the relief on %s is lit upside down, by up to %.0f°.",
                      map_convention_titles[convention],
                      down              ? "but the bitangents point down the image"
                      : job->green_down ? "where green down is expected"
                                        : "where green up is expected",
                      inspection_triangles(job, count), look->degrees);
}

static void report_down(const relief_look *look, finding_severity severity) {
    size_t count = mark(look, FINDING_HANDEDNESS_WRONG, MAP_UNDECIDED, NULL);
    inspection_report(look->job, (finding){FINDING_HANDEDNESS_WRONG, severity, count, 180, .fix = negate_w},
                      "The bitangents of %s point down the image, which suits only a map with green reversed.",
                      inspection_triangles(look->job, count));
}

static void report_cancelled(const relief_look *look, map_convention convention) {
    size_t count = mark(look, FINDING_REVERSALS_CANCEL, MAP_UNDECIDED, NULL);
    inspection_report(look->job,
                      (finding){FINDING_REVERSALS_CANCEL, SEVERITY_INFO, count, .where = look->job->map_where},
                      "The map is %s and the bitangents point down the image, so the relief is lit correctly.",
                      map_convention_titles[convention]);
}

void relief_inspect(const inspection *job, const uint8_t *ways, bitangent_way prevailing) {
    double strength = fabs((double)job->part->material->normal_strength);
    bool down = prevailing == BITANGENT_DOWN, read = job->wearer && strength > 0;
    relief_look look = {job, ways, prevailing, read ? map_flip_degrees(&job->map->survey, strength) : 0};
    map_convention wrong = down == job->green_down ? MAP_DIRECTX : MAP_OPENGL;
    map_convention convention = read ? job->map->green.convention : MAP_UNDECIDED;
    if (read && job->map->green.mixed) {
        if (!inspect_mixed(&look, wrong) && down)
            report_cancelled(&look, map_opposite(wrong));
    } else if (convention == wrong) {
        report_flipped(&look, convention);
        if (down)
            report_down(&look, SEVERITY_WARNING);
    } else if (down && convention) {
        report_cancelled(&look, convention);
    } else if (down) {
        /* Nothing shows that the map makes up for it. */
        report_down(&look, look.degrees > LEAST_FLIP_DEGREES ? SEVERITY_ERROR : SEVERITY_WARNING);
    }
}
