/* Every operation of the tape on random operands: its value against GL's, and both of its derivatives (the evaluator's,
 * and tape_differentiate's) against a numeric one. */
#include "support.h"

#include <stdlib.h>

#include "draw/gl/program.h"
#include "shader/tape/differentiate.h"
#include "shader/tape/evaluate.h"
#include "shader/tape/print.h"

enum { VALUE, ALONG_A, ALONG_B, OUTPUTS };

/* Where GLSL defines an operation, and how far a driver may be off there. The rest take [-3, 3] and round well. */
static const struct {
    double a[2], b[2], error;
} domains[OP_COUNT] = {
    [OP_DIV] = {.b = {0.2, 3}},
    [OP_SQRT] = {.a = {0.05, 9}},
    [OP_RSQRT] = {.a = {0.05, 9}},
    [OP_TAN] = {.a = {-1.4, 1.4}},
    [OP_ASIN] = {.a = {-0.95, 0.95}, .error = 5e-4},
    [OP_ACOS] = {.a = {-0.95, 0.95}, .error = 5e-4},
    [OP_LOG] = {.a = {0.05, 9}},
    [OP_LOG2] = {.a = {0.05, 9}},
    [OP_POW] = {.a = {0.05, 3}},
    [OP_TEXEL] = {.a = {0, 2.99}, .b = {0, 1.99}},
    [OP_INT_ADD] = {.a = {-2e9, 2e9}, .b = {-2e9, 2e9}},
    [OP_INT_SUB] = {.a = {-2e9, 2e9}, .b = {-2e9, 2e9}},
    [OP_INT_MUL] = {.a = {-1e6, 1e6}, .b = {-1e6, 1e6}},
    [OP_INT_DIV] = {.a = {-1e6, 1e6}, .b = {1, 99}},
    [OP_INT_MOD] = {.a = {0, 1e6}, .b = {1, 99}},
    [OP_UINT_DIV] = {.a = {-1e6, 1e6}, .b = {1, 99}},
    [OP_UINT_MOD] = {.a = {-1e6, 1e6}, .b = {1, 99}},
    [OP_SHIFT_LEFT] = {.a = {-1e6, 1e6}, .b = {0, 31.9}},
    [OP_SHIFT_RIGHT] = {.a = {-1e6, 1e6}, .b = {0, 31.9}},
    [OP_SHIFT_SIGNED] = {.a = {-1e6, 1e6}, .b = {0, 31.9}},
    [OP_BIT_AND] = {.a = {-1e6, 1e6}, .b = {-1e6, 1e6}},
    [OP_BIT_OR] = {.a = {-1e6, 1e6}, .b = {-1e6, 1e6}},
    [OP_BIT_XOR] = {.a = {-1e6, 1e6}, .b = {-1e6, 1e6}},
    [OP_TO_UINT] = {.a = {0, 4e9}},
    [OP_FROM_BITS] = {.a = {1e9, 1.1e9}},
};

static uint8_t texels[] = {1, 20, 40, 60, 80, 100, 120, 140, 160, 180, 200, 255};
static const image picture = {3, 2, 2, IMAGE_U8, .data = texels};
static const image_wrap clamped[2] = {WRAP_CLAMP, WRAP_CLAMP};
static gl_context *gl;

typedef struct {
    tape_op op;
    tape *tape;
    ref outputs[OUTPUTS];
    float points[LANES][2];
} op_case;

static ref as_operand(tape *t, tape_op op, ref x) {
    if (op >= OP_NOT && op <= OP_OR)
        return tape_less(t, x, 0);
    if (op == OP_EQUAL || op == OP_AT_MOST) /* so that some are equal */
        return tape_unary(t, OP_FLOOR, x);
    bool integer = (op >= OP_SAME && op <= OP_BIT_XOR) || op == OP_FROM_INT || op == OP_FROM_UINT || op == OP_FROM_BITS;
    return integer ? tape_unary(t, OP_TO_INT, x) : x;
}

