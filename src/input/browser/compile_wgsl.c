#include "input/browser/compile_wgsl.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "input/browser/scripts.h"
#include "input/browser/tab.h"
#include "input/capture/recording_folder.h"

enum { MOST_SECONDS = 60 };

static json_t *compile_in(tab *page, const char *code) {
    json_t *string = json_text(code);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY), *expression = string_format("__norma.compile(%s)", quoted);
    tab_await_network(page);
    json_t *compiled = tab_evaluate(page, expression);
    free(expression);
    free(quoted);
    json_decref(string);
    return compiled;
}

/* Only a page of a secure site gets WebGPU, so an empty one is served. */
json_t *browser_compile_wgsl(const char *code, error *err) {
    workspace work;
    site place = {0};
    json_t *compiled = NULL;
    char *path = workspace_create(&work, NULL, err) ? string_format("%s/index.html", work.recording) : NULL;
    FILE *empty = path ? fopen(path, "we") : NULL;
    if (empty && !fclose(empty) && site_find(&place, path, err)) {
        tab page;
        char *script = scripts_join("wgsl_file.js", "compileFiles()");
        if (tab_open(&page, &place, script, (browser_settings){work.scratch, MOST_SECONDS, true}, err))
            compiled = compile_in(&page, code);
        if (!compiled && !err->kind)
            error_write(err, ERR_MACHINE, "Chromium, which compiles WGSL, %s",
                        page.errors.count ? page.errors.items[0]
                                          : "did not answer; see whether `chromium --headless` runs here");
        tab_close(&page);
        free(script);
    } else if (!err->kind) {
        error_write(err, ERR_MACHINE, "cannot write '%s'", path);
    }
    site_free(&place);
    free(path);
    workspace_remove(&work);
    return compiled;
}

bool browser_test_webgpu(error *err) {
    json_t *compiled = browser_compile_wgsl("@vertex fn test() -> @builtin(position) vec4f { return vec4f(); }", err);
    const char *fault = json_get_text(json_object_get(compiled, "test"), "error");
    const bool works = compiled && (!*fault || error_set(err, ERR_MACHINE, "%s", fault));
    json_decref(compiled);
    return works;
}
