/* Printing counts the uses of each node and then walks the tape in order. A short expression that is used once is
 * written inline, and any other becomes a local variable. Brackets follow the tape's order of operations and not
 * only GLSL's precedence, since that order decides the rounding. */
#include "shader/tape/print.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_INLINE = 44, MOST_OPERANDS = 8, MOST_LABELS = 400, MOST_COPIES = 24 };

typedef enum { BINDS_LOOSELY, BINDS_AS_SUM, BINDS_AS_PRODUCT, BINDS_AS_SIGN, BINDS_TIGHTLY } precedence;

typedef struct {
    const char *glsl;
    precedence precedence;
} expression;

typedef struct {
    const tape *tape;
    expression *of;
    arena *pool;
} printer;

static size_t operands_of(const tape *t, const tape_node *node, ref operands[MOST_OPERANDS]) {
    if (node->op != OP_DOT) {
        memcpy(operands, node->operands, sizeof node->operands);
        return (size_t)op_table[node->op].operands;
    }
    const tape_dot_product *dot = &t->dots.items[node->detail];
    memcpy(operands, dot->a, dot->count * sizeof(ref));
    memcpy(operands + dot->count, dot->b, dot->count * sizeof(ref));
    return 2 * dot->count;
}

static expression constant(arena *pool, tape_type type, word value) {
    if (type == TYPE_BOOL)
        return (expression){value.u ? "true" : "false", BINDS_TIGHTLY};
    if (type == TYPE_INT && value.i == INT32_MIN)
        return (expression){"int(0x80000000u)", BINDS_TIGHTLY};
    if (type == TYPE_INT)
        return (expression){arena_format(pool, "%d", value.i), value.i < 0 ? BINDS_AS_SIGN : BINDS_TIGHTLY};
    if (!isfinite(value.f))
        return (expression){arena_format(pool, "uintBitsToFloat(%uu)", value.u), BINDS_TIGHTLY};
    char digits[32];
    for (int precision = 6; precision <= 9; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value.f);
        if (strtof(digits, NULL) == value.f)
            break;
    }
    return (expression){arena_format(pool, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0"),
                        *digits == '-' ? BINDS_AS_SIGN : BINDS_TIGHTLY};
}

/* Memory that was never written holds the float 0, whatever the type of the variable. */
static expression operand(const printer *p, const tape_node *node, int k) {
    ref r = node->operands[k];
    if (r)
        return p->of[r];
    tape_type type = TYPE_FLOAT;
    if (node->op == OP_SELECT)
        type = node->type;
    else if (node->op >= OP_NOT && node->op <= OP_OR)
        type = TYPE_BOOL;
    else if (node->op == OP_SAME)
        type = tape_at(p->tape, node->operands[1 - k])->type;
    else if (node->op >= OP_INT_LESS && node->op <= OP_BIT_XOR)
        type = TYPE_INT;
    return constant(p->pool, type, (word){0});
}

static precedence precedence_of(const char *format) {
    if (format[0] == '-' || format[0] == '!')
        return BINDS_AS_SIGN;
    if (format[0] != 'A')
        return strstr(format, ") < ") ? BINDS_LOOSELY : BINDS_TIGHTLY;
    return strchr("+-", format[2]) ? BINDS_AS_SUM : strchr("*/%", format[2]) ? BINDS_AS_PRODUCT : BINDS_LOOSELY;
}

static expression operation(const printer *p, const tape_node *node) {
    const char *format = op_table[node->op].glsl;
    precedence own = precedence_of(format);
    text out = {0};
    for (const char *c = format; *c; c++) {
        if (*c < 'A' || *c > 'C' || (c[1] >= 'a' && c[1] <= 'z')) {
            text_add_bytes(&out, c, 1);
            continue;
        }
        /* A right operand of equal strength keeps its brackets, because the order decides the rounding. */
        expression inner = operand(p, node, *c - 'A');
        bool argument = c > format && (c[-1] == '(' || (own == BINDS_TIGHTLY && c[-2] == ','));
        bool bare = argument || inner.precedence == BINDS_TIGHTLY || (own != BINDS_TIGHTLY && inner.precedence > own) ||
                    (inner.precedence == own && c == format && own != BINDS_LOOSELY);
        text_format(&out, bare ? "%s" : "(%s)", inner.glsl);
    }
    expression result = {arena_copy(p->pool, out.chars, out.length), own};
    free(out.chars);
    return result;
}

static expression dot_product(const printer *p, const tape_dot_product *dot) {
    const char *sides[2] = {"", ""};
    for (size_t k = 0; k < dot->count; k++) {
        sides[0] = arena_format(p->pool, "%s%s%s", sides[0], k ? ", " : "", p->of[dot->a[k]].glsl);
        sides[1] = arena_format(p->pool, "%s%s%s", sides[1], k ? ", " : "", p->of[dot->b[k]].glsl);
    }
    return (expression){
        arena_format(p->pool, "dot(vec%zu(%s), vec%zu(%s))", dot->count, sides[0], dot->count, sides[1]),
        BINDS_TIGHTLY};
}

