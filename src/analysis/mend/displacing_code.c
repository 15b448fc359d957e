/* The point is found by working back from gl_Position, taking off one matrix after another:
 *
 *     vec4 inView = modelViewMatrix * vec4(p, 1.0);
 *     gl_Position = projectionMatrix * inView;          leads to `p`, as it is before the first of these lines. */
#include "analysis/mend/displacing_code.h"

#include <string.h>

#include "draw/uniform_values.h"
#include "shader/program/line_reader.h"

static bool is_users(const parsed_shader *parsed, line_origin_cache *known, const char *at) {
    return line_origin_find(known, parsed, parsed_shader_line_index(parsed, at)).kind == ORIGIN_USER;
}

/* The user's conditionals are kept with all their branches, so that what is written from them follows the same macros.
 * Of an engine's, only the branches that ran are kept. norma's own macros are left out. */
static char *copy_with_users_conditionals(const parsed_shader *parsed, line_origin_cache *known, arena *pool) {
    char *copy = arena_copy(pool, parsed->code, strlen(parsed->code));
    int open = 0;
    for (size_t i = 0; i < parsed->line_starts.count; i++) {
        const size_t start = parsed->line_starts.items[i];
        const text_span line = line_from(text_string(&parsed->source->code) + start);
        const bool is_directive = line.start[strspn(line.start, " \t")] == '#';
        const bool opens = line_opens_conditional(line.start);
        const bool is_normas = string_starts_with(line.start, "NORMA_") ||
                               (open && is_directive && line_origin_find(known, parsed, i).kind == ORIGIN_NORMA);
        open += opens && !is_normas && (open || is_users(parsed, known, parsed->code + start));
        if (is_normas || (is_directive && !open))
            memset(copy + start, ' ', span_length(line));
        else if (open)
            memcpy(copy + start, line.start, span_length(line));
        open -= open && !is_normas && line_directive(line.start, "endif");
    }
    return copy;
}

static function *find_main(function *last) {
    while (last && !span_is(last->name, "main"))
        last = last->previous;
    return last;
}

/* A material's main() is called by one that norma puts round it. Its statements take the place of that call. */
static void inline_material(function *outer, function *material) {
    statement **call = &outer->body;
    while (*call && !((*call)->value && span_is((*call)->value->word, "normaMaterial")))
        call = &(*call)->previous;
    if (!*call)
        return;
    statement *before = (*call)->previous;
    for (*call = material->body; *call;)
        call = &(*call)->previous;
    *call = before;
    variable **locals = &outer->locals;
    while (*locals)
        locals = &(*locals)->next;
    *locals = material->locals;
    material->body = NULL;
}

/* The value that the statement gives to the whole of that variable, or NULL. */
static const expression_node *value_given(const statement *s, text_span name) {
    if (s->declares)
        return spans_equal(s->declares->name, name) ? s->value : NULL;
    const bool assigns = s->kind == STATEMENT_EXPRESSION && span_is(s->value->word, "=");
    return assigns && spans_equal(s->value->first->span, name) ? s->value->first->next : NULL;
}

static bool may_write(const name_context *at, const statement *s, text_span name) {
    const bool assigns = s->value && s->value->kind == EXPRESSION_ASSIGNMENT;
    const variable *written = assigns ? context_find_written(at, s->value->first) : s->declares;
    bool writes =
        written ? spans_equal(written->name, name) : s->kind == STATEMENT_EXPRESSION && token_find(s->span, name);
    for (const statement *inner = s->body; inner; inner = inner->previous)
        writes |= may_write(at, inner, name);
    for (const statement *inner = s->otherwise; inner; inner = inner->previous)
        writes |= may_write(at, inner, name);
    return writes;
}

static builtin role_of(const draw *d, const variable *matrix, arena *pool) {
    const char *name = arena_copy(pool, matrix->name.start, span_length(matrix->name));
    const supplied_uniform *supplied = draw_supplied(d, name);
    return supplied ? supplied->which : builtin_named((named_texts){0}, name);
}

typedef struct {
    displacing_code *code;
    const draw *draw;
    arena *pool;
    bool met_model; /* a matrix that starts from object space has been taken off */
} point_search;

