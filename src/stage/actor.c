#include "stage/actor.h"

#include <assert.h>
#include <stdlib.h>

actor actor_of(const draw *d) { return (actor){.draw = d, .arrays = vertex_arrays_of(d)}; }

void actor_free(actor *a, gl_context *gl) {
    surface_destroy(a->surface);
    vertex_arrays_free(gl, &a->arrays);
    gl_forget(gl, a->baked);
    image_destroy(a->baked);
    free(a->clip);
    free(a->own_normals);
}

bool actor_survey(actor *a, const camera *lens, error *err) {
    if (a->surface && a->draw->position.space != SPACE_VIEW)
        return true;
    surface_destroy(a->surface);
    return (a->surface = surface_create(a->draw, lens, err));
}

bool actor_place(actor *a, gl_context *gl, error *err) {
    assert(a->surface);
    if (!surface_confirm(a->surface, gl, &a->arrays, err))
        return false;
    if (!a->draw->detail.bake)
        return true;
    a->with_map = *a->draw;
    a->with_map.detail.bake = 0;
    a->with_map.detail.map.image = a->baked = surface_bake_map(a->surface, err);
    a->draw = &a->with_map;
    return a->baked;
}

bool actor_project(actor *a, gl_context *gl, const camera *lens, error *err) {
    const draw *d = a->draw;
    size_t count = draw_vertex_count(d);
    if (!draw_is_users(d)) {
        a->clip = camera_project(lens, draw_position_to_world(d, lens), actor_positions(a), count);
        return true;
    }
    a->clip = NEW(vec4_array, count);
    a->own_normals = d->normal.name ? NEW(vec4_array, count) : NULL;
    return draw_run(d, gl, lens, &a->arrays, actor_positions(a), a->clip, a->own_normals, err);
}
