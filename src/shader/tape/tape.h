/* A shader as a flat list of scalar operations, with no control flow. Each refers only to earlier ones. */
#pragma once

#include "base/memory.h"
#include "shader/program/module.h"
#include "shader/program/uniform.h"
#include "shader/tape/ops.h"

#define OP_CONSTANT_OF(id, ...) OP_##id,
typedef enum {
    OP_CONSTANT, /* `detail` is its bits */
    OP_INPUT,    /* `detail` indexes `inputs` */
    OP_UNKNOWN,  /* what the oracle cannot follow; whatever uses it is unknown too. `detail` indexes `unknowns` */
    OP_SCREEN_DERIVATIVE, /* dFdx(a) where `detail` is 1, dFdy(a) where it is 2; see tape_screen_derivative */
    OP_SELECT,            /* a ? b : c */
    OP_DOT,               /* equal to a, but printed as one dot(), so that a driver rounds it as it does the user's */
    OP_WATCH, /* equal to a, but never folded or merged, so that its value can be replaced; see tape_watch */
    OP_TEXEL, /* at column a, row b and layer c; `detail` is 4 x the index in `samplers`, plus the channel */
    SMOOTH_OPS(OP_CONSTANT_OF) STEPPED_OPS(OP_CONSTANT_OF) OP_COUNT
} tape_op;
#undef OP_CONSTANT_OF

typedef enum { TYPE_FLOAT, TYPE_INT, TYPE_BOOL } tape_type;

typedef struct {
    const char *glsl; /* with A, B and C for the operands */
    int operands;
    tape_type type;
    bool has_slopes;
} op_info;

extern const op_info op_table[OP_COUNT];

/* An index into the tape. 0 is always the constant 0.0. */
typedef uint32_t ref;

typedef struct {
    uint8_t op, type;
    bool smooth; /* its derivative along the surface may be other than zero */
    ref operands[3];
    uint32_t detail;
    uint32_t line; /* of the shader's source, where it was first computed */

    /* The variable that first held it, or NULL; borrowed from the module. Both letters may be 0. */
    const char *label;
    char component, along; /* 'x' to 'w' of a vector, and what it is a derivative along */
} tape_node;

typedef struct {
    uniform value;          /* under the name that is printed; it has no image on a tape that will only be printed */
    const char *given_name; /* the uniform's own */
    ref size[3];            /* columns, rows of one layer, and layers */
    sampler_format format;  /* as the shader's lookups declare it */
} tape_sampler;

typedef struct {
    ref a[4], b[4];
    size_t count;
    bool of_matrix; /* one column of vector * matrix, not a dot() that the author wrote */
} tape_dot_product;

/* One component of matrix * vector: the first three terms of its sum. */
typedef struct {
    ref row[3], vector[3], out;
} tape_row_product;

/* One texture() or texelFetch() in a sampler of floats. */
typedef struct {
    uint32_t sampler; /* its index in `samplers` */
    ref uv[2], layer, out[4];
    uint32_t coarsest; /* the sampler of the coarsest mipmap that it may read */
    bool is_fetch;     /* `uv` counts whole texels */
} tape_lookup;

/* Stands in for the functions of one name, which take two integer constants and a float, vector or matrix, and return
 * that. `seen` may change `scalars`, which go column by column, to others. */
typedef struct {
    const char *function;
    void (*seen)(void *context, const int32_t keys[2], ref *scalars, size_t rows, size_t columns);
    void *context;
} call_watcher;

typedef struct {
    LIST(tape_node) nodes;
    string_list inputs;   /* each as a GLSL expression */
    string_list unknowns; /* each as an error message */
    LIST(tape_sampler) samplers;
    LIST(tape_dot_product) dots;
    LIST(tape_row_product) row_products;
    LIST(tape_lookup) lookups;
    uint32_t line; /* given to new nodes */
    char along;    /* names the direction of the derivatives that are made next; may be 0 */
    bool too_long; /* it reached LIMIT_TAPE_LENGTH, and is of no use */

    /* Also rewrite x * 0 and x + 0, which loses NaN and the sign of zero. */
    bool relaxed;

    /* If set, an input that is 0. It is added to the constant operands of sin, exp and their kin, which leaves them for
     * the driver to compute in its own way. */
    ref hidden_zero;

    /* A lookup that the tape cannot make (cube, shadow, or in a sampler with no value) is unknown, and so is all
     * that follows from it. With this set, it is instead some smooth function of its coordinates within (0, 1): no true
     * value, but it shows what depends on what. */
    bool lookup_placeholders;
    LIST(ref) placeholder_values; /* each such value */
    LIST(ref)
    placeholder_directions; /* three for each that has three coordinates and gives a colour, as a cube map does */

    call_watcher watcher; /* optional */

    ref *buckets;
    size_t bucket_count;
    arena pool;
} tape;

tape *tape_create(void);
void tape_destroy(tape *t);

/* The one way to append. Constants are folded in fp32, as a driver would, and a repeat is found, not added. */
ref tape_add(tape *t, tape_op op, ref a, ref b, ref c, uint32_t detail);

