/* The call's position attribute becomes a mesh, whose normals are the stored ones or else those of its faces. That mesh
 * stands where a scene has its shape, so the reference can differentiate along it. The draw's world is the space that
 * the normal is lit in, and its position is gl_Position with the call's own projection undone. */
#include "draw/roles/bind_call.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"
#include "draw/roles/facing.h"
#include "draw/roles/fragment_coverage.h"
#include "draw/roles/winding.h"
#include "geometry/mesh/face_normals.h"
#include "geometry/mesh/weld.h"

/* Copies of a vertex whose faces meet at less than this, in degrees, lie on a seam and not on an edge. */
static const double SEAM_ANGLE = 35;

/* Not normalised, and smooth across seams. To free(). */
static dvec3 *normals_from_faces(const mesh *m) {
    const indexed_triangles triangles = mesh_triangles(m);
    dvec3 *sums = face_normal_sums(&triangles, DMAT3_IDENTITY, NULL, WEIGHTING_MAX);
    size_t place_count;
    uint32_t *places =
        weld_vertices(&(weld_request){triangles.positions, m->vertex_count, .tolerance = WELD_COMPUTED}, &place_count);
    dvec3 *welded = NEW(dvec3, place_count);
    for (size_t i = 0; i < m->vertex_count; i++)
        welded[places[i]] = dvec3_add(welded[places[i]], sums[i]);
    for (size_t i = 0; i < m->vertex_count; i++)
        if (dvec3_angle(welded[places[i]], sums[i]) < SEAM_ANGLE)
            sums[i] = welded[places[i]];
    free(welded);
    free(places);
    return sums;
}

static void fill_normals(mesh *m, const stream *stored) {
    dvec3 *sums = NULL;
    for (uint32_t i = 0; i < m->vertex_count; i++) {
        dvec3 normal = stored ? dvec3_normalize(stream_vector(stored, (instance_vertex){0, i})) : (dvec3){NAN, 0, 0};
        if (!dvec3_is_finite(normal)) {
            if (!sums)
                sums = normals_from_faces(m);
            normal = dvec3_normalize(sums[i]);
        }
        dvec3_store(m->vertices[i].normal, dvec3_is_finite(normal) ? normal : (dvec3){0, 0, 1});
    }
    free(sums);
}

/* With no attribute for the position, the mesh is as it is drawn. */
static void fill_drawn_positions(mesh *m, const roles *found) {
    vertex_query *queries = NEW(vertex_query, m->vertex_count);
    for (uint32_t i = 0; i < m->vertex_count; i++)
        queries[i].at.vertex = i;
    float *clip = pipeline_at_vertices(&found->pipeline, found->pipeline.clip, 4, queries, m->vertex_count);
    dmat3 from_clip = found->candidates->from_clip;
    dmat3 undo = dmat3_inverse(roles_object_to_space(found, from_clip));
    for (size_t i = 0; i < m->vertex_count; i++)
        dvec3_store(m->vertices[i].position, dmat3_apply(dmat3_mul(undo, from_clip),
                                                         clip_coordinates(clip + 4 * i, found->sampling.perspective)));
    free(clip);
    free(queries);
}

/* Where all the faces at each vertex lie in one plane, the normals made of them are no estimates. */
static bool is_faceted(const mesh *m) {
    const indexed_triangles triangles = mesh_triangles(m);
    bool flat = true;
    for (size_t i = 0; flat && i < 3 * m->triangle_count; i++)
        flat = dvec3_angle(face_area_vector(face_edges_of(&triangles, i / 3, &DMAT3_IDENTITY)),
                           dvec3_load(m->vertices[m->indices[i]].normal)) < 0.01;
    return flat;
}

/* The shape gives 1 for a fourth component, so it cannot stand in for an attribute that keeps data there. */
static bool ends_in_one(const stream *from) {
    bool ones = true;
    for (uint32_t i = 0; ones && i < from->count; i++)
        ones = stream_component(from, (instance_vertex){0, i}, 3) == 1;
    return ones;
}

/* Nor can its unit normals stand in for longer or shorter ones. */
static bool is_all_unit(const stream *from) {
    bool unit = true;
    for (uint32_t i = 0; unit && i < from->count; i++)
        unit = fabs(dvec3_length(stream_vector(from, (instance_vertex){0, i})) - 1) < STORED_LENGTH_SLACK;
    return unit;
}

/* The sign of the volume that a small corner of the first site has, as that instance draws it. */
static double handedness_of(const float *clip, bool perspective) {
    const dvec3 origin = clip_coordinates(clip, perspective);
    return dmat3_determinant((dmat3){dvec3_sub(clip_coordinates(clip + 4, perspective), origin),
                                     dvec3_sub(clip_coordinates(clip + 8, perspective), origin),
                                     dvec3_sub(clip_coordinates(clip + 12, perspective), origin)});
}

/* For each instance, whether it is mirrored beside most of the others; NULL if none is. Where the winding says which
 * side is lit, such an instance really is inside out. */
