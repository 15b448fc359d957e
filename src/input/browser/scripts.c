#include "input/browser/scripts.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"

static void add_module(text *script, const char *code) {
    for (size_t length; *code; code += length) {
        length = strcspn(code, "\n") + 1;
        size_t keyword = string_starts_with(code, "export ") ? strlen("export ") : 0;
        if (!string_starts_with(code, "import "))
            text_add_bytes(script, code + keyword, length - keyword);
    }
}

/* What runs before a page's own scripts cannot be a module. Each file comes after those that it imports. */
static char *joined(const char *const *files, size_t count, const char *last_statement) {
    text script = {0};
    text_add(&script, "(() => {\n\"use strict\";\n");
    for (size_t i = 0; i < count; i++) {
        char *name = string_format("input/browser/%s.js", files[i]);
        add_module(&script, embedded_text(name));
        free(name);
    }
    text_format(&script, "%s})();\n", last_statement);
    return script.chars;
}

char *scripts_recorder(void) {
    static const char *const files[] = {"hook",     "unrecorded", "clock",  "loading", "buffers",   "cached",
                                        "programs", "passes",     "picks",  "points",  "positions", "texels",
                                        "budget",   "textures",   "labels", "layouts", "draws",     "recorder"};
    return joined(files, COUNT_OF(files), "");
}

char *scripts_for_unrecorded(const char *place) {
    static const char *const files[] = {"hook", "unrecorded"};
    char *call = string_format("reportWebGl(\"%s\");\n", place);
    char *script = joined(files, COUNT_OF(files), call);
    free(call);
    return script;
}
