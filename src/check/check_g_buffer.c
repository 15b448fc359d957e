#include "check/check_g_buffer.h"

#include "analysis/result/verdict.h"

static void check_writer(judged_call *judged, normal_forms *written) {
    const written_normal own = g_buffer_written(judged->found, judged->call.offscreen);
    *written |= own.forms;
    if (!own.is_clamped || judged->variant.status != VERDICT_PASS)
        return;
    judged->variant.doubts.of_pass = "it writes its normal to a target that holds no negative numbers, so those become "
                                     "0; write n * 0.5 + 0.5 and unpack that, or give the target a float format";
    verdict_decide(&judged->variant);
}

static void check_reader(judged_call *judged, normal_forms written) {
    const normal_forms read = g_buffer_read(judged->found);
    if (!read || read & written)
        return;
    error why;
    error_write(&why, ERR_INPUT, "%s",
                read == NORMAL_SIGNED
                    ? "it lights with a texel as it is, but the draws before it pack their normals as "
                      "n * 0.5 + 0.5; if it reads those, unpack them with texel * 2.0 - 1.0"
                    : "it unpacks a texel and lights with that, but the draws before it write their "
                      "normals as they are; if it reads those, take the texel as it is");
    judged_call_obstruct(judged, &why);
}

void check_g_buffer(judged_call *judged, normal_forms *written) {
    if (judged_call_is_lit(judged) && judged->checked.chosen)
        check_writer(judged, written);
    else if (judged->skipped && judged->found && *written)
        check_reader(judged, *written);
}
