#include "diagnose/diagnose.h"

const char *const cause_ids[] = {"stale",
                                 "world-matrix",
                                 "untransformed",
                                 "wrong-space",
                                 "translated",
                                 "inverted",
                                 "slope-scale",
                                 "slope-sign",
                                 "axes-swapped",
                                 "height-field-assumed",
                                 "step-too-large",
                                 "step-too-small",
                                 "curvature-ignored",
                                 "border",
                                 "not-finite",
                                 "not-unit",
                                 "green-flipped",
                                 "red-flipped",
                                 "srgb-decoded",
                                 "not-unpacked",
                                 "handedness-ignored",
                                 "tbn-transposed",
                                 "tangent-matrix",
                                 "unknown"};
const size_t cause_count = COUNT_OF(cause_ids);

static bool has_fault(const evidence *found) {
    const stats *figures = found->figures;
    return figures->invalid || 1000 * figures->over > figures->count ||
           (!found->seen && figures->max > 10 * found->tolerance);
}

json_t *diagnose(const evidence *found, json_t *notes) {
    (void)notes;
    if (!has_fault(found))
        return json_array();
    return json_pack("[{ss sn ss ss}]", "id", "unknown", "residual", "message", "No known mistake gives these normals.",
                     "fix", "Look at where the error picture is brightest.");
}
