/* Tangents against normals and UVs, and both against the map. UVs are those at which the map is read, after its
 * transform, so the tangent should run to the image's right and the bitangent to its top. */
#include <stdlib.h>

#include "assets/audit/relief_lighting.h"
#include "base/measure/pick.h"
#include "geometry/mesh/mikktspace.h"

#define LEAN_DEGREES 10.0  /* out of the tangent plane */
#define TWIST_DEGREES 15.0 /* within it, beyond the u directions of all the triangles that share the tangent */

/* Poles and seams leave a few odd tangents on any mesh. */
#define NEGLIGIBLE_AREA 0.01
enum { SMALLEST_ISLAND = 8, MOST_SAMPLED = 200 };

/* The range of signed angles from a vertex's tangent to its triangles' directions of u. */
typedef struct {
    float least, most, nearest;
    bool seen;
} twist_range;

typedef struct {
    twist_range *twists; /* by vertex */
    uint8_t *ways;       /* by triangle */
    double area[2][3];   /* by whether the UVs are mirrored, and by way */
} frame_counts;

static void widen(twist_range *range, float degrees) {
    if (!range->seen)
        *range = (twist_range){degrees, degrees, fabsf(degrees), true};
    if (degrees < range->least)
        range->least = degrees;
    if (degrees > range->most)
        range->most = degrees;
    if (fabsf(degrees) < range->nearest)
        range->nearest = fabsf(degrees);
}

static double twist_of(const twist_range *range) {
    bool among = range->least <= 0 && range->most >= 0 && range->most - range->least < 180;
    return among ? 0 : (double)range->nearest;
}

static bitangent_way count_corner(const audited_mesh *job, const uv_gradient *gradient, size_t corner,
                                  twist_range *twists) {
    uint32_t vertex = job->part->indices[corner];
    const float *stored = job->part->tangents[vertex];
    dvec3 normal = measured_normal(&job->mesh, vertex),
          tangent = dvec3_normalize(dvec3_reject(dvec3_load(stored), normal));
    if (!dvec3_is_finite(tangent) || dvec3_dot(normal, dvec3_load(job->mesh.faces[corner / 3].normal)) < 0.2)
        return BITANGENT_UNKNOWN;
    dvec3 across = dvec3_cross(normal, tangent), along_u = dvec3_normalize(gradient->along_u);
    widen(&twists[vertex],
          (float)DEGREES_PER_RADIAN * atan2f((float)dvec3_dot(along_u, across), (float)dvec3_dot(along_u, tangent)));
    return bitangent_way_of(gradient, dvec3_scale(across, stored[3]));
}

static frame_counts count_frames(const audited_mesh *job) {
    frame_counts statistics = {.twists = NEW(twist_range, job->part->vertex_count),
                               .ways = NEW(uint8_t, job->part->triangle_count)};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        uv_gradient gradient = map_uv_gradient(job->part, t);
        if (!job->mesh.faces[t].reliable || gradient.area == 0)
            continue;
        int votes[3] = {0};
        for (size_t c = 0; c < 3; c++)
            votes[count_corner(job, &gradient, 3 * t + c, statistics.twists)]++;
        statistics.ways[t] = votes[BITANGENT_UP] >= 2     ? BITANGENT_UP
                             : votes[BITANGENT_DOWN] >= 2 ? BITANGENT_DOWN
                                                          : BITANGENT_UNKNOWN;
        statistics.area[gradient.area < 0][statistics.ways[t]] += (double)job->mesh.faces[t].area;
    }
    return statistics;
}

/* Tangents that no map uses do no harm yet. */
static finding_severity severity_of(const audited_mesh *job, double area) {
    return job->mapped && area > 0.1 * job->mesh.area ? SEVERITY_ERROR : SEVERITY_WARNING;
}

static void check_leaning(const audited_mesh *job) {
    const model_mesh *part = job->part;
    bool *flagged = NEW(bool, part->vertex_count);
    finding item = {FINDING_TANGENTS_DEVIATE, .severity = SEVERITY_WARNING};
    for (size_t i = 0; i < part->vertex_count; i++) {
        double sine = fabs(dvec3_dot(dvec3_normalize(dvec3_load(part->tangents[i])), measured_normal(&job->mesh, i)));
        item.count += flagged[i] = job->mesh.drawn[i] && sine > sin(LEAN_DEGREES / DEGREES_PER_RADIAN);
        if (flagged[i])
            item.degrees = fmax(item.degrees, DEGREES_PER_RADIAN * asin(fmin(sine, 1)));
    }
    if (item.degrees > 45 || 100 * item.count > part->vertex_count) {
        audited_mesh_mark_vertices(job, item.kind, flagged);
        audited_mesh_report(job, item, "The angle to the normal is up to %.0f° off a right angle for %s.", item.degrees,
                            findings_share(job->findings, item.count, part->vertex_count, "tangent"));
    }
    free(flagged);
}

