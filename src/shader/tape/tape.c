/* Nodes are hash-consed. tape_add first tries the rewrites that change no bit of the result, such as x * 1, then
 * folds an operation whose operands are all constant, and then looks the node up in a hash table before it appends
 * it. So the same expression is always the same `ref`, and comparing two refs tells whether two values are computed
 * alike. */
#include "shader/tape/tape.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"

#define SMOOTH_INFO(id, glsl, operands, ...) [OP_##id] = {glsl, operands, TYPE_FLOAT, true},
#define STEPPED_INFO(id, glsl, operands, type, ...) [OP_##id] = {glsl, operands, TYPE_##type, false},
const op_info op_table[OP_COUNT] = {[OP_SELECT] = {"A ? B : C", 3, TYPE_FLOAT, true},
                                    [OP_DOT] = {NULL, 1, TYPE_FLOAT, true},
                                    [OP_SCREEN_DERIVATIVE] = {NULL, 1, TYPE_FLOAT, false},
                                    [OP_WATCH] = {NULL, 1, TYPE_FLOAT, true},
                                    [OP_TEXEL] = {NULL, 3, TYPE_FLOAT, false},
                                    SMOOTH_OPS(SMOOTH_INFO) STEPPED_OPS(STEPPED_INFO)};

enum { NONE = -1 };

static bool same_node(const tape_node *a, const tape_node *b) {
    return a->op == b->op && a->type == b->type && (a->detail == b->detail || a->op == OP_DOT) &&
           !memcmp(a->operands, b->operands, sizeof a->operands);
}

/* A bucket holds a ref plus one, or 0 when it is empty. */
static ref *bucket_for(const tape *t, const tape_node *node) {
    uint64_t hash = node->op + 64u * node->type + 256 * (uint64_t)(node->op == OP_DOT ? 0 : node->detail);
    for (int k = 0; k < 3; k++)
        hash = (hash ^ hash >> 29 ^ node->operands[k]) * 0x9E3779B97F4A7C15u;
    size_t index = (size_t)(hash >> 32) & (t->bucket_count - 1);
    while (t->buckets[index] && !same_node(tape_at(t, t->buckets[index] - 1), node))
        index = (index + 1) & (t->bucket_count - 1);
    return &t->buckets[index];
}

static ref intern(tape *t, tape_node node) {
    if (2 * t->nodes.count >= t->bucket_count) {
        free(t->buckets);
        t->bucket_count = t->bucket_count ? 4 * t->bucket_count : 1024;
        t->buckets = NEW(ref, t->bucket_count);
        for (ref r = 0; r < t->nodes.count; r++)
            *bucket_for(t, tape_at(t, r)) = r + 1;
    }
    ref *bucket = bucket_for(t, &node);
    if (!*bucket && t->nodes.count >= LIMIT_TAPE_LENGTH) {
        t->too_long = true;
        return 0;
    }
    if (!*bucket) {
        node.line = t->line;
        LIST_ADD(t->nodes, node);
        *bucket = (ref)t->nodes.count;
    }
    return *bucket - 1;
}

tape *tape_create(void) {
    tape *t = NEW(tape, 1);
    tape_float(t, 0);
    return t;
}

void tape_destroy(tape *t) {
    if (!t)
        return;
    free(t->nodes.items);
    free(t->inputs.items);
    free(t->unknowns.items);
    free(t->samplers.items);
    free(t->dots.items);
    free(t->row_products.items);
    free(t->lookups.items);
    free(t->placeholder_values.items);
    free(t->placeholder_directions.items);
    free(t->buckets);
    arena_free(&t->pool);
    free(t);
}

ref tape_constant(tape *t, tape_type type, word value) {
    return intern(t, (tape_node){.op = OP_CONSTANT, .type = (uint8_t)type, .detail = value.u});
}

ref tape_input(tape *t, tape_type type, bool smooth, const char *glsl) {
    LIST_ADD(t->inputs, arena_copy(&t->pool, glsl, strlen(glsl)));
    return intern(
        t,
        (tape_node){.op = OP_INPUT, .type = (uint8_t)type, .smooth = smooth, .detail = (uint32_t)t->inputs.count - 1});
}

ref tape_unknown(tape *t, const char *message) {
    LIST_ADD(t->unknowns, arena_copy(&t->pool, message, strlen(message)));
    return intern(t, (tape_node){.op = OP_UNKNOWN, .detail = (uint32_t)t->unknowns.count - 1});
}

ref tape_watch(tape *t, ref r) {
    assert(r < t->nodes.count);
    tape_node node = {OP_WATCH, TYPE_FLOAT, tape_at(t, r)->smooth, {r}, .detail = (uint32_t)t->nodes.count};
    return tape_is(t, r, OP_UNKNOWN) ? r : intern(t, node);
}

