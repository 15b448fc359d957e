#include "input/capture/decode_call.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "input/capture/decoding.h"
#include "input/capture/pulled_vertices.h"
#include "shader/program/dialect.h"

bool decoding_fault(const decoding *d, const char *key) {
    return error_in(d->err, d->request->frame->path,
                    "draw %zu has no valid '%.80s'; the capture is damaged, so record it again", d->request->index + 1,
                    key);
}

bool decoding_count(const decoding *d, const json_t *object, const char *key, size_t usual, size_t *out) {
    const json_t *value = json_object_get(object, key);
    double number = !value                   ? (double)usual
                    : json_is_boolean(value) ? json_is_true(value)
                                             : json_get_number(object, key);
    bool ok = number >= 0 && number <= UINT32_MAX && number == floor(number);
    *out = ok ? (size_t)number : 0;
    return ok || decoding_fault(d, key);
}

static bool decode_uniforms(const decoding *d) {
    const char *name;
    json_t *list;
    json_object_foreach(json_object_get(d->entry, "uniforms"), name, list) {
        if (!json_is_array(list))
            return decoding_fault(d, name);
        double *numbers = ARENA_NEW(&d->call->pool, double, json_array_size(list));
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *number = json_array_get(list, i);
            if (!json_is_number(number) && !json_is_null(number))
                return decoding_fault(d, name);
            numbers[i] = json_is_null(number) ? (double)NAN : json_number_value(number);
        }
        uniforms_add(&d->call->raw.values, (uniform){.name = name, .numbers = numbers, .count = json_array_size(list)});
    }
    size_t id = 0, base = 0;
    const bool ok =
        decoding_count(d, d->entry, "draw_id", 0, &id) && decoding_count(d, d->entry, "base_instance", 0, &base);
    uniforms_add_number(&d->call->raw.values, "normaDrawID", (double)id);
    uniforms_add_number(&d->call->raw.values, "normaBaseInstance", (double)base);
    return ok;
}

/* GL counts instances from 0, whichever is the first. */
static bool decode_first_instance(const decoding *d) {
    size_t base = 0;
    if (captured_draw_is_spirv(d->entry) && !decoding_count(d, d->entry, "base_instance", 0, &base))
        return false;
    const size_t first = base + d->call->first_instance;
    if (first) {
        d->call->shaders[STAGE_VERTEX].form |= FORM_FIRST_INSTANCE;
        uniforms_add_number(&d->call->raw.values, CALL_FIRST_INSTANCE, (double)first);
    }
    return true;
}

static bool decode_state(const decoding *d) {
    draw_call *call = d->call;
    size_t mode, front, cull, writes_color, offscreen, unsigned_targets;
    if (!decoding_count(d, d->entry, "mode", SIZE_MAX, &mode) || !decoding_count(d, d->entry, "front", 0, &front) ||
        !decoding_count(d, d->entry, "cull", 0, &cull) || !decoding_count(d, d->entry, "offscreen", 0, &offscreen) ||
        !decoding_count(d, d->entry, "writes_color", 1, &writes_color) ||
        !decoding_count(d, d->entry, "unsigned_targets", 0, &unsigned_targets))
        return false;
    call->skipped = mode == 0                     ? "points"
                    : mode <= CODE_LINE_STRIP     ? "lines"
                    : !writes_color               ? "a depth or shadow pass: it writes no colour"
                    : cull == CODE_FRONT_AND_BACK ? "both sides of its triangles are culled"
                                                  : NULL;
    call->raw.clockwise = front == CODE_CW;
    call->raw.cull = cull == CODE_BACK ? CULL_BACK : cull == CODE_FRONT ? CULL_FRONT : CULL_NONE;
    call->raw.unsigned_targets = (uint32_t)unsigned_targets;
    call->offscreen = offscreen;
    return true;
}

static bool decode_stage(const decoding *d) {
    draw_call *call = d->call;
    for (shader_stage stage = STAGE_VERTEX; stage <= STAGE_FRAGMENT; stage++) {
        call->shaders[stage] = (captured_shader){.from = d->request->from, .draw = d->entry, .stage = stage};
        if (!captured_shader_code(&call->shaders[stage]))
            return decoding_fault(d, stage == STAGE_VERTEX ? "vertex" : "fragment");
    }
    double *v = call->viewport;
    if (json_unpack(json_object_get(d->entry, "viewport"), "[FFFF!]", v, v + 1, v + 2, v + 3))
        return decoding_fault(d, "viewport");
    call->raw.aspect = v[2] / v[3];
    return true;
}

