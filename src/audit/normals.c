/* Whether the normals' directions fit the triangles. */
#include <stdlib.h>

#include "audit/fans.h"
#include "audit/lost_transform.h"

/* Degrees outside a normal's fan: what is wrong for one normal, and what is wrong for a fifth of them. */
#define STRAY_DEGREES 25.0
#define DRIFT_DEGREES 4.0

/* One side of a smooth-shaded cube, cut out by its material, has normals 55 degrees off its only face. */
#define BORDER_ALLOWANCE_DEGREES 55.0

enum { SMALLEST_PIECE = 8 };

typedef enum { FACING_UNKNOWN, FACING_WITH, FACING_SIDEWAYS, FACING_AGAINST, FACING_COUNT } facing;

static facing facing_of(const inspection *job, size_t triangle, double *degrees) {
    dvec3 face = dvec3_load(job->faces[triangle].normal), sum = {0, 0, 0};
    bool all_behind = true;
    for (size_t c = 0; c < 3; c++) {
        dvec3 normal = inspection_normal(job, job->part->indices[3 * triangle + c]);
        sum = dvec3_add(sum, normal);
        all_behind &= dvec3_dot(normal, face) < 0;
    }
    double cosine = dvec3_dot(dvec3_normalize(sum), face);
    if (!job->faces[triangle].sound || !isfinite(cosine))
        return FACING_UNKNOWN;
    if (cosine > -0.5 || !all_behind)
        return cosine > 0.5 ? FACING_WITH : FACING_SIDEWAYS;
    *degrees = dvec3_angle(sum, face);
    return FACING_AGAINST;
}

typedef struct {
    uint8_t *facings; /* by triangle */
    size_t counts[FACING_COUNT], known;
    tally against;
} winding;

static winding compare_winding(const inspection *job) {
    winding found = {.facings = NEW(uint8_t, job->part->triangle_count)};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        double degrees;
        facing way = facing_of(job, t, &degrees);
        found.facings[t] = (uint8_t)way;
        found.counts[way]++;
        found.known += way != FACING_UNKNOWN;
        if (way == FACING_AGAINST)
            inspection_mark(job, FINDING_NORMALS_INVERTED, t, degrees, &found.against);
    }
    return found;
}

static uint32_t find_root(uint32_t *parents, uint32_t point) {
    while (parents[point] != point)
        point = parents[point] = parents[parents[point]];
    return point;
}

/* A whole connected piece that is inside out is no stray, however small a part of the mesh it is. */
static bool has_inverted_piece(const inspection *job, const fan_set *points, const winding *found) {
    const uint32_t *indices = job->part->indices;
    uint32_t *parents = NEW(uint32_t, points->count);
    uint32_t(*counts)[FACING_COUNT] = memory_new(points->count, sizeof *counts);
    for (uint32_t i = 0; i < points->count; i++)
        parents[i] = i;
    for (size_t corner = 0; corner < 3 * job->part->triangle_count; corner++) {
        uint32_t root = find_root(parents, points->of_vertex[indices[corner - corner % 3]]);
        parents[find_root(parents, points->of_vertex[indices[corner]])] = root;
    }
    for (size_t t = 0; t < job->part->triangle_count; t++)
        counts[find_root(parents, points->of_vertex[indices[3 * t]])][found->facings[t]]++;
    bool inverted = false;
    for (size_t i = 0; i < points->count; i++)
        inverted |= counts[i][FACING_AGAINST] >= SMALLEST_PIECE &&
                    counts[i][FACING_AGAINST] > counts[i][FACING_WITH] + counts[i][FACING_SIDEWAYS];
    free(counts);
    free(parents);
    return inverted;
}

/* Normals that are merely scrambled oppose some faces too, but lie sideways to more. */
static bool is_partly_inverted(const inspection *job, const fan_set *points, const winding *found) {
    size_t against = found->against.count;
    return (10 * against >= found->known && against > found->counts[FACING_SIDEWAYS]) ||
           (against >= SMALLEST_PIECE && has_inverted_piece(job, points, found));
}

static void report_inverted(const inspection *job, const winding *found) {
    const tally *against = &found->against;
    inspection_report(job,
                      (finding){FINDING_NORMALS_INVERTED, SEVERITY_ERROR, against->count, .degrees = against->degrees},
                      "The normals oppose the winding of %s, by up to %.0f°.",
                      inspection_triangles(job, against->count), against->degrees);
}

