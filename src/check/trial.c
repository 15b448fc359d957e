#include "check/trial.h"

#include <stdlib.h>
#include <string.h>

#include "base/timing.h"
#include "render/lighting.h"

enum { DEFAULT_HEIGHT_MAP_SIDE = 1024 };

bool trial_check(const stage *s, const variant_spec *spec, bool judge, error *err) {
    const draw **draws = NEW(const draw *, s->actor_count);
    for (size_t i = 0; i < s->actor_count; i++)
        draws[i] = s->actors[i].draw;
    bool ok = method_check_scene(draws, s->actor_count, &spec->method, err);
    for (size_t i = 0; ok && i < s->actor_count; i++)
        ok = method_choose(draws[i], &spec->method, judge, &(method_kind){0}, err);
    free((void *)draws);
    return ok;
}

void trial_start_ahead(stage *s, const scene *read, gl_backend backend) {
    s->ahead = ahead_create(backend, &s->lens);
    for (const variant_spec *spec = read->variants; spec < read->variants + read->variant_count; spec++) {
        for (const actor *a = s->actors; spec->setting == s->setting && a < s->actors + s->actor_count; a++) {
            method_kind kind;
            if (!a->draw->detail.bake && method_choose(a->draw, &spec->method, false, &kind, &(error){0}))
                ahead_offer(s->ahead, a->draw, kind, &spec->method);
        }
    }
    ahead_start(s->ahead);
}

static image *find_heights(const actor *a, const method_spec *spec, error *err) {
    int baked_side = a->baked ? a->baked->width : 0;
    return spec->height_file ? image_read(spec->height_file, spec->at, err)
                             : surface_bake_heights(a->surface, baked_side ? baked_side : DEFAULT_HEIGHT_MAP_SIDE, err);
}

static bool run_method(trial *t, size_t index, error *err) {
    actor *a = &t->stage->actors[index];
    const method_spec *spec = &t->spec->method;
    if (!method_choose(a->draw, spec, false, &t->kinds[index], err))
        return false;
    if (ahead_take(t->stage->ahead, a->draw, spec, &t->computed[index]))
        return true;
    bool uses_oracle = t->kinds[index] == METHOD_BUMP || t->kinds[index] == METHOD_AUTO;
    if ((uses_oracle && !stage_await_reference(t->stage, err)) ||
        (t->kinds[index] == METHOD_BUMP && !(t->heights[index] = find_heights(a, spec, err))))
        return false;
    const method_input in = {
        a->draw, &a->arrays,         surface_trace_opts(a->surface),     t->stage->gl,     &t->stage->lens,
        spec,    actor_positions(a), (const vec4_array *)a->own_normals, t->heights[index]};
    return method_run(t->kinds[index], &in, &t->computed[index], err);
}

static bool compare_shadows(trial *t, error *err) {
    const stage *s = t->stage;
    shadow_map *true_shadow = shadow_create(s, lighting_light(s, 0), true, err);
    resolver how = t->how;
    how.shadow = true_shadow;
    vec4_array *truly = NEW(vec4_array, s->pixels->count);
    bool ok = true_shadow && resolve_samples(&how, s->pixels, &(resolved){.normals = truly}, err);
    size_t differing = 0;
    for (size_t i = 0; i < s->pixels->count; i++)
        differing += fabsf(truly[i][3] - t->got[i][3]) > 0.5f;
    t->shadow_differs = (double)differing / (double)s->pixels->count;
    free(truly);
    shadow_destroy(s, true_shadow);
    return ok;
}

bool trial_run(trial *out, stage *s, const variant_spec *spec, bool shaded, error *err) {
    size_t count = s->pixels->count;
    *out = (trial){.stage = s,
                   .spec = spec,
                   .kinds = NEW(method_kind, s->actor_count),
                   .computed = NEW(normals, s->actor_count),
                   .heights = NEW(image *, s->actor_count), // NOLINT(bugprone-sizeof-expression)
                   .got = NEW(vec4_array, count),
                   .excluded = s->excluded ? NEW(uint8_t, count) : NULL,
                   .angles = NEW(float, count),
                   .colors = shaded && !s->fine ? NEW(rgba8, count) : NULL};
    out->vertex_judged = ARENA_NEW(&out->pool, samples, s->actor_count);
    out->vertex_angles = ARENA_NEW(&out->pool, float *, s->actor_count);
    for (size_t i = 0; i < s->actor_count; i++)
        if (!run_method(out, i, err))
            return false;
    timing_mark("method");
    if (spec->shadows &&
        !(out->shadow = shadow_create(s, lighting_light(s, 0), spec->shadows == SHADOWS_DISPLACED, err)))
        return false;
    out->how = (resolver){s, out->computed, out->shadow};
    bool ok = resolve_samples(&out->how, s->pixels, &(resolved){out->got, out->colors, out->excluded}, err) &&
              (spec->shadows != SHADOWS_UNDISPLACED || compare_shadows(out, err));
    timing_mark("pixels");
    ok = ok && stage_await_reference(s, err);
    for (size_t i = 0; ok && s->excluded && i < count; i++)
        out->excluded[i] = out->excluded[i] ? out->excluded[i] : s->excluded[i];
    timing_mark("pixel-reference");
    return ok;
}

void trial_free(trial *t) {
    for (size_t i = 0; i < t->stage->actor_count; i++) {
        normals_free(t->stage->gl, &t->computed[i]);
        gl_forget(t->stage->gl, t->heights[i]);
        image_destroy(t->heights[i]);
    }
    shadow_destroy(t->stage, t->shadow);
    arena_free(&t->pool);
    void *arrays[] = {t->kinds, t->computed, (void *)t->heights, t->got, t->excluded, t->angles, t->colors};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

json_t *trial_describe(const trial *t) {
    method_kind kind = t->spec->method.kind;
    for (size_t i = 0; i < t->stage->actor_count; i++)
        if (t->spec->method.kind == METHOD_DEFAULT && (!i || kind == METHOD_ORIGINAL))
            kind = t->kinds[i];
    char *words = method_describe(kind, &t->spec->method);
    json_t *description = json_text(words);
    free(words);
    return description;
}
