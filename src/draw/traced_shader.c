/* The tape's first inputs describe a point of the undisplaced shape: its position, normal, UV and tangent, and how each
 * changes along the surface. An attribute that stands for one of those is bound to them, so derivatives flow through
 * it. Any other attribute, such as a skin weight, is known only at the vertices, and becomes a held input with no
 * derivative. Uniforms become constants, or stay names for code that a user will paste. */
#include "draw/traced_shader.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "draw/binder.h"
#include "shader/tape/differentiate.h"
#include "shader/tape/print.h"

static void add_inputs(traced *out) {
    tape *t = out->tape;
    for (const layout_attribute *own = layout_attributes; own < layout_attributes + COUNT_OF(layout_attributes); own++)
        for (int k = 0; k < own->components; k++)
            out->inputs[own->first + k] = tape_input(t, TYPE_FLOAT, own->first + k < INPUT_HANDEDNESS,
                                                     arena_format(&t->pool, "%s.%c", own->name, "xyzw"[k]));
}

static ref add_held(traced *out, const shader_variable *variable, const stream *from, size_t component) {
    LIST_ADD(out->held, (held_input){out->tape->inputs.count, from, component});
    return tape_input(out->tape, binder_type(variable), false,
                      arena_format(&out->tape->pool, "%s[%zu]", variable->name, component));
}

/* Returns how many components the source has. */
static size_t from_shape(traced *out, stream_source source, ref to[4]) {
    tape *t = out->tape;
    const ref *in = out->inputs;
    if (source == SOURCE_UV_FROM_TOP) {
        to[0] = in[INPUT_UV];
        to[1] = tape_sub(t, tape_float(t, 1), in[INPUT_UV + 1]);
        return 2;
    }
    if (source == SOURCE_BITANGENT) {
        tape_cross(t, in + INPUT_NORMAL, in + INPUT_TANGENT, to);
        for (int k = 0; k < 3; k++)
            to[k] = tape_mul(t, in[INPUT_HANDEDNESS], to[k]);
        return 3;
    }
    const layout_attribute *own = &layout_attributes[source];
    memcpy(to, in + own->first, (size_t)own->components * sizeof(ref));
    return (size_t)own->components;
}

static void store_attribute(traced *out, const stream *from, const shader_variable *variable, ref *to) {
    ref exact[4] = {0};
    size_t given = from->source == SOURCE_HELD ? from->components : from_shape(out, from->source, exact);
    for (size_t k = 0; k < variable->count; k++)
        to[k] = k >= given ? from->integers ? tape_int(out->tape, k == 3) : tape_float(out->tape, k == 3)
                : from->source == SOURCE_HELD ? add_held(out, variable, from, k)
                                              : exact[k];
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
    return tape_input(t, binder_type(variable), false, name);
}

typedef struct {
    traced *out;
    const draw *draw;
    const uniforms *values;
    symbolic_uniforms symbolic;
} tracing;

/* A sampler that is only printed needs no image, but its lookups depend on how it wraps and filters. */
static ref named_sampler(const tracing *job, const shader_variable *variable, size_t element) {
    char *name = draw_sampler_name(variable, element);
    const uniform *value = uniforms_find(job->values, name);
    ref sampler = tape_add_sampler(
        job->out->tape, name,
        value ? &(uniform){.wrap = {value->wrap[0], value->wrap[1]}, .nearest = value->nearest} : NULL);
    free(name);
    return sampler;
}

static bool bind_symbolic(const tracing *job, const shader_variable *v, ref *to) {
    const bool is_named = job->symbolic == SYMBOLIC_ALL || v->kind == SCALAR_FLOAT || v->kind == SCALAR_SAMPLER ||
                          !uniforms_find(job->values, v->name);
    if (job->symbolic == SYMBOLIC_NONE || !is_named)
        return false;
    for (size_t i = 0; i < v->count; i++)
        to[i] = v->kind == SCALAR_SAMPLER ? named_sampler(job, v, i) : named_scalar(job->out->tape, v, i);
    return true;
}

static bool bind_open(void *context, const shader_variable *v, ref *to) {
    const tracing *job = context;
    const draw *d = job->draw;
    traced *out = job->out;
    if (v->storage == STORAGE_UNIFORM)
        return bind_symbolic(job, v, to);
    const stream *from = out->stage != d->fragment ? draw_stream(d, v->name) : NULL;
    for (stream_source own = 0; !from && own <= SOURCE_TANGENT; own++) {
        if (!strcmp(v->name, layout_attributes[own].name)) {
            store_attribute(out, &(stream){.source = own}, v, to);
            return true;
        }
    }
    if (from)
        store_attribute(out, from, v, to);
    else if (!strcmp(v->name, "gl_VertexID") && draw_is_users(d))
        *to = add_held(out, v, NULL, 0);
    else if (!strcmp(v->name, "gl_InstanceID"))
        *to = d->instance_count > 1 ? add_held(out, v, NULL, 1) : tape_int(out->tape, 0);
    else
        return false;
    return true;
}

