#include "shader/script/lexer.h"

#include <ctype.h>
#include <string.h>

#include "base/limits.h"

typedef struct {
    const char *at, *end;
    js_token last;
    bool too_deep;
} js_lexer;

static js_token next_token(js_lexer *l, int depth);

bool js_same(js_token a, js_token b) {
    return js_length(a) == js_length(b) && (!js_length(a) || !memcmp(a.start, b.start, js_length(a)));
}

bool js_is(js_token token, const char *word) { return js_same(token, (js_token){JS_NAME, word, word + strlen(word)}); }

js_token js_unquoted(js_token token) {
    bool quoted = (token.kind == JS_STRING || token.kind == JS_TEMPLATE) && js_length(token) >= 2;
    return quoted ? (js_token){token.kind, token.start + 1, token.end - 1} : token;
}

static bool ahead_is(const js_lexer *l, const char *two) {
    return l->end - l->at >= 2 && l->at[0] == two[0] && l->at[1] == two[1];
}

static void pass_space(js_lexer *l) {
    while (l->at < l->end) {
        if (ahead_is(l, "//")) {
            while (l->at < l->end && *l->at != '\n' && *l->at != '\r')
                l->at++;
        } else if (ahead_is(l, "/*")) {
            const char *close = memmem(l->at + 2, (size_t)(l->end - l->at - 2), "*/", 2);
            l->at = close ? close + 2 : l->end;
        } else if (isspace((unsigned char)*l->at) || (unsigned char)*l->at > 127) {
            l->at++;
        } else {
            break;
        }
    }
}

/* The end of a string or regular expression, or NULL if its line has none: JSX's text has lone quotes and slashes. */
static const char *find_close(const js_lexer *l) {
    enum { LONGEST_REGULAR_EXPRESSION = 1000 }; /* so that a long line of slashes is not read again for each */
    bool in_class = false, is_pattern = *l->at == '/';
    for (const char *at = l->at + 1; at < l->end && *at != '\n'; at++) {
        if (is_pattern && at - l->at > LONGEST_REGULAR_EXPRESSION)
            break;
        if (*at == '\\' && l->end - at > 2)
            at += at[1] == '\r' && at[2] == '\n' ? 2 : 1;
        else if (is_pattern && (*at == '[' || *at == ']'))
            in_class = *at == '[';
        else if (*at == *l->at && !in_class)
            return at + 1;
    }
    return NULL;
}

static void pass_interpolation(js_lexer *l, int depth) {
    l->last = (js_token){0};
    for (int level = 1; level;) {
        const js_token token = next_token(l, depth);
        level = token.kind == JS_END ? 0 : level + js_is(token, "{") - js_is(token, "}");
    }
}

static void pass_template(js_lexer *l, int depth) {
    if (depth >= LIMIT_SCRIPT_DEPTH) {
        l->too_deep = true;
        l->at = l->end;
        return;
    }
    for (l->at++; l->at < l->end && *l->at != '`';) {
        if (ahead_is(l, "${")) {
            l->at += 2;
            pass_interpolation(l, depth + 1);
        } else {
            l->at += *l->at == '\\' && l->end - l->at > 1 ? 2 : 1;
        }
    }
    l->at += l->at < l->end;
}

static bool may_start_pattern(js_token last) {
    return last.kind == JS_SIGN ? !strchr(")]}<", *last.start) : last.kind == JS_END || js_is(last, "return");
}

static bool continues_word(const js_lexer *l, js_kind kind) {
    const char c = *l->at;
    return isalnum((unsigned char)c) || c == '_' || c == '$' ||
           (kind == JS_NUMBER && (c == '.' || ((c == '-' || c == '+') && tolower(l->at[-1]) == 'e')));
}

static js_token next_token(js_lexer *l, int depth) {
    pass_space(l);
    js_token token = {JS_END, l->at, l->at};
    if (l->at == l->end)
        return token;
    const char c = *l->at;
    const char *close = c == '"' || c == '\'' || (c == '/' && may_start_pattern(l->last)) ? find_close(l) : NULL;
    if (c == '`') {
        token.kind = JS_TEMPLATE;
        pass_template(l, depth);
    } else if (close) {
        token.kind = c == '/' ? JS_NAME : JS_STRING; /* a pattern is a value that nothing will match */
        l->at = close;
    } else {
        bool is_number =
            isdigit((unsigned char)c) || (c == '.' && l->end - l->at > 1 && isdigit((unsigned char)l->at[1]));
        token.kind = is_number ? JS_NUMBER : continues_word(l, JS_NAME) ? JS_NAME : JS_SIGN;
        for (l->at++; token.kind != JS_SIGN && l->at < l->end && continues_word(l, token.kind);)
            l->at++;
    }
    token.end = l->at;
    return l->last = token;
}

bool js_lex(const char *start, const char *end, js_tokens *tokens) {
    js_lexer l = {.at = start, .end = end};
    js_token token;
    do {
        token = next_token(&l, 0);
        LIST_ADD(*tokens, token);
    } while (token.kind != JS_END);
    return !l.too_deep;
}

const char *js_interpolation_end(const char *start, const char *end) {
    js_lexer l = {.at = start, .end = end};
    pass_interpolation(&l, 1);
    return js_is(l.last, "}") && l.last.end == l.at ? l.last.start : end;
}
