#include "shader/program/vertex_rewrite.h"

#include <stdlib.h>

/* Puts `lines`, which it takes over, before the code. */
static void prepend(glsl_source *code, char *lines) {
    glsl_source whole = {0};
    source_add(&whole, lines, source_line(code, 1).at);
    source_append(&whole, code);
    free(lines);
    source_replace_lines(code, &whole);
}

void vertex_rewrite_apply(glsl_source *code, vertex_rewrites wanted) {
    const char *attribute = wanted.vertex_id_attribute, *divisor = wanted.position_divisor;
    if (wanted.sites)
        value_sites_edit(code, wanted.sites);
    if (attribute && source_mentions(code, "gl_VertexID"))
        prepend(code, string_format("#define gl_VertexID %s\nin highp int %s;", attribute, attribute));
    if (wanted.first_instance && source_mentions(code, "gl_InstanceID"))
        prepend(code,
                string_format("uniform highp int %s;\nhighp int normaInstanceID() { return gl_InstanceID + %s; }\n"
                              "#define gl_InstanceID normaInstanceID()",
                              wanted.first_instance, wanted.first_instance));
    if (divisor) {
        prepend(code, string_format("#define main normaUndivided\n#define NORMA_DIVISOR %s", divisor));
        source_add_own(code, "divided_position.glsl", source_line(code, 1).at);
    }
}
