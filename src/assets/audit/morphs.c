/* Morph targets that turn faces and leave the normals behind. */
#include "assets/audit/audited_mesh.h"

#define LEAST_TURN_DEGREES 5.0

static bool moves_any(float (*offsets)[3], size_t count) {
    for (size_t i = 0; offsets && i < count; i++)
        if (dvec3_length(dvec3_load(offsets[i])) > 1e-4)
            return true;
    return false;
}

/* They do when the base mesh was given a target's normals, which is `normals-deviate`. */
static bool normals_suit_better(const audited_mesh *job, size_t triangle, dvec3 moved_face) {
    dvec3 sum = {0, 0, 0};
    for (size_t c = 0; c < 3; c++)
        sum = dvec3_add(sum, measured_normal(&job->mesh, job->part->indices[3 * triangle + c]));
    return dvec3_angle(sum, moved_face) < dvec3_angle(sum, measured_face_normal(&job->mesh, triangle));
}

static fault_count mark_turned(const audited_mesh *job, const model_morph *morph) {
    fault_count turned = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        if (!job->mesh.faces[t].reliable)
            continue;
        dvec3 p[3];
        measured_corners(&job->mesh, t, p);
        for (size_t c = 0; c < 3; c++)
            p[c] = dvec3_add(p[c], dvec3_load(morph->positions[job->part->indices[3 * t + c]]));
        dvec3 across = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
        double degrees = dvec3_angle(across, dvec3_load(job->mesh.faces[t].normal));
        /* A face that the target shrinks away has no direction left. */
        if (degrees > LEAST_TURN_DEGREES && dvec3_length(across) > 0.01 * (double)job->mesh.faces[t].area &&
            !normals_suit_better(job, t, across))
            audited_mesh_mark(job, FINDING_MORPH_NORMALS_MISSING, t, degrees, &turned);
    }
    return turned;
}

void morphs_check(const audited_mesh *job) {
    const model_mesh *part = job->part;
    for (size_t i = 0; part->normals && i < part->morph_count; i++) {
        const model_morph *morph = &part->morphs[i];
        if (!morph->positions || moves_any(morph->normals, part->vertex_count))
            continue;
        fault_count turned = mark_turned(job, morph);
        if (!turned.count)
            continue;
        const char *where = arena_format(&job->findings->pool, "%s, %s", job->where, morph->label);
        audited_mesh_report(
            job,
            (finding){FINDING_MORPH_NORMALS_MISSING, SEVERITY_WARNING, turned.count, turned.degrees, .where = where},
            "It turns %s by up to %.0f° and leaves their normals as they were.",
            audited_mesh_triangles(job, turned.count), turned.degrees);
    }
}
