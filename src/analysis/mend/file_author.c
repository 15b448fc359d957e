#include "analysis/mend/file_author.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/relative_path.h"
#include "base/text.h"
#include "base/thresholds/source_files.h"
#include "shader/program/token.h"
#include "shader/script/script.h"

/* The last three are parts of three.js that are often copied by themselves. */
static const char library_folders[] = "node_modules bower_components vendor third_party ShaderChunk ShaderLib jsm";
static const char engine_packages[] = "three babylonjs @babylonjs/core p5 playcanvas pixi.js cesium ogl regl twgl.js";

/* Text that an engine's build holds, and that a program which uses it does not. */
static const char *const engine_marks[] = {"Three.js Authors", "THREE.WebGLShadowMap:", "BJS - [",
                                           "PlayCanvas Engine v"};

static const char build_folders[] = "dist build out .next .nuxt .output .svelte-kit";
static const char *const bundler_marks[] = {"# sourceMappingURL=", "__webpack_require__", "var __defProp",
                                            "parcelRequire"};

static bool is_library_folder(const char *folder) {
    char *path = string_format("%s/package.json", folder);
    json_t *package = json_load_file(path, 0, NULL);
    const bool is_engine = span_is_among(span_of(json_get_text(package, "name")), engine_packages);
    json_decref(package);
    free(path);
    return is_engine || span_is_among(span_of(path_base_name(folder)), library_folders);
}

static bool is_build_folder(const char *folder) {
    return span_is_among(span_of(path_base_name(folder)), build_folders);
}

/* Folders that hold the working folder too do not count: whoever works there owns their files. */
static bool lies_in(const char *path, bool (*is_such)(const char *folder)) {
    char *way = path_from_folder_of("here", path);
    bool found = false;
    for (char *slash; !found && (slash = strrchr(way, '/'));) {
        *slash = '\0';
        found = strcmp(path_base_name(way), "..") != 0 && is_such(way);
    }
    free(way);
    return found;
}

static bool lies_or_leads_in(const char *path, bool (*is_such)(const char *folder)) {
    char *real = realpath(path, NULL);
    const bool found = lies_in(path, is_such) || (real && lies_in(real, is_such));
    free(real);
    return found;
}

/* Libraries open with a comment that minifiers are told to keep. */
static bool has_banner(const char *bytes) {
    const char *start = bytes + strspn(bytes, " \t\r\n");
    const char *end = string_starts_with(start, "/*") ? strstr(start, "*/") : NULL;
    return end && (start[2] == '!' || memmem(start, (size_t)(end - start), "@license", strlen("@license")));
}

bool file_is_library(const char *path, const char *bytes) {
    return lies_or_leads_in(path, is_library_folder) ||
           (script_is_script(path) &&
            (has_banner(bytes) || string_holds_any(bytes, engine_marks, COUNT_OF(engine_marks))));
}

bool file_is_built(const char *path, const char *bytes) {
    if (lies_or_leads_in(path, is_build_folder))
        return true;
    return script_is_script(path) &&
           (strstr(path_base_name(path), ".min.") || strlen(bytes) > LONGEST_HANDWRITTEN_SCRIPT ||
            string_holds_any(bytes, bundler_marks, COUNT_OF(bundler_marks)));
}
