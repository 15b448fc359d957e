/* The displaced point is differentiated along each axis of the position, and what comes out decides the form. With n
 * for the mesh's normal:
 *
 *     A height is added to y        float slopeX, slopeZ     n - n.y * vec3(slopeX, 0.0, slopeZ)
 *     The same, with no n           float slopeX, slopeZ     vec3(-slopeX, 1.0, -slopeZ)
 *     A height is added along n     vec3 slope               (stretch + dot(slope, n)) * n - slope
 *     Anything else                 vec3 tangentX...         the cofactors of those, times n
 *
 * Those with n hold on any shape, except the third: its stretch is that of a sphere about the origin, and is 1 on a
 * plane through it. */
#include "analysis/mend/inline_normal.h"

#include <string.h>

#include "analysis/mend/differentiate_statements.h"
#include "analysis/mend/substitution.h"
#include "base/thresholds/mend.h"

enum { NO_AXIS = 3 };

typedef struct {
    const displacing_code *code;
    substitution substituted;
    sparse_value along[3]; /* the point's derivatives */
    const char *lines;
    arena *pool;
} inline_writer;

/* Returns the variable's name, which is `wanted` unless the shader has that. */
static const char *declare(inline_writer *w, const char *type, const char *wanted, const char *value) {
    while (source_mentions(w->code->parsed->source, wanted))
        wanted = arena_format(w->pool, "%s2", wanted);
    const char *line = arena_format(w->pool, "%s %s = %s", type, wanted, value);
    w->lines = arena_format(w->pool, "%s%s;\n", w->lines, statement_wrapped(line, 0, w->pool));
    return wanted;
}

static sparse_value first_three(const inline_writer *w, sparse_value v) {
    return v.size.rows == 4 ? sparse_swizzle(v, span_of("xyz"), w->pool) : v;
}

static const char *attribute(const inline_writer *w, stream_source source) {
    const variable *v = w->code->attributes[source];
    return arena_format(w->pool, type_size(v->type).rows == 4 ? "%.*s.xyz" : "%.*s", SPAN_ARGUMENTS(v->name));
}

/* The one component of the point that does not simply follow the position, or NO_AXIS. Nothing varies along `idle`. */
static size_t find_height_axis(const inline_writer *w, size_t idle) {
    size_t found = NO_AXIS;
    for (size_t k = 0; k < 3; k++) {
        for (size_t axis = 0; axis < 3; axis++) {
            const expression_text slope = sparse_part(w->along[axis], k, w->pool);
            if (axis == idle || (axis == k ? sparse_text_is_one(slope) : sparse_text_is_zero(slope)))
                continue;
            if (found != NO_AXIS && found != k)
                return NO_AXIS;
            found = k;
        }
    }
    return found;
}

/* As vec3(slopeX, middle, slopeZ), with `sign` before each slope. */
static const char *write_slopes(inline_writer *w, size_t up, const char *sign, const char *middle) {
    const char *parts[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const expression_text slope = sparse_part(w->along[axis], up, w->pool);
        parts[axis] = axis == up ? middle : "0.0";
        if (axis != up && !sparse_text_is_zero(slope))
            parts[axis] = arena_format(w->pool, "%s%s", sign,
                                       declare(w, "float", arena_format(w->pool, "slope%c", "XYZ"[axis]), slope.glsl));
    }
    return arena_format(w->pool, "vec3(%s, %s, %s)", parts[0], parts[1], parts[2]);
}

static const char *declare_tangent(inline_writer *w, size_t axis) {
    const char *value = sparse_text(w->along[axis], w->pool).glsl;
    if (!strcmp(value, sparse_text(sparse_axis(axis, 3), w->pool).glsl))
        return value;
    return declare(w, "vec3", arena_format(w->pool, "tangent%c", "XYZ"[axis]), value);
}

/* What is added to 1.0 in that text, or NULL. */
static const char *less_one(const char *sum, arena *pool) {
    if (string_starts_with(sum, "1.0 + ") || string_starts_with(sum, "1.0 - "))
        return arena_format(pool, "%s%s", sum[4] == '-' ? "-" : "", sum + strlen("1.0 + "));
    return strcmp(sum, "1.0") ? NULL : "0.0";
}

/* The gradient of a height that is added along `up`, as a variable; NULL if none is. */
static const char *declare_gradient(inline_writer *w, size_t up) {
    const char *parts[3];
    for (size_t axis = 0; axis < 3; axis++)
        parts[axis] = sparse_part(w->along[axis], up, w->pool).glsl;
    parts[up] = less_one(parts[up], w->pool);
    return parts[up]
               ? declare(w, "vec3", "slope", arena_format(w->pool, "vec3(%s, %s, %s)", parts[0], parts[1], parts[2]))
               : NULL;
}

static const char *normal_of_plane(inline_writer *w, size_t up) {
    if (find_height_axis(w, up) == up)
        return write_slopes(w, up, "-", "1.0");
    const char *first = declare_tangent(w, (up + 1) % 3), *second = declare_tangent(w, (up + 2) % 3);
    return arena_format(w->pool, "cross(%s, %s)", first, second);
}

