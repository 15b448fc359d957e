#include "draw/variant.h"

#define METHOD_NAME(id, name, ...) name,
const char *const method_names[METHOD_COUNT] = {METHODS(METHOD_NAME)};
const char *const normal_matrix_names[4] = {"inverse-transpose", "world", "cofactor", "none"};
const char *const face_weight_names[3] = {"area", "angle", "uniform"};

const expectation expect_no_cause = {.text = "cause == none", .cause = "none"};

method_spec method_spec_default(method_kind kind) {
    return (method_spec){.kind = kind, .step = 0.01, .curvature = true, .weld = true, .height_scale = 1};
}

variant_spec variant_of_shader(const char *name, double tolerance) {
    return (variant_spec){.name = name,
                          .method = method_spec_default(METHOD_SHADER),
                          .tolerance = tolerance,
                          .expectations = &expect_no_cause,
                          .expectation_count = 1};
}
