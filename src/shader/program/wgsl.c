#include "shader/program/wgsl.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "shader/program/line_reader.h"
#include "shader/program/pipeline_constants.h"
#include "shader/program/translate.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

json_t *(*wgsl_compiler)(const char *code, error *err);

/* To free(). */
static char *read_code(const glsl_ref *file, error *err) {
    char *bytes =
        file->code ? memory_copy_string(file->code) : file_read(file->path, LIMIT_GLSL_BYTES, file->at, NULL, err);
    char *code =
        bytes ? string_to_valid_utf8(bytes + (string_starts_with(bytes, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0))
              : NULL;
    free(bytes);
    return code;
}

bool wgsl_list_entries(const glsl_ref *file, shader_stage stage, string_list *names, arena *pool, error *err) {
    char *code = read_code(file, err);
    if (!code)
        return false;
    char *clean = lines_without_comments(code);
    text_span rest = span_of(clean);
    bool is_entry = false;
    for (text_span token, before = {0}; span_length(token = token_next(&rest)); before = token) {
        is_entry |= span_is(before, "@") && span_is(token, stage == STAGE_VERTEX ? "vertex" : "fragment");
        if (is_entry && span_is(before, "fn")) {
            LIST_ADD(*names, arena_copy(pool, token.start, strcspn(token.start, "( \t\r\n")));
            is_entry = false;
        }
    }
    const bool is_draft = !names->count && strstr(clean, "[[stage(");
    free(clean);
    free(code);
    return !is_draft || error_in(err, file->path,
                                 "this is a draft of WGSL that browsers no longer compile; write `@vertex` for "
                                 "`[[stage(vertex)]]`, and likewise for the other attributes");
}

/* A check loads its shader many times, and each start of the compiler takes about a second. What it returns is kept
 * for good. */
static const json_t *compile_once(const char *code, error *err) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static json_t *known;
    pthread_mutex_lock(&lock);
    known = known ? known : json_object();
    if (!json_object_get(known, code))
        json_object_set_new(known, code, wgsl_compiler(code, err));
    const json_t *compiled = json_object_get(known, code);
    pthread_mutex_unlock(&lock);
    return compiled;
}

bool wgsl_translate(const program_request *request, const char *entry, shader_stage stage, program *into,
                    glsl_source *code, error *err) {
    const glsl_ref *file = request->ref;
    const size_t count = request->more_defines ? request->more_defines->count : 0;
    into->wgsl_defines = (string_list){.items = ARENA_NEW(&into->pool, const char *, count), .count = count};
    for (size_t i = 0; i < count; i++)
        into->wgsl_defines.items[i] = arena_format(&into->pool, "%s", request->more_defines->items[i]);
    char *written = read_code(file, err),
         *overridden = written ? pipeline_constants_set_in_wgsl(written, &into->wgsl_defines) : NULL;
    const json_t *compiled = written ? compile_once(overridden, err) : NULL, *own = json_object_get(compiled, entry);
    const char *assembly = json_get_text(own, "spirv"), *fault = json_get_text(own, "error");
    if (compiled && !*assembly)
        error_write_at(err, (location){file->path, (int)json_integer_value(json_object_get(own, "line")), 0}, "%s",
                       *fault ? fault : "this is not valid WGSL");
    const spirv_stage given = {.bytes = assembly, .size = strlen(assembly), .source = written, .rows_run_down = true};
    const bool ok = *assembly && translate_spirv(&given, file->path, stage, into, code, err);
    into->wgsl = (glsl_ref){.path = file->path, .entry = arena_format(&into->pool, "%s", entry)};
    free(overridden);
    free(written);
    return ok;
}
