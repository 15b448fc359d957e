#include "input/browser/served_files.h"

#include <fnmatch.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/browser/url.h"

/* Those that browsers insist on. They tell images and media by their bytes. */
static const char *media_type(const char *path) {
    static const char *const types[][2] = {
        {"html", "text/html"}, {"htm", "text/html"},         {"js", "text/javascript"}, {"mjs", "text/javascript"},
        {"css", "text/css"},   {"json", "application/json"}, {"svg", "image/svg+xml"},  {"wasm", "application/wasm"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (!strcasecmp(path_extension(path), types[i][0]))
            return types[i][1];
    return "application/octet-stream";
}

static json_t *answer(int status, const char *phrase, const char *type, const char *bytes, size_t size) {
    size_t room = size / 3 * 4 + 8;
    char *body = NEW(char, room);
    b64_ntop((const unsigned char *)bytes, size, body, room);
    json_t *params =
        json_pack("{si ss s[{ss ss}] so}", "responseCode", status, "responsePhrase", phrase, "responseHeaders", "name",
                  "Content-Type", "value", type, "body", json_string_nocheck(body));
    free(body);
    return params;
}

/* `path` starts with a slash. Package managers and bundlers keep public code in some hidden folders of their own. */
static bool is_hidden(const char *path) {
    for (const char *dot = path; (dot = strstr(dot, "/.")); dot++)
        if (fnmatch("/.@(pnpm|vite|store|bun|deno)/*", dot, FNM_EXTMATCH) != 0)
            return true;
    return false;
}

/* Whether `real` is an unhidden file of `root`, wherever that itself leads. */
static bool lies_in(const char *real, const char *root) {
    char *real_root = realpath(root, NULL);
    const size_t length = real_root && strcmp(real_root, "/") != 0 ? strlen(real_root) : 0;
    const bool found =
        real_root && !strncmp(real, real_root, length) && real[length] == '/' && !is_hidden(real + length);
    free(real_root);
    return found;
}

/* A node_modules, and each package in one, may be a link to anywhere: workspaces, `npm link` and pnpm make them so.
 * What lies in a node_modules is published code, so any link may lead there. */
static bool is_public(const char *folder, const char *inside, const char *real) {
    arena pool = {0};
    const char *packages = strstr(real, "/node_modules/");
    bool found = lies_in(real, folder) || (packages && !is_hidden(packages)) ||
                 lies_in(real, arena_format(&pool, "%s/node_modules", folder));
    for (const char *slash = inside; !found && (slash = strchr(slash + 1, '/'));) {
        const char *above = arena_copy(&pool, inside, (size_t)(slash - inside));
        if (!fnmatch("*/node_modules?(?(/@+([!/]))/+([!/]))", above, FNM_EXTMATCH))
            found = lies_in(real, arena_format(&pool, "%s%s", folder, above));
    }
    arena_free(&pool);
    return found;
}

static json_t *refusal(int status, const char *phrase) { return answer(status, phrase, "text/plain", "", 0); }

static json_t *answer_for(const char *folder, const char *inside, const char *real) {
    struct stat status;
    /* The browser resolves "..", but not when its slashes are escaped. */
    if (!real || strstr(inside, "/../") || stat(real, &status) || !S_ISREG(status.st_mode))
        return refusal(404, "Not Found");
    if (is_hidden(inside))
        return refusal(403, "norma serves no hidden file");
    if (!is_public(folder, inside, real))
        return refusal(403,
                       "a link to a hidden file or out of the folder; to serve more, write ABOVE/./BELOW/page.html");
    if (status.st_size > LIMIT_SERVED_BYTES)
        return refusal(SERVED_TOO_LARGE, "past norma's limit for one file; serve the page yourself");
    size_t size = 0;
    char *bytes = file_read(real, LIMIT_SERVED_BYTES, (location){0}, &size, &(error){0});
    json_t *params = bytes ? answer(200, "OK", media_type(inside), bytes, size) : refusal(404, "Not Found");
    free(bytes);
    return params;
}

json_t *served_files_answer(const char *folder, const char *url) {
    arena pool = {0};
    char *asked = url_decoded_path(url);
    const bool is_folder = file_is_folder(arena_format(&pool, "%s%s", folder, asked));
    const char *inside = arena_format(&pool, "%s%s", asked, is_folder ? "/index.html" : "");
    char *real = realpath(arena_format(&pool, "%s%s", folder, inside), NULL);
    json_t *params = answer_for(folder, inside, real);
    free(real);
    free(asked);
    arena_free(&pool);
    return params;
}
