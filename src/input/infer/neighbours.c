/* The script is looked for beside the shader and in the few folders above it, up to the project's own. In a
 * package, it is then looked for in the other folders. The fragment
 * shader is the one that the script puts in the same material, or else the file of the same name. */
#include "input/infer/neighbours.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/file_author.h"
#include "base/file.h"
#include "base/limits.h"
#include "shader/program/language.h"
#include "shader/program/token.h"
#include "shader/program/wgsl.h"

/* src/shaders/sea/vertex.glsl is loaded by src/main.js, two folders up. More folders only cost time. */
enum { MOST_FOLDERS_UP = 3, MOST_SCRIPTS_IN_A_FOLDER = 64, MOST_OTHER_FOLDERS = 64 };

/* A search among the scripts round a shader, which ends at the first that `accepts` is true of. */
typedef struct script_search {
    bool (*accepts)(const struct script_search *search, const char *script_path, const char *bytes);
    const char *path; /* of the shader */
    void *context;
    arena *pool;
    const char *found;
} script_search;

static void try_script(script_search *search, const char *script_path) {
    char *bytes = file_read(script_path, LIMIT_SCRIPT_BYTES, (location){0}, NULL, &(error){0});
    if (bytes && search->accepts(search, script_path, bytes))
        search->found = script_path;
    free(bytes);
}

static int is_script_name(const struct dirent *entry) {
    return entry->d_type != DT_FIFO && script_is_script(entry->d_name);
}

/* `folder` is empty, or ends in a slash. */
static void search_folder(script_search *search, const char *folder) {
    struct dirent **names;
    const int count = scandir(*folder ? folder : ".", &names, is_script_name, alphasort);
    for (int i = 0; i < count; i++) {
        if (!search->found && i < MOST_SCRIPTS_IN_A_FOLDER)
            try_script(search, arena_format(search->pool, "%s%s", folder, names[i]->d_name));
        free(names[i]);
    }
    if (count >= 0)
        free((void *)names);
}

static const char *folder_above(const char *folder, arena *pool) {
    const char *inner = arena_copy(pool, folder, strlen(folder) - (*folder != '\0')), *last = path_base_name(inner);
    const bool has_name = *last && strcmp(last, ".") != 0 && strcmp(last, "..") != 0;
    return has_name ? arena_copy(pool, inner, (size_t)(last - inner)) : arena_format(pool, "%s../", folder);
}

static int is_visible_folder(const struct dirent *entry) { return entry->d_type == DT_DIR && *entry->d_name != '.'; }

static void add_own_folders(string_list *folders, const char *parent, arena *pool) {
    struct dirent **names;
    const int count = scandir(*parent ? parent : ".", &names, is_visible_folder, alphasort);
    for (int i = 0; i < count; i++) {
        const char *folder = arena_format(pool, "%s%s/", parent, names[i]->d_name);
        const char *any_file = arena_format(pool, "%sindex.js", folder);
        if (folders->count <= MOST_OTHER_FOLDERS && !file_is_library(any_file, "") && !file_is_built(any_file, ""))
            LIST_ADD(*folders, folder);
        free(names[i]);
    }
    if (count >= 0)
        free((void *)names);
}

/* src/shaders/sea.vert may be loaded by src/world/sea.js. The shallowest folders go first. */
static void search_package(script_search *search, const char *root) {
    string_list folders = {0};
    LIST_ADD(folders, root);
    for (size_t i = 0; i < folders.count && !search->found; i++) {
        search_folder(search, folders.items[i]);
        add_own_folders(&folders, folders.items[i], search->pool);
    }
    free((void *)folders.items);
}

/* Returns the path of the script that was accepted, or NULL. */
static const char *search_scripts(script_search search) {
    arena *pool = search.pool;
    const char *folder = arena_copy(pool, search.path, (size_t)(path_base_name(search.path) - search.path));
    for (int up = 0; up <= MOST_FOLDERS_UP && !search.found; up++, folder = folder_above(folder, pool)) {
        search_folder(&search, folder);
        const bool is_package = file_exists(arena_format(pool, "%spackage.json", folder));
        if (is_package)
            search_package(&search, folder);
        if (is_package || file_exists(arena_format(pool, "%s.git", folder)))
            break;
    }
    return search.found;
}

static bool loads_shader(const script_search *search, const char *script_path, const char *bytes) {
    neighbours *found = search->context;
    script *s = strstr(bytes, path_base_name(search->path))
                    ? script_parse(bytes, script_path, search->pool, &(error){0})
                    : NULL;
    if (s && script_find_loaded(s, search->path, &found->use))
        found->loader = s;
    else
        script_destroy(s);
    return found->loader;
}

