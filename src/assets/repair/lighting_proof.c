/* The truth is taken from the faces, which no repair moves. A right lit normal leaves its face by the surface's bend
 * and the map's detail, but evenly, to all sides. So a change that removes a real error lowers the mean square distance
 * from the faces by its own square, and one that undoes a bake raises it by as much. Their ratio is the `gain`. */
#include "assets/repair/lighting_proof.h"

#include "base/measure/pick.h"
#include "base/thresholds/assets.h"
#include "geometry/consistency/measured_mesh.h"

enum { MOST_TRIANGLES = 40000, ROWS = 3, SAMPLES = ROWS * (ROWS + 1) / 2 };

/* Means over one triangle. */
typedef struct {
    double before, after;  /* degrees */
    double gained, turned; /* squared distances between unit vectors */
} triangle_change;

static double squared_distance(dvec3 a, dvec3 b) { return dvec3_dot(dvec3_sub(a, b), dvec3_sub(a, b)); }

/* A face that is culled, or has no normal, is as wrong as can be. */
static dvec3 seen_from(const lit_surface *surface, dvec3 front, size_t triangle, const double weights[3]) {
    const dvec3 worst = dvec3_scale(front, -1);
    const bool is_back = dvec3_dot(lit_face_normal(surface->part, triangle), front) < 0;
    if (is_back && !surface->part->material->double_sided)
        return worst;
    const double reordered[3] = {weights[0], weights[is_back ? 2 : 1], weights[is_back ? 1 : 2]};
    const dvec3 normal = dvec3_scale(lit_normal(surface, triangle, reordered), is_back ? -1 : 1);
    return dvec3_is_finite(normal) ? normal : worst;
}

static triangle_change measure_triangle(const lit_surface *before, const lit_surface *after, size_t triangle) {
    const dvec3 face = lit_face_normal(after->part, triangle);
    triangle_change mean = {0};
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; row + column < ROWS; column++) {
            const double a = (row + 1.0 / 3) / ROWS, b = (column + 1.0 / 3) / ROWS, weights[3] = {a, b, 1 - a - b};
            const dvec3 was = seen_from(before, face, triangle, weights),
                        is = seen_from(after, face, triangle, weights);
            mean.before += dvec3_angle(was, face) / SAMPLES;
            mean.after += dvec3_angle(is, face) / SAMPLES;
            mean.gained += (squared_distance(was, face) - squared_distance(is, face)) / SAMPLES;
            mean.turned += squared_distance(was, is) / SAMPLES;
        }
    }
    return mean;
}

static bool differ(const float *a, const float *b) { return !(a[0] == b[0] && a[1] == b[1] && a[2] == b[2]); }

static bool is_changed(const model_mesh *before, const model_mesh *after, size_t triangle) {
    bool changed = false;
    for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const uint32_t was = before->indices[corner], is = after->indices[corner];
        changed |= differ(before->positions[was], after->positions[is]) ||
                   (before->normals && differ(before->normals[was], after->normals[is])) ||
                   (before->tangents && differ(before->tangents[was], after->tangents[is]));
    }
    return changed;
}

static double area_of(const model_mesh *part, size_t triangle) {
    dvec3 p[3];
    for (size_t c = 0; c < 3; c++)
        p[c] = dvec3_load(part->positions[part->indices[3 * triangle + c]]);
    return dvec3_length(dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]))) / 2;
}

lighting_change lighting_change_measure(const lit_surface *before, const lit_surface *after) {
    const size_t count = after->part->triangle_count;
    const double least_turn = pow(LEAST_CHANGE_DEGREES / DEGREES_PER_RADIAN, 2);
    triangle_change sum = {0};
    double changed = 0, harmed = 0;
    for (size_t i = 0, measured = 0; i < count && measured < MOST_TRIANGLES; i++) {
        const size_t t = pick_scattered(i, count);
        const double area = is_changed(before->part, after->part, t) ? area_of(after->part, t) : 0;
        if (!(area > 0))
            continue;
        measured++;
        const triangle_change each = measure_triangle(before, after, t);
        if (!(each.turned > least_turn))
            continue;
        changed += area;
        harmed += each.after > each.before + HARM_DEGREES ? area : 0;
        sum = (triangle_change){sum.before + area * each.before, sum.after + area * each.after,
                                sum.gained + area * each.gained, sum.turned + area * each.turned};
    }
    return (lighting_change){sum.before / changed, sum.after / changed, sum.gained / sum.turned, harmed / changed};
}

bool lighting_change_is_better(lighting_change change) {
    return change.gain > CLEAR_GAIN && change.harmed <= MOST_HARMED_SHARE;
}

bool lighting_change_is_harmless(lighting_change change) {
    return isnan(change.gain) || (change.gain > -CLEAR_GAIN && change.harmed <= MOST_HARMED_SHARE);
}
