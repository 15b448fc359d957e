/* Which lines the preprocessor keeps. The compiler itself is asked, with a shader made of the directives alone. */
#include <stdlib.h>
#include <string.h>

#include "mend/outline.h"
#include "program/lines.h"
#include "program/program.h"

static bool starts_stretch(const char *line) {
    static const char *const conditions[] = {"if", "ifdef", "ifndef", "elif", "else", "endif"};
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        if (line_directive(line, conditions[i]))
            return true;
    return false;
}

static program *compile_directives(const glsl_source *source, shader_stage stage) {
    glsl_source probe = {0};
    text marks = {0};
    size_t stretch = 0;
    for (const char *line = text_string(&source->code); *line; line += strcspn(line, "\n") + 1) {
        if (line[strspn(line, " \t")] == '#')
            source_add_line(&probe, (text_span){line, line + strcspn(line, "\n")}, (glsl_line){0});
        if (!starts_stretch(line))
            continue;
        marks.length = 0;
        text_format(&marks, "uniform float normaReached%zu;", ++stretch);
        source_add(&probe, marks.chars, (location){0});
    }
    free(marks.chars);
    source_add(&probe, "#undef main\nvoid main() {}", (location){0});
    if (stretch)
        return program_compile(probe, stage, &(error){0});
    source_free(&probe);
    return NULL;
}

char *outline_reached_code(const glsl_source *source, shader_stage stage) {
    char *code = memory_copy_string(text_string(&source->code));
    program *probe = compile_directives(source, stage);
    size_t stretch = 0;
    bool reached = true;
    for (char *line = code; probe && *line; line += strcspn(line, "\n") + 1) {
        if (starts_stretch(line)) {
            char *name = string_format("normaReached%zu", ++stretch);
            reached = module_find(probe->module, STORAGE_UNIFORM, name);
            free(name);
        } else if (!reached) {
            memset(line, ' ', strcspn(line, "\n"));
        }
    }
    program_destroy(probe);
    return code;
}
