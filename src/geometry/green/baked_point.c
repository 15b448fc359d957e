#include "geometry/green/baked_point.h"

#include "base/measure/pick.h"
#include "geometry/mesh/face_normals.h"
#include "geometry/mesh/mikktspace.h"

enum { FACE_SAMPLES = 12000, MOST_SAMPLES_OF_A_FACE = 64, FEWEST_SAMPLES = 96 };

baked_point baked_point_at(const map_texels *map, const model_mesh *part, size_t triangle, const double weights[3]) {
    dvec3 positions[3], normal = {0, 0, 0}, tangent = {0, 0, 0};
    dvec2 uvs[3], uv = {0, 0};
    for (size_t c = 0; c < 3; c++) {
        uint32_t vertex = part->indices[3 * triangle + c];
        positions[c] = dvec3_load(part->positions[vertex]);
        uvs[c] = map_uv(part, 3 * triangle + c);
        uv = (dvec2){uv.x + weights[c] * uvs[c].x, uv.y + weights[c] * uvs[c].y};
        normal = dvec3_add_scaled(normal, dvec3_load(part->normals[vertex]), weights[c]);
        if (part->tangents)
            tangent = dvec3_add_scaled(tangent, dvec3_load(part->tangents[vertex]), weights[c]);
    }
    uv_gradient gradient = uv_gradient_of(positions, uvs);
    baked_point point = {
        .normal = dvec3_normalize(normal), .texel = {NAN, NAN, NAN}, triangle, {weights[0], weights[1], weights[2]}};
    point.face =
        dvec3_normalize(dvec3_cross(dvec3_sub(positions[1], positions[0]), dvec3_sub(positions[2], positions[0])));
    tangent = dvec3_angle(tangent, gradient.along_u) < 60 && part->tangents ? tangent : gradient.along_u;
    point.tangent = dvec3_normalize(dvec3_reject(tangent, point.normal));
    point.bitangent = dvec3_scale(dvec3_cross(point.normal, point.tangent), gradient.area < 0 ? -1 : 1);
    if (gradient.area == 0 || !(fabs(uv.x) + fabs(uv.y) < 1e5) || !(dvec3_dot(point.normal, point.face) > 0.2))
        return point;
    const image_wrap *wrap = part->material->normal.wrap;
    int width = map->picture->width, height = map->picture->height;
    point.texel = dvec3_normalize(map_normal(map, image_wrap_texel(floor(uv.x * width), width, wrap[0]),
                                             image_wrap_texel(floor((1 - uv.y) * height), height, wrap[1])));
    return point;
}

static baked_point spread_point(const map_texels *map, const model_mesh *part, size_t triangle, size_t number) {
    const dvec2 at = pick_in_triangle(number);
    return baked_point_at(map, part, triangle, (const double[]){at.x, at.y, 1 - at.x - at.y});
}

void baked_points_visit(const map_texels *map, const model_mesh *part, baked_point_visitor *visit, void *context) {
    size_t count = part->triangle_count, each = 1 + FACE_SAMPLES / (count + 1);
    for (size_t t = 0; t < count; t += 1 + count / FACE_SAMPLES) {
        for (size_t i = 0; i < each && i < MOST_SAMPLES_OF_A_FACE; i++) {
            const baked_point point = spread_point(map, part, t, t + i);
            visit(context, &point);
        }
    }
}

static double area_of(const model_mesh *part, size_t triangle) {
    const indexed_triangles triangles = {
        part->indices, part->triangle_count, part->vertex_count, {(const float *)part->positions, 3}};
    const double area = dvec3_length(face_area_vector(face_edges_of(&triangles, triangle, &DMAT3_IDENTITY)));
    return isfinite(area) ? area : 0;
}

void baked_points_visit_by_area(const map_texels *map, const model_mesh *part, baked_point_visitor *visit,
                                void *context) {
    double whole = 0, passed = 0;
    for (size_t t = 0; t < part->triangle_count; t++)
        whole += area_of(part, t);
    const double count = fmin(FACE_SAMPLES, MOST_SAMPLES_OF_A_FACE * (double)part->triangle_count);
    for (size_t t = 0, number = 0; t < part->triangle_count; t++) {
        for (passed += area_of(part, t); (double)number + 0.5 < passed / whole * count; number++) {
            const baked_point point = spread_point(map, part, t, number);
            visit(context, &point);
        }
    }
}

void bake_sums_add(bake_sums *sums, const baked_point *point, dvec3 direction) {
    double across[2] = {dvec3_dot(direction, point->tangent), dvec3_dot(direction, point->bitangent)};
    double texel[2] = {point->texel.x, point->texel.y};
    if (!isfinite(across[0] + across[1] + texel[0]))
        return;
    sums->count++;
    for (size_t c = 0; c < 2; c++) {
        sums->together[c] += across[c] * texel[c];
        sums->of_direction[c] += across[c] * across[c];
        sums->of_map[c] += texel[c] * texel[c];
    }
}

double bake_sums_correlation(const bake_sums *sums, size_t axis) {
    bool bent = sums->of_direction[axis] > 1e-3 * (double)sums->count && sums->count >= FEWEST_SAMPLES;
    return bent && sums->of_map[axis] > 0 ? sums->together[axis] / sqrt(sums->of_direction[axis] * sums->of_map[axis])
                                          : 0;
}
