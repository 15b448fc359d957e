#include "shader/program/debug_lines.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "shader/program/spirv_words.h"

/* For SPIR-V 1.0, glslang puts its options before the source, as comments, and then this. */
#define GLSLANG_OPTIONS "// OpModuleProcessed"
#define GLSLANG_RESTART "#line 1\n"

/* A module is small, but could name ever so many files. */
enum { MOST_FILES = 256 };

/* To free(). NULL if the module does not hold it. */
static char *embedded_source(spirv binary, uint32_t file) {
    text source = {0};
    bool is_wanted = false;
    EACH_INSTRUCTION (in, binary.words, binary.count) {
        if (in.opcode == SpvOpSource)
            is_wanted = instruction_word(in, 3) == file && in.length > 4;
        if (is_wanted && (in.opcode == SpvOpSource || in.opcode == SpvOpSourceContinued))
            text_add(&source, instruction_string(in, in.opcode == SpvOpSource ? 4 : 1));
    }
    return source.chars;
}

/* The compiler may have run in another folder. */
static const char *find_on_disk(const char *name, const char *module_path, arena *pool) {
    char *beside = path_beside(module_path, path_base_name(name));
    const char *found = file_exists(name) || !file_exists(beside) ? name : arena_format(pool, "%s", beside);
    free(beside);
    return found;
}

static void add_lines(debug_file *file, const char *source, arena *pool) {
    const char *restart = string_starts_with(source, GLSLANG_OPTIONS) ? strstr(source, GLSLANG_RESTART) : NULL;
    char *valid = string_to_valid_utf8(restart ? restart + strlen(GLSLANG_RESTART) : source);
    for (const char *line = valid; *line;) {
        const size_t length = strcspn(line, "\r\n");
        LIST_ADD(file->lines, arena_copy(pool, line, length));
        line += length + (line[length] != '\0') + (line[length] == '\r' && line[length + 1] == '\n');
    }
    free(valid);
}

static debug_file read_file(spirv binary, instruction name, const spirv_stage *stage, location start, arena *pool) {
    debug_file file = {.name = arena_format(pool, "%s", instruction_string(name, 2))};
    file.shown = stage->source        ? start.file
                 : stage->is_captured ? file.name
                                      : find_on_disk(file.name, start.file, pool);
    char *own = embedded_source(binary, name.words[1]);
    if (!own && !stage->source && !stage->is_captured)
        own = file_read(file.shown, LIMIT_GLSL_BYTES, (location){0}, NULL, &(error){0});
    add_lines(&file, own ? own : stage->source ? stage->source : "", pool);
    free(own);
    return file;
}

debug_files debug_files_read(spirv binary, const spirv_stage *stage, location start, arena *pool) {
    debug_files files = {0};
    bool *has_lines = NEW(bool, binary.words[SPIRV_BOUND_WORD]);
    EACH_INSTRUCTION (in, binary.words, binary.count)
        if (in.opcode == SpvOpLine)
            has_lines[in.words[1]] = true;
    EACH_INSTRUCTION (in, binary.words, binary.count)
        if (in.opcode == SpvOpString && has_lines[in.words[1]] && files.count < MOST_FILES)
            LIST_ADD(files, read_file(binary, in, stage, start, pool));
    free(has_lines);
    return files;
}

void debug_files_free(debug_files *files) {
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].lines.items);
    free(files->items);
}

glsl_line debug_files_find(const debug_files *files, const char *directive) {
    char *after;
    const unsigned long line = strtoul(directive, &after, 10);
    after += strspn(after, " \"");
    for (const debug_file *file = files->items; file && file < files->items + files->count; file++)
        if (string_starts_with(after, file->name) && after[strlen(file->name)] == '"' && line - 1 < file->lines.count)
            return (glsl_line){.at = {file->shown, (int)line, 0}, .original = file->lines.items[line - 1]};
    return (glsl_line){0};
}
