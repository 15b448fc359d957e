#include "shader/program/user_function.h"

#include "shader/program/vertex_layout.h"

#define MUST_DEFINE(function) "this GLSL must define " function "; if it does, look for a missing brace or semicolon"

static bool read_function(const program_request *request, user_function *read, error *err) {
    read->start = glsl_start(request->ref);
    read->named_at = request->ref->at;
    return program_read_code(request, &read->code, &read->pool, err);
}

void user_function_free(user_function *read) {
    source_free(&read->code);
    arena_free(&read->pool);
}

/* A call of the user's function. If it does not compile, that function is missing or has other types. */
static void add_call(glsl_source *source, const char *call, location at, const char *problem) {
    source_add(source, call, at);
    source->lines.items[source->lines.count - 1].problem = problem;
}

glsl_source user_function_wrap_displace(const user_function *displace, method_glsl method) {
    location at = displace ? displace->start : (location){0};
    glsl_source source = {0};
    source_begin(&source, displace ? &displace->code : &(glsl_source){0});
    source_add(&source, displace && displace->in_world ? "#define NORMA_WORLD" : "", at);
    source_add(&source, LAYOUT_GLSL, at);
    source_add_own(&source, "displaced.vert", at);
    source_add(&source, method.before ? method.before : "", at);
    if (displace) {
        program_add_code(&source, &displace->code);
        add_call(
            &source,
            "vec3 normaDisplace(vec3 normaP, vec3 normaN, vec2 normaAt) { return displace(normaP, normaN, normaAt); }",
            at, MUST_DEFINE("vec3 displace(vec3 p, vec3 n, vec2 uv)"));
    } else {
        source_add(&source, "vec3 normaDisplace(vec3 p, vec3 n, vec2 uv) { return p; }", at);
    }
    if (method.after)
        add_call(&source, method.after, at, MUST_DEFINE("vec3 displacedNormal(vec3 p, vec3 n, vec2 uv)"));
    return source;
}

program *user_function_load_displace(const program_request *request, bool in_world, user_function *read, error *err) {
    read->in_world = in_world;
    if (!read_function(request, read, err))
        return NULL;
    program *whole = NULL;
    if (source_mentions(&read->code, "displacedNormal"))
        whole = program_compile(user_function_wrap_displace(read, METHOD_GLSL_ANALYTIC), STAGE_VERTEX, err);
    read->has_normal = whole;
    return whole ? whole : program_compile(user_function_wrap_displace(read, METHOD_GLSL_ORIGINAL), STAGE_VERTEX, err);
}

program *user_function_load_relief(const program_request *request, user_function *read, error *err) {
    if (!read_function(request, read, err))
        return NULL;
    glsl_source source = {0};
    source_begin(&source, &read->code);
    source_add(&source, "in vec2 normaUv;\nout vec3 normaMoved;", read->start);
    program_add_code(&source, &read->code);
    add_call(&source, "void main() { float normaHeight = relief(normaUv); normaMoved = vec3(normaHeight); }",
             read->start, MUST_DEFINE("float relief(vec2 uv)"));
    return program_compile(source, STAGE_VERTEX, err);
}

void user_function_wrap_paint(const user_function *paint, glsl_source *source) {
    program_add_code(source, &paint->code);
    add_call(source, "vec4 normaPaint(vec3 normaP, vec2 normaAt) { return paint(normaP, normaAt); }", paint->start,
             MUST_DEFINE("vec4 paint(vec3 p, vec2 uv)"));
}

program *user_function_load_paint(const program_request *request, user_function *read, error *err) {
    if (!read_function(request, read, err))
        return NULL;
    glsl_source source = {0};
    source_begin(&source, &read->code);
    source_add(&source,
               "in vec3 normaWhere;\nout vec4 normaColor;\nvec4 normaPaint(vec3 p, vec2 uv);\n"
               "void main() { normaColor = normaPaint(normaWhere, normaWhere.xy); }",
               read->start);
    user_function_wrap_paint(read, &source);
    return program_compile(source, STAGE_FRAGMENT, err);
}
