/* The dialects are bridged with macros wherever that will do, so that the user's own text keeps its columns.
 * `attribute`, `varying` and `texture2D` are defined as their successors. GL_ES and __VERSION__ get the values that
 * they have at home. A variable with a name that a later GLSL reserves, such as `sample`, is renamed by a macro from
 * its declaration on. */
#include "shader/program/dialect.h"

#include <stdlib.h>
#include <string.h>

#include "shader/program/zero_init.h"

/* Free for the taking in GLSL ES 1.00 and GLSL 1.20. Later versions have them as keywords, or as functions that cannot
 * be declared anew with other types or precisions. */
#define LATER_KEYWORDS                                                                                                 \
    "active case centroid common filter layout noperspective partition patch precise resource row_major sample "       \
    "shared smooth subroutine buffer coherent restrict readonly writeonly uint uvec2 uvec3 uvec4 image1D image2D "     \
    "image3D imageCube"
#define LATER_FUNCTIONS                                                                                                \
    "round roundEven trunc modf isnan isinf sinh cosh tanh asinh acosh atanh transpose inverse determinant "           \
    "outerProduct fma frexp ldexp packHalf2x16 unpackHalf2x16 packUnorm2x16 unpackUnorm2x16 packSnorm2x16 "            \
    "unpackSnorm2x16 packUnorm4x8 unpackUnorm4x8 packSnorm4x8 unpackSnorm4x8 noise1 noise2 noise3 noise4"

static void define_unless_defined(glsl_source *source, const glsl_source *code, const char *name, const char *value) {
    char *lines = string_format("#define %s %s", name, value);
    if (source_mentions(code, name) && !source_defines(code, name))
        source_add(source, lines, source_line(code, 1).at);
    free(lines);
}

void dialect_add_stage(glsl_source *source, const glsl_source *code, shader_stage stage) {
    source_add(source, stage == STAGE_VERTEX ? "#define attribute in\n#define varying out" : "#define varying in",
               source_line(code, 1).at);
    if (stage == STAGE_VERTEX)
        return;
    define_unless_defined(source, code, "gl_FragDepthEXT", "gl_FragDepth");
    /* three.js writes in its counts of lights. With none, the shader would light nothing. */
    source_add(source, "#define NORMA_LIGHTS 1", source_line(code, 1).at); /* for threejs_defines.glsl */
    define_unless_defined(source, code, "NUM_POINT_LIGHTS", "1");
    define_unless_defined(source, code, "NUM_DIR_LIGHTS", "1");
    /* The outputs themselves are declared only if the compiler misses them. */
    source_add(source, "#define gl_FragColor normaColor\n#define gl_FragData normaColors", source_line(code, 1).at);
}

/* A shader may not define macros that start with GL_, so they get other names, which keep their columns. */
static void rename_predefined_macros(glsl_source *code, bool es) {
    text_span rest = source_span(code);
    for (text_span token; span_length(token = token_next(&rest));) {
        char *name = code->code.chars + (token.start - code->code.chars);
        if (span_is(token, "__VERSION__"))
            memcpy(name, "Gl_VERSION_", span_length(token));
        else if (es && string_starts_with(name, "GL_"))
            name[1] = 'l';
    }
}

static void define_predefined_macros(glsl_source *source, int version, bool es, location at) {
    text lines = {0};
    text_format(&lines, "#undef Gl_VERSION_\n#define Gl_VERSION_ %d\n", version);
    if (es)
        text_add(&lines, "#define Gl_ES 1\n#define Gl_FRAGMENT_PRECISION_HIGH 1\n");
    if (es && version == 100)
        text_add(&lines, "#define Gl_OES_standard_derivatives 1\n#define Gl_EXT_shader_texture_lod 1\n"
                         "#define Gl_EXT_frag_depth 1\n#define Gl_EXT_draw_buffers 1\n");
    source_add(source, lines.chars, at);
    free(lines.chars);
}

static bool declares_later_name(text_span before, text_span name, text_span after) {
    if (span_is(before, ","))
        return span_is_among(name, LATER_KEYWORDS) && span_is_among(after, ", ; =");
    if (!token_is_name(name) || !(token_is_numeric_type(before) || span_is_among(before, "void sampler2D samplerCube")))
        return false;
    return span_is_among(name, LATER_KEYWORDS) || (span_is(after, "(") && span_is_among(name, LATER_FUNCTIONS));
}

/* A name changes from where the user declares it, so a declaration that the preprocessor drops changes nothing. */
static void append_freeing_names(glsl_source *source, const glsl_source *code, bool predates_later_names) {
    arena pool = {0};
    source_edits edits = {0};
    text_span rest = source_span(code), before = {0};
    for (text_span token; span_length(token = token_next(&rest)); before = token) {
        text_span ahead = rest, after = token_next(&ahead);
        if (span_is(token, "#")) {
            const text_span name = token_next(&ahead); /* an engine's own definition of these replaces norma's */
            if (span_is(after, "define") && span_is_among(name, "attribute varying gl_FragColor gl_FragData"))
                LIST_ADD(edits, (source_edit){{token.start, token.start},
                                              arena_format(&pool, "#undef %.*s", SPAN_ARGUMENTS(name))});
            rest.start = strchr(token.start, '\n');
        } else if (predates_later_names && declares_later_name(before, token, after)) {
            const char *macro = arena_format(&pool, "#define %.*s " DIALECT_RENAMED "%.*s", SPAN_ARGUMENTS(token),
                                             SPAN_ARGUMENTS(token));
            LIST_ADD(edits, (source_edit){{token.start, token.start}, macro});
        }
    }
    source_append_edited(source, code, &edits);
    free(edits.items);
    arena_free(&pool);
}

void dialect_append(glsl_source *source, const glsl_source *code, dialect spoken) {
    const bool es = code->es || !code->version;
    const int version = code->version ? code->version : spoken.unstated_version;
    const location at = source_line(code, 1).at;
    define_predefined_macros(source, version, es, at);
    if (source_mentions_prefix(code, "texture2D") || source_mentions_prefix(code, "textureCube"))
        source_add_own(source, "webgl1.glsl", at);
    glsl_source zeroed = {0};
    if (es)
        zero_init_append(&zeroed, code, spoken.stage);
    else
        source_append(&zeroed, code);
    rename_predefined_macros(&zeroed, es);
    append_freeing_names(source, &zeroed, code->version < 130);
    source_free(&zeroed);
}
