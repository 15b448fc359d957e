#include "object/traced.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "object/builtin.h"
#include "object/values.h"
#include "tape/differentiate.h"
#include "tape/print.h"

static void add_inputs(traced *out) {
    static const struct {
        const char *name;
        int count;
    } attributes[] = {{"normaPosition", 3}, {"normaNormal", 3}, {"normaUv", 2},     {"normaTangent", 4},
                      {"normaTurnT", 3},    {"normaTurnB", 3},  {"normaSlideT", 2}, {"normaSlideB", 2},
                      {"normaTwistT", 3},   {"normaTwistB", 3}};
    tape *t = out->tape;
    for (size_t i = 0, next = 0; i < COUNT_OF(attributes); i++)
        for (int k = 0; k < attributes[i].count; k++, next++)
            out->inputs[next] = tape_input(t, TYPE_FLOAT, next < INPUT_HANDEDNESS,
                                           arena_format(&t->pool, "%s.%c", attributes[i].name, "xyzw"[k]));
}

static void store_attribute(traced *out, builtin which, const shader_variable *variable, ref *to) {
    ref floats[INPUT_TURN + 3], *bitangent = floats + INPUT_TURN;
    memcpy(floats, out->inputs, INPUT_TURN * sizeof(ref));
    tape_cross(out->tape, floats + INPUT_NORMAL, floats + INPUT_TANGENT, bitangent);
    for (int k = 0; k < 3; k++)
        bitangent[k] = tape_mul(out->tape, floats[INPUT_HANDEDNESS], bitangent[k]);
    builtin_span span = builtin_span_of(which);
    for (size_t k = 0; k < variable->count; k++)
        to[k] = k < span.count ? floats[span.first + k] : tape_float(out->tape, k == 3);
}

static tape_type type_of(const shader_variable *variable) {
    return variable->kind == SCALAR_FLOAT ? TYPE_FLOAT : variable->kind == SCALAR_BOOL ? TYPE_BOOL : TYPE_INT;
}

static ref named_scalar(tape *t, const shader_variable *variable, size_t index) {
    size_t rows = variable->rows, each = rows * variable->columns;
    const char *name = variable->name;
    if (variable->elements)
        name = arena_format(&t->pool, "%s[%zu]", name, index / each);
    if (variable->columns > 1)
        name = arena_format(&t->pool, "%s[%zu]", name, index % each / rows);
    if (rows > 1)
        name = arena_format(&t->pool, "%s.%c", name, "xyzw"[index % rows % 4]);
    if (variable->kind == SCALAR_UINT)
        name = arena_format(&t->pool, "int(%s)", name);
    return tape_input(t, type_of(variable), false, name);
}

static ref unknown_value(tape *t, const object *o, const shader_variable *variable) {
    char *message = values_missing_message(o, variable);
    t->line = variable->first_use;
    ref unknown = tape_unknown(t, message);
    free(message);
    return unknown;
}

static ref sampler_value(tape *t, const uniforms *values, const shader_variable *variable, size_t element,
                         bool symbolic) {
    char *name = values_sampler_name(variable, element);
    const uniform *value = uniforms_find(values, name);
    ref sampler = 0;
    if (symbolic)
        sampler = tape_add_sampler(
            t, name, value ? &(uniform){.wrap = {value->wrap[0], value->wrap[1]}, .nearest = value->nearest} : NULL);
    else if (value && value->image)
        sampler = tape_add_sampler(t, arena_format(&t->pool, "normaSampler%zu", t->samplers.count), value);
    free(name);
    return sampler;
}

static void store_value(tape *t, const object *o, const uniforms *values, const shader_variable *variable,
                        symbolic_uniforms symbolic, ref *to) {
    const uniform *value = uniforms_find(values, variable->name);
    bool named = symbolic && variable->storage == STORAGE_UNIFORM &&
                 (symbolic == SYMBOLIC_ALL || variable->kind == SCALAR_FLOAT || !value);
    ref unknown = 0;
    for (size_t i = 0; i < variable->count; i++) {
        double number = value && i < value->count ? value->numbers[i] : 0;
        if (variable->kind == SCALAR_SAMPLER && (to[i] = sampler_value(t, values, variable, i, symbolic)))
            continue;
        if (named)
            to[i] = named_scalar(t, variable, i);
        else if (!strcmp(variable->name, "gl_InstanceID")) /* one instance is drawn */
            to[i] = tape_int(t, 0);
        else if (!value || !value->numbers)
            to[i] = unknown = unknown ? unknown : unknown_value(t, o, variable);
        else if (variable->kind == SCALAR_FLOAT)
            to[i] = tape_float(t, number);
        else
            to[i] = tape_constant(t, type_of(variable), (word){.u = (uint32_t)(int64_t)number});
    }
}

