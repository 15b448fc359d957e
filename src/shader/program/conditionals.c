/* The conditional directives (#if, #else, #endif and their kin) cut the text into sections. To learn which of them
 * the preprocessor keeps, this compiles a shader made of the directives alone, with a uniform of its own declared in
 * each section. A section is active if its uniform is in the compiled module. The compiler thus decides, and norma
 * needs no preprocessor. */
#include "shader/program/conditionals.h"

#include <stdlib.h>
#include <string.h>

#include "shader/program/line_reader.h"
#include "shader/program/program.h"

static bool starts_section(const char *line) {
    static const char *const conditions[] = {"if", "ifdef", "ifndef", "elif", "else", "endif"};
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        if (line_directive(line, conditions[i]))
            return true;
    return false;
}

static program *compile_directives(const glsl_source *source, shader_stage stage) {
    glsl_source directives = {0};
    text marker = {0};
    size_t section = 0;
    for (const char *line = text_string(&source->code); *line; line += strcspn(line, "\n") + 1) {
        if (line[strspn(line, " \t")] == '#')
            source_add_line(&directives, line_from(line), (glsl_line){0});
        if (!starts_section(line))
            continue;
        marker.length = 0;
        text_format(&marker, "uniform float normaSection%zu;", ++section);
        source_add(&directives, marker.chars, (location){0});
    }
    free(marker.chars);
    source_add(&directives, "#undef main\nvoid main() {}", (location){0});
    if (section)
        return program_compile(directives, stage, &(error){0});
    source_free(&directives);
    return NULL;
}

char *conditionals_resolve(const glsl_source *source, shader_stage stage) {
    char *code = memory_copy_string(text_string(&source->code));
    program *directives = compile_directives(source, stage);
    size_t section = 0;
    bool is_active = true;
    for (char *line = code; directives && *line; line += strcspn(line, "\n") + 1) {
        if (starts_section(line)) {
            char *name = string_format("normaSection%zu", ++section);
            is_active = module_find(directives->module, STORAGE_UNIFORM, name);
            free(name);
        } else if (!is_active) {
            memset(line, ' ', strcspn(line, "\n"));
        }
    }
    program_destroy(directives);
    return code;
}
