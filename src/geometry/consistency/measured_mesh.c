#include "geometry/consistency/measured_mesh.h"

#include <float.h>
#include <stdlib.h>

#include "base/thresholds/consistency.h"
#include "geometry/consistency/connected_pieces.h"
#include "geometry/consistency/foliage_cards.h"
#include "geometry/consistency/skirts.h"
#include "geometry/consistency/warped_polygons.h"

/* Rounding can turn a face that is fewer steps of its grid high by more than 10°. */
#define STEPS_IN_A_FACE 4

/* Whether every coordinate is a multiple of the power of ten that is nearest to `step`, as a text format leaves it. */
static bool is_rounded_to_decimals(const model_mesh *part, double step) {
    const double unit = pow(10, round(log10(step)));
    bool is_rounded = true;
    for (size_t i = 0; is_rounded && i < 3 * part->vertex_count; i++) {
        const double units = (double)part->positions[i / 3][i % 3] / unit;
        is_rounded = fabs(units - round(units)) < 0.01;
    }
    return is_rounded;
}

/* Draco rounds positions to a grid, of 10 bits at the coarsest, and so do few decimals. No edge is shorter along an
 * axis than its step. On a regular mesh that bound is the mesh's own spacing, so an edge of the mean length is always
 * left reliable. */
static double rounding_step(const measured_mesh *m) {
    size_t corner_count = 3 * m->part->triangle_count;
    double step = m->links.extent / 1024, total = 0;
    for (size_t corner = 0; corner < corner_count; corner++) {
        dvec3 edge = measured_edge(m, corner);
        const double apart[3] = {fabs(edge.x), fabs(edge.y), fabs(edge.z)};
        for (size_t c = 0; c < 3; c++)
            if (apart[c] > 0 && apart[c] < step)
                step = apart[c];
        total += dvec3_length(edge);
    }
    if (!m->part->file_compressed && !is_rounded_to_decimals(m->part, step))
        return 0;
    return fmin(step, total / (double)corner_count / (4 * STEPS_IN_A_FACE));
}

static measured_face measure_face(const dvec3 p[3], double extent, double step) {
    dvec3 across = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
    double longest = fmax(dvec3_distance(p[0], p[1]), fmax(dvec3_distance(p[1], p[2]), dvec3_distance(p[2], p[0])));
    double twice_area = dvec3_length(across), height = twice_area / longest;
    measured_face face = {0};
    if (!(height > (double)FLT_EPSILON * longest && isfinite(height)))
        return face;
    dvec3_store(face.normal, dvec3_scale(across, 1 / twice_area));
    face.area = (float)fmin(fmax(twice_area / 2, FLT_MIN), FLT_MAX);
    /* Text formats and quantised meshes keep about four digits of the whole, which is enough to turn a sliver over. */
    bool sliver = height < 0.05 * longest && height < 2e-4 * extent;
    face.reliable = !sliver && height > STEPS_IN_A_FACE * step && height > 8 * (double)FLT_EPSILON * dvec3_length(p[0]);
    return face;
}

static void measure_faces(measured_mesh *m) {
    const double step = rounding_step(m);
    for (size_t t = 0; t < m->part->triangle_count; t++) {
        dvec3 positions[3];
        measured_corners(m, t, positions);
        m->faces[t] = measure_face(positions, m->links.extent, step);
        m->area += (double)m->faces[t].area;
        for (size_t c = 0; c < 3; c++)
            m->drawn[m->part->indices[3 * t + c]] |= m->faces[t].area > 0;
    }
}

measured_mesh measured_mesh_create(const model_mesh *part, bool alone) {
    measured_mesh made = {.part = part,
                          .alone = alone,
                          .faces = NEW(measured_face, part->triangle_count),
                          .drawn = NEW(bool, part->vertex_count),
                          .off_polygon = NEW(float, part->vertex_count),
                          .links = topology_of(part)};
    measure_faces(&made);
    pieces_find(&made);
    skirts_find(&made);
    foliage_cards_find(&made);
    warped_polygons_measure(&made);
    return made;
}

void measured_mesh_free(measured_mesh *m) {
    free(m->faces);
    free(m->drawn);
    free(m->off_polygon);
    free(m->pieces.items);
    free(m->by_piece);
    topology_free(&m->links);
    *m = (measured_mesh){0};
}

bool portion_is_notable(const measured_mesh *m, mesh_portion portion) {
    return (portion.area / m->area + portion.count / (double)m->part->triangle_count) / 2 > NOTABLE_SHARE_OF_MESH;
}
