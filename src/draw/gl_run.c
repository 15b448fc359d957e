/* A vertex shader is run by transform feedback, once for each vertex, with nothing rasterised. A user's own shader is
 * run twice. The first run has no real projection, so its gl_Position is the surface in view space at full precision.
 * The second has the camera's, and gives the clip positions and the normals. The two must agree, or else the shader
 * does something to gl_Position that hides its surface. */
#include "draw/gl_run.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/measure/fault_rule.h"

static_assert(sizeof(mesh_vertex) == INPUT_RATES * sizeof(float) &&
                  offsetof(mesh_vertex, uv) == INPUT_UV * sizeof(float),
              "the layout starts with a mesh_vertex");

static void store_rates(const base_point *point, float *rates) {
    for (size_t axis = 0; axis < 2; axis++) {
        dvec3_store(rates + (axis ? INPUT_NORMAL_ALONG_B : INPUT_NORMAL_ALONG_T) - INPUT_RATES, point->rate.n[axis]);
        dvec3_store(rates + (axis ? INPUT_TANGENT_ALONG_B : INPUT_TANGENT_ALONG_T) - INPUT_RATES, point->rate.t[axis]);
        float *slide = rates + (axis ? INPUT_UV_ALONG_B : INPUT_UV_ALONG_T) - INPUT_RATES;
        slide[0] = (float)point->rate.uv[axis].x;
        slide[1] = (float)point->rate.uv[axis].y;
    }
}

vertex_arrays vertex_arrays_of(const draw *d) {
    return (vertex_arrays){draw_vertex_count(d), d->instance_count, .vertices = d->base->mesh->vertices};
}

vertex_arrays vertex_arrays_at(const base_point *points, size_t count) {
    vertex_arrays arrays = {count, 1, .owned = NEW(mesh_vertex, count)};
    arrays.vertices = arrays.owned;
    arrays.rates = memory_new(count, sizeof *arrays.rates);
    for (size_t i = 0; i < count; i++) {
        mesh_vertex *vertex = &arrays.owned[i];
        *vertex = (mesh_vertex){.uv = {(float)points[i].uv.x, (float)points[i].uv.y}, .tangent[3] = (float)points[i].w};
        dvec3_store(vertex->position, points[i].p);
        dvec3_store(vertex->normal, points[i].n);
        dvec3_store(vertex->tangent, points[i].t);
        store_rates(&points[i], arrays.rates[i]);
    }
    return arrays;
}

void vertex_arrays_free(gl_context *gl, vertex_arrays *arrays) {
    void *owned[] = {arrays->owned, arrays->rates, arrays->derived};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        gl_forget(gl, owned[i]);
        free(owned[i]);
    }
}

static gl_attribute slice(const char *name, const void *array, size_t floats_each, int first, int components) {
    return (gl_attribute){name,       array,       floats_each * sizeof(float), (size_t)first * sizeof(float),
                          components, .columns = 1};
}

static gl_attribute own_attribute(const draw *d, vertex_arrays *arrays, const layout_attribute *own, const char *name) {
    if (own->first < INPUT_RATES)
        return slice(name, arrays->vertices, INPUT_RATES, own->first, own->components);
    if (!arrays->rates) {
        arrays->rates = memory_new(arrays->count, sizeof *arrays->rates);
        for (size_t vertex = 0; vertex < arrays->count; vertex++) {
            base_point point = shape_vertex_point(d->base, vertex);
            store_rates(&point, arrays->rates[vertex]);
        }
    }
    return slice(name, arrays->rates, COUNT_OF(*arrays->rates), own->first - INPUT_RATES, own->components);
}

static gl_attribute derived_attribute(vertex_arrays *arrays, const stream *from) {
    if (!arrays->derived) {
        arrays->derived = memory_new(arrays->count, sizeof *arrays->derived);
        for (size_t i = 0; i < arrays->count; i++) {
            stream_source_read(SOURCE_BITANGENT, &arrays->vertices[i], arrays->derived[i]);
            stream_source_read(SOURCE_UV_FROM_TOP, &arrays->vertices[i], arrays->derived[i] + 3);
        }
    }
    bool is_uv = from->source == SOURCE_UV_FROM_TOP;
    return slice(from->name, arrays->derived, COUNT_OF(*arrays->derived), is_uv ? 3 : 0, is_uv ? 2 : 3);
}

