#include "input/browser/find_chromium.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

/* A snap cannot reach a profile in /tmp. Ubuntu's chromium-browser is a short script that starts one. */
static bool is_snap(const char *program) {
    enum { MOST_SCRIPT_BYTES = 1 << 14 };
    char *real = realpath(program, NULL),
         *script = file_read(program, MOST_SCRIPT_BYTES, (location){0}, NULL, &(error){0});
    const bool found = (real && !strcmp(path_base_name(real), "snap")) || (script && strstr(script, "/snap/bin/"));
    free(script);
    free(real);
    return found;
}

static char *find_on_path(const char *name) {
    char *folders = memory_copy_string(getenv("PATH") ? getenv("PATH") : ""), *rest = folders, *found = NULL;
    for (const char *folder; !found && (folder = strsep(&rest, ":"));) {
        char *program = string_format("%s/%s", folder, name);
        if (*folder && !access(program, X_OK) && !is_snap(program))
            found = program;
        else
            free(program);
    }
    free(folders);
    return found;
}

static char *find_playwrights(void) {
    const char *chosen = getenv("PLAYWRIGHT_BROWSERS_PATH");
    char *pattern = string_format("%s/chromium*-[0-9]*/chrome-*/{chrome,headless_shell,chrome-headless-shell}",
                                  chosen && *chosen ? chosen : "~/.cache/ms-playwright");
    glob_t matches = {0};
    glob(pattern, GLOB_BRACE | GLOB_TILDE, NULL, &matches);
    const char *newest = NULL;
    for (size_t i = 0; i < matches.gl_pathc; i++)
        if (!newest || strverscmp(matches.gl_pathv[i], newest) > 0)
            newest = matches.gl_pathv[i];
    char *found = newest ? memory_copy_string(newest) : NULL;
    globfree(&matches);
    free(pattern);
    return found;
}

char *find_chromium(void) {
    static const char *const names[] = {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable"};
    const char *chosen = getenv("NORMA_CHROMIUM");
    char *found = chosen && *chosen ? memory_copy_string(chosen) : NULL;
    for (size_t i = 0; !found && i < COUNT_OF(names); i++)
        found = find_on_path(names[i]);
    if (!found)
        found = find_playwrights();
    return found ? found : memory_copy_string(names[0]);
}
