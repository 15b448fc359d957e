/* Debian has no compiler for WGSL, so a Chromium is started to compile it. */
#pragma once

#include "base/json.h"

/* A wgsl_compiler; see shader/program/wgsl.h. */
json_t *browser_compile_wgsl(const char *code, error *err);

/* Whether Chromium has WebGPU, and prints what it compiles. */
bool browser_test_webgpu(error *err);