static word fold_smooth(tape_op op, double a, double b) {
#define FOLD_SMOOTH(id, glsl, operands, value, ...)                                                                    \
    case OP_##id: return (word){.f = (float)(value)};
    switch (op) {
        SMOOTH_OPS(FOLD_SMOOTH)
    default: return (word){.f = (float)a};
    }
}

static word fold(tape_op op, word a, word b) {
#define FOLD_STEPPED(id, glsl, operands, type, member, value)                                                          \
    case OP_##id: return (word){.member = (value)};
    switch (op) {
        STEPPED_OPS(FOLD_STEPPED) // NOLINT(bugprone-branch-clone): some differ only in their type
    default: return fold_smooth(op, a.f, b.f);
    }
}

static bool is_constant(const tape *t, ref r, float value) {
    return tape_is(t, r, OP_CONSTANT) && (word){.u = tape_at(t, r)->detail}.f == value;
}

static ref operand_of(const tape *t, ref r) { return tape_at(t, r)->operands[0]; }

/* Rewrites that change no bit of any result. */
static int64_t simplify(tape *t, tape_op op, ref a, ref b, ref c) {
    bool a_known = tape_is(t, a, OP_CONSTANT), b_known = tape_is(t, b, OP_CONSTANT);
    bool a_true = tape_at(t, a)->detail, b_true = tape_at(t, b)->detail;
    switch (op) {
    case OP_SELECT:
        if (a_known || b == c)
            return a_true ? b : c;
        return tape_is(t, a, OP_NOT) ? (int64_t)tape_select(t, operand_of(t, a), c, b) : NONE;
    case OP_AND:
    case OP_OR:
        if (a_known)
            return a_true == (op == OP_AND) ? b : a;
        if (b_known)
            return b_true == (op == OP_AND) ? a : b;
        return a == b ? (int64_t)a : NONE;
    case OP_SCREEN_DERIVATIVE: return a_known ? 0 : NONE;
    case OP_NOT:
    case OP_NEG: return tape_is(t, a, op) ? (int64_t)operand_of(t, a) : NONE;
    case OP_ADD: return tape_is(t, b, OP_NEG) ? (int64_t)tape_sub(t, a, operand_of(t, b)) : NONE;
    case OP_SUB: return tape_is(t, b, OP_NEG) ? (int64_t)tape_sum(t, a, operand_of(t, b)) : NONE;
    case OP_MUL: return is_constant(t, a, 1) ? (int64_t)b : is_constant(t, b, 1) ? (int64_t)a : NONE;
    case OP_DIV:
    case OP_POW: return is_constant(t, b, 1) ? (int64_t)a : NONE;
    default: return NONE;
    }
}

/* A factor's minus sign moves outwards, where the next sum absorbs it. */
static int64_t relax_product(tape *t, ref a, ref b) {
    if (is_constant(t, a, 0) || is_constant(t, b, 0))
        return 0;
    for (int turn = 0; turn < 2; turn++) {
        ref factor = turn ? b : a, other = turn ? a : b;
        if (is_constant(t, factor, -1))
            return tape_unary(t, OP_NEG, other);
        if (tape_is(t, factor, OP_NEG))
            return tape_unary(t, OP_NEG, tape_mul(t, operand_of(t, factor), other));
    }
    return NONE;
}

static int64_t relax(tape *t, tape_op op, ref a, ref b) {
    if (op == OP_MUL)
        return relax_product(t, a, b);
    if (op == OP_DIV && is_constant(t, a, 0))
        return 0;
    if ((op == OP_ADD || op == OP_SUB) && is_constant(t, b, 0))
        return a;
    if ((op == OP_ADD || op == OP_SUB) && is_constant(t, a, 0))
        return op == OP_ADD ? b : tape_unary(t, OP_NEG, b);
    if (op == OP_ADD && tape_is(t, a, OP_NEG))
        return tape_sub(t, b, operand_of(t, a));
    return NONE;
}

