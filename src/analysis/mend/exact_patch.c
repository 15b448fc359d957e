/* Where main() is the user's, the exact normal is a function before it. Where main() is an engine's, and the user has
 * only put lines into it, there is no such place, so it is a block among those lines. */
#include "analysis/mend/exact_patch.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/edit.h"
#include "shader/program/line_reader.h"

static const char *comment_on(exact_normal *exact) {
    const char *shape_words = exact->directions.holds_on;
    return arena_format(exact->pool, "// The exact normal of the displaced surface, in %s space. It holds on %s.\n",
                        exact->code->model_matrix ? "world" : "object", shape_words ? shape_words : "any shape");
}

static const char *declare_directions(exact_normal *exact) {
    const surface_directions *along = &exact->directions;
    return arena_format(
        exact->pool, "    vec3 alongU = %s;\n    vec3 alongV = %s;\n%s", along->along[0], along->along[1],
        along->curvature ? arena_format(exact->pool, "    float curvature = %s;\n", along->curvature) : "");
}

/* Under a mirror, the cross product of two tangents in the world points inwards. */
static const char *normal_from(exact_normal *exact, const char *first, const char *second) {
    const char *normal = arena_format(exact->pool, "normalize(cross(%s, %s))", first, second);
    if (!exact->code->model_matrix)
        return normal;
    const text_span model = exact->code->model_matrix->name;
    return arena_format(exact->pool, "sign(dot(%.*s[0].xyz, cross(%.*s[1].xyz, %.*s[2].xyz))) * %s",
                        SPAN_ARGUMENTS(model), SPAN_ARGUMENTS(model), SPAN_ARGUMENTS(model), normal);
}

static const char *write_functions(exact_normal *exact) {
    arena *pool = exact->pool;
    const char *parameters = "", *arguments[2] = {"", ""};
    for (size_t i = 0; i < exact->input_count; i++) {
        parameters = arena_format(pool, "%s%s%s", parameters, i ? ", " : "", exact->inputs[i].declared);
        for (size_t axis = 0; axis < 2; axis++)
            arguments[axis] =
                arena_format(pool, "%s%s%s", arguments[axis], i ? ", " : "", exact->inputs[i].values[axis]);
    }
    const char *normal = normal_from(exact, arena_format(pool, "surfaceTangent(%s)", arguments[0]),
                                     arena_format(pool, "surfaceTangent(%s)", arguments[1]));
    return arena_format(pool,
                        "%s// How the displaced point moves as the attributes change. %sx is the derivative of x.\n"
                        "vec3 surfaceTangent(%s) {\n%s    return %s;\n}\n\n"
                        "%svec3 " EXACT_FUNCTION "() {\n%s    return %s;\n}\n\n",
                        exact->functions, exact->code->prefix, parameters, exact->body, exact->slope, comment_on(exact),
                        declare_directions(exact), normal);
}

static const char *write_block(exact_normal *exact, added_statement added) {
    text out = {0};
    text_format(&out, "%s{\n%s    vec3 tangents[2];\n    for (int axis = 0; axis < 2; axis++) {\n", comment_on(exact),
                declare_directions(exact));
    for (size_t i = 0; i < exact->input_count; i++)
        text_format(&out, "        %s = axis == 0 ? %s : %s;\n", exact->inputs[i].declared, exact->inputs[i].values[0],
                    exact->inputs[i].values[1]);
    for (const char *line = exact->body; *line; line = line_from(line).end + 1)
        text_format(&out, "    %.*s\n", SPAN_ARGUMENTS(line_from(line)));
    text_format(&out, "        tangents[axis] = %s;\n    }\n    %s%s%s\n}\n", exact->slope, added.before,
                normal_from(exact, "tangents[0]", "tangents[1]"), added.after);
    const char *block = arena_copy(exact->pool, out.chars, out.length);
    free(out.chars);
    return block;
}

bool exact_patch_add_function(source_patch *p, line_origin_cache *known, exact_normal *exact) {
    return patch_add_lines(p, known, exact->code->parsed, exact->code->users_main, write_functions(exact));
}

/* A material's normal is in object space. An output may be in the space of the view, or in that of the exact normal. */
size_t exact_patch_list_statements(exact_normal *exact, const draw *d, added_statement out[MOST_ADDED_STATEMENTS]) {
    const char *output = d->bindings.normal.name;
    if (!exact->code->statement_place || !output)
        return 0;
    if (exact->code->users_main) {
        out[0] = (added_statement){"csm_Normal = ", ";"};
        return 1;
    }
    const char *to_view = exact->code->model_matrix ? "mat3(viewMatrix)" : "normalMatrix";
    out[0] = (added_statement){arena_format(exact->pool, "%s = normalize(%s * ", output, to_view), ");"};
    out[1] = (added_statement){arena_format(exact->pool, "%s = ", output), ";"};
    return 2;
}

bool exact_patch_add_statement(source_patch *p, line_origin_cache *known, exact_normal *exact, added_statement added) {
    const displacing_code *code = exact->code;
    if (code->users_main)
        return exact_patch_add_function(p, known, exact) &&
               patch_add_lines(p, known, exact->code->parsed, code->statement_place,
                               arena_format(exact->pool, "    %s" EXACT_FUNCTION "()%s\n", added.before, added.after));
    if (*exact->functions && !(exact->last_function &&
                               patch_add_lines(p, known, exact->code->parsed, exact->last_function, exact->functions)))
        return false;
    return patch_add_lines(p, known, exact->code->parsed, code->statement_place, write_block(exact, added));
}