static ref apply(tape *t, tape_op op, ref a, ref b) {
    if (op == OP_SELECT)
        return tape_select(t, tape_less(t, a, b), tape_mul(t, a, b), b);
    if (op == OP_DOT)
        return tape_dot(t, (const ref[]){a, b, a}, (const ref[]){b, b, tape_float(t, 0.3)}, 3);
    if (op == OP_WATCH)
        return tape_watch(t, a);
    if (op == OP_TEXEL) {
        tape_add_sampler(t, "picture", &(uniform){.image = &picture, .wrap = {WRAP_CLAMP, WRAP_CLAMP}});
        return tape_add(t, OP_TEXEL, a, b, 0, 3);
    }
    return tape_binary(t, op, as_operand(t, op, a), op_table[op].operands == 2 ? as_operand(t, op, b) : 0);
}

static op_case op_case_of(tape_op op) {
    op_case made = {op, tape_create(), {0}, {{0}}};
    tape *t = made.tape;
    ref a = tape_input(t, TYPE_FLOAT, true, "at.x"), b = tape_input(t, TYPE_FLOAT, true, "at.y");
    made.outputs[VALUE] = apply(t, op, a, b);
    assert_int_equal(tape_at(t, made.outputs[VALUE])->op, op);
    tape_differentiate(t, (const ref[]){tape_float(t, 1), 0}, made.outputs, 1, &made.outputs[ALONG_A]);
    tape_differentiate(t, (const ref[]){0, tape_float(t, 1)}, made.outputs, 1, &made.outputs[ALONG_B]);
    uint64_t seed = op;
    for (int i = 0; i < LANES; i++) {
        for (int k = 0; k < 2; k++) {
            const double *range = k ? domains[op].b : domains[op].a;
            made.points[i][k] =
                (float)(range[1] != 0 ? random_between(&seed, range[0], range[1]) : random_between(&seed, -3, 3));
        }
    }
    return made;
}

/* `shift` moves the fp64 values only, so every decision stays as it is. */
static lanes evaluate(const op_case *t, int output, const double shift[2]) {
    plan *p = plan_create(t->tape, &t->outputs[output], 1);
    evaluator *e = evaluator_create(p);
    for (int k = 0; k < 2; k++) {
        lanes *input = evaluator_input(e, (size_t)k);
        for (int i = 0; i < LANES; i++) {
            input->fp32[i].f = t->points[i][k];
            input->value[i] = t->points[i][k] + shift[k];
            input->slope[k][i] = 1;
            input->slope[1 - k][i] = 0;
        }
    }
    evaluator_run(e, 0);
    lanes result = *evaluator_output(e, 0);
    evaluator_destroy(e);
    plan_destroy(p);
    return result;
}

static const double in_place[2] = {0, 0};

/* An integer comes back as its two halves, which floats hold exactly. */
static void run_on_gl(const op_case *t, float (*results)[4]) {
    text code = {0};
    const char *printed[OUTPUTS];
    text_add(&code, "#version 330 core\nuniform sampler2D picture;\nin vec2 at;\nout vec4 result;\nvoid main() {\n");
    tape_print(t->tape, t->outputs, OUTPUTS, &code, printed, &t->tape->pool);
    if (op_table[t->op].type == TYPE_FLOAT)
        text_format(&code, "result = vec4(%s, %s, %s, 0.0); }", printed[VALUE], printed[ALONG_A], printed[ALONG_B]);
    else
        text_format(&code, "uint u = uint(%s); result = vec4(u & 65535u, u >> 16, 0.0, 0.0); }", printed[VALUE]);
    glsl_source source = {0};
    source_add(&source, code.chars, (location){.file = code.chars});
    gl_vertices vertices = {.count = LANES, .instances = 1};
    LIST_ADD(vertices.attributes, (gl_attribute){"at", t->points, sizeof t->points[0], 0, 2, .columns = 1});
    uniforms values = {0};
    uniforms_add_image(&values, "picture", &picture, clamped);
    error err;
    const gl_program *linked = gl_get_program(gl, &(gl_program_spec){&source, NULL, {"result"}}, &err);
    if (!linked ||
        !gl_transform_feedback(gl, linked, &vertices, &values, (float(*[GL_MOST_FEEDBACK_OUTPUTS])[4]){results}, &err))
        fail_msg("%s", error_describe(&err).text);
    gl_forget_all(gl);
    uniforms_free(&values);
    free(vertices.attributes.items);
    source_free(&source);
    free(code.chars);
}

