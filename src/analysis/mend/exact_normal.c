/* Forward differentiation of the source. The statements that lead to the displaced point are written again with their
 * derivatives. Each function that those call gets a derivative of its own, or central differences. Run along two
 * directions of the surface, that gives two tangents, whose cross product is the normal. */
#include "analysis/mend/exact_normal.h"

#include <string.h>

#include "analysis/mend/differentiate_statements.h"
#include "analysis/mend/edit.h"
#include "base/thresholds/mend.h"
#include "shader/program/line_reader.h"

#define NOT_ADDED "No small edit mends it, and its exact normal was not added: "

enum { MOST_CONDITIONALS = 16 };

typedef struct {
    exact_normal *out;
    differentiation derived;
    size_t own_tokens; /* of the code that is differentiated */
} exact_writer;

static size_t count_tokens(text_span code) {
    size_t count = 0;
    while (span_length(token_next(&code)))
        count++;
    return count;
}

static bool mentions(const char *code, text_span name) { return token_find(span_of(code), name); }

/* What main() writes at file scope, such as a varying, is a local variable here, so that nothing else changes. */
static void shadow_globals(exact_writer *w) {
    exact_normal *out = w->out;
    for (const variable *v = out->code->tree.globals; v; v = v->next) {
        const char *prefixes[] = {out->code->prefix, ""};
        for (size_t i = 0; i < COUNT_OF(prefixes) && statements_assign(&out->code->at, out->code->last, v); i++) {
            const char *name = arena_format(out->pool, "%s%.*s", prefixes[i], SPAN_ARGUMENTS(v->name));
            if (mentions(out->body, span_of(name)))
                out->body = arena_format(out->pool, "    %.*s %s%.*s;\n%s", SPAN_ARGUMENTS(v->type), name,
                                         SPAN_ARGUMENTS(v->brackets), out->body);
        }
    }
}

static size_t count_varying_tokens(const name_context *at, const statement *last) {
    size_t count = 0;
    for (const statement *s = last; s; s = s->previous) {
        count += count_varying_tokens(at, s->body) + count_varying_tokens(at, s->otherwise);
        if (s->body || (s->value && value_varies(at, s->value)))
            count += count_tokens(s->span);
    }
    return count;
}

static void write_body(exact_writer *w) {
    exact_normal *out = w->out;
    const expression_node *point = out->code->point;
    const expression_text slope = differentiate_expression(&w->derived, point);
    out->slope = slope.glsl;
    if (value_size(&out->code->at, point).rows == 4)
        out->slope = arena_format(out->pool, "%s.xyz", expression_text_within(slope, PRECEDENCE_PRIMARY, out->pool));
    out->body = differentiate_statements(&w->derived, out->code->last, out->slope, 1);
    shadow_globals(w);
    w->own_tokens = count_tokens(point->span) + count_varying_tokens(&out->code->at, out->code->last);
}

/* A filtered texture has no smooth derivative, so this takes differences over a texel each way. */
static const char texture_derivative[] =
    "vec4 %stexture(sampler2D map, vec2 at, vec2 along) {\n"
    "    vec2 size = vec2(textureSize(map, 0)), u = vec2(1.0 / size.x, 0.0), v = vec2(0.0, 1.0 / size.y);\n"
    "    return 0.5 * size.x * along.x * (texture(map, at + u) - texture(map, at - u)) +\n"
    "           0.5 * size.y * along.y * (texture(map, at + v) - texture(map, at - v));\n"
    "}\n\n%s";

/* As under #if and #else, of which one derivative could follow only one. */
static bool is_defined_twice(const statement_tree *tree, const function *own) {
    for (const function *other = tree->functions; other; other = other->previous) {
        const variable *a = own->parameters, *b = other->parameters;
        for (; a && b && spans_equal(a->type, b->type); a = a->next)
            b = b->next;
        if (other != own && !a && !b && spans_equal(other->name, own->name))
            return true;
    }
    return false;
}

/* A derivative stands under the conditionals that its function does, since what it names may be declared under them. */
static const char *under_conditionals_of(exact_normal *out, const function *own, const char *derivative) {
    const char *passed[MOST_CONDITIONALS]; /* at each depth, the directives since its #if */
    size_t depth = 0;
    for (const char *line = out->code->copy; line < own->span.start; line = line_from(line).end + 1) {
        if (line_opens_conditional(line) && depth < MOST_CONDITIONALS)
            passed[depth++] = line_opens_guard(line) ? NULL : "";
        else if (depth && line_directive(line, "endif"))
            depth--;
        const bool is_branch =
            line_opens_conditional(line) || line_directive(line, "elif") || line_directive(line, "else");
        if (is_branch && depth && passed[depth - 1])
            passed[depth - 1] = arena_format(out->pool, "%s%.*s\n", passed[depth - 1], SPAN_ARGUMENTS(line_from(line)));
    }
    while (depth--)
        if (passed[depth])
            derivative = arena_format(out->pool, "%s%s#endif\n", passed[depth], derivative);
    return derivative;
}

