#include "geometry/model/complete_attributes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/mesh/distinct_rows.h"
#include "geometry/mesh/face_normals.h"
#include "geometry/mesh/fans.h"
#include "geometry/mesh/mikktspace.h"
#include "geometry/mesh/weld.h"

#define CREASE_COSINE 0.5

/* Beyond this many faces round a point, the rest are left out of its mean, so that a fan cannot take quadratic time. */
enum { MOST_FACES_SMOOTHED = 256 };

/* `groups`, unless NULL, gets the smoothing group of each triangle that is kept. */
static mesh *copy_stored(const model_mesh *stored, uint32_t *groups) {
    mesh *geometry = mesh_create(stored->vertex_count, stored->triangle_count);
    uv_transform transform = model_leading_texture(stored->material)->transform;
    for (size_t i = 0; i < stored->vertex_count; i++) {
        mesh_vertex *vertex = &geometry->vertices[i];
        memcpy(vertex->position, stored->positions[i], sizeof vertex->position);
        if (stored->normals)
            dvec3_store(vertex->normal, dvec3_normalize(dvec3_load(stored->normals[i])));
        else
            vertex->normal[0] = NAN;
        dvec2 uv = stored->uvs ? uv_transform_apply(transform, stored->uvs[i]) : (dvec2){0, 0};
        vertex->uv[0] = isfinite((float)uv.x) ? (float)uv.x : 0;
        vertex->uv[1] = isfinite((float)uv.y) ? (float)uv.y : 0;
        if (stored->tangents && stored->normals)
            memcpy(vertex->tangent, stored->tangents[i], sizeof vertex->tangent);
    }
    geometry->triangle_count = 0;
    for (const uint32_t *corners = stored->indices; corners < stored->indices + 3 * stored->triangle_count;
         corners += 3) {
        bool finite = true;
        for (size_t c = 0; c < 3; c++)
            finite &= dvec3_is_finite(dvec3_load(stored->positions[corners[c]]));
        if (finite && groups)
            groups[geometry->triangle_count] = stored->smoothing_groups[(corners - stored->indices) / 3];
        if (finite)
            memcpy(&geometry->indices[3 * geometry->triangle_count++], corners, 3 * sizeof *corners);
    }
    return geometry;
}

/* Gives each corner its value, at `offset` in its vertex, splitting vertices whose corners differ. */
static void set_by_corner(mesh *geometry, uint32_t **origins, const void *values, size_t offset, size_t size) {
    size_t count = 3 * geometry->triangle_count, row_size = sizeof(uint32_t) + size;
    char *rows = memory_new(count, row_size);
    for (size_t i = 0; i < count; i++)
        memcpy(mempcpy(rows + i * row_size, &geometry->indices[i], sizeof(uint32_t)), (const char *)values + i * size,
               size);
    uint32_t *ids = NEW(uint32_t, count);
    geometry->vertex_count = distinct_rows(rows, count, row_size, ids);
    free(rows);
    mesh_vertex *vertices = NEW(mesh_vertex, geometry->vertex_count);
    uint32_t *new_origins = NEW(uint32_t, geometry->vertex_count);
    for (size_t i = 0; i < count; i++) {
        vertices[ids[i]] = geometry->vertices[geometry->indices[i]];
        new_origins[ids[i]] = *origins ? (*origins)[geometry->indices[i]] : geometry->indices[i];
        memcpy((char *)&vertices[ids[i]] + offset, (const char *)values + i * size, size);
    }
    free(geometry->vertices);
    free(geometry->indices);
    free(*origins);
    *origins = new_origins;
    geometry->vertices = vertices;
    geometry->indices = ids;
}

/* What the normal at any corner is made from. */
typedef struct {
    uint32_t *point_of_vertex;
    fan_corners fans;
    float (*normals)[3];    /* by triangle: unit, or zero with no area */
    float *angles;          /* by corner */
    const uint32_t *groups; /* by triangle, or NULL */
} measured_faces;

static face_edges face_from(const mesh *geometry, size_t corner) {
    const mesh_vertex *vertices = geometry->vertices;
    return face_edges_between(dvec3_load(vertices[geometry->indices[corner]].position),
                              dvec3_load(vertices[geometry->indices[corner_next(corner)]].position),
                              dvec3_load(vertices[geometry->indices[corner_previous(corner)]].position));
}

