#include "analysis/variant_run.h"

#include <stdlib.h>

#include "analysis/shading/lighting.h"
#include "base/timing.h"

enum { DEFAULT_HEIGHT_MAP_SIDE = 1024 };

bool variant_run_check(const evaluated_frame *frame, const variant_spec *spec, bool judge, error *err) {
    const draw **draws = frame_list_draws(frame);
    bool ok = method_check_scene(draws, frame->draw_count, &spec->method, err);
    for (size_t i = 0; ok && i < frame->draw_count; i++)
        ok = method_choose(draws[i], &spec->method, judge, &(method_kind){0}, err);
    free((void *)draws);
    return ok;
}

static image *find_heights(const evaluated_draw *evaluated, const method_spec *spec, error *err) {
    int baked_side = evaluated->baked ? evaluated->baked->width : 0;
    return spec->height_file
               ? image_read(spec->height_file, spec->at, err)
               : surface_bake_heights(evaluated->surface, baked_side ? baked_side : DEFAULT_HEIGHT_MAP_SIDE, err);
}

static bool run_method(variant_run *run, size_t index, error *err) {
    evaluated_draw *evaluated = &run->frame->draws[index];
    const method_spec *spec = &run->spec->method;
    if (!method_choose(evaluated->draw, spec, false, &run->kinds[index], err))
        return false;
    if (background_methods_take(run->frame->background, evaluated->draw, spec, &run->computed[index]))
        return true;
    bool uses_oracle = run->kinds[index] == METHOD_BUMP || run->kinds[index] == METHOD_AUTO;
    if ((uses_oracle && !frame_await_reference(run->frame, err)) ||
        (run->kinds[index] == METHOD_BUMP && !(run->heights[index] = find_heights(evaluated, spec, err))))
        return false;
    const method_input in = {.draw = evaluated->draw,
                             .arrays = &evaluated->arrays,
                             .tracing = surface_trace_opts(evaluated->surface),
                             .gl = run->frame->gl,
                             .cam = &run->frame->camera,
                             .spec = spec,
                             .positions = evaluated_draw_positions(evaluated),
                             .own_normals = (const vec4_array *)evaluated->own_normals,
                             .heights = run->heights[index]};
    return method_run(run->kinds[index], &in, &run->computed[index], err);
}

static bool compare_shadows(variant_run *run, error *err) {
    const evaluated_frame *frame = run->frame;
    shadow_map *true_shadow = shadow_create(frame, lighting_light(frame, 0), true, err);
    resolver how = run->how;
    how.shadow = true_shadow;
    vec4_array *truly = NEW(vec4_array, frame->pixels->count);
    bool ok = true_shadow && resolve_samples(&how, frame->pixels, &(resolved){.normals = truly}, err);
    size_t differing = 0;
    for (size_t i = 0; i < frame->pixels->count; i++)
        differing += fabsf(truly[i][3] - run->got[i][3]) > 0.5f;
    run->shadow_differs = (double)differing / (double)frame->pixels->count;
    free(truly);
    shadow_destroy(frame, true_shadow);
    return ok;
}

static bool resolve_pixels(variant_run *run, bool lit, error *err) {
    evaluated_frame *frame = run->frame;
    shadow_kind shadows = run->spec->shadows;
    size_t count = frame->pixels->count;
    run->got = NEW(vec4_array, count);
    run->excluded = frame->excluded ? NEW(uint8_t, count) : NULL;
    run->colors = lit && !frame->fine ? NEW(rgba8, count) : NULL;
    if (shadows && !(run->shadow = shadow_create(frame, lighting_light(frame, 0), shadows == SHADOWS_DISPLACED, err)))
        return false;
    run->how = (resolver){frame, run->computed, run->shadow};
    bool ok = resolve_samples(&run->how, frame->pixels, &(resolved){run->got, run->colors, run->excluded}, err) &&
              (shadows != SHADOWS_UNDISPLACED || compare_shadows(run, err));
    timing_mark("pixels");
    ok = ok && frame_await_reference(frame, err);
    for (size_t i = 0; ok && run->excluded && i < count; i++)
        if (!run->excluded[i])
            run->excluded[i] = frame->excluded[i];
    timing_mark("pixel-reference");
    return ok;
}

bool variant_run_start(variant_run *out, evaluated_frame *frame, const variant_spec *spec, bool lit, error *err) {
    *out = (variant_run){.frame = frame,
                         .spec = spec,
                         .kinds = NEW(method_kind, frame->draw_count),
                         .computed = NEW(normals, frame->draw_count),
                         .heights = NEW(image *, frame->draw_count)}; // NOLINT(bugprone-sizeof-expression)
    for (size_t i = 0; i < frame->draw_count; i++)
        if (!run_method(out, i, err))
            return false;
    timing_mark("method");
    return !frame->pixels || resolve_pixels(out, lit, err);
}

void variant_run_free(variant_run *run) {
    if (!run->frame)
        return;
    for (size_t i = 0; i < run->frame->draw_count; i++) {
        normals_free(run->frame->gl, &run->computed[i]);
        gl_forget(run->frame->gl, run->heights[i]);
        image_destroy(run->heights[i]);
    }
    shadow_destroy(run->frame, run->shadow);
    void *arrays[] = {run->kinds, run->computed, (void *)run->heights, run->got, run->excluded, run->colors};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    *run = (variant_run){0};
}

/* Where each object has its own default method, the first that does more than keep the shape's normals is named. */
char *variant_run_describe(const variant_run *run) {
    method_kind kind = run->spec->method.kind;
    for (size_t i = 0; i < run->frame->draw_count; i++)
        if (run->spec->method.kind == METHOD_DEFAULT && (!i || kind == METHOD_ORIGINAL))
            kind = run->kinds[i];
    return method_describe(kind, &run->spec->method);
}