static char *describe_unset(void *context, const shader_variable *variable) {
    const tracing *job = context;
    return draw_missing_message(job->draw, variable);
}

/* Returns the shader's memory after it has run, to free(), or NULL. */
static ref *run(traced *out, const draw *d, const program *stage, const uniforms *values, trace_opts opts, error *err) {
    *out = (traced){.tape = tape_create(), .stage = stage};
    tape *t = out->tape;
    t->relaxed = opts.relaxed;
    add_inputs(out);
    if (opts.hide_constants && !opts.symbolic)
        t->hidden_zero = tape_input(t, TYPE_FLOAT, false, "normaZero");
    tracing job = {out, d, values, opts.symbolic};
    const binder_request request = {stage->module, values, opts.loop_cap, bind_open, describe_unset, &job};
    return binder_trace(t, &request, &out->loops, err);
}

bool traced_create(traced *out, const draw *d, const program *stage, const uniforms *values, trace_opts opts,
                   error *err) {
    assert(stage == d->vertex || stage == d->detail.relief);
    const module *m = stage->module;
    bool whole = stage == d->vertex && draw_is_users(d);
    const char *normal_name = whole ? d->bindings.normal.name : "normaResult";
    const shader_variable *position = module_find(m, STORAGE_OUTPUT, whole ? d->bindings.position.name : "normaMoved");
    const shader_variable *normal = normal_name ? module_find(m, STORAGE_OUTPUT, normal_name) : NULL;
    ref *memory = run(out, d, stage, values, opts, err);
    bool ok = memory && trace_require_known(m, out->tape, memory + position->offset, position->count, err) &&
              (!normal || trace_require_known(m, out->tape, memory + normal->offset, 3, err));
    for (size_t k = 0; ok && k < position->count && k < COUNT_OF(out->position); k++)
        out->position[k > 1 && whole && d->bindings.position.depth_in_w ? 5 - k : k] = memory[position->offset + k];
    if ((out->has_normal = ok && normal))
        memcpy(out->normal, memory + normal->offset, sizeof out->normal);
    free(memory);
    return ok;
}

void traced_free(traced *surface) {
    tape_destroy(surface->tape);
    free(surface->held.items);
    *surface = (traced){0};
}

bool traced_check_ends(const draw *d, const program *stage, const uniforms *values, trace_opts opts, error *err) {
    traced scratch;
    ref *memory = run(&scratch, d, stage, values, opts, err);
    bool ok = memory;
    free(memory);
    traced_free(&scratch);
    return ok;
}

bool traced_holds_inputs(const traced *surface) {
    if (!surface->held.count)
        return false;
    const tape *t = surface->tape;
    bool *live = tape_find_live(t, surface->position, 3), holds = false;
    for (ref r = 0; r < t->nodes.count; r++)
        holds |= live[r] && tape_is(t, r, OP_INPUT) && tape_at(t, r)->detail >= surface->held.items[0].input;
    free(live);
    return holds;
}

void traced_differentiate(traced *surface, ref along[2][3]) {
    const ref *in = surface->inputs;
    ref bitangent[3], *seeds = NEW(ref, surface->tape->inputs.count);
    tape_cross(surface->tape, in + INPUT_NORMAL, in + INPUT_TANGENT, bitangent);
    for (size_t axis = 0; axis < 2; axis++) {
        memcpy(seeds + INPUT_POSITION, axis ? bitangent : in + INPUT_TANGENT, sizeof(ref[3]));
        memcpy(seeds + INPUT_NORMAL, in + (axis ? INPUT_NORMAL_ALONG_B : INPUT_NORMAL_ALONG_T), sizeof(ref[3]));
        memcpy(seeds + INPUT_UV, in + (axis ? INPUT_UV_ALONG_B : INPUT_UV_ALONG_T), sizeof(ref[2]));
        memcpy(seeds + INPUT_TANGENT, in + (axis ? INPUT_TANGENT_ALONG_B : INPUT_TANGENT_ALONG_T), sizeof(ref[3]));
        tape_differentiate(surface->tape, seeds, surface->position, 3, along[axis]);
    }
    free(seeds);
}

bool traced_check_length(const traced *surface, error *err) {
    return !surface->tape->too_long ||
           error_in(err, source_line(&surface->stage->source, 1).at.file,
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

    location at = {.file = source_line(&surface->stage->source, 1).at.file};
    glsl_source source = {0};
    source_add(&source, "#version 330 core", at);
    source_add(&source, LAYOUT_GLSL, at);
    source_add_own(&source, "differentiated.vert", at);
    source_add(&source, code.chars, at);
    free(code.chars);
    return source;
}