static void check_twist(const audited_mesh *job, const frame_counts *statistics) {
    const model_mesh *part = job->part;
    fault_count twisted = {0};
    for (size_t t = 0; t < part->triangle_count; t++) {
        double least = 180;
        for (size_t c = 0; c < 3; c++)
            least = fmin(least, twist_of(&statistics->twists[part->indices[3 * t + c]]));
        if (least > TWIST_DEGREES)
            audited_mesh_mark(job, FINDING_TANGENTS_DEVIATE, t, least, &twisted);
    }
    if (!(twisted.area > NEGLIGIBLE_AREA * job->mesh.area))
        return;
    uv_transform transform = part->material->normal.transform;
    bool turned = transform.along_u.y != 0 || transform.along_u.x < 0;
    audited_mesh_report(
        job,
        (finding){FINDING_TANGENTS_DEVIATE, severity_of(job, twisted.area), twisted.count, .degrees = twisted.degrees},
        "The tangents of %s are up to %.0f° off the direction of u%s.", audited_mesh_triangles(job, twisted.count),
        twisted.degrees, turned ? ", as the normal map's texture transform turns it" : "");
}

/* Mirrored islands are where a sign gets lost, so the others, if there are enough, show what the exporter meant. */
static bitangent_way prevailing_way(const frame_counts *statistics) {
    const double *plain = statistics->area[0], *mirrored = statistics->area[1];
    double plain_area = plain[BITANGENT_UP] + plain[BITANGENT_DOWN];
    const double *area = plain_area > 0.1 * (mirrored[BITANGENT_UP] + mirrored[BITANGENT_DOWN]) ? plain : mirrored;
    return area[BITANGENT_DOWN] > 1.5 * area[BITANGENT_UP] ? BITANGENT_DOWN
           : area[BITANGENT_UP] > 0                        ? BITANGENT_UP
                                                           : BITANGENT_UNKNOWN;
}

static void check_mixed_handedness(const audited_mesh *job, const frame_counts *statistics, bitangent_way prevailing) {
    bitangent_way odd = prevailing == BITANGENT_DOWN ? BITANGENT_UP : BITANGENT_DOWN;
    double area = statistics->area[0][odd] + statistics->area[1][odd];
    size_t count = 0;
    for (size_t t = 0; t < job->part->triangle_count; t++)
        count += statistics->ways[t] == odd;
    if (count < SMALLEST_ISLAND && !(area > NEGLIGIBLE_AREA * job->mesh.area))
        return;
    fault_count wrong = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++)
        if (statistics->ways[t] == odd)
            audited_mesh_mark(job, FINDING_HANDEDNESS_WRONG, t, 180, &wrong);
    audited_mesh_report(job, (finding){FINDING_HANDEDNESS_WRONG, severity_of(job, area), wrong.count, .degrees = 180},
                        "The bitangents of %s point the opposite way to the rest%s.",
                        audited_mesh_triangles(job, wrong.count),
                        statistics->area[1][odd] > 0.9 * area ? ": their UVs are mirrored, and w does not say so" : "");
}

static void check_mesh(const audited_mesh *job, bool first) {
    const model_mesh *part = job->part;
    if (!part->uvs || !part->triangle_count)
        return;
    if (!part->tangents || !part->normals) {
        relief_lighting_check(job, NULL, BITANGENT_UP);
        return;
    }
    frame_counts statistics = count_frames(job);
    bitangent_way way = prevailing_way(&statistics);
    if (first) {
        job->marks->way = way;
        check_leaning(job);
        check_mixed_handedness(job, &statistics, way);
    }
    check_twist(job, &statistics);
    if (way != BITANGENT_UNKNOWN)
        relief_lighting_check(job, statistics.ways, way);
    free(statistics.twists);
    free(statistics.ways);
}

bool tangents_mostly_point_down(const model_mesh *part) {
    size_t ways[3] = {0};
    for (size_t i = 0; part->tangents && part->normals && i < part->triangle_count && i < MOST_SAMPLED; i++) {
        const size_t t = pick_scattered(i, part->triangle_count), vertex = part->indices[3 * t];
        const uv_gradient gradient = map_uv_gradient(part, t);
        const dvec3 across = dvec3_cross(dvec3_load(part->normals[vertex]), dvec3_load(part->tangents[vertex]));
        if (gradient.area != 0)
            ways[bitangent_way_of(&gradient, dvec3_scale(dvec3_normalize(across), part->tangents[vertex][3]))]++;
    }
    return ways[BITANGENT_DOWN] > ways[BITANGENT_UP];
}

void tangents_check(const audited_mesh *job) { check_mesh(job, true); }

void tangents_check_variant(const audited_mesh *job) {
    if (!job->part->uvs)
        attributes_check_map_needs(job);
    check_mesh(job, false);
}
