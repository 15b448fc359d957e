/* The point is found by working back from gl_Position, taking off one matrix after another:
 *
 *     vec4 inView = modelViewMatrix * vec4(p, 1.0);
 *     gl_Position = projectionMatrix * inView;          leads to `p`, as it is before the first of these lines. */
#include "analysis/mend/displacing_code.h"

#include <string.h>

#include "analysis/mend/differentiate_statements.h"
#include "base/thresholds/mend.h"
#include "draw/uniform_values.h"
#include "shader/program/dialect.h"
#include "shader/program/line_reader.h"
#include "shader/program/prefix.h"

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

/* A member of a block is declared by its own name, and supplied by the block's too. */
static builtin role_of(const draw *d, const variable *matrix, arena *pool) {
    const char *name = arena_copy(pool, matrix->name.start, span_length(matrix->name));
    for (size_t i = 0; i < d->supplied_count; i++)
        if (builtin_is_bound_as(d->supplied[i].name, name))
            return d->supplied[i].which;
    return builtin_named((named_texts){0}, name);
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
    while (s && !statement_may_write(at, s, name))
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

/* As the vec3() in `vec3 inWorld = vec3(model * p);` does, where the matrices go on with `vec4(inWorld, 1.0)`. */
static bool takes_first_three(const expression_node *node) {
    return expression_child_count(node) == 1 && span_is_among(node->word, "vec3 xyz");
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
        if (expression_child_count(node) == 2 && span_is_among(node->first->next->span, "1 1. 1.0 1.0f 1.f"))
            find_point(search, last, node->first);
    } else if (takes_first_three(node)) {
        find_point(search, last, node->first);
    } else if (node->kind == EXPRESSION_NAME && (node = follow_name(&code->at, &last, node->word))) {
        find_point(search, last, node);
    }
}

/* As the code first spells it, which for a member of a block may be `block.member`. */
static text_span spelled_in(text_span code, text_span name) {
    text_span before[2] = {{code.start, code.start}, {code.start, code.start}};
    for (text_span token; span_length(token = token_next(&code)); before[1] = before[0], before[0] = token)
        if (spans_equal(token, name))
            return span_is(before[0], ".") ? (text_span){before[1].start, token.end} : name;
    return name;
}

static const variable *find_model_matrix(const point_search *search) {
    for (const variable *v = search->code->tree.globals; v; v = v->next) {
        if (type_size(v->type).columns != 4 || role_of(search->draw, v, search->pool) != BUILTIN_MODEL)
            continue;
        variable *spelled = memcpy(ARENA_NEW(search->pool, variable, 1), v, sizeof *v);
        spelled->name = spelled_in(search->code->at.within->span, v->name);
        return spelled;
    }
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

static const char *free_prefix(const glsl_source *source, arena *pool) {
    const char *prefix = "d_";
    while (source_mentions_prefix(source, prefix))
        prefix = arena_format(pool, "d%s", prefix);
    return prefix;
}

static bool is_read(const displacing_code *code, const variable *attribute, arena *pool) {
    const char *name = arena_copy(pool, attribute->name.start, span_length(attribute->name));
    return token_find(span_of(attribute->name.end), span_of(prefix_respell(code->parsed->source, name, pool)));
}

static bool is_known_plane(const displacing_code *code) {
    return !code->shape_is_guessed && surface_is_flat(code->base);
}

/* A program need not supply an attribute that its shader never reads. An engine's own shapes have them all, but a
 * height field is often drawn on a grid with no normals, and a known plane needs none. */
static bool may_use_unread(const displacing_code *code, line_origin_cache *known, const variable *attribute) {
    const bool is_grid = surface_is_flat(code->base) && !(code->shape_is_guessed && code->suits_any_shape);
    return !is_grid && !is_users(code->parsed, known, code->parsed->code + (attribute->name.start - code->copy));
}

static void mark_attributes(displacing_code *code, const draw *d, line_origin_cache *known, arena *pool) {
    for (size_t i = 0; i < d->stream_count; i++) {
        const stream *from = &d->streams[i];
        const stream_source source = from->source == SOURCE_UV_FROM_TOP ? SOURCE_UV : from->source;
        variable *declared = variable_find(code->tree.globals, span_of(from->name));
        if (!declared || source > SOURCE_UV || code->attributes[source])
            continue;
        const bool is_idle = source == SOURCE_NORMAL && code->normal_is_idle && is_known_plane(code);
        if ((is_idle || !is_read(code, declared, pool)) && !may_use_unread(code, known, declared))
            continue;
        declared->varies = true;
        code->attributes[source] = declared;
        code->v_runs_down |= from->source == SOURCE_UV_FROM_TOP;
    }
}

static void find_attributes_read(displacing_code *code, arena *pool) {
    differentiation derived = {code->at, code->prefix, pool, .step = difference_steps[0]};
    const char *slope = differentiate_expression(&derived, code->point).glsl;
    const char *all = arena_format(pool, "%s %s", differentiate_statements(&derived, code->last, slope, 0), slope);
    for (size_t i = 0; i < VARYING_ATTRIBUTES; i++) {
        const variable *v = code->attributes[i];
        code->reads[i] =
            v && token_find(span_of(all), span_of(arena_format(pool, "%s%.*s", code->prefix, SPAN_ARGUMENTS(v->name))));
    }
    differentiation_free(&derived);
}

bool displacing_code_read(displacing_code *out, const draw *d, line_origin_cache *known, arena *pool) {
    const parsed_shader *parsed = out->parsed;
    out->copy = copy_with_users_conditionals(parsed, known, pool);
    out->tree = statement_tree_parse(span_of(out->copy), pool);
    statement_tree_add_macros(&out->tree, span_of(parsed->code), pool);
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
    out->prefix = free_prefix(parsed->source, pool);
    mark_attributes(out, d, known, pool);
    varying_values_spread(&out->tree, out->at.code, pool);
    find_attributes_read(out, pool);
    return value_varies(&out->at, out->point);
}

/* `float a, b;` is two statements that start together, and the first is wanted. */
const statement *displacing_code_find_statement(const displacing_code *code, const char *at) {
    const char *in_copy = code->copy + (at - code->parsed->code);
    const statement *found = NULL;
    for (const statement *s = code->at.within->body; s; s = s->previous)
        if (found ? s->span.start == found->span.start : s->span.start <= in_copy)
            found = s;
    return found;
}

void displacing_code_vet(const displacing_code *code, const char *added, differentiation *derived) {
    text_span rest = span_of(added);
    for (text_span token; span_length(token = token_next(&rest));)
        if (name_is_normas(token) || string_starts_with(token.start, "NORMA_") ||
            string_starts_with(token.start, DIALECT_RENAMED))
            differentiation_refuse(derived, token);
    const char *running = added;
    for (function *each = code->tree.functions; each; each = each->previous) {
        if (!token_find(span_of(running), each->name) && !differentiation_has_called(derived, each))
            continue;
        running = arena_format(derived->pool, "%s %.*s", running, SPAN_ARGUMENTS(each->span));
        for (const variable *v = code->tree.globals; v; v = v->next)
            if (statements_assign(&(name_context){&code->tree, each, code->at.code}, each->body, v))
                differentiation_refuse(derived, each->name);
    }
}
