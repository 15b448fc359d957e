/* Whether the normals' directions fit the triangles. */
#include <stdlib.h>

#include "assets/audit/fan_cone.h"
#include "assets/audit/inverted_normals.h"
#include "assets/audit/lost_transform.h"
#include "assets/audit/normal_deviation.h"

/* Degrees of excess that are wrong for one normal, by its setting. Decimation and baking leave curved meshes noisy. */
static const double stray_degrees[] = {[DEVIATION_CURVED] = 25, [DEVIATION_FACET] = 10, [DEVIATION_STALE] = 10};

/* Degrees of excess that are an error for a third of the normals. */
#define SEVERE_DEGREES 8.0

/* Fewer stale normals than this may be the inside of a few polygons that are not plane. */
enum { FEWEST_STALE = 12 };

/* Of the mesh's area. Strays on less than the second are specks, which most scans have. */
#define LEAST_STALE_AREA 0.01
#define LEAST_STRAY_AREA 1e-4

typedef struct {
    size_t judged, drifting, severe, stale;
    double stray_area, stale_area;
} deviation_counts;

static bool is_stale(const normal_deviation *at) {
    return at->setting == DEVIATION_STALE && (double)at->excess > DEVIATION_LEAST_DEGREES;
}

static deviation_counts count_deviations(const audited_mesh *job, const normal_deviation *deviations) {
    deviation_counts counts = {0};
    for (const normal_deviation *at = deviations; at < deviations + job->part->vertex_count; at++) {
        counts.judged += isnan(at->excess) ? 0u : 1u;
        counts.drifting += (double)at->excess > DEVIATION_LEAST_DEGREES;
        counts.severe += (double)at->excess > SEVERE_DEGREES;
        counts.stale += is_stale(at);
    }
    for (size_t corner = 0; counts.drifting && corner < 3 * job->part->triangle_count; corner++) {
        const normal_deviation *at = &deviations[job->part->indices[corner]];
        double share = (double)job->faces[corner / 3].area / (3 * job->area);
        counts.stray_area += (double)at->excess > stray_degrees[at->setting] ? share : 0;
        counts.stale_area += is_stale(at) ? share : 0;
    }
    return counts;
}

static double degrees_off(const audited_mesh *job, size_t vertex) {
    fan round;
    fan_gather(job, vertex, true, &round);
    return dvec3_angle(audited_mesh_normal(job, vertex), fan_axis(job, &round));
}

static void check_deviations(const audited_mesh *job, const normal_deviation *deviations) {
    size_t vertex_count = job->part->vertex_count;
    deviation_counts counts = count_deviations(job, deviations);
    bool stale = counts.stale >= FEWEST_STALE && counts.stale_area > LEAST_STALE_AREA;
    bool widespread = stale || (counts.drifting && 5 * counts.drifting >= counts.judged);
    if (!widespread && !(counts.stray_area > LEAST_STRAY_AREA))
        return;
    finding item = {FINDING_NORMALS_DEVIATE,
                    .severity = stale || 3 * counts.severe >= counts.judged ? SEVERITY_ERROR : SEVERITY_WARNING};
    bool *flagged = NEW(bool, vertex_count);
    for (size_t i = 0; i < vertex_count; i++) {
        double least = widespread ? DEVIATION_LEAST_DEGREES : stray_degrees[deviations[i].setting];
        item.count += flagged[i] = (double)deviations[i].excess > least;
        if (flagged[i])
            item.degrees = fmax(item.degrees, degrees_off(job, i));
    }
    audited_mesh_mark_vertices(job, item.kind, flagged);
    free(flagged);
    audited_mesh_report(job, item,
                        stale ? "The surface bends while its normals stay the same: that puts %s off, by up to %.0f°."
                              : "The faces round them cannot account for %s, off by up to %.0f°.",
                        findings_share(job->findings, item.count, vertex_count, "normal"), item.degrees);
}

void normals_check(const audited_mesh *job) {
    if (!job->part->normals || inverted_check_whole(job) || lost_transform_check(job))
        return;
    inverted_check_part(job);
    normal_deviation *deviations = normal_deviation_measure(job);
    check_deviations(job, deviations);
    free(deviations);
}
