#include "stage/stage.h"

#include <stdlib.h>

#include "base/limits.h"
#include "base/suggest.h"
#include "base/timing.h"
#include "stage/framing.h"

enum { LONGEST_ANTIALIASED_SIDE = 4096 };

/* A -u goes to every object, and may be unknown to all but one. */
static bool check_option_uniforms(const stage *s, error *err) {
    const named_values *given = &s->actors[0].object->spec->uniforms;
    for (const named_value *value = given->items; value < given->items + given->count; value++) {
        string_list declared = {0};
        bool known = !value->optional;
        for (size_t i = 0; i < s->actor_count; i++) {
            known |= object_declares(s->actors[i].object, value->name);
            object_list_uniforms(s->actors[i].object, &declared);
        }
        if (!known)
            error_write_at(err, value->at, "no object has a uniform '%s'; %s", value->name,
                           declared.count ? suggest(value->name, declared.items, declared.count).text : "remove it");
        free(declared.items);
        if (!known)
            return false;
    }
    return true;
}

static bool load_objects(stage *s, const scene_overrides *overrides, json_t *warnings, error *err) {
    size_t parts = 0, vertices = 0;
    for (size_t i = 0; i < s->actor_count; i++) {
        object *o = object_load(&s->setting->objects[i], overrides, warnings, err);
        s->actors[i] = (actor){.object = o, .first_part = parts};
        if (!o)
            return false;
        parts += o->base->mesh->part_count;
        vertices += o->arrays.count;
        if (vertices > LIMIT_VERTICES)
            return error_at(err, o->spec->shape.at, "this shape brings the scene to %zu vertices, past the limit of %d",
                            vertices, LIMIT_VERTICES);
    }
    return check_option_uniforms(s, err);
}

/* A whole shader's surface is in view space, so it is found again when the camera has moved. */
static bool find_surfaces(stage *s, error *err) {
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        if (a->surface && !object_has_shader(a->object))
            continue;
        surface_destroy(a->surface);
        if (!(a->surface = surface_create(a->object, &s->lens, err)))
            return false;
    }
    return true;
}

static void aim_camera(stage *s) {
    s->bounds = framing_find_bounds(s);
    s->lens = framing_choose_camera(s);
}

stage *stage_load(const setting *what, const scene_overrides *overrides, json_t *warnings, error *err) {
    stage *s = NEW(stage, 1);
    *s = (stage){.setting = what, .actors = NEW(actor, what->object_count), .actor_count = what->object_count};
    bool ok = load_objects(s, overrides, warnings, err);
    timing_mark("objects");
    if (ok) {
        aim_camera(s);
        ok = find_surfaces(s, err);
    }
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

static bool project(stage *s, actor *a, error *err) {
    object *o = a->object;
    if (!object_has_shader(o)) {
        a->clip = camera_project(&s->lens, object_output_to_world(o, &s->lens), actor_positions(a), o->arrays.count);
        return true;
    }
    a->clip = NEW(vec4_array, o->arrays.count);
    a->own_normals = o->judged ? NEW(vec4_array, o->arrays.count) : NULL;
    return object_run_own(o, s->gl, &s->lens, actor_positions(a), a->clip, a->own_normals, err);
}

static raster *rasterise(const stage *s, int magnification, error *err) {
    raster_mesh *meshes = NEW(raster_mesh, s->actor_count);
    for (size_t i = 0; i < s->actor_count; i++)
        meshes[i] = (raster_mesh){s->actors[i].object->base->mesh, (const vec4_array *)s->actors[i].clip};
    raster *drawn = raster_create(s->gl, meshes, s->actor_count, magnification * s->setting->width,
                                  magnification * s->setting->height, false, err);
    free(meshes);
    return drawn;
}

static void find_reference(void *context) {
    stage *s = context;
    const raster *drawn = s->pixels;
    for (const actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        for (size_t part = 0; part < a->object->base->mesh->part_count; part++) {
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
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        if (!surface_confirm(a->surface, gl, err) || !surface_bake_map(a->surface, err))
            return false;
        gl_forget(gl, a->object->map);
    }
    timing_mark("positions");
    s->bounds = framing_find_bounds(s);
    framing_fit_depth(s, &s->lens);
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++)
        if (!project(s, a, err))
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
    raster_destroy(s->gl, s->pixels);
    raster_destroy(s->gl, s->fine);
    gl_forget_all(s->gl);
    for (actor *a = s->actors; a < s->actors + s->actor_count; a++) {
        surface_destroy(a->surface);
        object_destroy(a->object);
        free(a->clip);
        free(a->own_normals);
    }
    free(s->actors);
    free(s->want);
    free(s->excluded);
    free(s);
}

dvec3 stage_vertex_position(const stage *s, const actor *a, size_t vertex) {
    return affine_apply(object_output_to_world(a->object, &s->lens), dvec3_load(actor_positions(a)[vertex]));
}

dvec3 stage_sample_position(const stage *s, const actor *a, const mesh_sample *seen) {
    const uint32_t *corners = &a->object->base->mesh->indices[3 * (size_t)seen->triangle];
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    dvec3 position = {0};
    for (int k = 0; k < 3; k++)
        position = dvec3_add_scaled(position, stage_vertex_position(s, a, corners[k]), weights[k]);
    return position;
}
