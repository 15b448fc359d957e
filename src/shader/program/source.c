#include "shader/program/source.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "shader/program/line_reader.h"

void source_add(glsl_source *source, const char *code, location blame) {
    blame.column = 0;
    do {
        size_t length = strcspn(code, "\n");
        text_add_bytes(&source->code, code, length);
        text_add(&source->code, "\n");
        LIST_ADD(source->lines, (glsl_line){.at = blame});
        code += length + (code[length] == '\n');
    } while (*code);
}

void source_add_line(glsl_source *source, text_span code, glsl_line line) {
    text_add_bytes(&source->code, code.start, span_length(code));
    text_add(&source->code, "\n");
    LIST_ADD(source->lines, line);
}

void source_append_edited(glsl_source *source, const glsl_source *more, const source_edits *edits) {
    const char *at = text_string(&more->code);
    size_t next = 0;
    for (size_t i = 0; i < more->lines.count; i++) {
        const char *end = strchr(at, '\n');
        glsl_line line = more->lines.items[i];
        for (; next < edits->count && edits->items[next].replaced.start <= end; next++) {
            const source_edit *edit = &edits->items[next];
            if (edit->replaced.start > at)
                source_add_line(source, (text_span){at, edit->replaced.start}, line);
            if (*edit->with)
                source_add(source, edit->with, line.at);
            line.at.column += line.at.column ? (int)(edit->replaced.end - at) : 0;
            at = edit->replaced.end;
        }
        source_add_line(source, (text_span){at, end}, line);
        at = end + 1;
    }
}

glsl_source source_edited_in_line(const glsl_source *source, const char *code, const source_edits *edits) {
    glsl_source edited = {0};
    for (size_t i = 0; i < source->lines.count; i++)
        LIST_ADD(edited.lines, source->lines.items[i]);
    for (size_t i = 0; i < edits->count; i++) {
        const source_edit *edit = &edits->items[i];
        assert(edit->replaced.start >= code);
        text_add_bytes(&edited.code, code, (size_t)(edit->replaced.start - code));
        text_add(&edited.code, edit->with);
        code = edit->replaced.end;
    }
    text_add(&edited.code, code);
    return edited;
}

void source_append(glsl_source *source, const glsl_source *more) {
    text_add(&source->code, text_string(&more->code));
    for (size_t i = 0; i < more->lines.count; i++)
        LIST_ADD(source->lines, more->lines.items[i]);
}

void source_replace_lines(glsl_source *source, glsl_source *with) {
    free(source->code.chars);
    source->code = (text){0};
    source->lines.count = 0;
    source_append(source, with);
    source_free(with);
}

static bool indexes_samplers(const glsl_source *user) {
    text_span rest = source_span(user);
    for (text_span token; span_length(token = token_next(&rest));)
        if (span_is_among(token, "sampler2D samplerCube") && token_is_name(token_next(&rest)) &&
            span_is(token_peek_in_code(rest), "["))
            return true;
    return false;
}

static bool uses_packing(const glsl_source *user) {
    static const char *const functions[] = {"packHalf2x16",    "unpackHalf2x16", "packUnorm2x16",
                                            "unpackUnorm2x16", "packSnorm2x16",  "unpackSnorm2x16"};
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (source_mentions(user, functions[i]))
            return true;
    return false;
}

void source_begin(glsl_source *source, const glsl_source *user) {
    /* ES shaders run as desktop ones, where precision qualifiers do nothing: drivers may compute mediump in fp16. */
    int version = user->es && user->version > 300 ? 450 : user->version;
    if (version <= 100 && indexes_samplers(user)) /* GLSL ES 1.00 allows a loop's counter there, and 3.30 does not */
        version = 400;
    version = version < 330 ? 330 : version > 450 ? 450 : version; /* llvmpipe's last is 450 */
    text header = {0};
    text_format(&header, "#version %d core\n%s", version, text_string(&user->extensions));
    if (uses_packing(user))
        text_add(&header, "#extension GL_ARB_shading_language_packing : enable\n");
    source_add(source, header.chars, (location){.file = source_line(user, 1).at.file});
    free(header.chars);
}

void source_add_own(glsl_source *source, const char *name, location blame) {
    char *path = string_format("shader/program/shaders/%s", name);
    char *code = lines_without_comments(embedded_text(path));
    source_add(source, code, blame);
    free(code);
    free(path);
}

glsl_source source_of_own_shader(const char *name) {
    glsl_source source = {0};
    source_add(&source, "#version 330 core", (location){.file = name});
    source_add_own(&source, name, (location){.file = name});
    return source;
}

glsl_line source_line(const glsl_source *source, long line) {
    if (!source->lines.count)
        return (glsl_line){0};
    bool known = line >= 1 && (size_t)line <= source->lines.count;
    return source->lines.items[known ? (size_t)line - 1 : source->lines.count - 1];
}

location source_locate_word(const glsl_source *source, long line, const char *word) {
    location at = source_line(source, line).at;
    const char *start = text_string(&source->code);
    for (long i = 1; i < line && strchr(start, '\n'); i++)
        start = strchr(start, '\n') + 1;
    const char *found = token_find(line_from(start), span_of(word));
    if (at.column)
        at.column = found ? at.column + (int)(found - start) : 0;
    return at;
}

bool source_defines(const glsl_source *source, const char *word) {
    text_span rest = source_span(source);
    for (text_span token; span_length(token = token_next(&rest));)
        if (span_is(token, "#") && span_is(token_next(&rest), "define") && span_is(token_next(&rest), word))
            return true;
    return false;
}

bool source_mentions(const glsl_source *source, const char *word) {
    return token_find(source_span(source), span_of(word));
}

bool source_mentions_prefix(const glsl_source *source, const char *prefix) {
    return token_find_prefix(source_span(source), span_of(prefix));
}

void source_free(glsl_source *source) {
    free(source->code.chars);
    free(source->extensions.chars);
    free(source->vulkan_extensions.chars);
    free(source->lines.items);
    *source = (glsl_source){0};
}
