#include "input/browser/scripts.h"

#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/string_map.h"
#include "base/text.h"

/* Each module comes once, after those that it imports. */
static void add_module(text *script, const char *module, string_map *added) {
    static const char import_path[] = "\"./";
    if (string_map_count_up(added, module) > 1)
        return;
    char *name = string_format("input/browser/%s", module);
    size_t length;
    for (const char *line = embedded_text(name); *line; line += length) {
        length = strcspn(line, "\n") + 1;
        const size_t keyword = string_starts_with(line, "export ") ? strlen("export ") : 0;
        if (!string_starts_with(line, "import ")) {
            text_add_bytes(script, line + keyword, length - keyword);
            continue;
        }
        const char *path = strstr(line, import_path) + strlen(import_path);
        char *imported = string_format("%.*s", (int)strcspn(path, "\""), path);
        add_module(script, imported, added);
        free(imported);
    }
    free(name);
}

/* What runs before a page's own scripts cannot be a module. */
char *scripts_join(const char *module, const char *statement) {
    text script = {0};
    string_map added = {0};
    text_add(&script, "(() => {\n\"use strict\";\n");
    add_module(&script, module, &added);
    text_format(&script, "%s;\n})();\n", statement);
    string_map_free(&added);
    return script.chars;
}