static const char *normal_of_any_shape(inline_writer *w) {
    const size_t up = find_height_axis(w, NO_AXIS);
    if (up != NO_AXIS && sparse_text_is_zero(sparse_part(w->along[up], up, w->pool))) /* the height replaces it */
        return write_slopes(w, up, "-", "1.0");
    const char *normal = attribute(w, SOURCE_NORMAL);
    if (w->code->model_matrix)
        normal = declare(w, "vec3", "restNormal",
                         arena_format(w->pool, "mat3(%.*s) * %s", SPAN_ARGUMENTS(w->code->model_matrix->name), normal));
    if (up != NO_AXIS && sparse_text_is_one(sparse_part(w->along[up], up, w->pool)))
        return arena_format(w->pool, "%s - %s.%c * %s", normal, normal, "xyz"[up], write_slopes(w, up, "", "0.0"));
    const char *slope = up != NO_AXIS ? declare_gradient(w, up) : NULL;
    if (slope)
        return arena_format(w->pool, "(1.0 + %s.%c) * %s - %s.%c * %s", slope, "xyz"[up], normal, normal, "xyz"[up],
                            slope);
    const char *x = declare_tangent(w, 0), *y = declare_tangent(w, 1), *z = declare_tangent(w, 2);
    return arena_format(w->pool, "mat3(cross(%s, %s), cross(%s, %s), cross(%s, %s)) * %s", y, z, z, x, x, y, normal);
}

/* The derivatives were taken with the normal along z, so the point's z has the slopes of the height. */
static const char *normal_moved_along(inline_writer *w) {
    const variable *position = w->code->attributes[SOURCE_POSITION];
    if (w->code->model_matrix || find_height_axis(w, NO_AXIS) != 2 || type_size(position->type).rows < 3)
        return NULL;
    const char *normal = attribute(w, SOURCE_NORMAL), *rest = attribute(w, SOURCE_POSITION), *stretch = "1.0";
    const char *slope = declare_gradient(w, 2);
    if (!slope)
        return NULL;
    if (w->code->shape_is_guessed || !surface_is_flat(w->code->base)) {
        w->substituted.normal = NULL;
        const sparse_value point = first_three(w, substitute_value(&w->substituted, w->code->point, w->code->last));
        stretch = declare(w, "float", "stretch",
                          arena_format(w->pool, "1.0 + dot(%s - %s, %s) / max(dot(%s, %s), 1e-9)",
                                       expression_text_within(sparse_text(point, w->pool), PRECEDENCE_SUM, w->pool),
                                       rest, rest, rest, rest));
    }
    return arena_format(w->pool, "(%s + dot(%s, %s)) * %s - %s", stretch, slope, normal, normal, slope);
}

/* The axis that a plane faces along, or NO_AXIS. */
static size_t find_facing(const shape *base) {
    for (size_t axis = 0; axis < 3 && surface_is_flat(base); axis++)
        if (base->mesh->vertices[0].normal[axis] == 1)
            return axis;
    return NO_AXIS;
}

static const char *write_normal(inline_writer *w) {
    const displacing_code *code = w->code;
    const variable *normal = code->attributes[SOURCE_NORMAL];
    if (normal && context_find(&code->at, normal->name) != normal) /* a local variable hides it */
        return NULL;
    w->substituted.normal = code->reads[SOURCE_NORMAL] ? normal : NULL;
    for (size_t axis = 0; axis < 3; axis++) {
        w->substituted.axis = axis;
        w->along[axis] = first_three(w, substitute_derivative(&w->substituted, code->point, code->last));
        if (w->along[axis].size.rows != 3)
            return NULL;
    }
    if (normal)
        return code->reads[SOURCE_NORMAL] ? normal_moved_along(w) : normal_of_any_shape(w);
    const size_t up = find_facing(code->base);
    return up != NO_AXIS && !code->shape_is_in_doubt ? normal_of_plane(w, up) : NULL;
}

/* A single expression could follow only one branch of it. */
static bool has_conditional(const statement *last) {
    while (last && last->kind != STATEMENT_DIRECTIVE)
        last = last->previous;
    return last;
}

static bool is_normalised_later(const expression_node *used) {
    while (used->parent && used->parent->kind == EXPRESSION_BINARY && span_is(used->parent->word, "*"))
        used = used->parent;
    return used->parent && span_is(used->parent->word, "normalize");
}

static expression_text normalised(const char *normal, const expression_node *used, arena *pool) {
    token_cursor in = cursor_start(span_of(normal), pool);
    const expression_node *tree = is_normalised_later(used) ? expression_parse(&in) : NULL;
    if (tree)
        return (expression_text){normal, tree->precedence, false};
    return (expression_text){arena_format(pool, "normalize(%s)", normal), PRECEDENCE_PRIMARY, false};
}

static size_t count_lines(const char *lines) {
    size_t count = 0;
    for (; *lines; lines++)
        count += *lines == '\n';
    return count;
}

bool inline_normal_write(inline_normal *out, const displacing_code *code, const expression_node *used, double step,
                         arena *pool) {
    const statement *user = displacing_code_find_statement(code, used->span.start);
    if (!user || has_conditional(code->at.within->body) || code->reads[SOURCE_UV] || !code->attributes[SOURCE_POSITION])
        return false;
    differentiation derived = {code->at, code->prefix, pool, .step = step};
    inline_writer w = {
        code,
        {&derived, user->previous, code->attributes[SOURCE_POSITION], .model_matrix = code->model_matrix},
        .lines = "",
        .pool = pool};
    const char *normal = write_normal(&w);
    if (normal)
        *out = (inline_normal){code->parsed->code + (user->span.start - code->copy), w.lines,
                               normalised(normal, used, pool), derived.took_differences ? step : 0};
    if (normal)
        displacing_code_vet(code, arena_format(pool, "%s %s", w.lines, normal), &derived);
    const bool is_written = normal && !derived.refused.start && count_lines(w.lines) <= MOST_INLINE_LINES;
    differentiation_free(&derived);
    return is_written;
}