/* The value that a variable has after `last`, if one statement gives it. `last` then moves before that statement. */
static const expression_node *follow_name(const name_context *at, const statement **last, text_span name) {
    const statement *s = *last;
    while (s && !may_write(at, s, name))
        s = s->previous;
    const expression_node *value = s ? value_given(s, name) : NULL;
    if (value)
        *last = s->previous;
    return value;
}

static bool is_product(const expression_node *node) {
    return node->kind == EXPRESSION_BINARY && span_is(node->word, "*");
}

/* Whether it is a product of the engine's matrices. A capture does not say which uniforms those are. */
static bool is_transform(point_search *search, const statement *last, const expression_node *node) {
    if (is_product(node))
        return is_transform(search, last, node->first) && is_transform(search, last, node->first->next);
    const name_context *at = &search->code->at;
    const variable *named =
        node->kind == EXPRESSION_NAME || node->kind == EXPRESSION_FIELD ? context_find(at, node->word) : NULL;
    if (!named || type_size(named->type).columns != 4)
        return false;
    if (variable_find(at->within->locals, named->name)) {
        const expression_node *value = follow_name(at, &last, named->name);
        return value && is_transform(search, last, value);
    }
    const builtin role = role_of(search->draw, named, search->pool);
    search->met_model |= role == BUILTIN_MODEL || role == BUILTIN_MODEL_VIEW || role == BUILTIN_MODEL_VIEW_PROJECTION;
    return role != BUILTIN_NONE || (named->is_uniform && !search->draw->supplied_count);
}

static void find_point(point_search *search, const statement *last, const expression_node *node) {
    displacing_code *code = search->code;
    if (is_product(node) && is_transform(search, last, node->first)) {
        code->last = last;
        code->point = node->first->next;
        find_point(search, last, code->point);
    } else if (span_is(node->word, "vec4") && code->point) {
        code->last = last;
        code->point = node;
    } else if (node->kind == EXPRESSION_NAME && (node = follow_name(&code->at, &last, node->word))) {
        find_point(search, last, node);
    }
}

static const variable *find_model_matrix(const point_search *search) {
    for (const variable *v = search->code->tree.globals; v; v = v->next)
        if (type_size(v->type).columns == 4 && role_of(search->draw, v, search->pool) == BUILTIN_MODEL)
            return v;
    return NULL;
}

static void find_places(displacing_code *out, const function *material, const parsed_shader *parsed,
                        line_origin_cache *known) {
    const function *own = material ? material : out->at.within;
    const char *start = parsed->code + (own->span.start - out->copy);
    out->users_main = is_users(parsed, known, start) ? start : NULL;
    if (material)
        out->statement_place = start + span_length(own->span) - 1;
    for (const statement *s = out->last; s && !out->users_main && !out->statement_place; s = s->previous) {
        const char *at = parsed->code + (s->span.start - out->copy);
        if (s->kind != STATEMENT_DIRECTIVE && is_users(parsed, known, at))
            out->statement_place = at;
    }
}

bool displacing_code_read(displacing_code *out, const draw *d, const parsed_shader *parsed, line_origin_cache *known,
                          arena *pool) {
    *out = (displacing_code){.copy = copy_with_users_conditionals(parsed, known, pool)};
    out->tree = statement_tree_parse(span_of(out->copy), pool);
    out->at = (name_context){&out->tree, find_main(out->tree.functions), span_of(parsed->code)};
    if (!out->at.within)
        return false;
    function *material = find_main(out->at.within->previous);
    if (material)
        inline_material(out->at.within, material);
    point_search search = {out, d, pool, false};
    const statement *last = out->at.within->body;
    const expression_node *position = follow_name(&out->at, &last, span_of("gl_Position"));
    if (position)
        find_point(&search, last, position);
    if (!out->point)
        return false;
    const expression_node *within = out->point->first;
    if (span_is(out->point->word, "vec4") && within && value_size(&out->at, within).rows == 3)
        out->point = within;
    out->model_matrix = search.met_model ? NULL : find_model_matrix(&search);
    find_places(out, material, parsed, known);
    return true;
}
