#include "input/browser/site.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/relative_path.h"
#include "base/text.h"
#include "input/browser/url.h"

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
        text_add_percent_encoded(&url, inside);
        text_add(&url, query);
        place->url = url.chars;
        char *whole = realpath(page, NULL);
        place->name = name_of(whole ? whole : page);
        free(whole);
    }
    place->page = page;
    return ok;
}

bool site_find(site *place, const char *address, error *err) {
    *place = (site){.shown = file_exists(address) ? memory_copy_string(address) : url_redacted(address)};
    if (url_is_web(address)) {
        char *path = url_decoded_path(address);
        place->url = memory_copy_string(address);
        place->name = name_of(path);
        place->page = url_host_and_path(address);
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
    free(place->shown);
    free(place->page);
    free(place->folder);
    free(place->name);
}

char *site_path_of(const site *place, const char *url) {
    if (!url_have_one_origin(url, place->url))
        return NULL;
    char *inside = url_decoded_path(url), *named = string_format("%s%s", place->folder ? place->folder : "", inside);
    const bool is_folder = !*path_base_name(inside) || (place->folder && file_is_folder(named));
    char *whole = string_format("%s%s", inside, is_folder ? "/index.html" : ""), *simple = path_simplified(whole);
    char *path = strstr(whole, "/../") ? NULL : memory_copy_string(simple + 1);
    free(simple);
    free(whole);
    free(named);
    free(inside);
    return path;
}
