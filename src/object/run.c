#include "object/run.h"

#include <stdlib.h>
#include <string.h>

#include "object/builtin.h"
#include "object/compose.h"
#include "object/values.h"

static vertex_rates rates_of(const base_point *point) {
    vertex_rates rates;
    for (int axis = 0; axis < 2; axis++) {
        dvec3_store(rates.turn[axis], point->rate.n[axis]);
        dvec3_store(rates.twist[axis], point->rate.t[axis]);
        rates.slide[axis][0] = (float)point->rate.uv[axis].x;
        rates.slide[axis][1] = (float)point->rate.uv[axis].y;
    }
    return rates;
}

vertex_arrays vertex_arrays_at(const base_point *points, size_t count) {
    vertex_arrays arrays = {count, NEW(mesh_vertex, count), NEW(vertex_rates, count), NULL};
    for (size_t i = 0; i < count; i++) {
        mesh_vertex *vertex = &arrays.vertices[i];
        *vertex = (mesh_vertex){.uv = {(float)points[i].uv.x, (float)points[i].uv.y}, .tangent[3] = (float)points[i].w};
        dvec3_store(vertex->position, points[i].p);
        dvec3_store(vertex->normal, points[i].n);
        dvec3_store(vertex->tangent, points[i].t);
        arrays.rates[i] = rates_of(&points[i]);
    }
    return arrays;
}

void vertex_arrays_free(gl_context *gl, vertex_arrays *arrays) {
    void *owned[] = {arrays->vertices, arrays->rates, arrays->bitangents};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        gl_forget(gl, owned[i]);
        free(owned[i]);
    }
}

static void add_rates(const object *o, gl_context *gl, const gl_program *linked, vertex_arrays *arrays,
                      gl_vertices *fed) {
    static const char *const names[] = {"normaTurnT",  "normaTurnB",  "normaSlideT",
                                        "normaSlideB", "normaTwistT", "normaTwistB"};
    size_t offset = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int components = i / 2 == 1 ? 2 : 3;
        if (!arrays->rates && gl_program_uses(gl, linked, names[i])) {
            arrays->rates = NEW(vertex_rates, arrays->count);
            for (size_t vertex = 0; vertex < arrays->count; vertex++) {
                base_point point = shape_vertex_point(o->base, vertex);
                arrays->rates[vertex] = rates_of(&point);
            }
        }
        LIST_ADD(fed->attributes, (gl_attribute){names[i], arrays->rates, sizeof(vertex_rates), offset, components});
        offset += (size_t)components * sizeof(float);
    }
}

static void add_attribute(vertex_arrays *arrays, const char *name, builtin which, gl_vertices *fed) {
    builtin_span span = builtin_span_of(which);
    if (which != BUILTIN_BITANGENT) {
        LIST_ADD(fed->attributes, (gl_attribute){name, arrays->vertices, sizeof(mesh_vertex),
                                                 span.first * sizeof(float), (int)span.count});
        return;
    }
    if (!arrays->bitangents) {
        arrays->bitangents = memory_new(arrays->count, sizeof *arrays->bitangents);
        for (size_t i = 0; i < arrays->count; i++) {
            const float *n = arrays->vertices[i].normal, *t = arrays->vertices[i].tangent;
            for (int k = 0; k < 3; k++)
                arrays->bitangents[i][k] = t[3] * (n[(k + 1) % 3] * t[(k + 2) % 3] - n[(k + 2) % 3] * t[(k + 1) % 3]);
        }
    }
    LIST_ADD(fed->attributes, (gl_attribute){name, arrays->bitangents, sizeof *arrays->bitangents, 0, 3});
}

gl_vertices object_feed(const object *o, gl_context *gl, const gl_program *linked, vertex_arrays *arrays) {
    static const char *const own_names[] = {"normaPosition", "normaNormal", "normaUv", "normaTangent"};
    gl_vertices fed = {.count = arrays->count};
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        add_attribute(arrays, own_names[i], (builtin)i, &fed);
    add_rates(o, gl, linked, arrays, &fed);
    for (size_t i = 0; object_has_shader(o) && i < o->vertex->module->variables.count; i++) {
        const shader_variable *variable = &o->vertex->module->variables.items[i];
        if (builtin_is_attribute(builtin_of(o, variable)))
            add_attribute(arrays, variable->name, builtin_of(o, variable), &fed);
    }
    return fed;
}

static bool run_program(const object *o, gl_context *gl, const gl_program *linked, vertex_arrays *arrays,
                        const uniforms *values, vec4_array *const outputs[GL_MOST_CAPTURED], error *err) {
    if (!linked)
        return false;
    gl_vertices fed = object_feed(o, gl, linked, arrays);
    bool ok = gl_capture(gl, linked, &fed, values, outputs, err);
    free(fed.attributes.items);
    return ok;
}