ref tape_constant(tape *t, tape_type type, word value);
ref tape_input(tape *t, tape_type type, bool smooth, const char *glsl);
ref tape_unknown(tape *t, const char *message);
ref tape_dot(tape *t, const ref *a, const ref *b, size_t count);

/* A node of its own that equals `r`. */
ref tape_watch(tape *t, ref r);

/* Returns the constant that stands for the sampler in a shader's memory. `value` is copied, but not its image, and may
 * be NULL on a tape that will only be printed. */
ref tape_add_sampler(tape *t, const char *name, const uniform *value);

/* The index of a sampler for one mipmap of the sampler `base`, where level 0 is that sampler itself. */
uint32_t tape_level_sampler(tape *t, uint32_t base, int level);

/* The GLSL type to declare it with, once it has been traced: "sampler2D", "isampler2DArray" and so on. */
const char *tape_sampler_type(const tape_sampler *sampler);

/* The value of an OP_TEXEL. Outside the image it is 0. */
word tape_texel(const tape *t, uint32_t detail, float column, float row, float layer);

/* Whether every node refers only to earlier ones and to entries that exist, and is smooth only if an operand is. */
bool tape_is_valid(const tape *t);

/* Computes `outputs` again, relaxed, with input i replaced by `replacements[i]`, and sets them to the results. With
 * `lookup_placeholders` set, a texel is a placeholder too, so that constants for all inputs give constants. */
void tape_substitute(tape *t, const ref *replacements, ref *outputs, size_t count);

/* Labels `r` as `like` is, unless it has a label. */
void tape_label(tape *t, ref r, const tape_node *like);

/* For each node, whether `outputs` depend on it. To free(). */
bool *tape_find_live(const tape *t, const ref *outputs, size_t count);

/* The same, but not through the operands of a node that `stops` flags. */
bool *tape_find_live_until(const tape *t, const ref *outputs, size_t count, const bool *stops);

/* How many arithmetic operations `outputs` take. */
size_t tape_count_operations(const tape *t, const ref *outputs, size_t count);

static inline const tape_node *tape_at(const tape *t, ref r) { return &t->nodes.items[r]; }
static inline bool tape_is(const tape *t, ref r, tape_op op) { return tape_at(t, r)->op == op; }
static inline ref tape_float(tape *t, double value) { return tape_constant(t, TYPE_FLOAT, (word){.f = (float)value}); }
static inline ref tape_int(tape *t, int32_t value) { return tape_constant(t, TYPE_INT, (word){.i = value}); }
static inline ref tape_bool(tape *t, bool value) { return tape_constant(t, TYPE_BOOL, (word){.u = value}); }
static inline ref tape_unary(tape *t, tape_op op, ref a) { return tape_add(t, op, a, 0, 0, 0); }
static inline ref tape_binary(tape *t, tape_op op, ref a, ref b) { return tape_add(t, op, a, b, 0, 0); }
static inline ref tape_select(tape *t, ref when, ref a, ref b) { return tape_add(t, OP_SELECT, when, a, b, 0); }
static inline ref tape_sum(tape *t, ref a, ref b) { return tape_binary(t, OP_ADD, a, b); }
static inline ref tape_sub(tape *t, ref a, ref b) { return tape_binary(t, OP_SUB, a, b); }
static inline ref tape_mul(tape *t, ref a, ref b) { return tape_binary(t, OP_MUL, a, b); }
static inline ref tape_div(tape *t, ref a, ref b) { return tape_binary(t, OP_DIV, a, b); }
static inline bool tape_is_comparison(const tape *t, ref r) {
    const tape_op op = tape_at(t, r)->op;
    return op == OP_LESS || op == OP_AT_MOST || op == OP_EQUAL || op == OP_SAME || op == OP_INT_LESS ||
           op == OP_UINT_LESS;
}

static inline ref tape_less(tape *t, ref a, ref b) { return tape_binary(t, OP_LESS, a, b); }
static inline ref tape_min(tape *t, ref a, ref b) { return tape_select(t, tape_less(t, a, b), a, b); }
static inline ref tape_max(tape *t, ref a, ref b) { return tape_select(t, tape_less(t, b, a), a, b); }
static inline ref tape_clamp(tape *t, ref x, ref low, ref high) { return tape_min(t, tape_max(t, x, low), high); }

/* A difference across the screen, as a GPU takes it: every four lanes are a quad of pixels, x before y. It has no
 * derivative of its own. */
static inline ref tape_screen_derivative(tape *t, ref a, int axis) {
    return tape_add(t, OP_SCREEN_DERIVATIVE, a, 0, 0, 1u << axis);
}

/* Of a square matrix whose scalars go column by column. */
ref tape_determinant(tape *t, const ref *matrix, size_t side);
ref tape_inverse_element(tape *t, const ref *matrix, size_t side, size_t index);

void tape_cross(tape *t, const ref a[3], const ref b[3], ref out[3]);
