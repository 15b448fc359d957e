#include "plane_fixture.h"

#include <stdlib.h>

#include "support.h"

const camera fixture_camera = {{0, 0, 5}, .up = {0, 1, 0}, .fov = 45, .aspect = 1, .near = 0.1, .far = 10};
gl_context *fixture_gl;

shape *fixture_plane(void) {
    return shape_generate(&(shape_spec){SHAPE_PLANE, .size = {2, 2}, .segments = {SIDE - 1, SIDE - 1}});
}

void require_ok(bool ok, const error *err) {
    if (!ok)
        fail_msg("%s", error_describe(err).text);
}

fixture *fixture_on(shape *base, const char *body, double k) {
    fixture *f = NEW(fixture, 1);
    char *code =
        string_format("#version 330 core\nin vec3 position, normal; in vec2 uv, first, second; in float lift;\n"
                      "uniform float k; uniform mat4 bones[2]; uniform sampler2D heights;\n"
                      "void main() { vec3 p = position; %s gl_Position = vec4(p, 1.0); }\n",
                      body);
    glsl_source source = {0};
    error err;
    source_add(&source, code, (location){"test.vert", 1, 0});
    free(code);
    require_ok((f->shader = program_compile(source, STAGE_VERTEX, &err)), &err);
    const stream streams[] = {{"position", .source = SOURCE_POSITION},
                              {"normal", .source = SOURCE_NORMAL},
                              {"uv", .source = SOURCE_UV},
                              {"lift", SOURCE_HELD, f->lift, 1, .count = VERTICES},
                              {"first", SOURCE_HELD, f->first, 2, .count = VERTICES},
                              {"second", SOURCE_HELD, f->second, 2, .count = VERTICES}};
    memcpy(f->streams, streams, sizeof streams);
    f->base = base;
    f->k = k;
    f->heights = image_create(MAP_SIDE, MAP_SIDE, 1, IMAGE_U8);
    f->draw = draw_default("test", base);
    f->draw.vertex = f->shader;
    f->draw.streams = f->streams;
    f->draw.stream_count = COUNT_OF(streams);
    f->draw.bindings.position.space = SPACE_OBJECT;
    uniforms_add(&f->draw.values, (uniform){"k", &f->k, .count = 1});
    uniforms_add(&f->draw.values, (uniform){"bones", *f->bones, .count = 32});
    uniforms_add_image(&f->draw.values, "heights", f->heights, (const image_wrap[]){WRAP_CLAMP, WRAP_CLAMP});
    return f;
}

fixture *fixture_on_plane(const char *body, double k) { return fixture_on(fixture_plane(), body, k); }

const surface_facts *fixture_trace(fixture *f) {
    error err;
    require_ok(draw_validate(&f->draw, &err) && (f->surface = surface_create(&f->draw, &fixture_camera, &err)), &err);
    return surface_facts_of(f->surface);
}

/* Whatever has changed in the fixture since it was traced, only GL sees. */
const surface_facts *fixture_confirm(fixture *f) {
    if (!f->surface)
        fixture_trace(f);
    error err;
    vertex_arrays arrays = vertex_arrays_of(&f->draw);
    require_ok(surface_confirm(f->surface, fixture_gl, &arrays, &err), &err);
    vertex_arrays_free(fixture_gl, &arrays);
    return surface_facts_of(f->surface);
}

void fixture_release(fixture *f) {
    gl_forget_all(fixture_gl);
    surface_destroy(f->surface);
    uniforms_free(&f->draw.values);
    image_destroy(f->heights);
    program_destroy(f->shader);
    shape_destroy(f->base);
    free(f);
}

dvec3 fixture_position(const fixture *f, size_t vertex) { return dvec3_load(f->base->mesh->vertices[vertex].position); }

int fixture_open_gl(void **state) {
    (void)state;
    error err;
    gl_prepare_process();
    if (!(fixture_gl = gl_open(BACKEND_AUTO, &err)))
        print_error("%s\n", error_describe(&err).text);
    return !fixture_gl;
}

int fixture_close_gl(void **state) {
    (void)state;
    gl_close(fixture_gl);
    return 0;
}
