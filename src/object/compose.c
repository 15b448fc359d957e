#include "object/compose.h"

#include <stdlib.h>
#include <string.h>

#include "glsl/include.h"
#include "object/builtin.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789"

typedef struct {
    object *object;
    const scene_overrides *overrides;
    error *err;
} composer;

static bool add_macro(composer *c, glsl_source *code, const char *name, const char *value, location at) {
    if (!*name || name[strspn(name, NAME_CHARACTERS)])
        return error_at(c->err, at, "'%s' is no name for a macro; use letters, digits and underscores", name);
    if (strpbrk(value, "\n\r\\") || strstr(value, "/*"))
        return error_at(c->err, at, "the value of the macro %s must be one line, with no comment or backslash", name);
    source_add(code, arena_format(&c->object->pool, "#undef %s", name), at);
    if (strcmp(value, "false") != 0) /* as in three.js */
        source_add(code, arena_format(&c->object->pool, "#define %s %s", name, value), at);
    return true;
}

static bool add_macros(composer *c, glsl_source *code, location at) {
    bool ok = add_macro(c, code, "NORMA", "1", at);
    const named_texts *defines = &c->object->spec->shader.defines;
    for (size_t i = 0; ok && i < defines->count; i++)
        ok = add_macro(c, code, defines->items[i].name, defines->items[i].value, defines->items[i].at);
    for (size_t i = 0; ok && i < c->overrides->defines.count; i++) {
        const char *define = c->overrides->defines.items[i];
        size_t length = strcspn(define, "=");
        ok = add_macro(c, code, arena_copy(&c->object->pool, define, length),
                       define[length] ? define + length + 1 : "1", (location){.file = "-D"});
    }
    return ok;
}

static location start_of(const glsl_ref *ref) { return ref->path ? (location){ref->path, 1, 0} : ref->at; }

static bool read_code(composer *c, const glsl_ref *ref, glsl_source *code) {
    const include_opts opts = {&c->overrides->include_dirs, &c->object->pool};
    source_add(code, "", start_of(ref));
    return add_macros(c, code, start_of(ref)) && (ref->path ? include_file(code, ref->path, ref->at, &opts, c->err)
                                                            : include_code(code, ref->code, ref->at, &opts, c->err));
}

static void add_user_code(glsl_source *source, const glsl_source *code) {
    if (strstr(text_string(&code->code), "texture2D"))
        source_add_own(source, "webgl1.glsl", source_line(code, 1).at);
    source_append(source, code);
}

/* A call of the user's function. If it does not compile, that function is missing or has other types. */
static void add_call(glsl_source *source, const char *call, const glsl_ref *ref, const char *problem) {
    source_add(source, call, start_of(ref));
    source->lines.items[source->lines.count - 1].problem = problem;
}

#define MUST_DEFINE(function) "this GLSL must define " function "; if it does, look for a missing brace or semicolon"

glsl_source compose_displaced(const object *o, method_glsl method) {
    const glsl_ref *displace = &o->spec->displace;
    location at = glsl_is_given(displace) ? start_of(displace) : o->spec->at;
    glsl_source source = {0};
    source_begin(&source, &o->displace_code);
    source_add(&source, o->spec->displace_in_world ? "#define NORMA_WORLD" : "", at);
    source_add_own(&source, "attributes.glsl", at);
    source_add_own(&source, "displaced.vert", at);
    source_add(&source, method.before ? method.before : "", at);
    if (glsl_is_given(displace)) {
        add_user_code(&source, &o->displace_code);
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
    add_user_code(source, &o->paint_code);
    add_call(source, "vec4 normaPaint(vec3 normaP, vec2 normaAt) { return paint(normaP, normaAt); }",
             &o->spec->material.paint, MUST_DEFINE("vec4 paint(vec3 p, vec2 uv)"));
}

/* Takes over `source`. */
static spirv compile_unit(shader_unit *unit, glsl_source source, shader_stage stage, error *err) {
    source_free(&unit->source);
    unit->source = source;
    spirv compiled = compile_glsl(&unit->source, stage, err);
    if (compiled.words)
        unit->module = module_parse(compiled.words, compiled.count, &unit->source, err);
    free(compiled.words);
    compiled.words = NULL;
    return compiled;
}

static bool compile_displace(composer *c) {
    object *o = c->object;
    if (!read_code(c, &o->spec->displace, &o->displace_code))
        return false;
    if (source_mentions(&o->displace_code, "displacedNormal")) {
        compile_unit(&o->vertex, compose_displaced(o, METHOD_GLSL_ANALYTIC), STAGE_VERTEX, c->err);
        if (o->vertex.module)
            return true;
    }
    o->analytic_problem = "its GLSL does not define vec3 displacedNormal(vec3 p, vec3 n, vec2 uv)";
    compile_unit(&o->vertex, compose_displaced(o, METHOD_GLSL_ORIGINAL), STAGE_VERTEX, c->err);
    return o->vertex.module;
}

static bool compile_relief(composer *c) {
    const glsl_ref *relief = &c->object->spec->relief;
    glsl_source code = {0}, source = {0};
    if (read_code(c, relief, &code)) {
        source_begin(&source, &code);
        source_add(&source, "in vec2 normaUv;\nout vec3 normaMoved;", start_of(relief));
        add_user_code(&source, &code);
        add_call(&source, "void main() { float normaHeight = relief(normaUv); normaMoved = vec3(normaHeight); }",
                 relief, MUST_DEFINE("float relief(vec2 uv)"));
        compile_unit(&c->object->relief, source, STAGE_VERTEX, c->err);
    }
    source_free(&code);
    return c->object->relief.module;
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
               start_of(&o->spec->material.paint));
    compose_paint(o, &source);
    compile_unit(&o->paint, source, STAGE_FRAGMENT, c->err);
    return o->paint.module;
}

