/* Shaders are compared with files by tokens, a statement at a time, so spaces, comments, and the way that a script cuts
 * its text into strings make no difference.
 *
 * Wherever a file's statement stands in the shader, the statements after it are followed through the shader in order.
 * That is a trail. A passage on it counts only if its statements ran: all of them, or most in a file that the page is
 * known to have loaded. So a near copy of a shader, with one number changed, is not taken for it. A token that lies on
 * several trails goes to a whole passage before a partial one, and then to the longest trail. So of two shaders that
 * share a line, the one that ran is found by the lines round it. */
#include "analysis/mend/text_match.h"

#include <stdint.h>
#include <stdlib.h>

#include "base/string_map.h"
#include "base/thresholds/source_files.h"

typedef struct {
    text_match *out;
    string_map first_use; /* for each token's text, its first index in the shader, plus 1 */
    size_t *next_use;     /* for each token, the next with its text, plus 1 */
    LIST(token_source) trail;
    size_t work;
} matcher;

bool text_match_has_at(const text_match *match, size_t first, const user_file *file, const file_statement *statement) {
    if (first + statement->count > match->tokens.count)
        return false;
    for (size_t i = 0; i < statement->count; i++)
        if (!spans_equal(match->tokens.items[first + i], file->tokens.items[statement->first + i]))
            return false;
    return true;
}

static bool is_telling(const user_file *file, const file_statement *statement) {
    size_t characters = 0;
    for (size_t i = 0; i < statement->count && characters < FEWEST_TELLING_CHARACTERS; i++)
        characters += span_length(file->tokens.items[statement->first + i]);
    return statement->count >= FEWEST_TELLING_TOKENS && characters >= FEWEST_TELLING_CHARACTERS;
}

/* The first token from `from` on at which the statement stands, or SIZE_MAX. */
static size_t find_from(matcher *m, size_t from, const user_file *file, const file_statement *statement) {
    const size_t last = is_telling(file, statement)                ? SIZE_MAX
                        : statement->count >= FEWEST_NEARBY_TOKENS ? from + NEARBY_TOKENS
                                                                   : from;
    const text_span word = file->tokens.items[statement->first];
    size_t use = string_map_get_n(&m->first_use, word.start, span_length(word));
    for (; use && use - 1 <= last && ++m->work < MATCHING_BUDGET; use = m->next_use[use - 1])
        if (use - 1 >= from && text_match_has_at(m->out, use - 1, file, statement))
            return use - 1;
    return SIZE_MAX;
}

static void follow_trail(matcher *m, size_t from, const user_file *file, size_t first_statement) {
    m->trail.count = 0;
    for (size_t i = first_statement, missed = 0; i < file->statements.count && missed <= MOST_MISSED_STATEMENTS; i++) {
        const file_statement *statement = &file->statements.items[i];
        const size_t found = find_from(m, from, file, statement);
        missed = found == SIZE_MAX ? missed + 1 : 0;
        if (missed)
            continue;
        LIST_ADD(m->trail, (token_source){.file = file, .statement = statement, .first = found});
        from = found + statement->count;
    }
}

/* Short statements cannot start a trail, so those just before its start are taken in here. */
static size_t back_to_short_statements(const matcher *m, const user_file *file, size_t *statement, size_t first) {
    for (; *statement; --*statement) {
        const file_statement *before = &file->statements.items[*statement - 1];
        size_t at = first;
        while (at >= before->count && first - at <= NEARBY_TOKENS &&
               !text_match_has_at(m->out, at - before->count, file, before))
            at--;
        if (is_telling(file, before) || before->passage != before[1].passage || at < before->count ||
            first - at > NEARBY_TOKENS)
            break;
        first = at - before->count;
    }
    return first;
}

/* Drops the passages of which too little ran, and returns how many tokens are left. */
static size_t keep_passages_that_ran(matcher *m, const user_file *file) {
    size_t kept = 0, tokens = 0;
    for (size_t start = 0, end = 0; start < m->trail.count; start = end) {
        const size_t passage = m->trail.items[start].statement->passage, all = file->computing.items[passage];
        size_t ran = 0;
        for (; end < m->trail.count && m->trail.items[end].statement->passage == passage; end++)
            ran += m->trail.items[end].statement->computes;
        if (ran < all && !(file->is_as_loaded && (double)ran > least_share_that_ran * (double)all))
            continue;
        for (size_t i = start; i < end; i++) {
            m->trail.items[i].is_whole = ran == all;
            tokens += m->trail.items[i].statement->count;
            m->trail.items[kept++] = m->trail.items[i];
        }
    }
    m->trail.count = kept;
    return tokens;
}

static void offer(token_source *held, token_source offered) {
    const bool is_same_kind = held->is_whole == offered.is_whole;
    if (!held->file || (is_same_kind ? offered.score > held->score : offered.is_whole))
        *held = offered;
    else if (is_same_kind && offered.score == held->score && offered.statement != held->statement)
        held->is_tied = true;
}

static void match_from(matcher *m, size_t first, const user_file *file, size_t statement) {
    first = back_to_short_statements(m, file, &statement, first);
    follow_trail(m, first, file, statement);
    const size_t score = keep_passages_that_ran(m, file);
    for (size_t i = 0; i < m->trail.count; i++) {
        token_source *each = &m->trail.items[i];
        each->score = score;
        for (size_t k = 0; k < each->statement->count; k++)
            offer(&m->out->sources[each->first + k], *each);
    }
}

static void match_file(matcher *m, const user_file *file) {
    for (size_t i = 0; i < file->statements.count; i++) {
        const file_statement *statement = &file->statements.items[i];
        if (!is_telling(file, statement))
            continue;
        for (size_t at = 0; (at = find_from(m, at, file, statement)) != SIZE_MAX; at++)
            if (m->out->sources[at].statement != statement)
                match_from(m, at, file, i);
    }
}

text_match text_match_create(const char *code, user_file *const *files, size_t file_count) {
    text_match out = {.code = memory_copy_string(code)};
    text_span rest = span_of(out.code);
    for (text_span token; span_length(token = token_next(&rest));)
        LIST_ADD(out.tokens, token);
    out.sources = NEW(token_source, out.tokens.count);
    matcher m = {.out = &out, .next_use = NEW(size_t, out.tokens.count)};
    for (size_t i = out.tokens.count; i--;) {
        const text_span word = out.tokens.items[i];
        m.next_use[i] = string_map_get_n(&m.first_use, word.start, span_length(word));
        string_map_set_n(&m.first_use, word.start, span_length(word), i + 1);
    }
    for (size_t i = 0; i < file_count; i++)
        match_file(&m, files[i]);
    for (size_t i = 0; i < out.tokens.count && m.work >= MATCHING_BUDGET; i++)
        out.sources[i].is_tied = true;
    string_map_free(&m.first_use);
    free(m.next_use);
    free(m.trail.items);
    return out;
}

void text_match_free(text_match *match) {
    free(match->code);
    free(match->tokens.items);
    free(match->sources);
}

size_t text_match_token_at(const text_match *match, size_t offset) {
    size_t low = 0, high = match->tokens.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (match->tokens.items[middle].end > match->code + offset)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
