/* Rules that need no geometry: attributes that are missing, not finite or not unit. */
#include <stdlib.h>

#include "assets/audit/audited_mesh.h"

/* The Khronos validator's, which admits vectors quantised to 8 bits. Text formats may have as few as two decimals. */
#define GLTF_LENGTH_TOLERANCE 0.00674
#define OTHER_LENGTH_TOLERANCE 0.01

typedef struct {
    size_t total, not_finite, zero, not_unit; /* the last includes zero */
    double shortest, longest;
    bool *is_not_finite, *is_not_unit;
} length_counts;

/* Outside glTF, a face whose normals are all zero has none: OBJ and STL may leave them out face by face. */
static bool lacks_normals(const audited_mesh *job, size_t triangle) {
    const model_mesh *part = job->part;
    for (size_t c = 0; part->normals && c < 3; c++)
        if (job->format == MODEL_GLTF || dvec3_length(dvec3_load(part->normals[part->indices[3 * triangle + c]])) != 0)
            return false;
    return true;
}

/* glTF demands unit vectors everywhere, and a point cloud has nothing else. Other formats promise nothing for vertices
 * that only lines or collapsed faces use. */
static bool *vertices_that_count(const audited_mesh *job) {
    const model_mesh *part = job->part;
    bool *counted = NEW(bool, part->vertex_count);
    bool all = job->format == MODEL_GLTF || (job->format == MODEL_PLY && !part->triangle_count);
    for (size_t i = 0; i < part->vertex_count; i++)
        counted[i] = all;
    for (size_t corner = 0; !all && corner < 3 * part->triangle_count; corner++)
        counted[part->indices[corner]] |= job->mesh.faces[corner / 3].area > 0 && !lacks_normals(job, corner / 3);
    return counted;
}

static length_counts count_lengths(const audited_mesh *job, const bool *counted, const void *vectors, size_t width) {
    size_t count = job->part->vertex_count;
    double tolerance = job->format == MODEL_GLTF ? GLTF_LENGTH_TOLERANCE : OTHER_LENGTH_TOLERANCE;
    length_counts counts = {.shortest = INFINITY, .is_not_finite = NEW(bool, count), .is_not_unit = NEW(bool, count)};
    for (size_t i = 0; i < count; i++) {
        if (!counted[i])
            continue;
        double length = dvec3_length(dvec3_load((const float *)vectors + i * width));
        counts.total++;
        counts.not_finite += counts.is_not_finite[i] = !isfinite(length);
        if (!isfinite(length) || fabs(length - 1) <= tolerance)
            continue;
        counts.is_not_unit[i] = true;
        counts.not_unit++;
        counts.zero += length == 0;
        counts.shortest = fmin(counts.shortest, length);
        counts.longest = fmax(counts.longest, length);
    }
    return counts;
}

/* A glTF accessor with no data reads as zeros. Where the positions are such too, there is nothing to judge. */
static bool is_placeholder(const audited_mesh *job, const length_counts *counts) {
    return counts->zero == counts->total && job->mesh.area == 0;
}

static void report_lengths(const audited_mesh *job, const length_counts *counts, finding item, const char *noun) {
    if (!counts->not_unit || is_placeholder(job, counts))
        return;
    item.count = counts->not_unit;
    audited_mesh_mark_vertices(job, item.kind, counts->is_not_unit);
    const char *share = findings_share(job->findings, counts->not_unit, counts->total, noun);
    if (counts->longest - counts->shortest < 5e-4 * counts->longest || counts->longest == 0)
        audited_mesh_report(job, item, "The length is %.4g, not 1, for %s.", counts->longest, share);
    else
        audited_mesh_report(job, item, "The length is not 1 for %s: it runs from %.4g to %.4g.", share,
                            counts->shortest, counts->longest);
}

static void report_not_finite(const audited_mesh *job, const length_counts *counts, finding item, const char *noun) {
    if (!counts->not_finite)
        return;
    item.count = counts->not_finite;
    audited_mesh_mark_vertices(job, item.kind, counts->is_not_finite);
    audited_mesh_report(job, item, "There is a NaN or an infinity in %s.",
                        findings_share(job->findings, counts->not_finite, counts->total, noun));
}

