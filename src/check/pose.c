#include "check/pose.h"

#include "figure/simplify.h"

static uint64_t mix(uint64_t digest, uint64_t bits) {
    digest = (digest ^ bits) * 0x9E3779B97F4A7C15u;
    return digest ^ digest >> 32;
}

uint64_t pose_digest(const stage *s) {
    uint64_t digest = mix(mix(0, (uint64_t)s->pixels->width), (uint64_t)s->pixels->height);
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        digest = mix(digest, a->draw->base->mesh->triangle_count);
        for (size_t i = 0; i < draw_vertex_count(a->draw); i++) {
            uint64_t halves[2];
            memcpy(halves, a->clip[i], sizeof halves);
            digest = mix(digest, halves[0] + 3 * halves[1]);
        }
    }
    return digest;
}

/* Adding the reach first makes the cast round to the nearest. NaN ends at the low end. */
static inline int32_t to_steps(double steps) {
    double raised = steps + MEASURED_REACH + 0.5;
    return (raised > 0 ? raised < 2 * MEASURED_REACH ? (int32_t)raised : 2 * MEASURED_REACH : 0) - MEASURED_REACH;
}

static void add_actor(measured_surface *copy, const stage *s, const actor *a, size_t first) {
    const mesh *geometry = a->draw->base->mesh;
    const vec4_array *positions = actor_positions(a);
    affine to_world = draw_position_to_world(a->draw, &s->lens);
    const affine in_steps = {dmat3_scale(to_world.linear, 1 / copy->step),
                             dvec3_scale(dvec3_sub(to_world.offset, copy->center), 1 / copy->step)};
    double sum = 0;
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        dvec3 point = affine_apply(in_steps, dvec3_load(positions[i]));
        memcpy(copy->positions[first + i], (int32_t[]){to_steps(point.x), to_steps(point.y), to_steps(point.z)},
               sizeof *copy->positions);
        sum += point.x + point.y + point.z;
    }
    for (size_t i = 0; i < geometry->triangle_count; i++) {
        const uint32_t *corners = &geometry->indices[3 * i];
        bool finite = true;
        for (int k = 0; k < 3; k++) {
            finite &= isfinite(sum) || dvec3_is_finite(dvec3_load(positions[corners[k]]));
            copy->triangles[copy->triangle_count][k] = (int32_t)(first + corners[k]);
        }
        copy->triangle_count += finite;
    }
}

measured_surface *pose_copy_surface(const stage *s, pose_vertices *vertices) {
    size_t vertex_count = 0, triangle_count = 0;
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        vertex_count += draw_vertex_count(a->draw);
        triangle_count += a->draw->base->mesh->triangle_count;
    }
    measured_surface *copy = measured_surface_create(vertex_count, triangle_count);
    copy->center = s->bounds.centre;
    copy->step = s->bounds.radius / MEASURED_REACH;
    copy->lens = s->lens;
    for (size_t i = 0, first = 0; i < s->actor_count; first += draw_vertex_count(s->actors[i++].draw))
        add_actor(copy, s, &s->actors[i], first);
    vertices->merged = simplify_surface(copy);
    vertices->count = copy->vertex_count;
    return copy;
}

measured_angles *pose_copy_angles(const trial *t, const pose_vertices *vertices) {
    const stage *s = t->stage;
    measured_angles *angles = measured_angles_create(s->pixels->width, s->pixels->height, vertices->count);
    for (size_t i = 0; i < s->pixels->count; i++)
        angles->pixels[s->pixels->samples[i].pixel] = measured_code(t->angles[i]);
    for (size_t index = 0, first = 0; index < s->actor_count; first += draw_vertex_count(s->actors[index++].draw)) {
        const float *own = t->vertex_angles ? t->vertex_angles[index] : NULL;
        for (size_t i = 0, count = own ? draw_vertex_count(s->actors[index].draw) : 0; i < count; i++) {
            int32_t *kept = &angles->vertices[vertices->merged ? (size_t)vertices->merged[first + i] : first + i];
            int32_t code = measured_code(own[i]);
            *kept = code > *kept ? code : *kept;
        }
    }
    return angles;
}
