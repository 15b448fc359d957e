/* Reports cards whose normals are far off their faces, and not in the ways that foliage's are bent. */
#include "assets/audit/audited_mesh.h"
#include "base/thresholds/consistency.h"
#include "geometry/consistency/foliage_cards.h"

static double degrees_off_face(const measured_mesh *m, size_t triangle) {
    dvec3 sum = {0};
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        sum = dvec3_add(sum, measured_normal(m, m->part->indices[corner]));
    return 90 - fabs(90 - dvec3_angle(sum, measured_face_normal(m, triangle)));
}

/* Only glTF says which way is up. */
static bool lean_as_usual(const audited_mesh *job) {
    if (job->format == MODEL_GLTF)
        return foliage_cards_lean_as_usual(&job->mesh, job->up);
    return foliage_cards_lean_as_usual(&job->mesh, (dvec3){0, 1, 0}) ||
           foliage_cards_lean_as_usual(&job->mesh, (dvec3){0, 0, 1});
}

void cards_check(const audited_mesh *job) {
    const measured_mesh *m = &job->mesh;
    double area = 0, weighted_degrees = 0;
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        const double degrees = m->faces[t].bent ? degrees_off_face(m, t) : (double)NAN;
        if (isnan(degrees))
            continue;
        area += (double)m->faces[t].area;
        weighted_degrees += (double)m->faces[t].area * degrees;
    }
    if (!(weighted_degrees > LEAST_FOLIAGE_BEND_DEGREES * area) || lean_as_usual(job))
        return;
    fault_count bent = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++)
        if (m->faces[t].bent)
            audited_mesh_mark(job, FINDING_CARDS_BENT, t, degrees_off_face(m, t), &bent);
    audited_mesh_report(job, (finding){FINDING_CARDS_BENT, SEVERITY_WARNING, bent.count, .degrees = bent.degrees},
                        "The normals of %s are %.0f° off their cards on average, and point neither up nor outward.",
                        audited_mesh_triangles(job, bent.count), weighted_degrees / area);
}