static void require(const op_case *t, int i, const char *what, double got, double want, double tolerance) {
    if (!(fabs(got - want) <= tolerance * (1 + fabs(want))))
        fail_msg("operation %d, %s, at (%.9g, %.9g): %s is %.12g, wanted %.12g", t->op,
                 op_table[t->op].glsl ? op_table[t->op].glsl : "", t->points[i][0], t->points[i][1], what, got, want);
}

static void values_are_those_of_gl(void **state) {
    (void)state;
    for (tape_op op = OP_SELECT; op < OP_COUNT; op++) {
        op_case t = op_case_of(op);
        float on_gl[LANES][4] = {{0}};
        run_on_gl(&t, on_gl);
        lanes own = evaluate(&t, VALUE, in_place);
        double tolerance = domains[op].error > 0 ? domains[op].error : 5e-6;
        for (int i = 0; i < LANES && op_table[op].type != TYPE_FLOAT; i++)
            require(&t, i, "the integer", own.fp32[i].u, on_gl[i][0] + 65536.0 * on_gl[i][1], 0);
        for (int i = 0; i < LANES && op_table[op].type == TYPE_FLOAT; i++) {
            require(&t, i, "the twin", own.fp32[i].f, on_gl[i][VALUE], tolerance);
            require(&t, i, "the value", own.value[i], on_gl[i][VALUE], tolerance);
            require(&t, i, "the printed slope along a", on_gl[i][ALONG_A], own.slope[0][i], 1e-5);
            require(&t, i, "the printed slope along b", on_gl[i][ALONG_B], own.slope[1][i], 1e-5);
        }
        tape_destroy(t.tape);
    }
}

static void derivatives_are_the_numeric_ones(void **state) {
    (void)state;
    const double step = 1e-6;
    for (tape_op op = OP_SELECT; op < OP_COUNT; op++) {
        op_case t = op_case_of(op);
        for (int k = 0; k < 2 && op_table[op].type == TYPE_FLOAT; k++) {
            lanes own = evaluate(&t, VALUE, in_place), symbolic = evaluate(&t, ALONG_A + k, in_place);
            lanes ahead = evaluate(&t, VALUE, (const double[]){step * !k, step * k});
            lanes behind = evaluate(&t, VALUE, (const double[]){-step * !k, -step * k});
            for (int i = 0; i < LANES; i++) {
                double numeric = (ahead.value[i] - behind.value[i]) / (2 * step);
                require(&t, i, "the evaluator's slope", own.slope[k][i], numeric, 1e-8);
                require(&t, i, "the differentiated tape", symbolic.value[i], numeric, 2e-7); /* constants are fp32 */
            }
        }
        tape_destroy(t.tape);
    }
}

static void folding_agrees_with_the_twin(void **state) {
    (void)state;
    for (tape_op op = OP_TEXEL + 1; op < OP_COUNT; op++) {
        op_case t = op_case_of(op);
        lanes own = evaluate(&t, VALUE, in_place);
        for (int i = 0; i < LANES; i++) {
            ref folded = apply(t.tape, op, tape_float(t.tape, t.points[i][0]), tape_float(t.tape, t.points[i][1]));
            assert_true(tape_is(t.tape, folded, OP_CONSTANT));
            word bits = {.u = tape_at(t.tape, folded)->detail};
            if (op_table[op].has_slopes)
                require(&t, i, "the constant", bits.f, own.fp32[i].f, 3e-7);
            else
                require(&t, i, "the constant", bits.u, own.fp32[i].u, 0);
        }
        tape_destroy(t.tape);
    }
}

