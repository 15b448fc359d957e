#include "assets/repair/obj_text.h"

#include <string.h>
#include <strings.h>

static bool is_break(char c) { return c == '\n' || c == '\r'; }

static bool is_blank(const char *at) {
    return *at == ' ' || *at == '\t' || is_break(*at) || (*at == '\\' && is_break(at[1]));
}

bool obj_next_word(obj_span *unread, obj_span *word) {
    while (unread->start < unread->end && is_blank(unread->start))
        unread->start++;
    word->start = unread->start;
    while (unread->start < unread->end && !is_blank(unread->start))
        unread->start++;
    word->end = unread->start;
    return word->end > word->start;
}

bool obj_next_statement(obj_span *unread, obj_statement *statement) {
    const char *start = unread->start, *at = start, *comment = NULL;
    for (bool ended = false; at < unread->end && !ended; at++) {
        at += strcspn(at, "#\r\n");
        if (at >= unread->end)
            break;
        if (!comment && *at == '#' && (at == start || is_blank(at - 1)))
            comment = at;
        if (!is_break(*at))
            continue;
        ended = comment || at == start || at[-1] != '\\';
        at += at[0] == '\r' && at[1] == '\n';
    }
    statement->whole = (obj_span){start, unread->start = at};
    obj_span words = {start + (strncmp(start, "\xef\xbb\xbf", 3) ? 0 : 3), comment ? comment : at};
    obj_next_word(&words, &statement->keyword);
    while (words.start < words.end && is_blank(words.start))
        words.start++;
    while (words.end > words.start && is_blank(words.end - 1))
        words.end--;
    statement->rest = words;
    return at > start;
}

bool obj_is(const obj_statement *statement, const char *keyword) {
    size_t length = (size_t)(statement->keyword.end - statement->keyword.start);
    return length == strlen(keyword) && !strncasecmp(statement->keyword.start, keyword, length);
}
