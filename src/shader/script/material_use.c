/* Nothing is run. A material is the object that holds or first names the shader, and its geometry is the one that
 * `new Mesh(geometry, material)` gives it; failing that, the only one that the script makes. */
#include "shader/script/material_use.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "shader/script/private.h"

/* The file that a string names, without a bundler's query, to free(). */
static char *path_in(const script *s, js_token string) {
    const js_token words = js_unquoted(string);
    const char *query = memchr(words.start, '?', js_length(words));
    char *named = string_format("%.*s", (int)((query ? query : words.end) - words.start), words.start);
    char *path = path_beside(s->path, named + (*named == '/'));
    free(named);
    return path;
}

/* A bundler's alias, as in "@/shaders/a.vert" or "@shaders/a.vert", stands for some folder above. */
static bool is_alias_of(js_token token, const char *whole_path) {
    const js_token words = js_unquoted(token);
    if (!strchr("@~", *words.start))
        return false;
    const char *rest = words.start + 1 + (words.start[1] == '/');
    char *tail = string_format("/%.*s", (int)strcspn(rest, "?'\"`"), rest);
    const size_t length = strlen(whole_path), tail_length = strlen(tail);
    const bool is_alias = length >= tail_length && !strcmp(whole_path + length - tail_length, tail);
    free(tail);
    return is_alias;
}

static bool names_file(const script *s, js_token token, const char *path) {
    const char *name = path_base_name(path);
    if (token.kind != JS_STRING || !memmem(token.start, js_length(token), name, strlen(name)))
        return false;
    char *named = path_in(s, token), *own = realpath(named, NULL), *wanted = realpath(path, NULL);
    const bool is_same = wanted && (own ? !strcmp(own, wanted) : is_alias_of(token, wanted));
    free(named);
    free(own);
    free(wanted);
    return is_same;
}

/* The name that the string at `index` is loaded into, as in `import a from "a.vert"` or `a = load("a.vert")`. */
static js_token name_given_to(const script *s, size_t index) {
    enum { FARTHEST = 8 };
    for (size_t i = index; i > 0 && index - i < FARTHEST; i--)
        if (js_is(script_token(s, i), "from") || js_is(script_token(s, i), "=") || js_is(script_token(s, i), ":"))
            return script_token(s, i - 1 - js_is(script_token(s, i - 1), "}"));
    return script_token(s, index);
}

bool script_find_loaded(const script *s, const char *path, script_string *shader) {
    for (size_t i = 0; i < s->tokens.count; i++) {
        if (!names_file(s, script_token(s, i), path))
            continue;
        const js_token name = name_given_to(s, i);
        *shader = (script_string){.label = arena_copy(s->pool, name.start, js_length(name)), .token = i};
        return true;
    }
    return false;
}

bool script_sets_flat_shading(const script *s) {
    for (size_t i = 0; i < s->tokens.count; i++)
        if (js_is(script_token(s, i), "flatShading") && !js_is(script_token(s, i + 2), "false") &&
            !js_is(script_token(s, i + 3), "false"))
            return true;
    return false;
}

/* The first token of the value of the material's fragment shader, or 0. */
static size_t find_fragment_member(const script *s, const script_string *vertex) {
    size_t first, last;
    script_find_material(s, vertex, &first, &last);
    for (size_t i = first; first && i < last; i++) {
        const js_token key = js_unquoted(script_token(s, i));
        if (js_is(key, "fragmentShader") || js_is(key, "fragment") || js_is(key, "frag") || js_is(key, "fs"))
            return js_is(script_token(s, i + 1), ":") ? i + 2 : i;
    }
    return 0;
}

script_fragment script_find_fragment(const script *s, const script_string *vertex) {
    enum { FARTHEST = 6 }; /* tokens into `document.getElementById("id")` or `require("a.frag")` */
    size_t value = find_fragment_member(s, vertex);
    const js_token name = script_token(s, value);
    if (value && script_look_up(&s->imports, name))
        value = script_look_up(&s->imports, name);
    else if (value && script_look_up(&s->constants, name))
        value = script_look_up(&s->constants, name);
    for (size_t i = value; value && i < value + FARTHEST; i++) {
        const js_token token = script_token(s, i);
        for (size_t k = 0; k < s->strings.count; k++) {
            const script_string *string = &s->strings.items[k];
            const bool is_tag = token.kind == JS_STRING && js_is(js_unquoted(token), string->label);
            if ((is_tag || (string->token == i && token.kind != JS_END)) &&
                strstr(text_string(&string->text.code), "main"))
                return (script_fragment){.string = string};
        }
        char *path = token.kind == JS_STRING ? path_in(s, token) : NULL;
        const char *kept =
            path && file_exists(path) && !file_is_folder(path) ? arena_format(s->pool, "%s", path) : NULL;
        free(path);
        if (kept)
            return (script_fragment){.path = kept};
    }
    return (script_fragment){0};
}

static bool names_geometry(js_token token, const char *kind) {
    const size_t length = strlen(kind);
    const js_token rest = {token.kind, token.start + (js_length(token) > length ? length : 0), token.end};
    return token.kind == JS_NAME && js_length(token) > length && !strncasecmp(token.start, kind, length) &&
           (js_is(rest, "Geometry") || js_is(rest, "BufferGeometry"));
}

