#include "check/check_g_buffer.h"

#include "analysis/result/verdict.h"

static void check_writer(judged_call *judged, normal_encodings *written) {
    if (!g_buffer_add_written(written, judged->found, judged->call.offscreen) || judged->variant.status != VERDICT_PASS)
        return;
    judged->variant.doubts.of_pass = "it writes its normal to a target that holds no negative numbers, so those become "
                                     "0; write n * 0.5 + 0.5 and unpack that, or give the target a float format";
    verdict_decide(&judged->variant);
}

static void check_reader(judged_call *judged, const normal_encodings *written) {
    if (!g_buffer_is_misread(written, judged->found))
        return;
    error why;
    error_write(
        &why, ERR_INPUT,
        "it lights with a normal from a texel, and norma cannot get the normals that earlier draws stored back "
        "that way; decode them as they were encoded, such as n * 0.5 + 0.5 by texel * 2.0 - 1.0, or if they are "
        "packed into integers, `--exclude` this pass");
    judged_call_obstruct(judged, &why);
}

void check_g_buffer(judged_call *judged, normal_encodings *written) {
    if (judged_call_is_lit(judged) && judged->checked.chosen)
        check_writer(judged, written);
    else if (judged->skipped && judged->found && written->count)
        check_reader(judged, written);
}
