/* Joints are a vector attribute of whole numbers. Weights are a vector attribute of floats whose components add up to 1
 * at every vertex.
 *
 * With over four joints to a vertex only two attributes together add up, and some models' weights never do. So an
 * attribute is also taken for weights if the shader uses it as such: in
 *
 *     w.x * bones[int(j.x)] + w.y * bones[int(j.y)]
 *
 * each value that comes from w multiplies what one joint selects, and no other's. A morph target fails that test, since
 * it goes through the matrices of all the joints. One pass along the tape finds what each value depends on. */
#include "analysis/reference/skin_inputs.h"

#include <stdlib.h>

/* Any other value is one more than the index of a held input. */
#define NO_JOINT 0u
#define SEVERAL_JOINTS UINT32_MAX

typedef struct {
    bool of_candidate; /* it depends on the attribute that may be weights */
    uint32_t joint;    /* that it depends on */
    uint32_t weighed;  /* the joint that it multiplies */
} dependence;

static bool holds_whole_numbers(const stream *from) {
    const float *values = from->data;
    for (size_t i = 0; !from->integers && i < from->count * from->components; i++)
        if (values[i] != floorf(values[i]))
            return false;
    return true;
}

static uint32_t join(uint32_t a, uint32_t b) {
    if (a == NO_JOINT || a == b)
        return b;
    return b == NO_JOINT ? a : SEVERAL_JOINTS;
}

static dependence of_input(const traced *shader, const bool *of_joints, const stream *candidate, size_t input) {
    for (size_t i = 0; i < shader->held.count; i++) {
        if (shader->held.items[i].input != input)
            continue;
        if (shader->held.items[i].from == candidate)
            return (dependence){.of_candidate = true};
        if (of_joints[i])
            return (dependence){.joint = (uint32_t)i + 1};
    }
    return (dependence){0};
}

static void note_product(dependence *weight, const dependence *factor) {
    if (weight->of_candidate && weight->joint == NO_JOINT && !factor->of_candidate)
        weight->weighed = join(weight->weighed, factor->joint);
}

static bool blends_joints(const traced *shader, const bool *live, const bool *of_joints, const stream *candidate) {
    const tape *t = shader->tape;
    dependence *nodes = NEW(dependence, t->nodes.count);
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        if (!live[r])
            continue;
        if (node->op == OP_INPUT)
            nodes[r] = of_input(shader, of_joints, candidate, node->detail);
        for (int k = 0; k < op_table[node->op].operands; k++) {
            nodes[r].of_candidate |= nodes[node->operands[k]].of_candidate;
            nodes[r].joint = join(nodes[r].joint, nodes[node->operands[k]].joint);
        }
        for (int k = 0; node->op == OP_MUL && k < 2; k++)
            note_product(&nodes[node->operands[k]], &nodes[node->operands[1 - k]]);
    }
    uint32_t blended = NO_JOINT;
    bool each_has_one = true;
    for (ref r = 0; r < t->nodes.count; r++) {
        blended = join(blended, nodes[r].weighed);
        each_has_one &= nodes[r].weighed != SEVERAL_JOINTS;
    }
    free(nodes);
    return each_has_one && blended == SEVERAL_JOINTS;
}

static bool is_vertex_vector(const held_input *held) {
    return held->from && !held->from->divisor && held->from->components > 1;
}

/* The held inputs of one attribute are side by side. */
static bool starts_attribute(const held_input *held, size_t i) { return !i || held[i - 1].from != held[i].from; }

bool skin_inputs_find(const traced *shader, const bool *input_used, bool *of_skin, bool *of_weights) {
    const held_input *held = shader->held.items;
    bool *live = tape_find_live(shader->tape, shader->position, 3), *of_joints = NEW(bool, shader->held.count);
    for (size_t i = 0; i < shader->held.count; i++)
        if (is_vertex_vector(&held[i]))
            of_joints[i] = starts_attribute(held, i) ? holds_whole_numbers(held[i].from) : of_joints[i - 1];
    bool weighted = false, may_be_weights = false;
    for (size_t i = 0; i < shader->held.count; i++) {
        const stream *from = held[i].from;
        if (starts_attribute(held, i))
            may_be_weights = is_vertex_vector(&held[i]) && !from->integers &&
                             (stream_adds_up_to_one(from) || blends_joints(shader, live, of_joints, from));
        of_skin[i] = may_be_weights || of_joints[i];
        of_weights[i] = may_be_weights && !of_joints[i]; /* the numbers of two joints, 0 and 1, add up to 1 as well */
        weighted |= may_be_weights && input_used[held[i].input];
    }
    free(of_joints);
    free(live);
    return weighted;
}