bool call_decode(draw_call *call, const call_request *request, error *err) {
    *call = (draw_call){0};
    decoding d = {call, request, json_array_get(request->frame->draws, request->index), err};
    if (!decode_state(&d))
        return false;
    call->unread = json_string_value(json_object_get(d.entry, "unread"));
    return call->skipped || call->unread || (decode_stage(&d) && decode_triangles(&d));
}

const char *call_name_on_gl(const char *name) {
    return name + (string_starts_with(name, DIALECT_RENAMED) ? strlen(DIALECT_RENAMED) : 0);
}

/* What a driver found no use for is not in the capture, and whatever it is given changes nothing. */
static void complete_values(gpu_draw *raw, const program *stage) {
    static const double zero = 0;
    const module *m = stage->module;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        /* Arrays of lights have thousands of members, which would make every look-up slow. */
        if (strstr(v->name, "]."))
            continue;
        bool takes_value = v->storage == STORAGE_UNIFORM || (v->storage == STORAGE_INPUT && m == raw->vertex->module);
        for (size_t i = 0; takes_value && i < raw->stream_count; i++)
            takes_value = strcmp(raw->streams[i].name, v->name) != 0;
        if (!takes_value || !v->first_use || string_starts_with(v->name, "gl_") || uniforms_find(&raw->values, v->name))
            continue;
        const uniform *renamed = uniforms_find(&raw->values, call_name_on_gl(v->name));
        uniform value = renamed ? *renamed : (uniform){.numbers = &zero, .count = 1};
        value.name = v->name;
        if (v->kind == SCALAR_SAMPLER && !renamed)
            value = (uniform){.name = v->name, .image = raw->placeholder, .layers = v->sampler.arrayed};
        const bool gets_stand_in = stage == raw->fragment && stage->has_storage_buffers && v->kind != SCALAR_SAMPLER;
        if (v->kind != SCALAR_OTHER && (renamed || !(v->initialised || gets_stand_in)))
            uniforms_add(&raw->values, value);
    }
}

static bool decode_inputs(decoding *d) {
    gpu_draw *raw = &d->call->raw;
    if (!decode_attributes(d) || !decode_uniforms(d) || !decode_textures(d) || !decode_positions(d))
        return false;
    if (captured_draw_is_spirv(d->entry) &&
        (!decode_resources(d, raw->vertex) || (raw->fragment && !decode_resources(d, raw->fragment))))
        return false;
    complete_values(raw, raw->vertex);
    if (raw->fragment)
        complete_values(raw, raw->fragment);
    return true;
}

/* Both stages' values are in one list, by name. */
static const program *compile_fragment(draw_call *call, shader_cache *shaders, error *fault) {
    captured_shader *shader = &call->shaders[STAGE_FRAGMENT];
    const program *as_given = shader_cache_get(shaders, shader, fault);
    if (!as_given || !shader_resources_clash(&call->raw.vertex->resources, &as_given->resources))
        return as_given;
    shader->form |= FORM_OWN_NAMES;
    return shader_cache_get(shaders, shader, fault);
}

bool call_decode_shaders(draw_call *call, const call_request *request, shader_cache *shaders, error faults[2],
                         error *err) {
    decoding d = {call, request, json_array_get(request->frame->draws, request->index), err};
    if (!decode_first_instance(&d))
        return false;
    call->raw.vertex = shader_cache_get(shaders, &call->shaders[STAGE_VERTEX], &faults[STAGE_VERTEX]);
    if (!call->raw.vertex)
        return true;
    call->raw.fragment = compile_fragment(call, shaders, &faults[STAGE_FRAGMENT]);
    if (!decode_inputs(&d))
        return false;
    if (!call->unread)
        pulled_vertices_make_streams(call, shaders);
    return true;
}

void call_free(draw_call *call) {
    uniforms_free(&call->raw.values);
    free(call->raw.indices);
    free(call->vertex_ids);
    arena_free(&call->pool);
    *call = (draw_call){0};
}