/* Where a triangle's three normals are one, it was meant to be flat, and nothing beyond a border has bent them. */
static bool *find_curved_vertices(const model_mesh *part) {
    bool *curved = NEW(bool, part->vertex_count);
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
        uint32_t from = part->indices[corner], to = part->indices[corner % 3 == 2 ? corner - 2 : corner + 1];
        if (dvec3_distance(dvec3_load(part->normals[from]), dvec3_load(part->normals[to])) > 1e-4)
            curved[from] = curved[to] = true;
    }
    return curved;
}

/* For each vertex, the degrees by which its normal lies outside what its faces allow; NaN where that is unknown. */
static float *measure_excess(const inspection *job, const fan_set *points, const winding *found, bool inverted) {
    const model_mesh *part = job->part;
    float *excess = NEW(float, part->vertex_count);
    bool *curved = find_curved_vertices(part);
    for (size_t i = 0; i < part->vertex_count; i++) {
        const fan *round = &points->fans[points->of_vertex[i]];
        double allowed = (double)(round->radius + round->nearby / 2);
        allowed += round->open && curved[i] ? BORDER_ALLOWANCE_DEGREES : 0;
        double degrees = dvec3_angle(inspection_normal(job, i), dvec3_load(round->axis));
        excess[i] = job->drawn[i] && round->has_sound ? (float)(degrees - allowed) : NAN;
    }
    /* What is reported as inverted is not reported again. */
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++)
        if (found->facings[corner / 3] == FACING_AGAINST && inverted)
            excess[part->indices[corner]] = NAN;
    free(curved);
    return excess;
}

static void report_outliers(const inspection *job, const fan_set *points, const float *excess) {
    size_t vertex_count = job->part->vertex_count, judged = 0, drifting = 0, stray = 0;
    for (size_t i = 0; i < vertex_count; i++) {
        judged += isnan(excess[i]) ? 0u : 1u;
        drifting += (double)excess[i] > DRIFT_DEGREES;
        stray += (double)excess[i] > STRAY_DEGREES;
    }
    bool widespread = drifting && 5 * drifting >= judged;
    if (!widespread && !stray)
        return;
    finding item = {FINDING_NORMALS_DEVIATE, .severity = 3 * stray >= judged ? SEVERITY_ERROR : SEVERITY_WARNING};
    bool *flagged = NEW(bool, vertex_count);
    for (size_t i = 0; i < vertex_count; i++) {
        item.count += flagged[i] = (double)excess[i] > (widespread ? DRIFT_DEGREES : STRAY_DEGREES);
        dvec3 axis = dvec3_load(points->fans[points->of_vertex[i]].axis);
        item.degrees = flagged[i] ? fmax(item.degrees, dvec3_angle(inspection_normal(job, i), axis)) : item.degrees;
    }
    inspection_mark_vertices(job, item.kind, flagged);
    free(flagged);
    inspection_report(job, item, "The faces round them cannot account for %s, off by up to %.0f°.",
                      findings_share(job->findings, item.count, vertex_count, "normal"), item.degrees);
}

/* A face wound against its neighbours leaves its corners' fans open. One that is merely folded under them, as
 * decimation leaves some, does not, and its normals are a fair mean. */
static void report_stray_faces(const inspection *job, const fan_set *points, const winding *found) {
    tally strays = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        bool stray = found->facings[t] == FACING_AGAINST;
        for (size_t c = 0; stray && c < 3; c++)
            stray = points->fans[points->of_vertex[job->part->indices[3 * t + c]]].open;
        double degrees = 0;
        if (stray && facing_of(job, t, &degrees) == FACING_AGAINST)
            inspection_mark(job, FINDING_NORMALS_DEVIATE, t, degrees, &strays);
    }
    if (strays.count)
        inspection_report(job,
                          (finding){FINDING_NORMALS_DEVIATE, SEVERITY_WARNING, strays.count, strays.degrees,
                                    .fix = "Reverse the winding of those faces."},
                          "The normals oppose the winding of %s, by up to %.0f°.",
                          inspection_triangles(job, strays.count), strays.degrees);
}

static void inspect_locally(const inspection *job, const winding *found) {
    fan_set points = fans_gather(job, false);
    bool inverted = is_partly_inverted(job, &points, found);
    if (inverted)
        report_inverted(job, found);
    float *excess = measure_excess(job, &points, found, inverted);
    report_outliers(job, &points, excess);
    if (found->against.count && !inverted)
        report_stray_faces(job, &points, found);
    free(excess);
    fans_free(&points);
}

void normals_inspect(const inspection *job) {
    if (!job->part->normals)
        return;
    winding found = compare_winding(job);
    if (found.known && 10 * found.against.count >= 9 * found.known)
        report_inverted(job, &found);
    else if (found.known && !lost_transform_inspect(job))
        inspect_locally(job, &found);
    free(found.facings);
}
