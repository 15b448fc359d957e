/* SPIR-V does not say which expression of the text a value came from, so norma compiles a copy of the shader that
 * does. Each watched expression is wrapped in a call of a function that returns its last argument:
 *
 *     y = a * b;    becomes    y = normaWatch(2, -1, (normaWatch(0, -1, (a)) * normaWatch(1, -1, (b))));
 *
 * The tracer reports each such call with its two constants, which ties tape nodes to sites. The variables in scope
 * are reported by more calls, in a comma expression before the value. Nothing adds a line, so lines keep their
 * numbers. */
#include "analysis/mend/instrumented.h"

#include <stdlib.h>
#include <string.h>

/* Text to go before the character at `at`, of which `skipped` are then left out. */
typedef struct {
    const char *at, *words;
    size_t skipped, order;
} insertion;

typedef struct {
    LIST(insertion) list;
    arena pool;
} insertions;

static void insert(insertions *all, const char *at, const char *words, size_t skipped) {
    LIST_ADD(all->list, (insertion){at, words, skipped, all->list.count});
}

static int in_text_order(const void *first, const void *second) {
    const insertion *a = first, *b = second;
    return a->at != b->at ? (a->at < b->at ? -1 : 1) : (a->order > b->order) - (a->order < b->order);
}

static void watch_tree(insertions *all, const expression_node *node, bool parts) {
    if (node->site >= 0)
        insert(all, node->span.start, arena_format(&all->pool, " " WATCH_FUNCTION "(%d, -1, (", node->site), 0);
    for (const expression_node *child = node->first; child && parts; child = child->next)
        watch_tree(all, child, true);
    if (node->site >= 0)
        insert(all, node->span.end, "))", 0);
}

static void watch_full_expression(insertions *all, const parsed_shader *parsed, size_t index, watch_depth depth) {
    const full_expression *f = &parsed->full_expressions.items[index];
    text_span names[MOST_NAMES_IN_SCOPE];
    size_t count = depth == WATCH_SCOPE ? parsed_shader_names_in_scope(parsed, f, names) : 0;
    for (size_t i = 0; i < count; i++)
        insert(all, f->value->span.start,
               arena_format(&all->pool, "%s" WATCH_FUNCTION "(%zu, %zu, %.*s), ", i ? "" : "(", index, i,
                            SPAN_ARGUMENTS(names[i])),
               0);
    watch_tree(all, f->value, depth != WATCH_VALUE);
    if (count)
        insert(all, f->value->span.end, ")", 0);
}

/* The functions join the first line that is no directive, so that lines keep their numbers. */
static void define_functions(insertions *all, const parsed_shader *parsed) {
    static const char *const types[] = {"float",  "vec2",   "vec3",   "vec4",   "mat2",   "mat3",  "mat4",
                                        "mat2x3", "mat2x4", "mat3x2", "mat3x4", "mat4x2", "mat4x3"};
    text_span rest = span_of(parsed->code);
    const char *first = token_next_in_code(&rest).start;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        insert(all, first,
               arena_format(&all->pool,
                            "%s " WATCH_FUNCTION
                            "(const int normaA, const int normaB, const %s normaC) { return normaC; } ",
                            types[i], types[i]),
               0);
}

/* With `strip_const`, constants become variables, so that they can be watched too. NULL if the copy does not compile,
 * as when such a constant sizes an array. */
static program *instrument(const instrumented_stage *own, shader_stage stage, bool strip_const) {
    const parsed_shader *parsed = own->parsed_shader;
    insertions all = {0};
    define_functions(&all, parsed);
    for (size_t i = 0; i < parsed->full_expressions.count; i++) {
        const watch_depth depth =
            own->depths[i] == WATCH_NOTHING && own->factors[i] != 0 ? WATCH_VALUE : own->depths[i];
        if (depth != WATCH_NOTHING && (strip_const || !parsed->full_expressions.items[i].is_constant))
            watch_full_expression(&all, parsed, i, depth);
    }
    /* These come last, so that no other insertion at the same place falls within the text that they take out. */
    for (size_t i = 0; strip_const && i < parsed->consts.count; i++)
        insert(&all, parsed->consts.items[i].start, "", span_length(parsed->consts.items[i]));
    qsort(all.list.items, all.list.count, sizeof *all.list.items, in_text_order);

    source_edits edits = {0};
    for (const insertion *next = all.list.items; next < all.list.items + all.list.count; next++)
        LIST_ADD(edits, (source_edit){{next->at, next->at + next->skipped}, next->words});
    const glsl_source copy = source_edited_in_line(parsed->source, parsed->code, &edits);
    free(edits.items);
    free(all.list.items);
    arena_free(&all.pool);
    return program_compile(copy, stage, &(error){0});
}

instrumented instrumented_create(const draw *d) {
    instrumented made = {.strips_const = true};
    const program *programs[STAGE_COUNT] = {
        [STAGE_VERTEX] = d->vertex, [STAGE_FRAGMENT] = draw_normal_is_color(d) ? d->fragment : NULL};
    for (shader_stage stage = STAGE_VERTEX; stage <= STAGE_FRAGMENT && programs[stage]; stage++) {
        parsed_shader *parsed = parsed_shader_create(&programs[stage]->source, stage);
        size_t count = parsed->full_expressions.count;
        made.stages[stage] = (instrumented_stage){
            parsed,           NULL, made.site_count, NEW(bool, count), NEW(bool, count), NEW(watch_depth, count),
            NEW(float, count)};
        made.site_count += parsed->sites.count;
    }
    return made;
}

void instrumented_free(instrumented *s) {
    for (instrumented_stage *each = s->stages; each < s->stages + STAGE_COUNT; each++) {
        program_destroy(each->watched);
        parsed_shader_destroy(each->parsed_shader);
        free(each->feeds_normal);
        free(each->feeds_position);
        free(each->depths);
        free(each->factors);
    }
}

bool instrumented_compile(instrumented *s) {
    for (shader_stage stage = STAGE_VERTEX; stage <= STAGE_FRAGMENT && s->stages[stage].parsed_shader; stage++) {
        instrumented_stage *own = &s->stages[stage];
        program_destroy(own->watched);
        own->watched = instrument(own, stage, s->strips_const);
        if (!own->watched && s->strips_const) {
            s->strips_const = false;
            own->watched = instrument(own, stage, false);
        }
        if (!own->watched)
            return false;
    }
    return true;
}

readers instrumented_readers(const instrumented *s, const char *name) {
    text_span member = span_of(strrchr(name, '.') ? strrchr(name, '.') + 1 : name);
    readers found = READ_BY_NEITHER;
    for (const instrumented_stage *own = s->stages; own < s->stages + STAGE_COUNT && own->parsed_shader; own++) {
        for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++) {
            if (!token_find(own->parsed_shader->full_expressions.items[i].value->span, member))
                continue;
            if (own->feeds_position[i])
                return READ_BY_POSITION;
            if (own->feeds_normal[i])
                found = READ_BY_NORMAL_ALONE;
        }
    }
    return found;
}
