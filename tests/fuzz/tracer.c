/* The input is SPIR-V. What can be traced is also evaluated, differentiated and printed. */
#include "fuzz.h"
#include "shader/tape/differentiate.h"
#include "shader/tape/evaluate.h"
#include "shader/tape/print.h"
#include "shader/tape/trace.h"

enum { LOOP_CAP = 4, MOST_OUTPUTS = 16 };

static void give_values(const module *m, tape *t, ref *memory) {
    static uint8_t texels[] = {10, 200, 90, 30};
    static const image picture = {2, 2, 1, IMAGE_U8, .data = texels};
    for (const shader_variable *v = m->variables.items; v && v < m->variables.items + m->variables.count; v++) {
        for (size_t i = 0; v->storage != STORAGE_OUTPUT && !v->initialised && i < v->count && i < 16; i++) {
            bool is_float = v->kind == SCALAR_FLOAT;
            memory[v->offset + i] =
                v->kind == SCALAR_SAMPLER
                    ? tape_add_sampler(t, v->name, &(uniform){.image = &picture, .wrap = {WRAP_MIRROR, WRAP_CLAMP}})
                    : tape_input(t, is_float ? TYPE_FLOAT : TYPE_INT, is_float && v->storage == STORAGE_INPUT, "x");
        }
    }
}

static void evaluate(const tape *t, const ref *outputs, size_t count) {
    plan *p = plan_create(t, outputs, count);
    evaluator *e = evaluator_create(p);
    for (size_t input = 0; input < t->inputs.count; input++) {
        lanes *values = evaluator_input(e, input);
        for (int i = 0; i < LANES; i++)
            values->slope[0][i] = values->value[i] = values->fp32[i].f = (float)(i - 32) / 8;
    }
    evaluator_run(e, 1e-6);
    evaluator_destroy(e);
    plan_destroy(p);
}

static void print_with_derivatives(tape *t, ref *outputs, size_t count) {
    ref *seeds = NEW(ref, t->inputs.count);
    for (size_t i = 0; i < t->inputs.count; i++)
        seeds[i] = tape_float(t, 1);
    tape_differentiate(t, seeds, outputs, count, outputs + count);
    text code = {0};
    const char *expressions[2 * MOST_OUTPUTS];
    if (!t->too_long)
        tape_print(t, outputs, 2 * count, &code, expressions, &t->pool);
    free(code.chars);
    free(seeds);
}

static bool trace(const module *m, tape *t, ref *memory, error *err) {
    give_values(m, t, memory);
    trace_result loops;
    if (!trace_run(m, t, memory, LOOP_CAP, &loops, err))
        return false;
    ref outputs[2 * MOST_OUTPUTS] = {loops.overflow};
    size_t count = 1;
    for (const shader_variable *v = m->variables.items; v && v < m->variables.items + m->variables.count; v++)
        for (size_t i = 0; v->storage == STORAGE_OUTPUT && i < v->count && count < MOST_OUTPUTS; i++)
            outputs[count++] = memory[v->offset + i];
    if (!trace_require_known(m, t, outputs, count, err))
        return false;
    evaluate(t, outputs, count);
    print_with_derivatives(t, outputs, count);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    glsl_source source = {0};
    source_add(&source, "void main() {}", (location){"shader.vert", 1, 1});
    uint32_t *words = memcpy(NEW(uint32_t, size / 4), bytes, size / 4 * 4);
    error err = {0};
    module *m = module_parse(words, size / 4, &source, &err);
    tape *t = tape_create();
    ref *memory = m ? trace_initial_memory(m, t) : NULL;
    require_outcome(m && trace(m, t, memory, &err), &err);
    free(memory);
    tape_destroy(t);
    module_destroy(m);
    free(words);
    source_free(&source);
    return 0;
}
