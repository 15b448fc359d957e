#include "geometry/model/wavefront_lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

wavefront_text wavefront_open(char *bytes, size_t size) {
    bool marked = size >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3);
    return (wavefront_text){.next = bytes + (marked ? 3 : 0), .end = bytes + size};
}

/* A comment may end in a Windows folder, whose backslash joins nothing. */
static char *take_line(wavefront_text *from) {
    char *start = from->next + strspn(from->next, " \t"), *end = start;
    from->line = from->lines_taken + 1;
    for (;;) {
        end += strcspn(end, "\r\n");
        from->lines_taken++;
        from->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end < from->end);
        if (!*end || end == start || end[-1] != '\\' || *start == '#')
            break;
        memset(end - 1, ' ', (size_t)(from->next - end) + 1);
    }
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    *end = '\0';
    return start;
}

char *wavefront_statement(wavefront_text *from, char **rest) {
    while (from->next < from->end) {
        char *keyword = take_line(from), *gap = keyword + strcspn(keyword, " \t");
        if (!*keyword || *keyword == '#')
            continue;
        *rest = gap + strspn(gap, " \t");
        *gap = '\0';
        return keyword;
    }
    return NULL;
}

size_t wavefront_numbers(char **at, float *values, size_t most) {
    size_t count = 0;
    for (; count < most; count++) {
        char *end;
        float value = strtof(*at, &end);
        /* Exporters that print in their user's locale write 0,5, and older Windows ones write 1.#QNAN. */
        if (end > *at && end[0] == ',' && isdigit((unsigned char)end[1])) {
            *end = '.';
            value = strtof(*at, &end);
        } else if (end > *at && end[-1] == '.' && end[0] == '#' && isupper((unsigned char)end[1])) {
            value = NAN;
            end += strcspn(end, " \t");
        }
        if (end == *at || !strchr(" \t#", *end))
            break;
        values[count] = value;
        *at = end + strspn(end, " \t");
    }
    return count;
}

size_t wavefront_uncommented(const char *words) {
    size_t length = 0;
    while (words[length] && !(words[length] == '#' && length && isblank((unsigned char)words[length - 1])))
        length++;
    while (length && isblank((unsigned char)words[length - 1]))
        length--;
    return length;
}
