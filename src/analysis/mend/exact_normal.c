/* Forward differentiation of the source. The attributes are marked as varying, the marks are spread through the shader,
 * and the statements that lead to the displaced point are written again with their derivatives. Each function that
 * those call gets a derivative of its own. Run along two directions of the surface, that gives two tangents, whose
 * cross product is the normal. */
#include "analysis/mend/exact_normal.h"

#include <string.h>

#include "analysis/mend/differentiate_statements.h"
#include "analysis/mend/edit.h"
#include "base/thresholds/mend.h"
#include "shader/program/dialect.h"
#include "shader/program/line_reader.h"

#define NOT_ADDED "No small edit mends it, and its exact normal was not added: "

enum { MOST_CONDITIONALS = 16 };

typedef struct {
    exact_normal *out;
    const draw *draw;
    differentiation derived;
    variable *attributes[VARYING_ATTRIBUTES];
    bool v_runs_down;
    size_t own_tokens; /* of the code that is differentiated */
} exact_writer;

static size_t count_tokens(text_span code) {
    size_t count = 0;
    while (span_length(token_next(&code)))
        count++;
    return count;
}

static void mark_attributes(exact_writer *w) {
    for (size_t i = 0; i < w->draw->stream_count; i++) {
        const stream *from = &w->draw->streams[i];
        const stream_source source = from->source == SOURCE_UV_FROM_TOP ? SOURCE_UV : from->source;
        variable *declared = variable_find(w->out->code.tree.globals, span_of(from->name));
        if (!declared || source > SOURCE_UV || w->attributes[source])
            continue;
        declared->varies = true;
        w->attributes[source] = declared;
        w->v_runs_down |= from->source == SOURCE_UV_FROM_TOP;
    }
}

static bool assigns(const name_context *at, const statement *last, const variable *v) {
    for (const statement *s = last; s; s = s->previous) {
        const bool is_assignment = s->value && s->value->kind == EXPRESSION_ASSIGNMENT;
        if ((is_assignment && context_find_written(at, s->value->first) == v) || assigns(at, s->body, v) ||
            assigns(at, s->otherwise, v))
            return true;
    }
    return false;
}

static bool mentions(const char *code, text_span name) { return token_find(span_of(code), name); }

