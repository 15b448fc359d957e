/* The grammar of one expectation: FIELD OP VALUE. */
#include <ctype.h>
#include <string.h>

#include "base/suggest.h"
#include "input/scene/sections.h"

#define FIGURES_OF(group)                                                                                              \
    group ".mean", group ".rms", group ".p50", group ".p95", group ".p99", group ".max", group ".over",                \
        group ".count", group ".excluded", group ".invalid"

static const char *const fields[] = {"cause", FIGURES_OF("vertex"), FIGURES_OF("pixel"), "shadow.differs"};
static const char *const relations[] = {"<", "<=", ">", ">="};

static char *trimmed_lower_case(arena *pool, const char *start, size_t length) {
    while (length && isspace((unsigned char)*start))
        start++, length--;
    while (length && isspace((unsigned char)start[length - 1]))
        length--;
    char *word = arena_copy(pool, start, length);
    for (char *c = word; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return word;
}

void read_expectation(reader *r, const node *value, expectation *parsed) {
    const char *written = value->text;
    *parsed = (expectation){.text = written, .at = value->at};
    size_t field_length = strcspn(written, "<>=!"), relation_length = strspn(written + field_length, "<>=!");
    const char *rest = written + field_length + relation_length;
    char *field = trimmed_lower_case(r->pool, written, field_length);
    const char *sign = arena_copy(r->pool, written + field_length, relation_length);
    const char *bound = trimmed_lower_case(r->pool, rest, strlen(rest));
    size_t known_field = word_index(field, fields, COUNT_OF(fields)),
           known_sign = word_index(sign, relations, COUNT_OF(relations));
    if (!*sign && isdigit((unsigned char)*written)) {
        reader_fail(r, value->at, "a decimal comma split an expectation before '%s'; write 0.5 for 0,5", written);
    } else if (!*sign || !*bound) {
        reader_fail(r, value->at, "an expectation reads FIELD OP VALUE, as in 'vertex.max < 0.01' or 'cause == stale'");
    } else if (known_field == COUNT_OF(fields)) {
        reader_fail(r, value->at, "there is no figure '%s'; %s", field, suggest(field, fields, COUNT_OF(fields)).text);
    } else if (known_field == 0) {
        parsed->cause = bound;
        if (strcmp(sign, "==") != 0)
            reader_fail(r, value->at, "a cause is compared with ==, as in 'cause == stale' or 'cause == none'");
    } else if (known_sign == COUNT_OF(relations)) {
        reader_fail(r, value->at, "a figure is compared with <, <=, > or >=, not %s", sign);
    } else {
        size_t dot = strcspn(field, ".");
        read_scalar_number(r, node_new(r->pool, NODE_SCALAR, bound, value->at), field, ANY_NUMBER, &parsed->bound);
        parsed->group = arena_copy(r->pool, field, dot);
        parsed->field = field + dot + 1;
        parsed->relation = (relation)known_sign;
    }
}