static glsl_source compose_whole(const glsl_source *code, shader_stage stage, const text *supplied) {
    location at = source_line(code, 1).at;
    glsl_source source = {0};
    source_begin(&source, code);
    source_add(&source,
               stage == STAGE_VERTEX ? "#define attribute in\n#define varying out"
                                     : "#define varying in\n#define gl_FrontFacing true",
               at);
    if (source_mentions(code, "gl_FragColor"))
        source_add(&source, "#define gl_FragColor normaColor\nout vec4 normaColor;", at);
    else if (source_mentions(code, "gl_FragData"))
        source_add(&source, "#define gl_FragData normaColors\nout vec4 normaColors[4];", at);
    source_add(&source, text_string(supplied), at);
    add_user_code(&source, code);
    return source;
}

/* Declares each built-in that the compiler misses. That leaves alone those that the shader declares in its own way. */
static void compile_supplying(composer *c, const glsl_source *code, shader_stage stage, shader_unit *unit,
                              const char *world_normal_type, error *err) {
    text supplied = {0};
    for (size_t round = 0; round < 4 * (size_t)BUILTIN_NONE; round++) {
        spirv failed = compile_unit(unit, compose_whole(code, stage, &supplied), stage, err);
        builtin which = *failed.undeclared ? builtin_named(c->object, failed.undeclared) : BUILTIN_NONE;
        if (which == BUILTIN_NONE || (stage == STAGE_FRAGMENT && builtin_is_attribute(which)))
            break;
        text_format(&supplied, "%s %s %s; ", builtin_is_attribute(which) ? "in" : "uniform",
                    which == BUILTIN_WORLD_NORMAL_MATRIX ? world_normal_type : builtin_types[which], failed.undeclared);
    }
    free(supplied.chars);
}

static bool compile_whole(composer *c, const glsl_ref *ref, shader_stage stage, shader_unit *unit) {
    glsl_source code = {0};
    if (read_code(c, ref, &code)) {
        compile_supplying(c, &code, stage, unit, "mat3", c->err);
        if (!unit->module && source_mentions(&code, builtin_names[BUILTIN_WORLD_NORMAL_MATRIX]))
            compile_supplying(c, &code, stage, unit, "mat4", &(error){0});
        if (!unit->module && !source_mentions(&code, "main") && source_mentions(&code, "displace"))
            error_write_at(
                c->err, start_of(ref),
                "this defines displace() but is no whole vertex shader; name it under 'displace' in a scene");
    }
    source_free(&code);
    return unit->module;
}

bool compose_units(object *o, const scene_overrides *overrides, error *err) {
    composer c = {o, overrides, err};
    const object_spec *spec = o->spec;
    return (!glsl_is_given(&spec->displace) || compile_displace(&c)) &&
           (!object_has_shader(o) || compile_whole(&c, &spec->shader.vertex, STAGE_VERTEX, &o->vertex)) &&
           (!spec->shader.fragment.path || compile_whole(&c, &spec->shader.fragment, STAGE_FRAGMENT, &o->fragment)) &&
           (!glsl_is_given(&spec->relief) || compile_relief(&c)) &&
           (!glsl_is_given(&spec->material.paint) || compile_paint(&c));
}
