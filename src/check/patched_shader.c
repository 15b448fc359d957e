#include "check/patched_shader.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/own_version.h"
#include "input/capture/digest.h"
#include "input/infer/open_shader.h"

/* An input goes by its name, since a patch that uses one more uniform renumbers the others. */
static digest digest_of_leaf(const open_shader *shader, const tape_node *node) {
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

/* Two shaders have the same digest if their positions are the same operations on the same inputs, at any values. */
static digest digest_of_position(const program *vertex) {
    static const object_spec no_flags;
    open_shader shader;
    digest position[4] = {0};
    if (open_shader_create(&shader, vertex, "gl_Position", &no_flags)) {
        digest *of_node = NEW(digest, shader.tape->nodes.count);
        for (ref r = 0; r < shader.tape->nodes.count; r++) {
            const tape_node *node = tape_at(shader.tape, r);
            /* The tape orders the operands of a sum or a product by their age. */
            const bool swaps = (node->op == OP_ADD || node->op == OP_MUL) &&
                               strcmp(of_node[node->operands[0]].hex, of_node[node->operands[1]].hex) > 0;
            const digest parts[] = {digest_of(&node->op, 1), digest_of_leaf(&shader, node),
                                    of_node[node->operands[swaps]], of_node[node->operands[!swaps]],
                                    of_node[node->operands[2]]};
            of_node[r] = digest_of(parts, sizeof parts);
        }
        for (size_t k = 0; k < 4; k++)
            position[k] = of_node[shader.position[k]];
        free(of_node);
    }
    open_shader_free(&shader);
    return digest_of(position, sizeof position);
}

bool patched_shader_survives(const program *before, const program *after, shader_stage stage, error *why) {
    if (!after)
        return error_set(why, ERR_INPUT, "would not compile");
    if (!own_version_accepts(&before->source, &after->source, stage, why))
        return false;
    return stage != STAGE_VERTEX || !strcmp(digest_of_position(before).hex, digest_of_position(after).hex) ||
           error_set(why, ERR_INPUT, "would move vertices");
}
