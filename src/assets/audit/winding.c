/* Reports the faces that are wound against their surface, and the solids that face inward. */
#include "assets/audit/audited_mesh.h"
#include "geometry/consistency/face_sides.h"

/* A viewer shows the back of a double-sided face with its normal negated. So a reversed face is lit rightly if its
 * normals were reversed with it, and from behind if they were not. */
void winding_check(const audited_mesh *job) {
    const bool is_double_sided = job->part->material->double_sided;
    bool is_clear = false, is_lit_from_behind = false;
    fault_count flipped = {0}, inward = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        const unsigned side = job->own_sides[t];
        const measured_face *face = &job->mesh.faces[t];
        if (side & SIDE_INWARD)
            audited_mesh_mark(job, FINDING_INSIDE_OUT, t, 180, &inward);
        /* A card's normals may point anywhere, but unless it is double-sided its winding shows. */
        const bool counts = face->reliable && !(face->bent && (is_double_sided || !(side & SIDE_CLEARLY)));
        if (!(side & SIDE_TURNED) || !counts || job->marks->triangles[t] >> FINDING_NORMALS_INVERTED & 1)
            continue;
        audited_mesh_mark(job, FINDING_FACES_FLIPPED, t, 180, &flipped);
        is_clear |= (side & SIDE_CLEARLY) != 0;
        is_lit_from_behind |= side & SIDE_CLEARLY && face->facing == FACING_AGAINST;
    }
    const bool shows = is_double_sided ? is_lit_from_behind : is_clear;
    const char *effect = !is_double_sided ? ", so they vanish when back faces are culled"
                         : is_lit_from_behind
                             ? " and against their normals, so a double-sided material lights them from behind"
                             : ", which only its double-sided material hides";
    if (flipped.count)
        audited_mesh_report(
            job,
            (finding){FINDING_FACES_FLIPPED, shows ? SEVERITY_ERROR : SEVERITY_WARNING, flipped.count, .degrees = 180},
            "The winding of %s runs against the rest of their surface%s.", audited_mesh_triangles(job, flipped.count),
            effect);
    if (inward.count)
        audited_mesh_report(job, (finding){FINDING_INSIDE_OUT, SEVERITY_WARNING, inward.count, .degrees = 180},
                            "A closed surface faces inward, with %s.", audited_mesh_triangles(job, inward.count));
}
