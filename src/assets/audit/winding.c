/* Reports the faces that are wound against their surface, and the solids that face inward. */
#include <stdlib.h>

#include "assets/audit/audited_mesh.h"
#include "geometry/consistency/face_sides.h"

void winding_check(const audited_mesh *job) {
    bool double_sided = job->part->material->double_sided, severe = false;
    uint8_t *own = face_sides_classify(&job->mesh);
    fault_count flipped = {0}, inward = {0};
    for (size_t t = 0; t < job->part->triangle_count; t++) {
        unsigned side = job->sides && job->sides[t] & SIDE_KNOWN ? job->sides[t] : own[t];
        if (side & SIDE_INWARD)
            audited_mesh_mark(job, FINDING_INSIDE_OUT, t, 180, &inward);
        if (!(side & SIDE_TURNED) || !job->mesh.faces[t].reliable || job->mesh.faces[t].bent ||
            job->marks->triangles[t] >> FINDING_NORMALS_INVERTED & 1)
            continue;
        audited_mesh_mark(job, FINDING_FACES_FLIPPED, t, 180, &flipped);
        severe |= side & SIDE_CLEARLY && (side & SIDE_CLOSED || !double_sided);
    }
    free(own);
    if (flipped.count)
        audited_mesh_report(
            job,
            (finding){FINDING_FACES_FLIPPED, severe ? SEVERITY_ERROR : SEVERITY_WARNING, flipped.count, .degrees = 180},
            "The winding of %s runs against the rest of their surface%s.", audited_mesh_triangles(job, flipped.count),
            double_sided ? ", which only its double-sided material hides"
                         : ", so they vanish when back faces are culled");
    if (inward.count)
        audited_mesh_report(job, (finding){FINDING_INSIDE_OUT, SEVERITY_WARNING, inward.count, .degrees = 180},
                            "A closed surface faces inward, with %s.", audited_mesh_triangles(job, inward.count));
}
