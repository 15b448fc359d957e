#include "audit/inspection.h"

#include <float.h>
#include <stdarg.h>
#include <stdlib.h>

static void (*const rules[])(const inspection *job) = {attributes_inspect, normals_inspect, morphs_inspect,
                                                       tangents_inspect, degenerate_inspect};

static double extent_of(const model_mesh *part) {
    dvec3 low = {INFINITY, INFINITY, INFINITY}, high = dvec3_scale(low, -1);
    for (size_t i = 0; i < part->vertex_count; i++) {
        dvec3 position = dvec3_load(part->positions[i]);
        if (dvec3_is_finite(position)) {
            low = dvec3_min(low, position);
            high = dvec3_max(high, position);
        }
    }
    return dvec3_distance(low, high);
}

static inspected_face measure_face(const dvec3 p[3], double extent) {
    dvec3 across = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
    double longest = fmax(dvec3_distance(p[0], p[1]), fmax(dvec3_distance(p[1], p[2]), dvec3_distance(p[2], p[0])));
    double twice_area = dvec3_length(across), height = twice_area / longest;
    inspected_face face = {0};
    if (!(height > (double)FLT_EPSILON * longest && isfinite(height)))
        return face;
    dvec3_store(face.normal, dvec3_scale(across, 1 / twice_area));
    face.area = (float)fmin(fmax(twice_area / 2, FLT_MIN), FLT_MAX);
    /* Text formats and quantised meshes keep about four digits of the whole, which is enough to turn a sliver over. */
    bool sliver = height < 0.05 * longest && height < 2e-4 * extent;
    face.sound = !sliver && height > 8 * (double)FLT_EPSILON * dvec3_length(p[0]);
    return face;
}

void inspection_run(inspection *job) {
    size_t count = job->part->triangle_count;
    double extent = extent_of(job->part);
    job->marks->triangles = NEW(finding_set, count);
    job->faces = NEW(inspected_face, count);
    job->drawn = NEW(bool, job->part->vertex_count);
    for (size_t t = 0; t < count; t++) {
        dvec3 positions[3];
        inspection_corners(job, t, positions);
        job->faces[t] = measure_face(positions, extent);
        job->area += (double)job->faces[t].area;
        for (size_t c = 0; c < 3; c++)
            job->drawn[job->part->indices[3 * t + c]] |= job->faces[t].area > 0;
    }
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        rules[i](job);
    free(job->faces);
    free(job->drawn);
}

void inspection_report(const inspection *job, finding item, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    item.message = arena_format(&job->findings->pool, "%s", message);
    item.where = item.where ? item.where : job->where;
    if (findings_add(job->findings, item))
        job->marks->mesh |= 1u << item.kind;
}

void inspection_mark(const inspection *job, finding_kind kind, size_t triangle, double degrees, tally *faulty) {
    job->marks->triangles[triangle] |= 1u << kind;
    faulty->count++;
    faulty->area += (double)job->faces[triangle].area;
    faulty->degrees = fmax(faulty->degrees, degrees);
}

void inspection_mark_all(const inspection *job, finding_kind kind) {
    for (size_t t = 0; t < job->part->triangle_count; t++)
        job->marks->triangles[t] |= 1u << kind;
}

void inspection_mark_vertices(const inspection *job, finding_kind kind, const bool *flagged) {
    for (size_t corner = 0; corner < 3 * job->part->triangle_count; corner++)
        if (flagged[job->part->indices[corner]])
            job->marks->triangles[corner / 3] |= 1u << kind;
}
