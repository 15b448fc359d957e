#include "input/infer/names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "draw/draw.h"

/* "uMVPMatrix" has the words u, MVP and Matrix. */
static text_span next_word(const char **at) {
    while (**at && !isalpha((unsigned char)**at))
        ++*at;
    text_span word = {*at, *at};
    while (isupper((unsigned char)*word.end) && (word.end == word.start || !islower((unsigned char)word.end[1])))
        word.end++;
    while (span_length(word) <= 1 && islower((unsigned char)*word.end))
        while (islower((unsigned char)*++word.end))
            continue;
    *at = word.end;
    return word;
}

static bool word_is_among(text_span word, const char *words) {
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' ')) {
        const bool is_prefix = words[length - 1] == '*';
        const size_t letters = length - is_prefix;
        if ((is_prefix ? span_length(word) >= letters : span_length(word) == letters) &&
            !strncasecmp(word.start, words, letters))
            return true;
    }
    return false;
}

bool name_has(const char *name, const char *words) {
    const char *at = strrchr(name, '.') ? strrchr(name, '.') : name;
    for (text_span word; span_length(word = next_word(&at));)
        if (!(span_length(word) == 1 && isdigit((unsigned char)*at)) &&
            word_is_among(word, words)) /* m2 is a number, not a name */
            return true;
    return false;
}

bool name_has_only(const char *name, const char *words) {
    for (text_span word; span_length(word = next_word(&name));)
        if (!word_is_among(word, words))
            return false;
    return true;
}

bool name_is_of_bones(const shader_variable *v) {
    const char *const words = "bone* joint* skin*", *index = strchr(v->name, '[');
    char array[64];
    snprintf(array, sizeof array, "%.*s", index ? (int)(index - v->name) : 0, v->name);
    return (v->elements || index) && (name_has(v->name, words) || name_has(array, words));
}

builtin name_as_attribute(const char *name) {
    static const struct {
        const char *words;
        builtin which;
    } table[] = {{WORDS_INSTANCE " morph* target prev* next col* weight* joint* bone* skin*", BUILTIN_NONE},
                 {"bitan* binorm*", BUILTIN_BITANGENT},
                 {"tan tang*", BUILTIN_TANGENT},
                 {WORDS_NORMAL, BUILTIN_NORMAL},
                 {"uv uvs tex* st tc", BUILTIN_UV},
                 {"pos* vert vertex vertices vtx", BUILTIN_POSITION}};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (name_has(name, table[i].words))
            return table[i].which;
    return BUILTIN_NONE;
}

builtin name_as_matrix(const char *name, matrix_form *form) {
    const bool model = name_has(name, "model* world* object obj m mv mvp wv wvp pvm vm mmatrix mvmatrix");
    const bool view = name_has(
        name, "view* camera cam eye v mv mvp vp wv wvp pv pvm vm modelview* worldview* projview* vmatrix mvmatrix");
    const bool projection =
        name_has(name, "proj* persp* clip p mvp vp wvp pv pvm viewproj* modelviewproj* worldviewproj* pmatrix");
    const bool inverse = name_has(name, "inv*"), transpose = name_has(name, "transpose* trans transp t");
    *form = (matrix_form){0};
    if (name_has(name, WORDS_NORMAL " it normalmat* nmatrix") || (inverse && transpose))
        return model && !view ? BUILTIN_WORLD_NORMAL_MATRIX : BUILTIN_NORMAL_MATRIX;
    if (name_has(name, "light* shadow* tex* uv depth prev* reflect* bone* joint* skin* bind"))
        return BUILTIN_NONE;
    *form = (matrix_form){.inverse = inverse};
    if (projection)
        return model ? BUILTIN_MODEL_VIEW_PROJECTION : view ? BUILTIN_VIEW_PROJECTION : BUILTIN_PROJECTION;
    return view ? model ? BUILTIN_MODEL_VIEW : BUILTIN_VIEW : model ? BUILTIN_MODEL : BUILTIN_NONE;
}

int name_as_space(const char *name) {
    if (name_has(name, "world* w ws wc wnormal"))
        return SPACE_WORLD;
    if (name_has(name, "view* eye* camera* ec mv"))
        return SPACE_VIEW;
    return name_has(name, "object* obj local* model modelspace os") ? SPACE_OBJECT : -1;
}
