#include <assimp/version.h>
#include <cairo.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/limits.h"
#include "base/parallel.h"
#include "cli/command.h"
#include "cli/workers.h"
#include "input/browser/compile_wgsl.h"
#include "output/report/formats.h"
#include "output/report/report.h"
#include "output/report/result_json.h"

static json_t *try_backend(const void *backend, error *err) {
    gl_description described;
    return gl_try_backend(*(const gl_backend *)backend, &described, err) ? gl_to_json(&described) : NULL;
}

/* A back end's `gl` object with "works": true, or the message that says what to install. */
static json_t *describe_backend(gl_backend backend, double timeout) {
    error err;
    json_t *described = json_pack("{ss}", "backend", gl_backend_names[backend]);
    json_t *gl = workers_run_one(try_backend, &backend, gl_backend_names[backend], timeout, &err);
    json_object_set_new(described, "works", json_boolean(gl));
    json_object_update_new(described, gl ? gl : json_from_error(&err));
    return described;
}

static json_t *list_devices(const void *unused, error *err) {
    (void)unused, (void)err;
    bool software[GL_MOST_DEVICES];
    json_t *list = json_array();
    for (size_t i = 0, count = gl_list_devices(software); i < count; i++)
        json_array_append_new(list, json_pack("{si sb}", "device", (int)i, "software", software[i]));
    return list;
}

static json_t *describe_devices(const options *opts) {
    error ignored;
    json_t *devices = workers_run_one(list_devices, NULL, "egl", opts->timeout, &ignored);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        char *number = string_format("%zu", i);
        gl_choose_device(number);
        json_object_update_new(json_array_get(devices, i), describe_backend(BACKEND_EGL, opts->timeout));
        gl_choose_device(opts->device);
        free(number);
    }
    return devices ? devices : json_array();
}

static json_t *try_webgpu(const void *unused, error *err) {
    (void)unused;
    return browser_test_webgpu(err) ? json_object() : NULL;
}

static json_t *describe_webgpu(double timeout) {
    error err;
    json_t *outcome = workers_run_one(try_webgpu, NULL, "webgpu", timeout, &err),
           *described = json_pack("{sb}", "works", outcome != NULL);
    json_object_update_new(described, outcome ? outcome : json_from_error(&err));
    return described;
}

static json_t *describe_libraries(void) {
    return json_pack("{so ss ss ss ss}", "assimp", json_format("%u.%u", aiGetVersionMajor(), aiGetVersionMinor()),
                     "cairo", cairo_version_string(), "jansson", jansson_version_str(), "libpng",
                     png_get_libpng_ver(NULL), "libyaml", yaml_get_version_string());
}

static json_t *describe_limits(void) {
    json_t *limits = json_array();
#define ADD_LIMIT(name, value, counted)                                                                                \
    json_array_append_new(limits, json_pack("{si ss}", "most", value, "of", counted));
    LIMITS(ADD_LIMIT)
#undef ADD_LIMIT
    return limits;
}

static void print_outcome(const json_t *gl) {
    if (*json_get_text(gl, "reason"))
        printf("does not work: %s\n", json_get_text(gl, "reason"));
    else
        printf("works: %s; OpenGL %s\n", json_get_text(gl, "renderer"), json_get_text(gl, "version"));
}

static void print_text(json_t *info) {
    printf("norma " NORMA_VERSION ", with %d core%s to use\n\nBack ends\n", parallel_cores(),
           parallel_cores() == 1 ? "" : "s");
    EACH (backend, info, "backends") {
        printf("  %-8s  ", json_get_text(backend, "backend"));
        print_outcome(backend);
    }
    EACH (device, info, "devices") {
        printf("%s  %-2zu %-8s  ", device_index ? "" : "\nEGL devices, for --device\n", device_index,
               json_is_true(json_object_get(device, "software")) ? "software" : "gpu");
        print_outcome(device);
    }
    const char *lack = json_get_text(json_object_get(info, "webgpu"), "reason");
    printf("\nWebGPU and WGSL, by Chromium\n  %s%s\n", *lack ? "do not work: " : "work", lack);
    puts("\nLibraries");
    const char *name;
    json_t *version;
    json_object_foreach(json_object_get(info, "libraries"), name, version)
        printf("  %-8s  %s\n", name, json_string_value(version));
    puts("\nLimits");
    EACH (limit, info, "limits")
        printf("  %10.0f  %s\n", json_get_number(limit, "most"), json_get_text(limit, "of"));
}

static int run(const options *opts, error *err) {
    json_t *backends = json_array();
    bool usable = false;
    for (gl_backend backend = BACKEND_AUTO + 1; backend < BACKEND_COUNT; backend++) {
        json_t *described = describe_backend(backend, opts->timeout);
        bool wanted = opts->device ? backend == BACKEND_EGL : opts->backend == BACKEND_AUTO || opts->backend == backend;
        usable |= wanted && json_is_true(json_object_get(described, "works"));
        json_array_append_new(backends, described);
    }
    json_t *info = json_pack("{ss si so so so so so}", "version", NORMA_VERSION, "cores", parallel_cores(), "backends",
                             backends, "devices", describe_devices(opts), "webgpu", describe_webgpu(opts->timeout),
                             "libraries", describe_libraries(), "limits", describe_limits());
    if (opts->json) {
        text out = {0};
        report_as_json(&out, info);
        fputs(text_string(&out), stdout);
        free(out.chars);
    } else {
        print_text(info);
    }
    json_decref(info);
    if (!usable)
        error_write(err, ERR_MACHINE, "there is no GL to render with; the list of back ends says what to install");
    return EXIT_SUCCESS;
}

const command command_info = {
    .name = "info",
    .operands = "",
    .option_groups = OPTIONS_JSON | OPTIONS_BACKEND | OPTIONS_TIMEOUT,
    .summary = "show back ends, versions and limits, and what to install",
    .details = "Tries each GL back end, each EGL device and Chromium's WebGPU, and says what to install.\n"
               "It exits with 3 if no back end works, or if the one that --backend or --device names does not.",
    .example = "norma info",
    .run = run,
};
