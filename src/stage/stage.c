#include "stage/stage.h"

#include <stdlib.h>

#include "base/timing.h"
#include "stage/framing.h"

enum { LONGEST_ANTIALIASED_SIDE = 4096 };

static bool find_surfaces(stage *s, error *err) {
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++)
        if (!actor_survey(a, &s->lens, err))
            return false;
    return true;
}

static void aim_camera(stage *s) {
    s->bounds = framing_find_bounds(s);
    s->lens = framing_choose_camera(s);
}

stage *stage_load(const setting *what, const draw *const *draws, size_t count, error *err) {
    stage *s = NEW(stage, 1);
    *s = (stage){.setting = what, .actors = NEW(actor, count), .actor_count = count};
    for (size_t i = 0, parts = 0; i < count; parts += draws[i++]->base->mesh->part_count) {
        s->actors[i] = actor_of(draws[i]);
        s->actors[i].first_part = parts;
    }
    aim_camera(s);
    bool ok = find_surfaces(s, err);
    if (ok && !what->camera.placed) {
        aim_camera(s);
        ok = find_surfaces(s, err);
    }
    timing_mark("vertex-reference");
    if (ok)
        return s;
    stage_destroy(s);
    return NULL;
}

static raster *rasterise(const stage *s, int magnification, error *err) {
    raster_mesh *meshes = NEW(raster_mesh, s->actor_count);
    for (size_t i = 0; i < s->actor_count; i++)
        meshes[i] = (raster_mesh){s->actors[i].draw->base->mesh, (const vec4_array *)s->actors[i].clip,
                                  s->actors[i].draw->fragment != NULL};
    raster *drawn = raster_create(s->gl, meshes, s->actor_count, magnification * s->setting->width,
                                  magnification * s->setting->height, false, err);
    free(meshes);
    return drawn;
}

static void find_reference(void *context) {
    stage *s = context;
    const raster *drawn = s->pixels;
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        for (size_t part = 0; part < a->draw->base->mesh->part_count; part++) {
            size_t first = drawn->starts[a->first_part + part], count = drawn->starts[a->first_part + part + 1] - first;
            if (count && !surface_at_samples(a->surface, part, drawn->samples + first, count, s->want + first,
                                             s->excluded + first, &s->reference_error))
                return;
        }
    }
}

/* The driver compiles on one core, so the oracle has the others meanwhile, unless it needs GL itself. */
static void start_reference(stage *s) {
    s->want = memory_new(s->pixels->count, sizeof *s->want);
    s->excluded = NEW(uint8_t, s->pixels->count);
    bool needs_gl = false;
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++)
        needs_gl |= surface_facts_of(a->surface)->on_gl;
    if (needs_gl)
        find_reference(s);
    else
        task_start(&s->reference, find_reference, s);
}

bool stage_draw(stage *s, gl_context *gl, bool antialiased, bool with_reference, error *err) {
    s->gl = gl;
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++)
        if (!actor_place(a, gl, err))
            return false;
    timing_mark("positions");
    s->bounds = framing_find_bounds(s);
    framing_fit_depth(s, &s->lens);
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++)
        if (!actor_project(a, gl, &s->lens, err))
            return false;
    int side = s->setting->width > s->setting->height ? s->setting->width : s->setting->height;
    int magnification = antialiased ? s->setting->antialias : 1;
    while (magnification > 1 && magnification * side > LONGEST_ANTIALIASED_SIDE)
        magnification--;
    if (!(s->pixels = rasterise(s, 1, err)))
        return false;
    if (with_reference)
        start_reference(s);
    bool ok = magnification == 1 || (s->fine = rasterise(s, magnification, err));
    timing_mark("raster");
    return ok;
}

bool stage_await_reference(stage *s, error *err) {
    task_wait(&s->reference);
    if (s->reference_error.kind)
        *err = s->reference_error;
    return !s->reference_error.kind;
}

void stage_destroy(stage *s) {
    if (!s)
        return;
    task_wait(&s->reference);
    ahead_destroy(s->ahead);
    raster_destroy(s->gl, s->pixels);
    raster_destroy(s->gl, s->fine);
    gl_forget_all(s->gl);
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++)
        actor_free(a, s->gl);
    free(s->actors);
    free(s->want);
    free(s->excluded);
    free(s);
}

dvec3 stage_vertex_position(const stage *s, const actor *a, size_t vertex) {
    return affine_apply(draw_position_to_world(a->draw, &s->lens), dvec3_load(actor_positions(a)[vertex]));
}

dvec3 stage_sample_position(const stage *s, const actor *a, const mesh_sample *seen) {
    const uint32_t *corners = &a->draw->base->mesh->indices[3 * (size_t)seen->triangle];
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    dvec3 position = {0};
    for (int k = 0; k < 3; k++)
        position = dvec3_add_scaled(position, stage_vertex_position(s, a, corners[k]), weights[k]);
    return position;
}
