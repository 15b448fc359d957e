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

/* Of the mesh's area. Strays on less than the second are specks, which most scans have. */
#define LEAST_STALE_AREA 0.01
#define LEAST_STRAY_AREA 1e-4

typedef struct {
    size_t judged, drifting, grave, stale;
    double stray_area, stale_area;
} misfit_counts;

static bool is_stale(const misfit *at) {
    return at->setting == MISFIT_STALE && (double)at->excess > MISFIT_LEAST_DEGREES;
}

static misfit_counts count_misfits(const inspection *job, const misfit *misfits) {
    misfit_counts counts = {0};
    for (const misfit *at = misfits; at < misfits + job->part->vertex_count; at++) {
        counts.judged += isnan(at->excess) ? 0u : 1u;
        counts.drifting += (double)at->excess > MISFIT_LEAST_DEGREES;
        counts.grave += (double)at->excess > GRAVE_DEGREES;
        counts.stale += is_stale(at);
    }
    for (size_t corner = 0; counts.drifting && corner < 3 * job->part->triangle_count; corner++) {
        const misfit *at = &misfits[job->part->indices[corner]];
        double share = (double)job->faces[corner / 3].area / (3 * job->area);
        counts.stray_area += (double)at->excess > stray_degrees[at->setting] ? share : 0;
        counts.stale_area += is_stale(at) ? share : 0;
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
    misfit_counts counts = count_misfits(job, misfits);
    bool stale = counts.stale >= FEWEST_STALE && counts.stale_area > LEAST_STALE_AREA;
    bool widespread = stale || (counts.drifting && 5 * counts.drifting >= counts.judged);
    if (!widespread && !(counts.stray_area > LEAST_STRAY_AREA))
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