/* sqrt(max(a, 0)) is flat where a < 0, although the slope of sqrt is infinite at 0. */
static void a_flat_argument_survives_an_infinite_slope(void **state) {
    (void)state;
    const tape_op steep[] = {OP_SQRT, OP_POW, OP_ATAN2};
    for (size_t k = 0; k < COUNT_OF(steep); k++) {
        op_case t = op_case_of(OP_ADD);
        tape *tp = t.tape;
        ref flat = tape_max(tp, tape_at(tp, t.outputs[VALUE])->operands[0], 0);
        ref second = steep[k] == OP_POW ? tape_float(tp, 0.4) : steep[k] == OP_ATAN2 ? flat : 0;
        t.outputs[VALUE] = tape_binary(tp, steep[k], flat, second);
        tape_differentiate(tp, (const ref[]){tape_float(tp, 1), 0}, t.outputs, 1, &t.outputs[ALONG_A]);
        float on_gl[LANES][4] = {{0}};
        run_on_gl(&t, on_gl);
        lanes own = evaluate(&t, VALUE, in_place);
        for (int i = 0; i < LANES; i++)
            assert_true(t.points[i][0] > 0 || (own.slope[0][i] == 0 && on_gl[i][ALONG_A] == 0));
        tape_destroy(tp);
    }
}

static void a_saturated_sigmoid_is_flat(void **state) {
    (void)state;
    op_case t = op_case_of(OP_ADD);
    tape *tp = t.tape;
    ref x = tape_at(tp, t.outputs[VALUE])->operands[0], one = tape_float(tp, 1);
    t.outputs[VALUE] =
        tape_div(tp, one, tape_sum(tp, one, tape_unary(tp, OP_EXP, tape_mul(tp, x, tape_float(tp, 400)))));
    tape_differentiate(tp, (const ref[]){one, 0}, t.outputs, 1, &t.outputs[ALONG_A]);
    float on_gl[LANES][4] = {{0}};
    run_on_gl(&t, on_gl);
    lanes own = evaluate(&t, VALUE, in_place);
    for (int i = 0; i < LANES; i++) {
        double want = -100 / pow(cosh(200 * (double)t.points[i][0]), 2);
        require(&t, i, "the evaluator's slope", own.slope[0][i], want, 1e-6);
        require(&t, i, "the printed slope", on_gl[i][ALONG_A], want, 1e-4);
    }
    tape_destroy(tp);
}

static void the_validator_sees_a_broken_tape(void **state) {
    (void)state;
    op_case t = op_case_of(OP_MUL);
    tape_node *node = &t.tape->nodes.items[t.outputs[VALUE]], good = *node;
    const tape_node broken[] = {{OP_MUL, .smooth = true, .operands = {1, t.outputs[VALUE]}},
                                {OP_MUL, .smooth = false, .operands = {1, 2}},
                                {OP_INPUT, .detail = 2},
                                {.op = OP_TEXEL},
                                {.op = OP_COUNT}};
    for (size_t i = 0; i < COUNT_OF(broken); i++) {
        *node = broken[i];
        assert_false(tape_is_valid(t.tape));
    }
    *node = good;
    assert_true(tape_is_valid(t.tape));
    tape_destroy(t.tape);
}

static int open_gl(void **state) {
    (void)state;
    error err;
    gl_prepare_process();
    if (!(gl = gl_open(BACKEND_AUTO, &err)))
        print_error("%s\n", error_describe(&err).text);
    return !gl;
}

static int close_gl(void **state) {
    (void)state;
    gl_close(gl);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_gl),       cmocka_unit_test(derivatives_are_the_numeric_ones),
        cmocka_unit_test(folding_agrees_with_the_twin), cmocka_unit_test(a_flat_argument_survives_an_infinite_slope),
        cmocka_unit_test(a_saturated_sigmoid_is_flat),  cmocka_unit_test(the_validator_sees_a_broken_tape),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
