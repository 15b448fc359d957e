/* Normals taken from the mesh's own triangles: differences whose step is the length of an edge. */
#include <stdlib.h>

#include "analysis/diagnose/mistake.h"
#include "geometry/mesh/face_normals.h"

/* The forms of the mistake are the first few of normal_weighting, which are those that engines use. */
enum { WEIGHT_COUNT = WEIGHTING_UNIFORM + 1 };

typedef struct face_means {
    dvec3 normals[MOST_PICKED][WEIGHT_COUNT];
    double edge; /* the mean length, before displacement */
} face_means;

/* Adds a triangle to the means at its corner `k`, and returns the length of its shortest edge from there. */
static double add_face(const picked_samples *picked, affine to_object, const uint32_t *corners, size_t k,
                       dvec3 *means) {
    const draw *d = picked->input->draw;
    vec4_array *positions = surface_facts_of(picked->input->surface)->positions;
    dvec3 edges[2];
    double shortest = INFINITY;
    for (size_t e = 0; e < 2; e++) {
        uint32_t from = corners[k], to = corners[(k + 1 + e) % 3];
        edges[e] = dmat3_apply(to_object.linear, dvec3_sub(dvec3_load(positions[to]), dvec3_load(positions[from])));
        shortest = fmin(shortest, dvec3_distance(dvec3_load(d->base->mesh->vertices[to].position),
                                                 dvec3_load(d->base->mesh->vertices[from].position)));
    }
    for (int weighting = 0; weighting < WEIGHT_COUNT; weighting++) {
        dvec3 at_corners[3];
        face_weighted_normals((face_edges){edges[0], edges[1]}, (normal_weighting)weighting, at_corners);
        means[weighting] = dvec3_add(means[weighting], at_corners[0]);
    }
    return shortest;
}

static void find_at_vertices(const picked_samples *picked, affine to_object, face_means *means) {
    const mesh *geometry = picked->input->draw->base->mesh;
    bool *is_picked = NEW(bool, geometry->vertex_count);
    for (size_t i = 0; i < picked->count; i++)
        is_picked[picked->items[i].index] = true;
    size_t edges = 0;
    for (size_t corner = 0; corner < 3 * geometry->triangle_count; corner++) {
        for (size_t i = 0; is_picked[geometry->indices[corner]] && i < picked->count; i++) {
            if (picked->items[i].index != geometry->indices[corner])
                continue;
            means->edge +=
                add_face(picked, to_object, &geometry->indices[corner - corner % 3], corner % 3, means->normals[i]);
            edges++;
        }
    }
    means->edge /= (double)edges;
    free(is_picked);
}

static const face_means *means_of(picked_samples *picked) {
    if (picked->faces)
        return picked->faces;
    face_means *means = picked->faces = ARENA_NEW(&picked->pool, face_means, 1);
    affine to_object = draw_position_to_object(picked->input->draw, picked->input->cam);
    if (picked->traits & AT_VERTICES)
        find_at_vertices(picked, to_object, means);
    for (size_t i = 0; i < picked->count && picked->traits & AT_PIXELS; i++)
        means->edge +=
            add_face(picked, to_object, sample_corners(picked->input, picked->items[i].index), 0, means->normals[i]) /
            (double)picked->count;
    return means;
}

static void from_faces(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    predicted->normal = means_of(picked)->normals[index][how->form];
}

static void add_edge(picked_samples *picked, const mistake_instance *how, cause *named, arena *pool) {
    (void)how, (void)pool;
    named->step = means_of(picked)->edge;
}

#define FIX "Use a finer mesh, or take the normal from the formula; `norma derive` writes that function."

const mistake face_mistakes[] = {
    {CAUSE_STEP_TOO_LARGE, PHASE_DIFFERENCES, AT_VERTICES | MAY_USE_FACES, from_faces, .form_count = WEIGHT_COUNT,
     .message = "The normals are means of the mesh's faces, which are too large for this surface.", .fix = FIX,
     .add_fields = add_edge},
    {CAUSE_STEP_TOO_LARGE, PHASE_DIFFERENCES, AT_PIXELS, from_faces,
     .message = "Each triangle has one normal, and the triangles are too large for this surface.", .fix = FIX,
     .add_fields = add_edge},
    {0}};