/* Callers stand after what they call, so one pass from the last function meets them all. */
static void write_functions(exact_writer *w) {
    exact_normal *out = w->out;
    out->functions = "";
    for (function *each = out->code->tree.functions; each; each = each->previous) {
        if (!differentiation_has_called(&w->derived, each))
            continue;
        if (is_defined_twice(&out->code->tree, each))
            differentiation_refuse(&w->derived, each->name);
        if (!out->last_function)
            out->last_function = out->code->parsed->code + (each->span.start - out->code->copy);
        out->functions =
            arena_format(out->pool, "%s\n%s",
                         under_conditionals_of(out, each, differentiate_function(&w->derived, each)), out->functions);
        w->own_tokens += count_tokens(each->span);
    }
    if (w->derived.reads_texture)
        out->functions = arena_format(out->pool, texture_derivative, out->code->prefix, out->functions);
}

/* Between an attribute's own size and that of what it holds. */
static const char *resized(const char *value, size_t from, size_t to, arena *pool) {
    if (from == to)
        return value;
    if (from > to)
        return arena_format(pool, "vec%zu(%s)", to, value);
    return arena_format(pool, "vec%zu(%s, %s)", to, value, to - from == 1 ? "0.0" : "0.0, 0.0");
}

static bool write_inputs(exact_writer *w) {
    exact_normal *out = w->out;
    arena *pool = out->pool;
    const size_t sizes[VARYING_ATTRIBUTES] = {3, 3, 2};
    const char *values[VARYING_ATTRIBUTES] = {0}, *names[VARYING_ATTRIBUTES] = {0};
    const bool *reads = out->code->reads;
    for (size_t i = 0; i < VARYING_ATTRIBUTES; i++) {
        const variable *v = out->code->attributes[i];
        if (!v)
            continue;
        names[i] = arena_format(pool, "%s%.*s", out->code->prefix, SPAN_ARGUMENTS(v->name));
        values[i] = resized(names[i] + strlen(out->code->prefix), type_size(v->type).rows, sizes[i], pool);
    }
    if (!surface_directions_write(&out->directions, out->code->base, out->code->shape_is_guessed, values, reads, pool))
        return false;
    for (size_t i = 0; i < VARYING_ATTRIBUTES; i++) {
        if (!reads[i])
            continue;
        const text_span type = out->code->attributes[i]->type;
        out->inputs[out->input_count].declared = arena_format(pool, "%.*s %s", SPAN_ARGUMENTS(type), names[i]);
        for (size_t axis = 0; axis < 2; axis++) {
            const char *change = out->directions.changes[i][axis];
            if (i == SOURCE_UV && out->code->v_runs_down)
                change = arena_format(pool, "vec2(1.0, -1.0) * %s", change);
            out->inputs[out->input_count].values[axis] = resized(change, sizes[i], type_size(type).rows, pool);
        }
        out->input_count++;
    }
    return true;
}

static bool is_too_long(const exact_writer *w) {
    const exact_normal *out = w->out;
    const size_t added = out->function_tokens + count_tokens(span_of(out->body)) + count_tokens(span_of(out->slope));
    return added > MOST_TOKENS_PER_TOKEN * w->own_tokens + TOKENS_ALWAYS_READABLE;
}

/* A shader with no normal attribute was written for some one shape, so to count on that does no harm if it is known.
 * How uv runs over a mesh is never known. */
static bool builds_in_a_guess(const exact_normal *out) {
    const displacing_code *code = out->code;
    if (code->reads[SOURCE_UV])
        return code->shape_is_guessed;
    return !code->attributes[SOURCE_NORMAL] && code->shape_is_in_doubt;
}

/* NULL if nothing does. */
static const char *what_stands_in_the_way(exact_writer *w) {
    exact_normal *out = w->out;
    const text_span refused = w->derived.refused;
    if (refused.start)
        return arena_format(out->pool,
                            NOT_ADDED "the normal must follow the slopes of `%.*s`, which norma cannot write as "
                                      "source. `norma derive` may print them.",
                            SPAN_ARGUMENTS(refused));
    if (!write_inputs(w))
        return NOT_ADDED "that needs to know how the normal or uv change over this mesh, which no attribute tells. "
                         "Displace two neighbouring points too, and take the cross product.";
    if (builds_in_a_guess(out))
        return NOT_ADDED "that depends on the shape, which was a guess. Give --shape to be offered it.";
    if (is_too_long(w))
        return NOT_ADDED "that would be too long to read. What is missing is the slopes of the displacement: displace "
                         "two neighbouring points too, and take the cross product.";
    return NULL;
}

bool exact_normal_write(exact_normal *out, const displacing_code *code, double step, arena *pool) {
    *out = (exact_normal){.code = code, .pool = pool};
    if (source_mentions(code->parsed->source, EXACT_FUNCTION))
        return false;
    exact_writer w = {out, .derived = {code->at, code->prefix, pool, .step = step}};
    write_body(&w);
    write_functions(&w);
    displacing_code_vet(code, arena_format(pool, "%s %s %s", out->functions, out->body, out->slope), &w.derived);
    out->function_tokens = count_tokens(span_of(out->functions));
    out->step = w.derived.took_differences ? step : 0;
    out->missing = what_stands_in_the_way(&w);
    differentiation_free(&w.derived);
    return !out->missing;
}
