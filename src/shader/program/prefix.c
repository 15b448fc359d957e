#include "shader/program/prefix.h"

#include <assert.h>
#include <string.h>

#include "base/embedded.h"
#include "shader/program/builtin.h"
#include "shader/program/line_reader.h"

/* Each line of prefix.glsl ends in a comment that names what it declares. */
static bool declare_from_file(text *prefix, const char *name, shader_stage stage) {
    for (const char *line = embedded_text("shader/program/shaders/prefix.glsl"); *line;
         line += strcspn(line, "\n") + 1) {
        const char *end = line + strcspn(line, "\n"), *comment = strstr(line, "// ");
        if (comment && comment > line && comment < end && span_is((text_span){comment + 3, end}, name)) {
            if (stage != STAGE_VERTEX && string_starts_with(line, "in "))
                return false;
            text_format(prefix, "%.*s\n", (int)(comment - line), line);
            return true;
        }
    }
    return false;
}

/* No name may start with gl_, so gl_Vertex becomes the attribute glVertex. */
static bool declare_fixed_function(text *prefix, const char *name, shader_stage stage) {
    static const struct {
        const char *type, *storage[2] /* in each stage, or NULL */, *names;
    } kinds[] = {{"vec4", {"in"}, "gl_Vertex gl_Color gl_MultiTexCoord0 gl_MultiTexCoord1"},
                 {"vec3", {"in"}, "gl_Normal"},
                 {"mat3", {"uniform", "uniform"}, "gl_NormalMatrix"},
                 {"mat4",
                  {"uniform", "uniform"},
                  "gl_ModelViewMatrix gl_ProjectionMatrix gl_ModelViewProjectionMatrix gl_ModelViewMatrixInverse "
                  "gl_ModelViewMatrixInverseTranspose"},
                 {"mat4[2]", {"uniform", "uniform"}, "gl_TextureMatrix"},
                 {"vec4", {""}, "gl_BackColor gl_ClipVertex"},
                 {"vec4", {"out", "in"}, "gl_FrontColor gl_FrontSecondaryColor"},
                 {"vec4[8]", {"out", "in"}, "gl_TexCoord"},
                 {"float", {"out", "in"}, "gl_FogFragCoord"}};
    if (stage == STAGE_FRAGMENT && span_is_among(span_of(name), "gl_Color gl_SecondaryColor")) {
        text_format(prefix, "#define %s gl_Front%s\n", name, name + 3);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (span_is_among(span_of(name), kinds[i].names) && kinds[i].storage[stage]) {
            text_format(prefix, "#define %s gl%s\n%s %s gl%s;\n", name, name + 3, kinds[i].storage[stage],
                        kinds[i].type, name + 3);
            return true;
        }
    }
    return false;
}

bool prefix_declare(text *prefix, const char *name, shader_stage stage, named_texts binds,
                    const char *world_normal_type) {
    const builtin which = builtin_named(binds, name);
    if (which == BUILTIN_NONE)
        return declare_from_file(prefix, name, stage) || declare_fixed_function(prefix, name, stage);
    if (stage == STAGE_FRAGMENT && builtin_is_attribute(which))
        return false;
    text_format(prefix, "%s %s %s;\n", builtin_is_attribute(which) ? "in" : "uniform",
                which == BUILTIN_WORLD_NORMAL_MATRIX ? world_normal_type : builtin_types[which], name);
    return true;
}

const char *prefix_respell(const glsl_source *source, const char *glsl, arena *pool) {
    const char *written = "", *done = glsl;
    text_span rest = span_of(glsl);
    for (text_span token; span_length(token = token_next(&rest));) {
        if (span_length(token) < 3 || !string_starts_with(token.start, "gl"))
            continue;
        const char *own = arena_format(pool, "gl_%.*s", (int)span_length(token) - 2, token.start + 2);
        if (strstr(text_string(&source->code), arena_format(pool, "#define %s %.*s\n", own, SPAN_ARGUMENTS(token)))) {
            written = arena_format(pool, "%s%.*s%s", written, (int)(token.start - done), done, own);
            done = token.end;
        }
    }
    return arena_format(pool, "%s%s", written, done);
}

const char *prefix_find_position(const glsl_source *source) {
    const char *line = text_string(&source->code);
    for (size_t i = 0; i < source->lines.count; i++, line = line_from(line).end + 1) {
        if (source->lines.items[i].at.column)
            continue;
        text_span rest = line_from(line);
        for (text_span token; span_length(token = token_next(&rest));)
            if (span_is(token, "in") && token_accept(&rest, "vec3 position;"))
                return token.start;
    }
    return NULL;
}

glsl_source prefix_extend(const glsl_source *source, const char *declarations) {
    const char *at = prefix_find_position(source);
    assert(at);
    glsl_source extended = {0};
    source_append_edited(&extended, source, &(source_edits){&(source_edit){{at, at}, declarations}, 1, 1});
    return extended;
}

static bool declares(const glsl_source *code, const char *name) {
    text_span rest = source_span(code), before = {0};
    for (text_span token; span_length(token = token_next(&rest)); before = token)
        if (span_is(token, name) && (token_is_numeric_type(before) || span_is(before, "define")))
            return true;
    return false;
}

void prefix_wrap_material(glsl_source *code) {
    if (!source_mentions_prefix(code, "csm_") || declares(code, "csm_Position"))
        return;
    const location at = source_line(code, 1).at;
    glsl_source whole = {.version = code->version, .es = code->es};
    source_add(&whole, "vec3 csm_Position, csm_Normal;\nvec4 csm_PositionRaw;\nfloat csm_PointSize;", at);
    source_add(&whole, declares(code, "PI") ? "" : "#define PI 3.141592653589793", at);
    source_add(&whole, declares(code, "vNormal") ? "" : "varying vec3 vNormal;", at);
    source_add(&whole, "#define main normaMaterial", at);
    source_append(&whole, code);
    if (source_mentions(code, "csm_PositionRaw"))
        source_add(&whole, "#define NORMA_RAW_POSITION", at);
    if (source_mentions(code, "csm_Normal") || !declares(code, "vNormal"))
        source_add(&whole, "#define NORMA_MATERIAL_NORMAL", at);
    source_add_own(&whole, "custom_material.glsl", at);
    source_free(code);
    *code = whole;
}