static void check_presence(const audited_mesh *job) {
    const model_mesh *part = job->part;
    fault_count lacking = {0};
    for (size_t t = 0; t < part->triangle_count; t++)
        if (lacks_normals(job, t) && (!part->normals || job->mesh.faces[t].area > 0))
            audited_mesh_mark(job, FINDING_NORMALS_MISSING, t, 0, &lacking);
    bool zeroed = part->normals && job->format != MODEL_STL;
    finding item = {FINDING_NORMALS_MISSING, part->tangents || job->mapped || zeroed ? SEVERITY_WARNING : SEVERITY_INFO,
                    .count = part->normals ? lacking.count : part->vertex_count};
    if (part->normals && lacking.count)
        audited_mesh_report(job, item, "The normals of %s are left out, or zero.",
                            audited_mesh_triangles(job, lacking.count));
    else if (!part->normals && part->tangents)
        audited_mesh_report(job, item, "It has tangents but no normals, so viewers ignore the tangents%s.",
                            job->mapped ? "" : ", which no normal map would use either");
    else if (lacking.count)
        audited_mesh_report(job, item, "It has no normals, so %s.",
                            job->format == MODEL_GLTF ? "viewers shade it flat" : "each viewer makes up its own");
}

static void check_normals(const audited_mesh *job, const bool *counted) {
    length_counts counts = count_lengths(job, counted, job->part->normals, 3);
    bool severe = job->format == MODEL_GLTF || counts.zero;
    finding item = {FINDING_NORMALS_NOT_UNIT, .severity = severe ? SEVERITY_ERROR : SEVERITY_WARNING};
    item.fix = counts.zero ? "Recalculate the normals: a zero one has no direction to restore." : NULL;
    report_not_finite(job, &counts, (finding){FINDING_NORMALS_NOT_FINITE, .severity = SEVERITY_ERROR}, "normal");
    report_lengths(job, &counts, item, "normal");
    free(counts.is_not_finite);
    free(counts.is_not_unit);
}

static void check_signs(const audited_mesh *job) {
    const model_mesh *part = job->part;
    bool *flagged = NEW(bool, part->vertex_count);
    size_t count = 0;
    for (size_t i = 0; i < part->vertex_count; i++)
        count += flagged[i] = fabsf(part->tangents[i][3]) != 1;
    if (count) {
        audited_mesh_mark_vertices(job, FINDING_HANDEDNESS_WRONG, flagged);
        audited_mesh_report(job, (finding){FINDING_HANDEDNESS_WRONG, SEVERITY_ERROR, .count = count},
                            "The sign w is neither 1 nor -1 in %s.",
                            findings_share(job->findings, count, part->vertex_count, "tangent"));
    }
    free(flagged);
}

static void check_tangents(const audited_mesh *job, const bool *counted) {
    length_counts counts = count_lengths(job, counted, job->part->tangents, 4);
    finding item = {FINDING_TANGENTS_NOT_UNIT, .severity = job->format == MODEL_GLTF ? SEVERITY_ERROR
                                                           : job->mapped             ? SEVERITY_WARNING
                                                                                     : SEVERITY_INFO};
    report_not_finite(job, &counts, item, "tangent");
    report_lengths(job, &counts, item, "tangent");
    if (!is_placeholder(job, &counts))
        check_signs(job);
    free(counts.is_not_finite);
    free(counts.is_not_unit);
}

void attributes_check_map_needs(const audited_mesh *job) {
    const model_mesh *part = job->part;
    bool can_store_tangents = job->format == MODEL_GLTF || job->format == MODEL_FBX || job->format == MODEL_COLLADA;
    if (!part->uvs) {
        audited_mesh_mark_all(job, FINDING_UVS_MISSING);
        audited_mesh_report(job, (finding){FINDING_UVS_MISSING, SEVERITY_ERROR, .count = part->vertex_count},
                            "Its %s has a normal map, but it has no UV set %u to read the map with.",
                            part->material->label, part->material->normal.uv_set);
    } else if (can_store_tangents && !(part->tangents && part->normals)) {
        audited_mesh_mark_all(job, FINDING_TANGENTS_MISSING);
        audited_mesh_report(job, (finding){FINDING_TANGENTS_MISSING, SEVERITY_WARNING, .count = part->vertex_count},
                            "It has a normal map but no usable tangents, so each viewer generates its own.");
    }
}

void attributes_check(const audited_mesh *job) {
    bool *counted = vertices_that_count(job);
    check_presence(job);
    if (job->part->normals)
        check_normals(job, counted);
    if (job->part->tangents)
        check_tangents(job, counted);
    if (job->mapped && job->part->triangle_count)
        attributes_check_map_needs(job);
    free(counted);
}
