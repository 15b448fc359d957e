#include "draw/binder.h"

#include <stdlib.h>

#include "draw/uniform_values.h"

tape_type binder_type(const shader_variable *variable) {
    if (variable->kind == SCALAR_FLOAT)
        return TYPE_FLOAT;
    return variable->kind == SCALAR_BOOL ? TYPE_BOOL : TYPE_INT;
}

word binder_word(const shader_variable *variable, double number) {
    if (variable->kind == SCALAR_FLOAT)
        return (word){.f = (float)number};
    if (variable->kind == SCALAR_BOOL)
        return (word){.u = number != 0};
    return (word){.u = fabs(number) < 0x1p32 ? (uint32_t)(int64_t)number : 0};
}

double binder_number(const tape *t, const shader_variable *variable, ref constant) {
    const word bits = {.u = tape_at(t, constant)->detail};
    if (variable->kind == SCALAR_FLOAT)
        return bits.f;
    return variable->kind == SCALAR_INT ? (double)bits.i : bits.u;
}

size_t binder_add_inputs(tape *t, const shader_variable *variable, bool smooth, ref *scalars) {
    const size_t first = t->inputs.count;
    for (size_t i = 0; i < variable->count; i++)
        scalars[i] = tape_input(t, binder_type(variable), smooth, variable->name);
    return first;
}

static ref unset_scalar(tape *t, const binder_request *request, const shader_variable *variable) {
    if (!request->describe_unset) {
        const bool is_number = variable->kind != SCALAR_SAMPLER && variable->kind != SCALAR_OTHER;
        return is_number ? tape_constant(t, binder_type(variable), (word){0}) : 0;
    }
    char *message = request->describe_unset(request->context, variable);
    t->line = variable->first_use;
    const ref unknown = tape_unknown(t, message);
    free(message);
    return unknown;
}

static void bind_textures(tape *t, const binder_request *request, const shader_variable *variable, ref *scalars) {
    for (size_t i = 0; i < variable->count; i++) {
        char *name = draw_sampler_name(variable, i);
        const uniform *value = uniforms_find(request->values, name);
        free(name);
        if (value && value->image && value->volume == variable->sampler.volume)
            scalars[i] = tape_add_sampler(t, arena_format(&t->pool, "normaSampler%zu", t->samplers.count), value);
        else
            scalars[i] = unset_scalar(t, request, variable);
    }
}

static void bind_numbers(tape *t, const binder_request *request, const shader_variable *variable, ref *scalars) {
    const uniform *value = uniforms_find(request->values, variable->name);
    if (value && value->numbers && variable->kind != SCALAR_OTHER) {
        for (size_t i = 0; i < variable->count; i++) {
            const double missing = variable->storage == STORAGE_INPUT && i == 3; /* GL fills out to (0, 0, 0, 1) */
            const double number = i < value->count ? value->numbers[i] : missing;
            scalars[i] = tape_constant(t, binder_type(variable), binder_word(variable, number));
        }
    } else if (!variable->initialised) {
        const ref unset = unset_scalar(t, request, variable);
        for (size_t i = 0; i < variable->count; i++)
            scalars[i] = unset;
    }
}

ref *binder_trace(tape *t, const binder_request *request, trace_result *loops, error *err) {
    const module *m = request->module;
    ref *memory = trace_initial_memory(m, t);
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        if (v->storage == STORAGE_OUTPUT || !v->first_use)
            continue;
        if (request->bind_open && request->bind_open(request->context, v, memory + v->offset))
            continue;
        if (v->kind == SCALAR_SAMPLER || v->sampler.volume)
            bind_textures(t, request, v, memory + v->offset);
        else
            bind_numbers(t, request, v, memory + v->offset);
    }
    if (trace_run(m, t, memory, request->loop_cap, loops, err))
        return memory;
    free(memory);
    return NULL;
}