static measured_faces measure_faces(const mesh *geometry, const uint32_t *groups) {
    size_t count = geometry->triangle_count, point_count;
    const weld_request request = {VERTEX_FLOATS(geometry->vertices, position), geometry->vertex_count,
                                  .tolerance = WELD_EXACT};
    uint32_t *points = weld_vertices(&request, &point_count);
    measured_faces faces = {points, fans_list_corners(geometry->indices, count, points, point_count),
                            memory_new(count, sizeof *faces.normals), NEW(float, 3 * count), groups};
    for (size_t triangle = 0; triangle < count; triangle++) {
        dvec3 area = face_area_vector(face_from(geometry, 3 * triangle));
        if (!dvec3_is_finite(dvec3_normalize(area)))
            continue;
        dvec3_store(faces.normals[triangle], dvec3_normalize(area));
        for (size_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
            faces.angles[corner] =
                (float)(DEGREES_PER_RADIAN * face_corner_angle(face_from(geometry, corner), dvec3_length(area)));
    }
    return faces;
}

static dvec3 normal_from_faces(const measured_faces *faces, uint32_t vertex, size_t corner, bool flat) {
    dvec3 own = dvec3_load(faces->normals[corner / 3]), sum = {0, 0, 0};
    bool has_area = dvec3_dot(own, own) > 0;
    if (flat && has_area)
        return own;
    uint32_t point = faces->point_of_vertex[vertex], begin = faces->fans.first[point],
             end = faces->fans.first[point + 1];
    if (end - begin > MOST_FACES_SMOOTHED)
        begin = end - MOST_FACES_SMOOTHED;
    for (uint32_t i = end; i > begin; i--) {
        uint32_t other = faces->fans.corners[i - 1];
        dvec3 beside = dvec3_load(faces->normals[other / 3]);
        bool smoothed = faces->groups ? faces->groups[other / 3] == faces->groups[corner / 3]
                                      : dvec3_dot(own, beside) > CREASE_COSINE;
        if (!has_area || smoothed)
            sum = dvec3_add_scaled(sum, beside, faces->angles[other]);
    }
    return dvec3_dot(sum, sum) > 0 ? dvec3_normalize(sum) : has_area ? own : (dvec3){0, 0, 1};
}

static void complete_normals(mesh *geometry, bool flat, const uint32_t *groups, uint32_t **origins) {
    size_t count = 3 * geometry->triangle_count, valid = 0;
    while (valid < count && dvec3_is_finite(dvec3_load(geometry->vertices[geometry->indices[valid]].normal)))
        valid++;
    if (valid == count)
        return;
    measured_faces faces = measure_faces(geometry, groups);
    float(*normals)[3] = memory_new(count, sizeof *normals);
    for (size_t corner = 0; corner < count; corner++) {
        uint32_t vertex = geometry->indices[corner];
        dvec3 stored = dvec3_load(geometry->vertices[vertex].normal);
        dvec3_store(normals[corner],
                    dvec3_is_finite(stored) ? stored : normal_from_faces(&faces, vertex, corner, flat));
    }
    free(faces.point_of_vertex);
    free(faces.fans.first);
    free(faces.fans.corners);
    free(faces.normals);
    free(faces.angles);
    set_by_corner(geometry, origins, normals, offsetof(mesh_vertex, normal), sizeof *normals);
    free(normals);
}

/* A baker used the tangent as it is, so one that leans is not stood upright. */
static dvec3 supplied_tangent(const mesh_vertex *vertex) {
    dvec3 stored = dvec3_normalize(dvec3_load(vertex->tangent)),
          across = dvec3_reject(stored, dvec3_load(vertex->normal));
    return dvec3_length(across) > 1e-3 ? stored : (dvec3){NAN, NAN, NAN};
}

static void complete_tangents(mesh *geometry, uint32_t **origins) {
    size_t count = 3 * geometry->triangle_count;
    float(*tangents)[4] = memory_new(count, sizeof *tangents);
    for (size_t corner = 0; corner < count; corner++) {
        if (!dvec3_is_finite(supplied_tangent(&geometry->vertices[geometry->indices[corner]]))) {
            mikktspace_generate(geometry->vertices, geometry->vertex_count, geometry->indices, geometry->triangle_count,
                                tangents);
            break;
        }
    }
    for (size_t corner = 0; corner < count; corner++) {
        const mesh_vertex *vertex = &geometry->vertices[geometry->indices[corner]];
        dvec3 tangent = supplied_tangent(vertex);
        if (dvec3_is_finite(tangent)) {
            dvec3_store(tangents[corner], tangent);
            tangents[corner][3] = vertex->tangent[3] < 0 ? -1 : 1;
        }
    }
    set_by_corner(geometry, origins, tangents, offsetof(mesh_vertex, tangent), sizeof *tangents);
    free(tangents);
}

mesh *mesh_complete(const model_mesh *stored, bool flat, uint32_t **origins) {
    uint32_t *groups = stored->smoothing_groups ? NEW(uint32_t, stored->triangle_count) : NULL;
    mesh *geometry = copy_stored(stored, groups);
    *origins = NULL;
    complete_normals(geometry, flat, groups, origins);
    free(groups);
    complete_tangents(geometry, origins);
    return geometry;
}
