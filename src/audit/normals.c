/* Whether the normals' directions fit the triangles. */
#include <stdlib.h>

#include "audit/fan.h"
#include "audit/inverted.h"
#include "audit/lost_transform.h"
#include "audit/misfit.h"

/* Degrees of excess that are wrong for one normal, by its setting. Decimation and baking leave curved meshes noisy. */
static const double stray_degrees[] = {[MISFIT_CURVED] = 25, [MISFIT_FACET] = 10, [MISFIT_STALE] = 10};

/* Degrees of excess that are an error for a third of the normals. */
#define GRAVE_DEGREES 8.0

/* Fewer stale normals than this may be the inside of a few polygons that are not plane. */
enum { FEWEST_STALE = 12 };

typedef struct {
    size_t judged, drifting, grave, stray, stale;
} misfit_counts;

static misfit_counts count_misfits(const misfit *misfits, size_t count) {
    misfit_counts counts = {0};
    for (const misfit *at = misfits; at < misfits + count; at++) {
        double excess = at->excess;
        counts.judged += isnan(excess) ? 0u : 1u;
        counts.drifting += excess > MISFIT_LEAST_DEGREES;
        counts.grave += excess > GRAVE_DEGREES;
        counts.stray += excess > stray_degrees[at->setting];
        counts.stale += excess > MISFIT_LEAST_DEGREES && at->setting == MISFIT_STALE;
    }
    return counts;
}

static double degrees_off(const inspection *job, size_t vertex) {
    fan round;
    fan_gather(job, vertex, true, &round);
    return dvec3_angle(inspection_normal(job, vertex), fan_axis(job, &round));
}

static void inspect_misfits(const inspection *job, const misfit *misfits) {
    size_t vertex_count = job->part->vertex_count;
    misfit_counts counts = count_misfits(misfits, vertex_count);
    bool stale = counts.stale >= FEWEST_STALE && 50 * counts.stale >= counts.judged;
    bool widespread = stale || (counts.drifting && 5 * counts.drifting >= counts.judged);
    if (!widespread && !counts.stray)
        return;
    finding item = {FINDING_NORMALS_DEVIATE,
                    .severity = stale || 3 * counts.grave >= counts.judged ? SEVERITY_ERROR : SEVERITY_WARNING};
    bool *flagged = NEW(bool, vertex_count);
    for (size_t i = 0; i < vertex_count; i++) {
        double least = widespread ? MISFIT_LEAST_DEGREES : stray_degrees[misfits[i].setting];
        item.count += flagged[i] = (double)misfits[i].excess > least;
        item.degrees = flagged[i] ? fmax(item.degrees, degrees_off(job, i)) : item.degrees;
    }
    inspection_mark_vertices(job, item.kind, flagged);
    free(flagged);
    inspection_report(job, item,
                      stale ? "The surface bends while its normals stay the same: that puts %s off, by up to %.0f°."
                            : "The faces round them cannot account for %s, off by up to %.0f°.",
                      findings_share(job->findings, item.count, vertex_count, "normal"), item.degrees);
}

void normals_inspect(const inspection *job) {
    if (!job->part->normals || inverted_inspect_whole(job) || lost_transform_inspect(job))
        return;
    inverted_inspect_part(job);
    misfit *misfits = misfit_measure(job);
    inspect_misfits(job, misfits);
    free(misfits);
}
