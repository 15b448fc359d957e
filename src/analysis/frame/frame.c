#include "analysis/frame/frame.h"

#include <stdlib.h>

#include "analysis/frame/framing.h"
#include "base/timing.h"

enum { LONGEST_ANTIALIASED_SIDE = 4096 };

static bool find_surfaces(evaluated_frame *frame, error *err) {
    for (evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++)
        if (!evaluated_draw_trace(evaluated, &frame->camera, err))
            return false;
    return true;
}

static void aim_camera(evaluated_frame *frame) {
    frame->bounds = framing_find_bounds(frame);
    frame->camera = framing_choose_camera(frame);
}

evaluated_frame *frame_create(const frame_spec *spec, const draw *const *draws, size_t count) {
    evaluated_frame *frame = NEW(evaluated_frame, 1);
    *frame = (evaluated_frame){.spec = *spec, .draws = NEW(evaluated_draw, count), .draw_count = count};
    size_t parts = 0;
    for (size_t i = 0; i < count; i++) {
        frame->draws[i] = evaluated_draw_of(draws[i]);
        frame->draws[i].first_part = parts;
        parts += draws[i]->base->mesh->part_count;
    }
    return frame;
}

/* A camera that frames the scene is aimed twice: at the shapes, and then at the surfaces that the shaders make. */
bool frame_trace(evaluated_frame *frame, error *err) {
    aim_camera(frame);
    bool ok = find_surfaces(frame, err);
    if (ok && !frame->spec.camera.placed) {
        aim_camera(frame);
        ok = find_surfaces(frame, err);
    }
    timing_mark("vertex-reference");
    frame->is_traced = ok;
    return ok;
}

static raster *rasterise(const evaluated_frame *frame, int magnification, error *err) {
    raster_mesh *meshes = NEW(raster_mesh, frame->draw_count);
    for (size_t i = 0; i < frame->draw_count; i++)
        meshes[i] = (raster_mesh){frame->draws[i].draw->base->mesh, (const vec4_array *)frame->draws[i].clip,
                                  draw_normal_is_color(frame->draws[i].draw)};
    raster *drawn = raster_create(frame->gl, meshes, frame->draw_count, magnification * frame->spec.width,
                                  magnification * frame->spec.height, false, err);
    free(meshes);
    return drawn;
}

static void find_reference(void *context) {
    evaluated_frame *frame = context;
    const raster *drawn = frame->pixels;
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++) {
        for (size_t part = 0; part < evaluated->draw->base->mesh->part_count; part++) {
            size_t first = drawn->starts[evaluated->first_part + part],
                   count = drawn->starts[evaluated->first_part + part + 1] - first;
            if (count && !surface_at_samples(evaluated->surface, part, drawn->samples + first, count,
                                             frame->want + first, frame->excluded + first, &frame->reference_error))
                return;
        }
    }
}

/* The driver compiles on one core, so the oracle has the others meanwhile, unless it needs GL itself. */
static void start_reference(evaluated_frame *frame) {
    frame->want = memory_new(frame->pixels->count, sizeof *frame->want);
    frame->excluded = NEW(uint8_t, frame->pixels->count);
    bool needs_gl = false;
    for (const evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++)
        needs_gl |= surface_facts_of(evaluated->surface)->on_gl;
    if (needs_gl)
        find_reference(frame);
    else
        task_start(&frame->reference, find_reference, frame);
}

bool frame_draw(evaluated_frame *frame, gl_context *gl, bool antialiased, bool with_reference, error *err) {
    frame->gl = gl;
    for (evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++)
        if (!evaluated_draw_place(evaluated, gl, err))
            return false;
    timing_mark("positions");
    frame->bounds = framing_find_bounds(frame);
    framing_fit_depth(frame, &frame->camera);
    for (evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++)
        if (!evaluated_draw_project(evaluated, gl, &frame->camera, err))
            return false;
    if (!frame->spec.width)
        return true;
    int side = frame->spec.width > frame->spec.height ? frame->spec.width : frame->spec.height;
    int magnification = antialiased ? frame->spec.antialias : 1;
    while (magnification > 1 && magnification * side > LONGEST_ANTIALIASED_SIDE)
        magnification--;
    if (!(frame->pixels = rasterise(frame, 1, err)))
        return false;
    if (with_reference)
        start_reference(frame);
    bool ok = magnification == 1 || (frame->fine = rasterise(frame, magnification, err));
    timing_mark("raster");
    return ok;
}

bool frame_await_reference(evaluated_frame *frame, error *err) {
    task_wait(&frame->reference);
    if (frame->reference_error.kind)
        *err = frame->reference_error;
    return !frame->reference_error.kind;
}

void frame_destroy(evaluated_frame *frame) {
    if (!frame)
        return;
    task_wait(&frame->reference);
    background_methods_destroy(frame->background);
    raster_destroy(frame->gl, frame->pixels);
    raster_destroy(frame->gl, frame->fine);
    gl_forget_all(frame->gl);
    for (evaluated_draw *evaluated = frame->draws; evaluated < frame->draws + frame->draw_count; evaluated++)
        evaluated_draw_free(evaluated, frame->gl);
    free(frame->draws);
    free(frame->want);
    free(frame->excluded);
    free(frame);
}

const draw **frame_list_draws(const evaluated_frame *frame) {
    const draw **draws = NEW(const draw *, frame->draw_count);
    for (size_t i = 0; i < frame->draw_count; i++)
        draws[i] = frame->draws[i].draw;
    return draws;
}

dvec3 frame_vertex_position(const evaluated_frame *frame, const evaluated_draw *evaluated, size_t vertex) {
    return affine_apply(draw_position_to_world(evaluated->draw, &frame->camera),
                        dvec3_load(evaluated_draw_positions(evaluated)[vertex]));
}

dvec3 frame_sample_position(const evaluated_frame *frame, const evaluated_draw *evaluated, const mesh_sample *seen) {
    const uint32_t *corners = &evaluated->draw->base->mesh->indices[3 * (size_t)seen->triangle];
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    dvec3 position = {0};
    for (int k = 0; k < 3; k++)
        position = dvec3_add_scaled(position, frame_vertex_position(frame, evaluated, corners[k]), weights[k]);
    return position;
}