static bool *find_mirrored_instances(const roles *found) {
    const sampling *s = &found->sampling;
    const size_t count = found->pipeline.draw->instance_count;
    if (count < 2 || found->one_sided || !s->normal || !s->position)
        return NULL;
    const uint32_t *corners = s->sites->corners;
    const double size = dvec3_distance(stream_vector(s->position, (instance_vertex){0, corners[0]}),
                                       stream_vector(s->position, (instance_vertex){0, corners[1]}));
    vertex_query *queries = NEW(vertex_query, 4 * count);
    for (uint32_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 3; k++)
            queries[4 * (size_t)i + k].at = (instance_vertex){i, corners[k]};
        queries[4 * (size_t)i + 3] = (vertex_query){
            {i, corners[0]}, s->position, corners[0], dvec3_scale(sampling_rest_face(s, s->position, 0), size)};
    }
    float *clip = pipeline_at_vertices(&found->pipeline, found->pipeline.clip, 4, queries, 4 * count);
    const dmat3 from_clip = found->candidates->from_clip;
    const double usual = facing_mirroring(found, from_clip) * sign_of(dmat3_determinant(from_clip));
    bool *mirrored = NEW(bool, count), any = false;
    for (size_t i = 0; i < count; i++)
        any |= mirrored[i] = usual * handedness_of(clip + 16 * i, s->perspective) < 0;
    free(clip);
    free(queries);
    if (!any)
        free(mirrored);
    return any ? mirrored : NULL;
}

rest_mesh rest_mesh_create(const roles *found) {
    const gpu_draw *d = found->pipeline.draw;
    const sampling *s = &found->sampling;
    mesh *m = mesh_create(d->vertex_count, d->triangle_count);
    memcpy(m->indices, d->indices, d->triangle_count * sizeof(uint32_t[3]));
    m->parts->has_uvs = s->uv;
    m->parts->cut_out = coverage_is_cut_out(&found->pipeline);
    for (uint32_t i = 0; s->position && i < d->vertex_count; i++) {
        dvec3_store(m->vertices[i].position, stream_vector(s->position, (instance_vertex){0, i}));
        for (size_t k = 0; s->uv && k < 2; k++)
            m->vertices[i].uv[k] = (float)stream_component(s->uv, (instance_vertex){0, i}, k);
    }
    if (!s->position)
        fill_drawn_positions(m, found);
    fill_normals(m, s->normal);
    winding_follow_normals(m, found);
    rest_mesh rest = {shape_from_mesh(m), NEW(stream, d->stream_count), find_mirrored_instances(found)};
    rest.base->normals_from_faces = !s->normal && !(s->position && is_faceted(m));
    shape_repeat(rest.base, d->instance_count);
    for (size_t i = 0; i < d->stream_count; i++) {
        const stream *from = &d->streams[i];
        rest.streams[i] = *from;
        if (from == s->position && ends_in_one(from))
            rest.streams[i].source = SOURCE_POSITION;
        else if (from == s->normal && ends_in_one(from) && is_all_unit(from))
            rest.streams[i].source = SOURCE_NORMAL;
        else if (from == s->uv && s->position)
            rest.streams[i].source = SOURCE_UV;
    }
    return rest;
}

void rest_mesh_free(rest_mesh *rest) {
    shape_destroy(rest->base);
    free(rest->streams);
    free(rest->mirrored_instances);
}

/* With the translation of the uniform that it is, if any, by which a normal with a w of 1 can be recognised. */
static affine find_transform(const roles *found, dmat3 linear) {
    const uniforms *values = &found->pipeline.draw->values;
    for (const uniform *each = values->list.items; each < values->list.items + values->list.count; each++) {
        if (each->count != 16)
            continue;
        dmat3 own = matrix_linear_part(each, false);
        double apart =
            dvec3_distance(own.x, linear.x) + dvec3_distance(own.y, linear.y) + dvec3_distance(own.z, linear.z);
        dvec3 offset = {each->numbers[12], each->numbers[13], each->numbers[14]};
        if (apart < 1e-4 * dvec3_length(linear.x) && dvec3_length(offset) > 0)
            return (affine){linear, offset};
    }
    return (affine){linear, {0, 0, 0}};
}

normal_binding bind_normal(const roles *found, const normal_candidate *candidate, const char *output) {
    normal_binding bound = {.name = output,
                            .is_detail = candidate->is_detail,
                            .space = SPACE_WORLD,
                            .to_space =
                                dmat3_scale(DMAT3_IDENTITY, candidate->sign * (output ? candidate->output_sign : 1))};
    if (!output)
        bound.nodes = (tape_normal){&found->pipeline, candidate->vector->refs, candidate->vector->in_fragment,
                                    candidate->faceted};
    return bound;
}

draw bind_call(const roles *found, const rest_mesh *rest, const normal_candidate *candidate, const char *name) {
    const gpu_draw *raw = found->pipeline.draw;
    draw d = draw_default(name, rest->base);
    d.instance_count = raw->instance_count;
    d.transform = find_transform(found, roles_object_to_space(found, candidate->from_clip));
    d.mirrored_instances = rest->mirrored_instances;
    d.vertex = raw->vertex;
    d.fragment = raw->fragment;
    d.streams = rest->streams;
    d.stream_count = raw->stream_count;
    d.values = raw->values;
    d.bindings.position =
        (position_binding){"gl_Position", SPACE_WORLD, found->sampling.perspective, {candidate->from_clip, {0, 0, 0}}};
    d.bindings.normal = bind_normal(found, candidate, candidate->output);
    return d;
}

/* The columns of `from_clip` are what a step to the right edge of the screen, to its top, and ahead are in the space.
 */
camera_spec bind_camera(const roles *found, const normal_candidate *candidate) {
    bool perspective = found->sampling.perspective;
    dvec3 ahead = candidate->from_clip.z, up = dvec3_reject(candidate->from_clip.y, dvec3_normalize(ahead));
    double half_height = dvec3_length(up);
    return (camera_spec){.placed = true,
                         .target = dvec3_normalize(ahead),
                         .up = dvec3_normalize(up),
                         .has_target = true,
                         .fov = 2 * DEGREES_PER_RADIAN * atan2(half_height, dvec3_length(ahead)),
                         .height = perspective ? 0 : 2 * half_height,
                         .aspect = dvec3_length(candidate->from_clip.x) / half_height};
}