/* Returns the shader's memory after it has run, to free(), or NULL. */
static ref *run(traced *out, const object *o, const program *unit, const uniforms *values, symbolic_uniforms symbolic,
                error *err) {
    const module *m = unit->module;
    *out = (traced){.tape = tape_create(), .unit = unit};
    tape *t = out->tape;
    add_inputs(out);
    if (o->hide_constants && !symbolic)
        t->hidden_zero = tape_input(t, TYPE_FLOAT, false, "normaZero");
    ref *memory = trace_initial_memory(m, t);
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        builtin which = builtin_of(o, v);
        if (builtin_is_attribute(which))
            store_attribute(out, which, v, memory + v->offset);
        else if (v->storage != STORAGE_OUTPUT && v->first_use)
            store_value(t, o, values, v, symbolic, memory + v->offset);
    }
    if (trace_run(m, t, memory, o->loop_cap, &out->loops, err))
        return memory;
    free(memory);
    return NULL;
}

bool traced_create(traced *out, const object *o, const program *unit, const uniforms *values,
                   symbolic_uniforms symbolic, error *err) {
    const module *m = unit->module;
    ref *memory = run(out, o, unit, values, symbolic, err);
    bool whole = unit == o->vertex && object_has_shader(o);
    const shader_variable *position = module_find(m, STORAGE_OUTPUT, whole ? "gl_Position" : "normaMoved");
    const shader_variable *normal = whole ? o->judged : module_find(m, STORAGE_OUTPUT, "normaResult");
    bool ok = memory && (position || error_in(err, o->spec->shader.vertex.path, "the shader never sets gl_Position")) &&
              trace_require_known(m, out->tape, memory + position->offset, position->count, err) &&
              (!normal || trace_require_known(m, out->tape, memory + normal->offset, 3, err));
    if (ok)
        memcpy(out->position, memory + position->offset, sizeof out->position);
    free(memory);
    return ok;
}

bool traced_check_ends(const object *o, const program *unit, const uniforms *values, error *err) {
    traced scratch;
    ref *memory = run(&scratch, o, unit, values, SYMBOLIC_NONE, err);
    bool ok = memory;
    free(memory);
    tape_destroy(scratch.tape);
    return ok;
}

void traced_differentiate(traced *surface, ref along[2][3]) {
    const ref *in = surface->inputs;
    ref bitangent[3], *seeds = NEW(ref, surface->tape->inputs.count);
    tape_cross(surface->tape, in + INPUT_NORMAL, in + INPUT_TANGENT, bitangent);
    for (size_t axis = 0; axis < 2; axis++) {
        memcpy(seeds + INPUT_POSITION, axis ? bitangent : in + INPUT_TANGENT, sizeof(ref[3]));
        memcpy(seeds + INPUT_NORMAL, in + INPUT_TURN + 3 * axis, sizeof(ref[3]));
        memcpy(seeds + INPUT_UV, in + INPUT_SLIDE + 2 * axis, sizeof(ref[2]));
        memcpy(seeds + INPUT_TANGENT, in + INPUT_TWIST + 3 * axis, sizeof(ref[3]));
        tape_differentiate(surface->tape, seeds, surface->position, 3, along[axis]);
    }
    free(seeds);
}

bool traced_check_length(const traced *surface, error *err) {
    return !surface->tape->too_long ||
           error_in(err, source_line(&surface->unit->source, 1).at.file,
                    "with its derivatives, the shader passes the limit of %d operations; use fewer iterations",
                    LIMIT_TAPE_LENGTH);
}

glsl_source traced_to_shader(traced *surface, uniforms *values) {
    static const char *const names[] = {"normaMoved", "normaAlongT", "normaAlongB"};
    tape *t = surface->tape;
    ref outputs[3][3];
    memcpy(outputs[0], surface->position, sizeof outputs[0]);
    traced_differentiate(surface, outputs + 1);
    text code = {0};
    for (const tape_sampler *sampler = t->samplers.items; sampler < t->samplers.items + t->samplers.count; sampler++) {
        text_format(&code, "uniform %s %s;\n", tape_sampler_type(sampler), sampler->value.name);
        uniforms_add(values, sampler->value);
    }
    const char *expressions[9];
    text_add(&code, "void normaDifferentiate() {\n");
    tape_print(t, (const ref *)outputs, 9, &code, expressions, &t->pool);
    for (size_t i = 0; i < 9; i += 3)
        text_format(&code, "    %s = vec3(%s, %s, %s);\n", names[i / 3], expressions[i], expressions[i + 1],
                    expressions[i + 2]);
    text_add(&code, "}");

    location at = {.file = source_line(&surface->unit->source, 1).at.file};
    glsl_source source = {0};
    source_add(&source, "#version 330 core", at);
    source_add_own(&source, "attributes.glsl", at);
    source_add_own(&source, "differentiated.vert", at);
    source_add(&source, code.chars, at);
    free(code.chars);
    return source;
}
