#include "input/browser/url.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

#define HIDDEN "…"

enum {
    /* A parameter with no value is shown if it is a word of at most so many small letters, as a switch's name is. */
    LONGEST_SWITCH = 12,
    /* A shorter value of the page's own address, such as "1" or "true", would be found in innocent text. */
    SHORTEST_SOUGHT_SECRET = 6,
};

bool url_is_web(const char *address) {
    return !strncasecmp(address, "http://", strlen("http://")) || !strncasecmp(address, "https://", strlen("https://"));
}

/* Each part runs up to the next. An address with no scheme is all path and parameters. */
typedef struct {
    const char *user, *host, *path, *parameters;
} url_parts;

static url_parts parts_of(const char *address) {
    const char *parameters = address + strcspn(address, "?#"), *slashes = strstr(address, "://");
    if (!slashes || slashes > parameters)
        return (url_parts){address, address, address, parameters};
    const char *user = slashes + strlen("://"), *path = user + strcspn(user, "/?#");
    const char *at = memrchr(user, '@', (size_t)(path - user));
    return (url_parts){user, at ? at + 1 : user, path, parameters};
}

bool url_have_one_origin(const char *a, const char *b) {
    const url_parts first = parts_of(a), second = parts_of(b);
    const size_t scheme = (size_t)(first.user - a), host = (size_t)(first.path - first.host);
    return scheme && !strncasecmp(a, b, scheme) && second.host + host == second.path &&
           !strncasecmp(first.host, second.host, host);
}

static char *decoded(const char *start, const char *end) {
    text out = {0};
    text_add_percent_decoded(&out, start, end);
    return out.chars;
}

char *url_decoded_path(const char *url) {
    const url_parts parts = parts_of(url);
    return decoded(parts.path, parts.parameters);
}

char *url_host_and_path(const char *url) {
    const url_parts parts = parts_of(url);
    const char *port = parts.path;
    while (port > parts.host && isdigit((unsigned char)port[-1]))
        port--;
    const char *host_end = port > parts.host && port[-1] == ':' ? port - 1 : parts.path;
    return string_format("%.*s%.*s%.*s", (int)(parts.user - url), url, (int)(host_end - parts.host), parts.host,
                         (int)(parts.parameters - parts.path), parts.path);
}

/* Where the secret part begins of a parameter that is `length` bytes long; `length` if it has none. */
static size_t start_of_secret(const char *parameter, size_t length) {
    const char *equals = memchr(parameter, '=', length);
    const size_t name = equals ? (size_t)(equals - parameter) : length;
    /* Base64 ends in '=', so a token with no name can look like a name with no value. */
    if (equals && name + strspn(equals, "=") < length)
        return name + 1;
    return name <= LONGEST_SWITCH && strspn(parameter, "abcdefghijklmnopqrstuvwxyz") == name ? length : 0;
}

char *url_redacted(const char *address) {
    const url_parts parts = parts_of(address);
    text out = {0};
    text_format(&out, "%.*s%.*s", (int)(parts.user - address), address, (int)(parts.parameters - parts.host),
                parts.host);
    for (const char *at = parts.parameters; *at;) {
        const size_t length = strcspn(at + 1, "&#"), shown = start_of_secret(at + 1, length);
        const bool is_hidden_already = string_starts_with(at + 1 + shown, HIDDEN);
        text_add_bytes(&out, at, 1 + (is_hidden_already ? length : shown));
        text_add(&out, shown < length && !is_hidden_already ? HIDDEN : "");
        at += 1 + length;
    }
    return out.chars;
}

/* Takes over `sentence`. */
static char *without(char *sentence, const char *secret) {
    if (strlen(secret) < SHORTEST_SOUGHT_SECRET)
        return sentence;
    text out = {0};
    const char *rest = sentence;
    for (const char *found; (found = strstr(rest, secret)); rest = found + strlen(secret))
        text_format(&out, "%.*s" HIDDEN, (int)(found - rest), rest);
    text_add(&out, rest);
    free(sentence);
    return out.chars;
}

/* As it was typed, and as a script would read it. */
static char *without_either_form(char *sentence, const char *start, const char *end) {
    char *typed = string_format("%.*s", (int)(end - start), start), *plain = decoded(start, end);
    sentence = without(without(sentence, typed), plain);
    free(plain);
    free(typed);
    return sentence;
}

static char *without_secrets_of(char *sentence, const char *address) {
    const url_parts parts = parts_of(address);
    for (const char *at = parts.user; at < parts.host; at += strcspn(at, ":@") + 1)
        sentence = without_either_form(sentence, at, at + strcspn(at, ":@"));
    for (const char *at = parts.parameters; *at;) {
        const size_t length = strcspn(++at, "&#");
        sentence = without_either_form(sentence, at + start_of_secret(at, length), at + length);
        at += length;
    }
    return sentence;
}

char *url_redact_within(const char *sentence, const char *own_address) {
    static const char gaps[] = " \t\r\n\"'`<>";
    text out = {0};
    text_add(&out, "");
    while (*sentence) {
        const size_t length = strcspn(sentence, gaps), gap = strspn(sentence + length, gaps);
        char *word = string_format("%.*s", (int)length, sentence);
        const bool is_address = strstr(word, "://") || strchr(word + strcspn(word, "?#"), '=');
        char *shown = is_address ? url_redacted(word) : NULL;
        text_format(&out, "%s%.*s", shown ? shown : word, (int)gap, sentence + length);
        sentence += length + gap;
        free(shown);
        free(word);
    }
    return without_secrets_of(out.chars, own_address);
}
