#include "object/compose.h"

#include <stdlib.h>
#include <string.h>

#include "object/builtin.h"
#include "program/include.h"

typedef struct {
    object *object;
    const scene_overrides *overrides;
    error *err;
} composer;

static program_request request_for(const composer *c, const glsl_ref *ref) {
    const shader_spec *shader = &c->object->spec->shader;
    return (program_request){ref, shader->defines, &c->overrides->defines, &c->overrides->include_dirs, shader->binds};
}

static bool read_code(composer *c, const glsl_ref *ref, glsl_source *code) {
    const program_request request = request_for(c, ref);
    return program_read_code(&request, code, &c->object->pool, c->err);
}

static program *load_whole(composer *c, const glsl_ref *ref, shader_stage stage) {
    const program_request request = request_for(c, ref);
    return program_load(&request, stage, c->err);
}

/* A call of the user's function. If it does not compile, that function is missing or has other types. */
static void add_call(glsl_source *source, const char *call, const glsl_ref *ref, const char *problem) {
    source_add(source, call, glsl_start(ref));
    source->lines.items[source->lines.count - 1].problem = problem;
}

#define MUST_DEFINE(function) "this GLSL must define " function "; if it does, look for a missing brace or semicolon"

glsl_source compose_displaced(const object *o, method_glsl method) {
    const glsl_ref *displace = &o->spec->displace;
    location at = glsl_is_given(displace) ? glsl_start(displace) : o->spec->at;
    glsl_source source = {0};
    source_begin(&source, &o->displace_code);
    source_add(&source, o->spec->displace_in_world ? "#define NORMA_WORLD" : "", at);
    source_add_own(&source, "attributes.glsl", at);
    source_add_own(&source, "displaced.vert", at);
    source_add(&source, method.before ? method.before : "", at);
    if (glsl_is_given(displace)) {
        program_add_code(&source, &o->displace_code);
        add_call(
            &source,
            "vec3 normaDisplace(vec3 normaP, vec3 normaN, vec2 normaAt) { return displace(normaP, normaN, normaAt); }",
            displace, MUST_DEFINE("vec3 displace(vec3 p, vec3 n, vec2 uv)"));
    } else {
        source_add(&source, "vec3 normaDisplace(vec3 p, vec3 n, vec2 uv) { return p; }", at);
    }
    if (method.after)
        add_call(&source, method.after, displace, MUST_DEFINE("vec3 displacedNormal(vec3 p, vec3 n, vec2 uv)"));
    return source;
}

void compose_paint(const object *o, glsl_source *source) {
    program_add_code(source, &o->paint_code);
    add_call(source, "vec4 normaPaint(vec3 normaP, vec2 normaAt) { return paint(normaP, normaAt); }",
             &o->spec->material.paint, MUST_DEFINE("vec4 paint(vec3 p, vec2 uv)"));
}

static bool compile_displace(composer *c) {
    object *o = c->object;
    if (!read_code(c, &o->spec->displace, &o->displace_code))
        return false;
    if (source_mentions(&o->displace_code, "displacedNormal")) {
        o->vertex = program_compile(compose_displaced(o, METHOD_GLSL_ANALYTIC), STAGE_VERTEX, c->err);
        if (o->vertex)
            return true;
    }
    o->analytic_problem = "its GLSL does not define vec3 displacedNormal(vec3 p, vec3 n, vec2 uv)";
    o->vertex = program_compile(compose_displaced(o, METHOD_GLSL_ORIGINAL), STAGE_VERTEX, c->err);
    return o->vertex;
}

static bool compile_relief(composer *c) {
    const glsl_ref *relief = &c->object->spec->relief;
    glsl_source code = {0}, source = {0};
    if (read_code(c, relief, &code)) {
        source_begin(&source, &code);
        source_add(&source, "in vec2 normaUv;\nout vec3 normaMoved;", glsl_start(relief));
        program_add_code(&source, &code);
        add_call(&source, "void main() { float normaHeight = relief(normaUv); normaMoved = vec3(normaHeight); }",
                 relief, MUST_DEFINE("float relief(vec2 uv)"));
        c->object->relief = program_compile(source, STAGE_VERTEX, c->err);
    }
    source_free(&code);
    return c->object->relief;
}

static bool compile_paint(composer *c) {
    object *o = c->object;
    if (!read_code(c, &o->spec->material.paint, &o->paint_code))
        return false;
    glsl_source source = {0};
    source_begin(&source, &o->paint_code);
    source_add(&source,
               "in vec3 normaWhere;\nout vec4 normaColor;\nvec4 normaPaint(vec3 p, vec2 uv);\n"
               "void main() { normaColor = normaPaint(normaWhere, normaWhere.xy); }",
               glsl_start(&o->spec->material.paint));
    compose_paint(o, &source);
    o->paint = program_compile(source, STAGE_FRAGMENT, c->err);
    return o->paint;
}

bool compose_units(object *o, const scene_overrides *overrides, error *err) {
    composer c = {o, overrides, err};
    const object_spec *spec = o->spec;
    return (!glsl_is_given(&spec->displace) || compile_displace(&c)) &&
           (!object_has_shader(o) || (o->vertex = load_whole(&c, &spec->shader.vertex, STAGE_VERTEX))) &&
           (!spec->shader.fragment.path || (o->fragment = load_whole(&c, &spec->shader.fragment, STAGE_FRAGMENT))) &&
           (!glsl_is_given(&spec->relief) || compile_relief(&c)) &&
           (!glsl_is_given(&spec->material.paint) || compile_paint(&c));
}