static gl_attribute held_attribute(const draw *d, const stream *from) {
    const shader_variable *declared = module_find(d->vertex->module, STORAGE_INPUT, from->name);
    size_t columns = declared ? declared->columns : 1;
    gl_attribute attribute = slice(from->name, from->data, from->components, 0, (int)(from->components / columns));
    attribute.columns = (int)columns;
    attribute.integers = from->integers;
    attribute.divisor = from->divisor;
    return attribute;
}

gl_vertices draw_feed(const draw *d, gl_context *gl, const gl_program *linked, vertex_arrays *arrays) {
    gl_vertices fed = {.count = arrays->count / arrays->instances, .instances = arrays->instances};
    for (const layout_attribute *own = layout_attributes; own < layout_attributes + COUNT_OF(layout_attributes); own++)
        if (gl_program_uses(gl, linked, own->name))
            LIST_ADD(fed.attributes, own_attribute(d, arrays, own, own->name));
    for (const stream *from = d->streams; from < d->streams + d->stream_count; from++) {
        if (!gl_program_uses(gl, linked, from->name) || (from->source == SOURCE_HELD && arrays->owned))
            continue;
        LIST_ADD(fed.attributes, from->source == SOURCE_HELD ? held_attribute(d, from)
                                 : from->source > SOURCE_TANGENT
                                     ? derived_attribute(arrays, from)
                                     : own_attribute(d, arrays, &layout_attributes[from->source], from->name));
    }
    return fed;
}

static bool run_program(const draw *d, gl_context *gl, const gl_program *linked, vertex_arrays *arrays,
                        const uniforms *values, vec4_array *const outputs[GL_MOST_FEEDBACK_OUTPUTS], error *err) {
    if (!linked)
        return false;
    gl_vertices fed = draw_feed(d, gl, linked, arrays);
    bool ok = gl_transform_feedback(gl, linked, &fed, values, outputs, err);
    free(fed.attributes.items);
    return ok;
}

bool draw_run_source(const draw *d, gl_context *gl, const glsl_source *source, vertex_arrays *arrays,
                     const uniforms *values, const feedback_outputs *wanted, error *err) {
    gl_program_spec spec = {.vertex = source};
    memcpy(spec.captured, wanted->captured, sizeof spec.captured);
    return run_program(d, gl, gl_get_program(gl, &spec, err), arrays, values, wanted->outputs, err);
}

const gl_program *draw_own_program(const draw *d, gl_context *gl, error *err) {
    assert(draw_is_users(d));
    const gl_program_spec spec = {&d->vertex->source,
                                  draw_normal_is_color(d) ? &d->fragment->source : NULL,
                                  {d->bindings.position.name, d->bindings.normal.name}};
    return gl_get_program(gl, &spec, err);
}

bool draw_place(const draw *d, gl_context *gl, const camera *cam, vertex_arrays *arrays, vec4_array *positions,
                error *err) {
    if (!d->vertex) {
        for (size_t i = 0; i < arrays->count; i++)
            memcpy(positions[i], arrays->vertices[i].position, sizeof(float[3]));
        return true;
    }
    uniforms values = draw_unprojected_uniforms(d, cam);
    bool ok;
    if (d->displace) {
        glsl_source source =
            user_function_wrap_displace(d->displace, METHOD_GLSL_ORIGINAL); /* one program serves that method too */
        ok = draw_run_source(d, gl, &source, arrays, &values,
                             &(feedback_outputs){{"normaMoved", "normaResult"}, {positions}}, err);
        source_free(&source);
    } else {
        ok = run_program(d, gl, draw_own_program(d, gl, err), arrays, &values, (vec4_array *[]){positions, NULL, NULL},
                         err);
    }
    for (size_t i = 0; d->bindings.position.depth_in_w && i < arrays->count; i++) {
        positions[i][2] = positions[i][3];
        positions[i][3] = 1;
    }
    uniforms_free(&values);
    return ok;
}

