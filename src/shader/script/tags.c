/* Pages fetch a tag's text in many ways: document.getElementById("sea").textContent, $("#sea").text(), or a function
 * of their own, as in source("sea"). So any call whose one argument is the id of a shader tag is taken for its text. */
#include "shader/script/tags.h"

#include "shader/script/private.h"

enum { MOST_NAMES = 4 }; /* in what is called, such as window.document.getElementById */

static bool gets_text(js_token name) {
    static const char *const names[] = {"textContent", "text",      "innerHTML", "innerText", "html",
                                        "firstChild",  "nodeValue", "data",      "trim"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (js_is(name, names[i]))
            return true;
    return false;
}

void script_pass_text_property(const js_tokens *tokens, size_t *index) {
    for (;;) {
        const size_t dot =
            *index + (js_is(js_token_at(tokens, *index), "!") || js_is(js_token_at(tokens, *index), "?"));
        if (!js_is(js_token_at(tokens, dot), ".") || !gets_text(js_token_at(tokens, dot + 1)))
            return;
        *index = dot + 2;
        if (js_is(js_token_at(tokens, *index), "(") && js_is(js_token_at(tokens, *index + 1), ")"))
            *index += 2;
    }
}

size_t script_take_tag(const script *s, const js_tokens *tokens, size_t *index) {
    size_t at = *index;
    for (int names = 1; names < MOST_NAMES && js_is(js_token_at(tokens, at + 1), "."); names++)
        at += 2;
    if (js_token_at(tokens, *index).kind != JS_NAME || !js_is(js_token_at(tokens, at + 1), "(") ||
        js_token_at(tokens, at + 2).kind != JS_STRING || !js_is(js_token_at(tokens, at + 3), ")"))
        return 0;
    js_token id = js_unquoted(js_token_at(tokens, at + 2));
    id.kind = JS_NAME;
    id.start += js_length(id) && *id.start == '#';
    const size_t tag = script_look_up(&s->tags, id);
    if (tag) {
        *index = at + 4;
        script_pass_text_property(tokens, index);
    }
    return tag;
}

size_t script_tag_count(const script *s) { return s->tag_count; }
