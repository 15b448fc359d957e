#include "check/patched_shader.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/own_version.h"
#include "base/digest.h"
#include "input/infer/open_shader.h"

/* An input goes by its name, since a patch that uses one more uniform renumbers the others. */
static digest digest_of_leaf(const open_shader *shader, const tape_node *node) {
    if (node->op == OP_DOT) /* its detail only counts the dot products before it */
        return (digest){0};
    if (node->op != OP_INPUT)
        return digest_of(&(uint32_t){node->op == OP_TEXEL ? node->detail % 4 : node->detail}, sizeof(uint32_t));
    text name = {0};
    EACH_INPUT (in, shader)
        if (!input_is_sampler(in) && node->detail - in->first < in->variable->count)
            text_format(&name, "%s %zu", in->variable->name, node->detail - in->first);
    const digest made = digest_of(name.chars, name.length);
    free(name.chars);
    return made;
}

/* To free(). */
static digest *digests_of_nodes(const open_shader *shader) {
    digest *of_node = NEW(digest, shader->tape->nodes.count);
    for (ref r = 0; r < shader->tape->nodes.count; r++) {
        const tape_node *node = tape_at(shader->tape, r);
        /* The tape orders the operands of a sum or a product by their age. */
        const bool swaps = (node->op == OP_ADD || node->op == OP_MUL) &&
                           strcmp(of_node[node->operands[0]].hex, of_node[node->operands[1]].hex) > 0;
        const digest parts[] = {digest_of(&node->op, 1), digest_of_leaf(shader, node), of_node[node->operands[swaps]],
                                of_node[node->operands[!swaps]], of_node[node->operands[2]]};
        of_node[r] = digest_of(parts, sizeof parts);
    }
    return of_node;
}

/* Two values have the same digest if they are the same operations on the same inputs, so that they are equal at any
 * values. All are zero for a shader that cannot be traced. */
typedef struct {
    digest position[4], vectors[MOST_OUTPUTS][3];
} output_digests;

static output_digests digests_of_outputs(const program *vertex) {
    static const object_spec no_flags;
    static const neighbours no_neighbours;
    open_shader shader;
    output_digests out = {0};
    if (open_shader_create(&shader, vertex, "gl_Position", &no_flags, &no_neighbours)) {
        digest *of_node = digests_of_nodes(&shader);
        for (size_t k = 0; k < 4; k++)
            out.position[k] = of_node[shader.position[k]];
        for (size_t i = 0; i < shader.output_count; i++)
            for (size_t k = 0; k < 3; k++)
                out.vectors[i][k] = of_node[shader.outputs[i].refs[k]];
        free(of_node);
    }
    open_shader_free(&shader);
    return out;
}

patch_effect patched_shader_effect(const program *before, const program *after, shader_stage stage, error *why) {
    if (!after)
        error_write(why, ERR_INPUT, "would not compile");
    if (!after || !own_version_accepts(&before->source, &after->source, stage, why))
        return EFFECT_HARM;
    if (!strcmp(text_string(&before->source.code), text_string(&after->source.code)))
        return EFFECT_NONE;
    if (stage != STAGE_VERTEX)
        return EFFECT_ON_OUTPUTS;
    const output_digests was = digests_of_outputs(before), now = digests_of_outputs(after);
    if (memcmp(was.position, now.position, sizeof was.position) != 0) {
        error_write(why, ERR_INPUT, "would move vertices");
        return EFFECT_HARM;
    }
    const bool is_traced = *was.position[0].hex;
    return is_traced && !memcmp(was.vectors, now.vectors, sizeof was.vectors) ? EFFECT_NONE : EFFECT_ON_OUTPUTS;
}