bool object_capture(const object *o, gl_context *gl, const glsl_source *source, vertex_arrays *arrays,
                    const uniforms *values, const capture_list *wanted, error *err) {
    gl_program_spec spec = {.vertex = source};
    memcpy(spec.captured, wanted->captured, sizeof spec.captured);
    return run_program(o, gl, gl_get_program(gl, &spec, err), arrays, values, wanted->outputs, err);
}

const gl_program *object_own_program(const object *o, gl_context *gl, error *err) {
    const gl_program_spec spec = {&o->vertex->source,
                                  o->fragment ? &o->fragment->source : NULL,
                                  {"gl_Position", o->judged ? o->judged->name : NULL}};
    return gl_get_program(gl, &spec, err);
}

bool object_place(const object *o, gl_context *gl, const camera *lens, vertex_arrays *arrays, vec4_array *positions,
                  error *err) {
    if (!object_is_displaced(o)) {
        for (size_t i = 0; i < arrays->count; i++)
            memcpy(positions[i], arrays->vertices[i].position, sizeof(float[3]));
        return true;
    }
    uniforms values = object_uniforms(o, lens, false, 0);
    bool ok;
    if (object_has_shader(o)) {
        ok = run_program(o, gl, object_own_program(o, gl, err), arrays, &values,
                         (vec4_array *[]){positions, NULL, NULL}, err);
    } else {
        glsl_source source = compose_displaced(o, METHOD_GLSL_ORIGINAL); /* one program serves that method too */
        ok = object_capture(o, gl, &source, arrays, &values,
                            &(capture_list){{"normaMoved", "normaResult"}, {positions}}, err);
        source_free(&source);
    }
    uniforms_free(&values);
    return ok;
}

static bool is_plainly_projected(const camera *lens, const vec4_array *placed, const vec4_array *clip, size_t count) {
    const matrix4 projection = camera_projection(lens);
    size_t strays = 0;
    for (size_t i = 0; i < count; i++) {
        double size = dvec3_length(dvec3_load(placed[i])) + lens->far;
        bool stray = fabsf(placed[i][3] - 1) > 1e-4f;
        for (int row = 0; row < 4; row++) {
            const double weights[3] = {projection.m[0][row], projection.m[1][row], projection.m[2][row]};
            dvec3 along = {weights[0], weights[1], weights[2]};
            double expected = dvec3_dot(along, dvec3_load(placed[i])) + projection.m[3][row];
            stray |= fabs(expected - clip[i][row]) > 1e-4 * (size * dvec3_length(along) + 1e-2);
        }
        strays += stray;
    }
    return strays <= count / 1000;
}

bool object_run_own(object *o, gl_context *gl, const camera *lens, const vec4_array *placed, vec4_array *clip,
                    vec4_array *normals, error *err) {
    uniforms values = object_uniforms(o, lens, true, 0);
    const gl_program *linked = object_own_program(o, gl, err);
    bool ok = linked && run_program(o, gl, linked, &o->arrays, &values, (vec4_array *[]){clip, normals, NULL}, err);
    if (ok && o->fragment)
        ok = object_require_values(o, gl, linked, o->vertex, &values, err) &&
             object_require_values(o, gl, linked, o->fragment, &values, err);
    uniforms_free(&values);
    if (ok && !is_plainly_projected(lens, placed, (const vec4_array *)clip, o->arrays.count))
        return error_in(err, o->spec->shader.vertex.path,
                        "the surface cannot be recovered from gl_Position, which must be the projection matrix times a "
                        "point; bind the shader's projection, and put later changes under #ifndef NORMA");
    return ok;
}

bool object_require_values(const object *o, gl_context *gl, const gl_program *linked, const program *unit,
                           const uniforms *values, error *err) {
    const module *m = unit->module;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        bool is_attribute = v->storage == STORAGE_INPUT && unit == o->vertex && !string_starts_with(v->name, "gl_");
        if (!v->first_use || (v->storage != STORAGE_UNIFORM && !is_attribute) || builtin_is_attribute(builtin_of(o, v)))
            continue;
        char *name = v->kind == SCALAR_SAMPLER ? values_sampler_name(v, 0) : memory_copy_string(v->name);
        bool missing = !uniforms_find(values, name) && gl_program_uses(gl, linked, name);
        free(name);
        if (missing) {
            char *message = values_missing_message(o, v);
            error_write_at(err, source_locate_word(&unit->source, v->first_use, v->name), "%s", message);
            free(message);
            return false;
        }
    }
    return true;
}
