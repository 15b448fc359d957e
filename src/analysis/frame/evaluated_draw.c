#include "analysis/frame/evaluated_draw.h"

#include <assert.h>
#include <stdlib.h>

#include "analysis/frame/tape_normals.h"

evaluated_draw evaluated_draw_of(const draw *d) { return (evaluated_draw){.draw = d, .arrays = vertex_arrays_of(d)}; }

void evaluated_draw_free(evaluated_draw *evaluated, gl_context *gl) {
    surface_destroy(evaluated->surface);
    vertex_arrays_free(gl, &evaluated->arrays);
    gl_forget(gl, evaluated->baked);
    image_destroy(evaluated->baked);
    free(evaluated->clip);
    free(evaluated->own_normals);
}

bool evaluated_draw_trace(evaluated_draw *evaluated, const camera *cam, error *err) {
    if (evaluated->surface && evaluated->draw->bindings.position.space != SPACE_VIEW)
        return true;
    surface_destroy(evaluated->surface);
    return (evaluated->surface = surface_create(evaluated->draw, cam, err));
}

bool evaluated_draw_place(evaluated_draw *evaluated, gl_context *gl, error *err) {
    assert(evaluated->surface);
    if (!surface_confirm(evaluated->surface, gl, &evaluated->arrays, err))
        return false;
    if (!evaluated->draw->detail.bake)
        return true;
    evaluated->with_map = *evaluated->draw;
    evaluated->with_map.detail.bake = 0;
    evaluated->with_map.detail.map.image = evaluated->baked = surface_bake_map(evaluated->surface, err);
    evaluated->draw = &evaluated->with_map;
    return evaluated->baked;
}

bool evaluated_draw_project(evaluated_draw *evaluated, gl_context *gl, const camera *cam, error *err) {
    const draw *d = evaluated->draw;
    size_t count = draw_vertex_count(d);
    if (!draw_is_users(d)) {
        evaluated->clip =
            camera_project(cam, draw_position_to_world(d, cam), evaluated_draw_positions(evaluated), count);
        return true;
    }
    evaluated->clip = NEW(vec4_array, count);
    evaluated->own_normals = d->bindings.normal.name ? NEW(vec4_array, count) : NULL;
    if (!draw_run(d, gl, cam, &evaluated->arrays, evaluated_draw_positions(evaluated), evaluated->clip,
                  evaluated->own_normals, err))
        return false;
    if (d->bindings.normal.nodes.pipeline)
        evaluated->own_normals = tape_normals_evaluate(&d->bindings.normal.nodes);
    return true;
}