static bool names_solid(js_token token) {
    static const char *const kinds[] = {"Box",   "Capsule",    "Cone",        "Cylinder",  "Dodecahedron",
                                        "Lathe", "Octahedron", "Tetrahedron", "TorusKnot", "Tube"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (names_geometry(token, kinds[i]))
            return true;
    return false;
}

static bool makes_geometry(const script *s, size_t index) {
    const js_token token = script_token(s, index), next = script_token(s, index + 1);
    const size_t ending = strlen("Geometry");
    const bool is_made =
        (js_is(next, "(") && !js_is(script_token(s, index - 1), "function")) || js_is(script_token(s, index - 1), "<");
    return token.kind == JS_NAME && js_length(token) > ending && !strncmp(token.end - ending, "Geometry", ending) &&
           is_made &&
           (js_is(script_token(s, index - 1), "<") || js_is(script_token(s, index - 1), "new") ||
            js_is(script_token(s, index - 3), "new"));
}

/* The first geometry that is made within a few tokens of `index`, or of the constant that stands there; or 0. */
static size_t geometry_at(const script *s, size_t index) {
    enum { FARTHEST = 4 }; /* `new THREE.PlaneGeometry` */
    const size_t constant = script_look_up(&s->constants, script_token(s, index));
    size_t first = constant ? constant : index;
    if (js_is(script_token(s, first), "mergeVertices")) /* which keeps the shape */
        first += 2;
    for (size_t i = first; i < first + FARTHEST; i++)
        if (makes_geometry(s, i))
            return i;
    return 0;
}

/* The token after the argument that starts at `index`. */
static size_t skip_argument(const script *s, size_t index) {
    for (int level = 0; script_token(s, index).kind != JS_END; index++) {
        const js_token token = script_token(s, index);
        level += js_is(token, "(") + js_is(token, "[") + js_is(token, "{") - js_is(token, ")") - js_is(token, "]") -
                 js_is(token, "}");
        if (level < 0 || (level == 0 && js_is(token, ",")))
            break;
    }
    return index;
}

static size_t find_geometry_of_mesh(const script *s, const script_string *vertex) {
    size_t first, last, only = 0, count = 0;
    script_find_material(s, vertex, &first, &last);
    const js_token material = name_given_to(s, first);
    for (size_t i = 0; i < s->tokens.count; i++) {
        if (makes_geometry(s, i)) {
            only = i;
            count++;
        }
        if (!js_is(script_token(s, i), "Mesh") || !js_is(script_token(s, i + 1), "("))
            continue;
        const size_t second = skip_argument(s, i + 2) + 1;
        if (first &&
            (js_same(script_token(s, second), material) || (second <= first && first < skip_argument(s, second))))
            return geometry_at(s, i + 2);
    }
    return count == 1 ? only : 0;
}

/* Whether a call of that method follows the constructor, or the name that it is given. */
static bool calls_method(const script *s, size_t geometry, size_t end, const char *method) {
    const js_token name = name_given_to(s, geometry);
    for (size_t i = end; i < s->tokens.count; i++)
        if (js_is(script_token(s, i), method) && js_is(script_token(s, i - 1), ".") &&
            js_is(script_token(s, i + 1), "(") && (i == end + 2 || js_same(script_token(s, i - 2), name)))
            return true;
    return false;
}

static bool is_moved(const script *s, size_t geometry, size_t end) {
    static const char *const methods[] = {"translate",    "rotateX",         "rotateY", "rotateZ",
                                          "applyMatrix4", "applyQuaternion", "lookAt"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (calls_method(s, geometry, end, methods[i]))
            return true;
    return false;
}

script_geometry script_find_geometry(const script *s, const script_string *vertex) {
    const size_t at = find_geometry_of_mesh(s, vertex);
    const js_token type = script_token(s, at);
    const bool is_element = js_is(script_token(s, at - 1), "<"); /* <planeGeometry args={[...]} /> */
    if (!at || (is_element && !js_is(script_token(s, at + 1), "args")))
        return (script_geometry){0};
    const bool is_cylinder = names_geometry(type, "Cylinder");
    double arguments[4] = {0};
    size_t index = at + (is_element ? 5 : 2);
    size_t count = 0;
    for (;; count++, index++) {
        stated_value value = {0};
        size_t read = index;
        const bool is_number = script_numbers(s, &read, &value, 0) && value.count == 1 && value.numbers[0] > 0;
        const size_t end = skip_argument(s, index);
        if (!is_number && end > index && count < (is_cylinder ? 3 : 2))
            arguments[count] = NAN;
        else if (is_number && count < COUNT_OF(arguments))
            arguments[count] = value.numbers[0];
        if (!js_is(script_token(s, index = end), ","))
            break;
    }
    if (calls_method(s, at, index, "scale"))
        arguments[0] = NAN;
    if (names_geometry(type, "Plane"))
        return (script_geometry){calls_method(s, at, index, "rotateX") ? GEOMETRY_GROUND : GEOMETRY_PLANE,
                                 {arguments[0], arguments[1]},
                                 {arguments[2], arguments[3]}};
    if (names_geometry(type, "Sphere") || names_geometry(type, "Icosahedron"))
        return (script_geometry){GEOMETRY_SPHERE, {arguments[0], 0}, {0, 0}};
    if (names_geometry(type, "Torus"))
        return (script_geometry){GEOMETRY_TORUS, {arguments[0], arguments[1]}, {0, 0}};
    const bool is_whole = count < 6; /* the next argument is where its arc starts */
    if (is_cylinder && arguments[0] == arguments[1] && !isnan(arguments[2]) && is_whole && !is_moved(s, at, index))
        return (script_geometry){GEOMETRY_CYLINDER, {arguments[0], arguments[2]}, {0, 0}};
    return (script_geometry){names_solid(type) ? GEOMETRY_OTHER_SOLID : GEOMETRY_UNKNOWN, {arguments[0], 0}, {0, 0}};
}
