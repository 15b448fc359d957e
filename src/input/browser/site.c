#include "input/browser/site.h"

#include <ctype.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/relative_path.h"
#include "base/text.h"

static bool is_url(const char *address) {
    return !strncasecmp(address, "http://", strlen("http://")) || !strncasecmp(address, "https://", strlen("https://"));
}

static void add_encoded(text *url, const char *path) {
    for (const unsigned char *c = (const unsigned char *)path; *c; c++)
        text_format(url, isalnum(*c) || strchr("/-._~", *c) ? "%c" : "%%%02X", *c);
}

/* The path of a URL, from its first slash, with its escapes undone. To free(). */
static char *decoded_path(const char *url) {
    const char *host = strstr(url, "//") + 2, *path = host + strcspn(host, "/?#");
    text decoded = {0};
    text_add(&decoded, "");
    for (const char *c = path; *c && *c != '?' && *c != '#'; c++) {
        char byte = *c;
        if (byte == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            byte = (char)strtol((char[]){c[1], c[2], 0}, NULL, 16);
            c += 2;
        }
        text_add_bytes(&decoded, &byte, 1);
    }
    return decoded.chars;
}

/* The last name in `path` that says more than "index", without its extension. To free(). */
static char *name_of(const char *path) {
    char *copy = memory_copy_string(path), *rest = copy;
    const char *name = "page";
    for (char *part; (part = strsep(&rest, "/"));) {
        if (!rest && *path_extension(part))
            *strrchr(part, '.') = '\0';
        if (*part && *part != '.' && strcasecmp(part, "index") != 0)
            name = part;
    }
    char *valid = string_to_valid_utf8(name);
    free(copy);
    return valid;
}

static bool find_file(site *place, const char *path, const char *query, error *err) {
    bool is_folder = file_is_folder(path);
    char *page = is_folder ? string_format("%s/index.html", path) : memory_copy_string(path);
    bool ok =
        file_exists(page) ||
        error_in(err, path,
                 is_folder ? "the folder has no index.html; name the page to open"
                           : "there is no such file; name a page, a folder or a URL, or put `--` before a program");
    const char *extension = path_extension(page);
    if (ok && strcasecmp(extension, "html") != 0 && strcasecmp(extension, "htm") != 0)
        ok = error_in(err, path, "this is not an .html page; to run a program, put `--` before it");
    if (ok) {
        const char *mark = strstr(page, "/./"), *inside = mark ? mark + strlen("/./") : path_base_name(page);
        place->folder = string_format("%.*s.", (int)(inside - page), page);
        text url = {0};
        text_add(&url, SITE_ORIGIN "/");
        add_encoded(&url, inside);
        text_add(&url, query);
        place->url = url.chars;
        char *whole = realpath(page, NULL);
        place->name = name_of(whole ? whole : page);
        free(whole);
    }
    free(page);
    return ok;
}

bool site_find(site *place, const char *address, error *err) {
    *place = (site){0};
    if (is_url(address)) {
        char *path = decoded_path(address);
        *place = (site){.url = memory_copy_string(address), .name = name_of(path)};
        free(path);
        return true;
    }
    size_t length = file_exists(address) ? strlen(address) : strcspn(address, "?#");
    char *path = string_format("%.*s", (int)length, address);
    bool ok = find_file(place, path, address + length, err);
    free(path);
    return ok;
}

void site_free(site *place) {
    free(place->url);
    free(place->folder);
    free(place->name);
}

char *site_path_of(const site *place, const char *url) {
    const char *host = strstr(place->url, "//") + 2;
    const size_t origin = (size_t)(host - place->url) + strcspn(host, "/?#");
    if (strncasecmp(url, place->url, origin) != 0 || url[origin] != '/')
        return NULL;
    char *inside = decoded_path(url), *named = string_format("%s%s", place->folder ? place->folder : "", inside);
    const bool is_folder = !*path_base_name(inside) || (place->folder && file_is_folder(named));
    char *whole = string_format("%s%s", inside, is_folder ? "/index.html" : ""), *simple = path_simplified(whole);
    char *path = strstr(whole, "/../") ? NULL : memory_copy_string(simple + 1);
    free(simple);
    free(whole);
    free(named);
    free(inside);
    return path;
}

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

json_t *site_answer(const site *place, const char *url) {
    char *inside = decoded_path(url), *named = string_format("%s%s/", place->folder, inside);
    /* The browser resolves "..", but not when its slashes are escaped. */
    bool escapes = strstr(named + strlen(place->folder), "/../");
    char *path =
        file_is_folder(named) ? string_format("%sindex.html", named) : string_format("%s%s", place->folder, inside);
    struct stat status;
    bool found = !escapes && !stat(path, &status) && S_ISREG(status.st_mode);
    error unread;
    size_t size = 0;
    char *bytes = found ? file_read(path, LIMIT_SERVED_BYTES, (location){0}, &size, &unread) : NULL;
    json_t *params =
        bytes ? answer(200, "OK", media_type(path), bytes, size)
        : found && status.st_size > LIMIT_SERVED_BYTES
            ? answer(SITE_TOO_LARGE, "past norma's limit for one file; serve the page yourself", "text/plain", "", 0)
            : answer(404, "Not Found", "text/plain", "", 0);
    free(bytes);
    free(path);
    free(named);
    free(inside);
    return params;
}
