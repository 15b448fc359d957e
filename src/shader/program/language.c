#include "shader/program/language.h"

#include <ctype.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "shader/program/line_reader.h"
#include "shader/script/script.h"

#define RENDER_AND_COMPARE "render its normals to an image, and check that with `norma compare`"

static const struct {
    const char *extensions, *marks[4], *advice;
} foreign[] = {
    {"",
     {"@vertex", "@fragment", "@builtin("},
     "this is WGSL, which norma reads only from a .wgsl file, or as a page draws with it; use `norma run page.html`"},
    {"gdshader gdshaderinc",
     {"shader_type "},
     "this is Godot's shading language, which only Godot can complete; check the game as it draws with OpenGL, as in "
     "`norma run -- godot --path .` (Godot 4 needs --rendering-driver opengl3)"},
    {"cginc shadergraph",
     {"CGPROGRAM", "HLSLPROGRAM", "UnityObjectToClipPos", "TransformObjectToHClip"},
     "this is a Unity shader, which only Unity can complete; check a Linux build with `norma run -- ./game "
     "-force-glcore`, or " RENDER_AND_COMPARE},
    {"metal", {"metal_stdlib"}, "this is Metal's shading language, which norma cannot compile; " RENDER_AND_COMPARE},
};

static bool has_extension(const char *path, const char *extensions) {
    char lower[16] = "";
    const char *extension = path_extension(path);
    for (size_t i = 0; extension[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)extension[i]);
    return span_is_among(span_of(lower), extensions);
}

/* Babylon.js keeps GLSL in .fx files. HLSL may use GLSL's names too, but only by defining them with its own. */
static bool has_only_glsl_names(const char *path) {
    char *bytes = file_read(path, LIMIT_GLSL_BYTES, (location){0}, &(size_t){0}, &(error){0});
    char *code = lines_without_comments(bytes ? bytes : "");
    bool glsl = false, hlsl = false;
    text_span rest = span_of(code);
    for (text_span token; span_length(token = token_next(&rest));) {
        glsl |= span_is_among(token, "vec2 vec3 vec4 gl_Position gl_FragColor");
        hlsl |= span_is_among(token, "float2 float3 float4 float4x4 half3 half4");
    }
    free(code);
    free(bytes);
    return glsl && !hlsl;
}

shader_file_kind language_of_file(const char *path) {
    if (script_is_script(path))
        return FILE_SCRIPT;
    if (has_extension(path, "hlsl") || (has_extension(path, "fx") && !has_only_glsl_names(path)))
        return FILE_HLSL;
    if (has_extension(path, "wgsl"))
        return FILE_WGSL;
    return has_extension(path, "spv") ? FILE_SPIRV : FILE_GLSL;
}

/* Only a vertex shader has a name that starts with one of these. The last is a chunk of three.js. */
static const char *const vertex_marks[] = {"gl_Position", "csm_Position", "csm_Normal", "project_vertex"};

static bool defines_main(text_span rest) {
    for (text_span token; span_length(token = token_next(&rest));)
        if (span_is(token, "void") && span_is(token_peek_in_code(rest), "main"))
            return true;
    return false;
}

bool language_is_stage(const char *code, shader_stage stage) {
    if (!token_find(span_of(code), span_of("main")))
        return false;
    char *clean = lines_without_comments(code);
    bool places_vertices = false;
    for (size_t i = 0; i < COUNT_OF(vertex_marks); i++)
        places_vertices |= token_find_prefix(span_of(clean), span_of(vertex_marks[i])) != NULL;
    const bool fits = defines_main(span_of(clean)) && places_vertices == (stage == STAGE_VERTEX);
    free(clean);
    return fits;
}

/* The file may be a script or a page, so its bytes are only searched. */
static bool may_hold_vertex_glsl(const char *bytes) {
    return string_holds_any(bytes, vertex_marks, COUNT_OF(vertex_marks)) && strstr(bytes, "main") &&
           !strstr(bytes, "gl_in[");
}

static bool is_vertex_spirv(const uint32_t *words, size_t count) {
    EACH_INSTRUCTION (in, words, count)
        if (in.opcode == SpvOpEntryPoint && instruction_word(in, 1) == SpvExecutionModelVertex)
            return true;
    return false;
}

bool language_may_hold_vertex_shader(const char *path) {
    const shader_file_kind kind = language_of_file(path);
    if (has_extension(path, "vert vs vsh vertexshader"))
        return true;
    if ((kind == FILE_GLSL && !has_extension(path, "glsl vertex fx")) || strstr(path_base_name(path), ".min."))
        return false;
    size_t size = 0;
    void *bytes = file_read(path, LIMIT_GLSL_BYTES, (location){0}, &size, &(error){0});
    const bool may = bytes && (kind == FILE_SPIRV  ? is_vertex_spirv(bytes, size / sizeof(uint32_t))
                               : kind == FILE_WGSL ? strstr(bytes, "@vertex") != NULL
                               : kind == FILE_HLSL ? strcasestr(bytes, "position") != NULL
                                                   : may_hold_vertex_glsl(bytes));
    free(bytes);
    return may;
}

bool language_explain_foreign(const char *path, const char *code, error *err) {
    for (size_t i = 0; i < COUNT_OF(foreign); i++) {
        if (has_extension(path, foreign[i].extensions) ||
            string_holds_any(code, foreign[i].marks, COUNT_OF(foreign[i].marks))) {
            error_write_at(err, (location){.file = path}, "%s", foreign[i].advice);
            return true;
        }
    }
    return false;
}
