#include "draw/roles/probe.h"

#include <stdlib.h>
#include <string.h>

#include "base/parallel.h"
#include "draw/binder.h"
#include "shader/tape/evaluate.h"

enum { MOST_INPUT_SCALARS = 1024 };

typedef struct {
    probe *probe;
    const probe_request *request;
} probe_binding;

static bool bind_open(void *context, const shader_variable *v, ref *scalars) {
    const probe_binding *job = context;
    probe *p = job->probe;
    const bool is_wanted = v->storage == STORAGE_INPUT || (job->request->varies && job->request->varies(v));
    const bool fits = p->inputs.count < MOST_PROBE_INPUTS && v->count <= MOST_INPUT_SCALARS;
    if (!is_wanted || !fits || v->kind == SCALAR_OTHER)
        return false;
    LIST_ADD(p->inputs, (probe_input){v, binder_add_inputs(p->tape, v, v->kind == SCALAR_FLOAT, scalars)});
    return true;
}

/* A loop overflows where all of its conditions hold, and whatever it computes is selected by those same conditions. So
 * this marks them, by following the logic of `overflow` back to its comparisons. */
static void mark_loop_conditions(probe *p) {
    const tape *t = p->tape;
    if (tape_is(t, p->loops.overflow, OP_CONSTANT))
        return;
    p->dependencies[p->loops.overflow] |= FROM_CAPPED_LOOP;
    for (ref r = p->loops.overflow; r > 0; r--) {
        const tape_node *node = tape_at(t, r);
        for (int k = 0; p->dependencies[r] & FROM_CAPPED_LOOP && k < op_table[node->op].operands; k++) {
            const tape_node *operand = tape_at(t, node->operands[k]);
            if (operand->type == TYPE_BOOL && operand->op != OP_CONSTANT)
                p->dependencies[node->operands[k]] |= FROM_CAPPED_LOOP;
        }
    }
}

static void find_dependencies(probe *p, const image *placeholder) {
    const tape *t = p->tape;
    p->dependencies = NEW(dependencies, t->nodes.count);
    dependencies *of_input = NEW(dependencies, t->inputs.count);
    for (size_t i = 0; i < p->inputs.count; i++)
        for (size_t k = 0; k < p->inputs.items[i].variable->count; k++)
            of_input[p->inputs.items[i].first + k] = (dependencies)1 << i;
    for (size_t i = 0; i < t->placeholder_values.count; i++)
        p->dependencies[t->placeholder_values.items[i]] = FROM_TEXTURE | FROM_UNREAD;
    mark_loop_conditions(p);
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        if (node->op == OP_INPUT)
            p->dependencies[r] |= of_input[node->detail];
        else if (node->op == OP_SCREEN_DERIVATIVE)
            p->dependencies[r] |= FROM_ACROSS;
        else if (node->op == OP_SIN || node->op == OP_COS || node->op == OP_FLOOR)
            p->dependencies[r] |= FROM_PATTERN;
        else if (node->op == OP_TEXEL)
            p->dependencies[r] |=
                FROM_TEXTURE | (t->samplers.items[node->detail / 4].value.image == placeholder ? FROM_UNREAD : 0);
        for (int k = 0; k < op_table[node->op].operands; k++)
            p->dependencies[r] |= p->dependencies[node->operands[k]];
    }
    free(of_input);
}

bool probe_create(probe *p, const probe_request *request, error *err) {
    const module *m = request->module;
    *p = (probe){.module = m, .tape = tape_create()};
    p->tape->lookup_placeholders = true;
    p->tape->watcher = request->watcher;
    probe_binding job = {p, request};
    const binder_request binding = {m, request->values, request->loop_cap, bind_open, NULL, &job};
    p->memory = binder_trace(p->tape, &binding, &p->loops, err);
    if (!p->memory)
        return false;
    find_dependencies(p, request->placeholder);
    return true;
}

void probe_free(probe *p) {
    tape_destroy(p->tape);
    free(p->memory);
    free(p->inputs.items);
    free(p->dependencies);
    *p = (probe){0};
}