/* Compares x, y and w, so that whatever is done to depth does no harm. */
static bool is_plainly_projected(const draw *d, const camera *cam, const vec4_array *placed, const vec4_array *clip,
                                 size_t count) {
    const matrix4 projection = camera_projection(cam);
    size_t strays = 0;
    for (size_t i = 0; i < count; i++) {
        dvec3 point = affine_apply(d->bindings.position.to_space, dvec3_load(placed[i]));
        dvec3 seen = affine_apply(d->bindings.position.to_space, (dvec3){clip[i][0], clip[i][1], clip[i][3]});
        double size = dvec3_length(point) + cam->far;
        bool stray = fabsf(placed[i][3] - 1) > 1e-4f;
        for (int k = 0; k < 3; k++) {
            int row = k < 2 ? k : 3;
            dvec3 along = {projection.m[0][row], projection.m[1][row], projection.m[2][row]};
            double expected = dvec3_dot(along, point) + projection.m[3][row];
            stray |= fabs(expected - (k == 0   ? seen.x
                                      : k == 1 ? seen.y
                                               : seen.z)) > 1e-4 * (size * dvec3_length(along) + 1e-2);
        }
        strays += stray;
    }
    return !fault_by_share(strays, count);
}

bool draw_run(const draw *d, gl_context *gl, const camera *cam, vertex_arrays *arrays, const vec4_array *placed,
              vec4_array *clip, vec4_array *normals, error *err) {
    uniforms values = draw_uniforms(d, cam, 0);
    const gl_program *linked = draw_own_program(d, gl, err);
    bool ok = run_program(d, gl, linked, arrays, &values, (vec4_array *[]){clip, normals, NULL}, err);
    if (ok && draw_normal_is_color(d))
        ok = draw_require_values(d, gl, linked, d->vertex, &values, err) &&
             draw_require_values(d, gl, linked, d->fragment, &values, err);
    uniforms_free(&values);
    bool uses_camera =
        d->bindings.position.space == SPACE_VIEW; /* a captured draw has its own matrices among its values */
    if (ok && uses_camera && !is_plainly_projected(d, cam, placed, (const vec4_array *)clip, arrays->count))
        return error_in(err, source_line(&d->vertex->source, 1).at.file,
                        "the surface cannot be recovered from gl_Position, which must be the projection matrix times a "
                        "point; bind the shader's projection, and put later changes under #ifndef NORMA");
    return ok;
}

void draw_normals_to_world(const draw *d, const camera *cam, vec4_array *normals, size_t count) {
    dmat3 to_world = draw_normal_to_world(d, cam);
    for (size_t i = 0; i < count; i++) {
        dvec3 written = dvec3_load(normals[i]), turned = dmat3_apply(to_world, written);
        if (d->bindings.normal.space == SPACE_OBJECT && dvec3_length(turned) > 0)
            turned = dvec3_scale(turned, dvec3_length(written) / dvec3_length(turned));
        dvec3_store(normals[i], turned);
    }
}

bool draw_require_values(const draw *d, gl_context *gl, const gl_program *linked, const program *stage,
                         const uniforms *values, error *err) {
    const module *m = stage->module;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        bool is_attribute = v->storage == STORAGE_INPUT && stage == d->vertex && !string_starts_with(v->name, "gl_");
        if (!v->first_use || (v->storage != STORAGE_UNIFORM && !is_attribute) ||
            (is_attribute && draw_stream(d, v->name)))
            continue;
        char *name = v->kind == SCALAR_SAMPLER ? draw_sampler_name(v, 0) : memory_copy_string(v->name);
        bool missing = !uniforms_find(values, name) && gl_program_uses(gl, linked, name);
        free(name);
        if (missing) {
            char *message = draw_missing_message(d, v);
            error_write_at(err, source_locate_word(&stage->source, v->first_use, v->name), "%s", message);
            free(message);
            return false;
        }
    }
    return true;
}