/* What main() writes at file scope, such as a varying, is a local variable here, so that nothing else changes. */
static void shadow_globals(exact_writer *w) {
    exact_normal *out = w->out;
    for (const variable *v = out->code.tree.globals; v; v = v->next) {
        const char *prefixes[] = {out->prefix, ""};
        for (size_t i = 0; i < COUNT_OF(prefixes) && assigns(&out->code.at, out->code.last, v); i++) {
            const char *name = arena_format(&out->pool, "%s%.*s", prefixes[i], SPAN_ARGUMENTS(v->name));
            if (mentions(out->body, span_of(name)))
                out->body = arena_format(&out->pool, "    %.*s %s%.*s;\n%s", SPAN_ARGUMENTS(v->type), name,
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
    const expression_node *point = out->code.point;
    const expression_text slope = differentiate_expression(&w->derived, point);
    out->slope = slope.glsl;
    if (value_size(&out->code.at, point).rows == 4)
        out->slope = arena_format(&out->pool, "%s.xyz", expression_text_within(slope, PRECEDENCE_PRIMARY, &out->pool));
    out->body = differentiate_statements(&w->derived, out->code.last, out->slope, 1);
    shadow_globals(w);
    w->own_tokens = count_tokens(point->span) + count_varying_tokens(&out->code.at, out->code.last);
}

/* A filtered texture has no smooth derivative, so this takes differences over a texel each way. */
static const char texture_derivative[] =
    "vec4 %stexture(sampler2D map, vec2 at, vec2 along) {\n"
    "    vec2 size = vec2(textureSize(map, 0)), u = vec2(1.0 / size.x, 0.0), v = vec2(0.0, 1.0 / size.y);\n"
    "    return 0.5 * size.x * along.x * (texture(map, at + u) - texture(map, at - u)) +\n"
    "           0.5 * size.y * along.y * (texture(map, at + v) - texture(map, at - v));\n"
    "}\n\n%s";

static bool is_called(const differentiation *derived, const function *own) {
    for (size_t i = 0; i < derived->called.count; i++)
        if (derived->called.items[i] == own)
            return true;
    return false;
}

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
    for (const char *line = out->code.copy; line < own->span.start; line = line_from(line).end + 1) {
        if (line_opens_conditional(line) && depth < MOST_CONDITIONALS)
            passed[depth++] = line_opens_guard(line) ? NULL : "";
        else if (depth && line_directive(line, "endif"))
            depth--;
        const bool is_branch =
            line_opens_conditional(line) || line_directive(line, "elif") || line_directive(line, "else");
        if (is_branch && depth && passed[depth - 1])
            passed[depth - 1] =
                arena_format(&out->pool, "%s%.*s\n", passed[depth - 1], SPAN_ARGUMENTS(line_from(line)));
    }
    while (depth--)
        if (passed[depth])
            derivative = arena_format(&out->pool, "%s%s#endif\n", passed[depth], derivative);
    return derivative;
}

/* Callers stand after what they call, so one pass from the last function meets them all. */
static void write_functions(exact_writer *w) {
    exact_normal *out = w->out;
    out->functions = "";
    for (function *each = out->code.tree.functions; each; each = each->previous) {
        if (!is_called(&w->derived, each))
            continue;
        if (is_defined_twice(&out->code.tree, each))
            differentiation_refuse(&w->derived, each->name);
        if (!out->last_function)
            out->last_function = out->parsed->code + (each->span.start - out->code.copy);
        out->functions =
            arena_format(&out->pool, "%s\n%s",
                         under_conditionals_of(out, each, differentiate_function(&w->derived, each)), out->functions);
        w->own_tokens += count_tokens(each->span);
    }
    if (w->derived.reads_texture)
        out->functions = arena_format(&out->pool, texture_derivative, out->prefix, out->functions);
}

/* To call such a function again could change an output that no proof looks at. */
static void refuse_side_effects(exact_writer *w) {
    const exact_normal *out = w->out;
    const char *running = arena_format(&w->out->pool, "%s %s %s", out->functions, out->body, out->slope);
    for (function *each = out->code.tree.functions; each; each = each->previous) {
        if (!mentions(running, each->name) && !is_called(&w->derived, each))
            continue;
        running = arena_format(&w->out->pool, "%s %.*s", running, SPAN_ARGUMENTS(each->span));
        for (const variable *v = out->code.tree.globals; v; v = v->next)
            if (assigns(&(name_context){&out->code.tree, each, out->code.at.code}, each->body, v))
                differentiation_refuse(&w->derived, each->name);
    }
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
    arena *pool = &out->pool;
    const size_t sizes[VARYING_ATTRIBUTES] = {3, 3, 2};
    const char *values[VARYING_ATTRIBUTES] = {0}, *names[VARYING_ATTRIBUTES] = {0};
    bool reads[VARYING_ATTRIBUTES] = {0};
    for (size_t i = 0; i < VARYING_ATTRIBUTES; i++) {
        const variable *v = w->attributes[i];
        if (!v)
            continue;
        names[i] = arena_format(pool, "%s%.*s", out->prefix, SPAN_ARGUMENTS(v->name));
        values[i] = resized(names[i] + strlen(out->prefix), type_size(v->type).rows, sizes[i], pool);
        reads[i] = mentions(out->body, span_of(names[i])) || mentions(out->slope, span_of(names[i]));
    }
    if (!surface_directions_write(&out->directions, w->draw->base, values, reads, pool))
        return false;
    for (size_t i = 0; i < VARYING_ATTRIBUTES; i++) {
        if (!reads[i])
            continue;
        const text_span type = w->attributes[i]->type;
        out->inputs[out->input_count].declared = arena_format(pool, "%.*s %s", SPAN_ARGUMENTS(type), names[i]);
        for (size_t axis = 0; axis < 2; axis++) {
            const char *change = out->directions.changes[i][axis];
            if (i == SOURCE_UV && w->v_runs_down)
                change = arena_format(pool, "vec2(1.0, -1.0) * %s", change);
            out->inputs[out->input_count].values[axis] = resized(change, sizes[i], type_size(type).rows, pool);
        }
        out->input_count++;
    }
    return true;
}

/* The shader as it ran has text that norma put in, which the user's engine would not know. */
static void refuse_normas_names(exact_writer *w) {
    const exact_normal *out = w->out;
    text_span rest = span_of(arena_format(&w->out->pool, "%s %s %s", out->functions, out->body, out->slope));
    for (text_span token; span_length(token = token_next(&rest));)
        if (name_is_normas(token) || string_starts_with(token.start, "NORMA_") ||
            string_starts_with(token.start, DIALECT_RENAMED))
            differentiation_refuse(&w->derived, token);
}

static bool is_too_long(const exact_writer *w) {
    const exact_normal *out = w->out;
    const size_t added =
        count_tokens(span_of(out->functions)) + count_tokens(span_of(out->body)) + count_tokens(span_of(out->slope));
    return added > MOST_TOKENS_PER_TOKEN * w->own_tokens + TOKENS_ALWAYS_READABLE;
}

/* NULL if nothing does. */
static const char *what_stands_in_the_way(exact_writer *w, bool shape_is_guessed) {
    exact_normal *out = w->out;
    const text_span refused = w->derived.refused;
    if (refused.start)
        return arena_format(&out->pool,
                            NOT_ADDED "the normal must follow the slopes of `%.*s`, which norma cannot write as "
                                      "source. `norma derive` may print them.",
                            SPAN_ARGUMENTS(refused));
    if (!write_inputs(w))
        return NOT_ADDED "that needs to know how the normal or uv change over this mesh, which no attribute tells. "
                         "Displace two neighbouring points too, and take the cross product.";
    if (shape_is_guessed && out->directions.holds_on)
        return NOT_ADDED "that depends on the shape, which was a guess. Give --shape to be offered it.";
    if (is_too_long(w))
        return NOT_ADDED "that would be too long to read. What is missing is the slopes of the displacement: displace "
                         "two neighbouring points too, and take the cross product.";
    return NULL;
}

static const char *free_prefix(const glsl_source *source, arena *pool) {
    const char *prefix = "d_";
    while (source_mentions_prefix(source, prefix))
        prefix = arena_format(pool, "d%s", prefix);
    return prefix;
}

bool exact_normal_write(exact_normal *out, const draw *d, bool shape_is_guessed, const parsed_shader *parsed,
                        line_origin_cache *known) {
    *out = (exact_normal){.parsed = parsed};
    if (source_mentions(parsed->source, EXACT_FUNCTION) ||
        !displacing_code_read(&out->code, d, parsed, known, &out->pool))
        return false;
    out->in_world = out->code.model_matrix;
    out->prefix = free_prefix(parsed->source, &out->pool);
    exact_writer w = {out, d, .derived = {out->code.at, out->prefix, .pool = &out->pool}};
    mark_attributes(&w);
    varying_values_spread(&out->code.tree, out->code.at.code, &out->pool);
    if (!value_varies(&out->code.at, out->code.point))
        return false;
    write_body(&w);
    write_functions(&w);
    refuse_side_effects(&w);
    refuse_normas_names(&w);
    out->missing = what_stands_in_the_way(&w, shape_is_guessed);
    if (out->missing)
        out->body = NULL;
    differentiation_free(&w.derived);
    return out->body;
}

void exact_normal_free(exact_normal *exact) { arena_free(&exact->pool); }