static expression texel(const printer *p, const tape_node *node) {
    const tape_sampler *sampler = &p->tape->samplers.items[node->detail / 4];
    const char *column = p->of[node->operands[0]].glsl, *row = p->of[node->operands[1]].glsl;
    const char *place = sampler->format.arrayed || sampler->format.volume
                            ? arena_format(p->pool, "ivec3(%s, %s, %s)", column, row, p->of[node->operands[2]].glsl)
                            : arena_format(p->pool, "ivec2(%s, %s)", column, row);
    const char *fetch =
        arena_format(p->pool, "texelFetch(%s, %s, 0).%c", sampler->value.name, place, "rgba"[node->detail % 4]);
    return (expression){sampler->format.texels == SCALAR_UINT ? arena_format(p->pool, "int(%s)", fetch) : fetch,
                        BINDS_TIGHTLY};
}

static expression express(const printer *p, const tape_node *node) {
    const tape *t = p->tape;
    switch (node->op) {
    case OP_CONSTANT: return constant(p->pool, node->type, (word){.u = node->detail});
    case OP_INPUT: return (expression){t->inputs.items[node->detail], BINDS_TIGHTLY};
    case OP_DOT: return dot_product(p, &t->dots.items[node->detail]);
    case OP_SCREEN_DERIVATIVE:
        return (expression){
            arena_format(p->pool, "dFd%c(%s)", node->detail == 1 ? 'x' : 'y', p->of[node->operands[0]].glsl),
            BINDS_TIGHTLY};
    case OP_WATCH: return p->of[node->operands[0]];
    case OP_TEXEL: return texel(p, node);
    default: return operation(p, node);
    }
}

static uint32_t *count_uses(const tape *t, const ref *outputs, size_t count) {
    uint32_t *uses = NEW(uint32_t, t->nodes.count);
    for (size_t i = 0; i < count; i++)
        uses[outputs[i]]++;
    for (size_t r = t->nodes.count; r--;) {
        ref operands[MOST_OPERANDS];
        for (size_t k = uses[r] ? operands_of(t, &t->nodes.items[r], operands) : 0; k--;)
            uses[operands[k]]++;
    }
    return uses;
}

static bool span_mentions(text_span code, text_span wanted) {
    bool after_dot = false;
    for (text_span token; span_length(token = token_next(&code)); after_dot = span_is(token, "."))
        if (!after_dot && spans_equal(token, wanted))
            return true;
    return false;
}

/* A local must hide nothing that the code goes on to use. */
static bool is_taken(const tape *t, const string_list *locals, const char *name) {
    text_span wanted = span_of(name);
    bool taken =
        !strncmp(name, "gl_", 3) || strstr(name, "__") || span_is_among(wanted, "dot normalize texelFetch textureSize");
    for (size_t op = 0; op < OP_COUNT && !taken; op++)
        taken = op_table[op].glsl && string_starts_with(op_table[op].glsl, name) &&
                op_table[op].glsl[span_length(wanted)] == '(';
    for (size_t i = 0; i < t->inputs.count && !taken; i++)
        taken = span_mentions(span_of(t->inputs.items[i]), wanted);
    for (size_t i = 0; i < locals->count && !taken; i++)
        taken = !strcmp(locals->items[i], name);
    return taken;
}

/* `angle`, `p_x` or `dp_x_dy`. NULL if it has no label, or too many others have that one. */
static const char *name_after_label(const printer *p, const tape_node *node, string_list *locals) {
    bool is_normas = node->label && string_starts_with(node->label, "norma") && node->label[5] != 'l';
    if (!node->label || *node->label == '_' || is_normas || locals->count >= MOST_LABELS)
        return NULL;
    const char *stem = node->component ? arena_format(p->pool, "%s_%c", node->label, node->component) : node->label;
    for (int copy = 1; copy <= MOST_COPIES; copy++) {
        const char *name = copy > 1 ? arena_format(p->pool, "%s%d", stem, copy) : stem;
        if (node->along)
            name = arena_format(p->pool, "d%s_d%c", name, node->along);
        if (!is_taken(p->tape, locals, name)) {
            LIST_ADD(*locals, name);
            return name;
        }
    }
    return NULL;
}

static void print(const tape *t, const ref *outputs, size_t count, bool labelled, text *statements,
                  const char **expressions, arena *pool) {
    static const char *const type_names[] = {"float", "int", "bool"};
    assert(tape_is_valid(t));
    printer p = {t, NEW(expression, t->nodes.count), pool};
    uint32_t *uses = count_uses(t, outputs, count), unlabelled = 0;
    string_list locals = {0};
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        if (!uses[r])
            continue;
        p.of[r] = express(&p, node);
        size_t longest = labelled && node->label ? LONGEST_INLINE / 4 : LONGEST_INLINE;
        if (!op_table[node->op].operands || (uses[r] == 1 && strlen(p.of[r].glsl) <= longest))
            continue;
        const char *name = labelled ? name_after_label(&p, node, &locals) : NULL;
        if (!name)
            name = arena_format(pool, "_%u", ++unlabelled);
        text_format(statements, "    %s %s = %s;\n", type_names[node->type], name, p.of[r].glsl);
        p.of[r] = (expression){name, BINDS_TIGHTLY};
    }
    for (size_t i = 0; i < count; i++)
        expressions[i] = p.of[outputs[i]].glsl;
    free(locals.items);
    free(uses);
    free(p.of);
}

void tape_print(const tape *t, const ref *outputs, size_t count, text *statements, const char **expressions,
                arena *pool) {
    print(t, outputs, count, false, statements, expressions, pool);
}

void tape_print_labelled(const tape *t, const ref *outputs, size_t count, text *statements, const char **expressions,
                         arena *pool) {
    print(t, outputs, count, true, statements, expressions, pool);
}