typedef struct {
    const char *name, *own_script;
} uniform_search;

/* A name such as `scale` is a uniform's only in a script that has uniforms. One such as `uScale` always is. */
static bool mentions_uniform(const script_search *search, const char *script_path, const char *bytes) {
    const uniform_search *wanted = search->context;
    const char *name = wanted->name;
    const bool has_prefix = name[0] == 'u' && (name[1] == '_' || isupper((unsigned char)name[1]));
    return token_find(span_of(bytes), span_of(name)) && (has_prefix || strcasestr(bytes, "uniform")) &&
           !file_is_same(script_path, wanted->own_script);
}

const char *neighbours_find_other_script(const neighbours *found, const char *path, const char *name, arena *pool) {
    uniform_search wanted = {name, found->script_path ? found->script_path : path};
    return search_scripts((script_search){mentions_uniform, path, &wanted, pool, NULL});
}

static bool mentions_macro(const script_search *search, const char *script_path, const char *bytes) {
    (void)script_path;
    const text_span *name = search->context;
    return token_find(span_of(bytes), *name);
}

bool neighbours_may_define(const neighbours *found, const char *path, const char *define, arena *pool) {
    text_span name = {define, define + strcspn(define, "=")};
    return !found->loader || search_scripts((script_search){mentions_macro, path, &name, pool, NULL});
}

/* `word`, in the letter case of the one that it replaces. */
static const char *in_case_of(const char *word, const char *old, arena *pool) {
    char *copy = arena_format(pool, "%s", word);
    for (size_t i = 0; copy[i]; i++)
        if (isupper((unsigned char)old[i > 0]))
            copy[i] = (char)toupper((unsigned char)copy[i]);
    return copy;
}

/* sea.vert has sea.frag, and seaVertex.glsl has seaFragment.glsl. */
static const char *find_fragment_by_name(const char *path, arena *pool) {
    static const char *const words[][2] = {
        {"vertex", "fragment"}, {"vertex", "frag"}, {"vert", "frag"}, {"vs", "fs"}, {"vp", "fp"}};
    const char *name = path_base_name(path);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (const char *at = name; (at = strcasestr(at, words[i][0])); at++) {
            const char *other = arena_format(pool, "%.*s%s%s", (int)(at - path), path,
                                             in_case_of(words[i][1], at, pool), at + strlen(words[i][0]));
            if (file_exists(other))
                return other;
        }
    }
    return NULL;
}

/* A page may leave its material to another file. */
static bool holds_one_pair(const script *s) {
    size_t count, of_stage[2] = {0};
    const script_string *all = script_strings(s, &count);
    for (size_t i = 0; i < count; i++)
        for (shader_stage stage = STAGE_VERTEX; stage <= STAGE_FRAGMENT; stage++)
            of_stage[stage] += language_is_stage(text_string(&all[i].text.code), stage);
    return of_stage[STAGE_VERTEX] == 1 && of_stage[STAGE_FRAGMENT] == 1;
}

static bool holds_fragment_shader(const char *wgsl_path, arena *pool) {
    string_list names = {0};
    wgsl_list_entries(&(glsl_ref){.path = wgsl_path}, STAGE_FRAGMENT, &names, pool, &(error){0});
    free(names.items);
    return names.count;
}

neighbours neighbours_find(const char *path, const program *vertex, arena *pool) {
    neighbours found = {0};
    const bool is_in_script = vertex && vertex->string;
    if (!is_in_script)
        found.script_path = search_scripts((script_search){loads_shader, path, &found, pool, NULL});
    const script *s = is_in_script ? vertex->script : found.loader;
    const script_string *use = is_in_script ? vertex->string : &found.use;
    const script_fragment fragment = s ? script_find_fragment(s, use) : (script_fragment){0};
    if (s)
        found.geometry = script_find_geometry(s, use);
    found.may_be_flat_shaded =
        s && vertex && source_mentions_prefix(&vertex->source, "csm_") && script_sets_flat_shading(s);
    if (fragment.path)
        found.fragment_path = arena_format(pool, "%s", fragment.path);
    else if (is_in_script ? fragment.string || holds_one_pair(s)
                          : vertex && vertex->wgsl.path && holds_fragment_shader(path, pool))
        found.fragment_path = path;
    else
        found.fragment_path = find_fragment_by_name(path, pool);
    return found;
}

void neighbours_free(neighbours *found) { script_destroy(found->loader); }