ref tape_add(tape *t, tape_op op, ref a, ref b, ref c, uint32_t detail) {
    assert(op_table[op].operands && a < t->nodes.count && b < t->nodes.count && c < t->nodes.count);
    int64_t simpler = simplify(t, op, a, b, c);
    if (simpler == NONE && t->relaxed)
        simpler = relax(t, op, a, b);
    if (simpler != NONE)
        return (ref)simpler;
    const op_info *info = &op_table[op];
    bool swap = (op == OP_ADD || op == OP_MUL) && a > b;
    tape_node node = {
        .op = (uint8_t)op, .type = (uint8_t)info->type, .operands = {swap ? b : a, swap ? a : b, c}, .detail = detail};
    bool constant = op != OP_TEXEL;
    for (int k = 0; k < info->operands; k++) {
        const tape_node *operand = tape_at(t, node.operands[k]);
        if (operand->op == OP_UNKNOWN)
            return node.operands[k];
        constant &= operand->op == OP_CONSTANT;
        node.smooth |= info->has_slopes && operand->smooth;
    }
    if (constant && t->hidden_zero && op >= OP_RSQRT && op <= OP_POW)
        return tape_add(t, op, intern(t, (tape_node){.op = OP_ADD, .operands = {a, t->hidden_zero}}), b, 0, 0);
    if (constant)
        return tape_constant(t, info->type,
                             fold(op, (word){.u = tape_at(t, a)->detail}, (word){.u = tape_at(t, b)->detail}));
    if (op == OP_SELECT)
        node.type = tape_at(t, b ? b : c)->type;
    if (op == OP_TEXEL && t->samplers.items[detail / 4].format.texels != SCALAR_FLOAT)
        node.type = TYPE_INT;
    return intern(t, node);
}

ref tape_dot(tape *t, const ref *a, const ref *b, size_t count) {
    assert(count >= 1);
    /* Mesa sums from the last component. */
    ref sum = tape_mul(t, a[count - 1], b[count - 1]);
    for (size_t k = count - 1; k--;)
        sum = tape_sum(t, tape_mul(t, a[k], b[k]), sum);
    if (t->relaxed || count == 1 || count > 4)
        return sum;
    ref dot = tape_add(t, OP_DOT, sum, 0, 0, (uint32_t)t->dots.count);
    if (tape_is(t, dot, OP_DOT) && tape_at(t, dot)->detail == t->dots.count) {
        tape_dot_product product = {.count = count};
        memcpy(product.a, a, count * sizeof *a);
        memcpy(product.b, b, count * sizeof *b);
        LIST_ADD(t->dots, product);
    }
    return dot;
}

void tape_cross(tape *t, const ref a[3], const ref b[3], ref out[3]) {
    for (int k = 0; k < 3; k++) {
        ref ahead = tape_mul(t, a[(k + 1) % 3], b[(k + 2) % 3]);
        out[k] = tape_sub(t, ahead, tape_mul(t, a[(k + 2) % 3], b[(k + 1) % 3]));
    }
}

void tape_label(tape *t, ref r, const tape_node *like) {
    tape_node *node = &t->nodes.items[r];
    if (node->label || !op_table[node->op].operands)
        return;
    node->label = like->label;
    node->component = like->component;
    node->along = like->along;
}

bool *tape_find_live(const tape *t, const ref *outputs, size_t count) {
    return tape_find_live_until(t, outputs, count, NULL);
}

bool *tape_find_live_until(const tape *t, const ref *outputs, size_t count, const bool *stops) {
    bool *live = NEW(bool, t->nodes.count);
    for (size_t i = 0; i < count; i++) {
        assert(outputs[i] < t->nodes.count);
        live[outputs[i]] = true;
    }
    for (size_t r = t->nodes.count; r--;)
        for (int k = 0; live[r] && !(stops && stops[r]) && k < op_table[t->nodes.items[r].op].operands; k++)
            live[t->nodes.items[r].operands[k]] = true;
    return live;
}

size_t tape_count_operations(const tape *t, const ref *outputs, size_t count) {
    bool *live = tape_find_live(t, outputs, count);
    size_t operations = 0;
    for (ref r = 0; r < t->nodes.count; r++)
        operations += live[r] && op_table[tape_at(t, r)->op].operands && !tape_is(t, r, OP_DOT);
    free(live);
    return operations;
}

static bool detail_is_valid(const tape *t, const tape_node *node) {
    switch (node->op) {
    case OP_INPUT: return node->detail < t->inputs.count;
    case OP_UNKNOWN: return node->detail < t->unknowns.count;
    case OP_DOT: return node->detail < t->dots.count;
    case OP_SCREEN_DERIVATIVE: return node->detail == 1 || node->detail == 2;
    case OP_TEXEL: return node->detail / 4 < t->samplers.count;
    default: return true;
    }
}

bool tape_is_valid(const tape *t) {
    bool valid = t->nodes.count && tape_is(t, 0, OP_CONSTANT) && !tape_at(t, 0)->detail;
    for (ref r = 0; valid && r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        valid = node->op < OP_COUNT && node->type <= TYPE_BOOL && detail_is_valid(t, node);
        bool smooth = false;
        for (int k = 0; valid && k < op_table[node->op].operands; k++) {
            valid = node->operands[k] < r && !tape_is(t, node->operands[k], OP_UNKNOWN);
            smooth |= valid && op_table[node->op].has_slopes && tape_at(t, node->operands[k])->smooth;
        }
        valid = valid && (node->op == OP_INPUT || node->smooth == smooth);
    }
    return valid;
}