const ref *probe_output(const probe *p, const char *name) {
    const shader_variable *v = module_find(p->module, STORAGE_OUTPUT, name);
    return v ? p->memory + v->offset : NULL;
}

dependencies probe_dependencies(const probe *p, const ref *refs, size_t count) {
    dependencies all = 0;
    for (size_t i = 0; i < count; i++)
        all |= p->dependencies[refs[i]];
    return all;
}

dependencies probe_input_bit(const probe *p, const char *name) {
    for (size_t i = 0; i < p->inputs.count; i++)
        if (!strcmp(p->inputs.items[i].variable->name, name))
            return (dependencies)1 << i;
    return 0;
}

typedef struct {
    const probe *probe;
    const plan *plan;
    const ref *refs;
    dependencies needed;
    probe_feeder *feed;
    const void *context;
    given_nodes given;
    float *values;
} evaluation;

static void feed_lane(const evaluation *job, evaluator *e, size_t point, size_t lane) {
    for (size_t i = 0; i < job->probe->inputs.count; i++) {
        if (!(job->needed >> i & 1))
            continue;
        const probe_input *input = &job->probe->inputs.items[i];
        double scalars[MOST_INPUT_SCALARS];
        job->feed(job->context, point, i, scalars);
        for (size_t k = 0; k < input->variable->count; k++)
            evaluator_input(e, input->first + k)->fp32[lane] = binder_word(input->variable, scalars[k]);
    }
    const size_t first_given = job->probe->tape->inputs.count;
    for (size_t k = 0; k < job->given.count; k++)
        evaluator_input(e, first_given + k)->fp32[lane].f = job->given.values[point * job->given.stride + k];
}

static void evaluate_range(void *context, size_t begin, size_t end) {
    const evaluation *job = context;
    const tape *t = job->probe->tape;
    size_t count = job->plan->output_count;
    evaluator *e = evaluator_create(job->plan);
    for (size_t first = begin; first < end; first += LANES) {
        size_t used = end - first < LANES ? end - first : LANES;
        for (size_t lane = 0; lane < used; lane++)
            feed_lane(job, e, first + lane, lane);
        evaluator_run(e, 0);
        for (size_t k = 0; k < count; k++) {
            const word *got = evaluator_output(e, k)->fp32;
            const tape_node *node = tape_at(t, job->refs[k]);
            for (size_t lane = 0; lane < used; lane++)
                job->values[(first + lane) * count + k] = node->op == OP_UNKNOWN     ? NAN
                                                          : node->type == TYPE_FLOAT ? got[lane].f
                                                                                     : (float)got[lane].i;
        }
    }
    evaluator_destroy(e);
}

/* A copy in which the given nodes are further inputs. Free its nodes; it borrows the rest. */
static tape with_given_nodes(const tape *t, given_nodes given) {
    tape copy = *t;
    copy.nodes.items = memcpy(NEW(tape_node, t->nodes.count), t->nodes.items, t->nodes.count * sizeof(tape_node));
    for (size_t k = 0; k < given.count; k++)
        copy.nodes.items[given.nodes[k]] = (tape_node){.op = OP_INPUT,
                                                       .type = TYPE_FLOAT,
                                                       .smooth = tape_at(t, given.nodes[k])->smooth,
                                                       .detail = (uint32_t)copy.inputs.count++};
    return copy;
}

float *probe_evaluate(const probe *p, const ref *refs, size_t count, size_t points, probe_feeder *feed,
                      const void *context, given_nodes given) {
    ref *known = NEW(ref, count);
    for (size_t i = 0; i < count; i++)
        known[i] = tape_is(p->tape, refs[i], OP_UNKNOWN) ? 0 : refs[i];
    const tape run = given.count ? with_given_nodes(p->tape, given) : *p->tape;
    plan *steps = plan_create_plain(&run, known, count);
    float *values = NEW(float, (points * count));
    evaluation job = {p, steps, refs, probe_dependencies(p, refs, count), feed, context, given, values};
    parallel_for(points, (size_t)32 * LANES, evaluate_range, &job);
    plan_destroy(steps);
    if (given.count)
        free(run.nodes.items);
    free(known);
    return values;
}
