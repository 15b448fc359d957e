/* The scanner of shader text, and the readers of lines that stand on it. */
#include "support.h"

#include <stdlib.h>

#include "base/memory.h"
#include "shader/program/line_reader.h"

/* The tokens of `code`, with a space between each two. */
static void assert_tokens(text_span (*next)(text_span *), const char *code, const char *wanted) {
    text joined = {0};
    text_span rest = span_of(code);
    for (text_span token; span_length(token = next(&rest));)
        text_format(&joined, "%s%.*s", joined.length ? " " : "", SPAN_ARGUMENTS(token));
    assert_string_equal(text_string(&joined), wanted);
    free(joined.chars);
}

static void a_number_is_one_token(void **state) {
    (void)state;
    assert_tokens(token_next, "1.5e-3f+.5-2.*3u", "1.5e-3f + .5 - 2. * 3u");
    assert_tokens(token_next, "1E+2-1", "1E+2 - 1");
    assert_tokens(token_next, "0x1E+2", "0x1E + 2");
    assert_tokens(token_next, "v2.x-e-1", "v2 . x - e - 1");
    assert_tokens(token_next, "a[1].y", "a [ 1 ] . y");
    assert_true(token_is_number(span_of(".5")));
    assert_false(token_is_number(span_of(".")));
    assert_false(token_is_number(span_of("")));
    assert_false(token_is_name(span_of("2x")));
}

static void an_operator_is_as_long_as_glsl_allows(void **state) {
    (void)state;
    assert_tokens(token_next, "a<<=b>>c<=d!=e^^f&&g|=h", "a <<= b >> c <= d != e ^^ f && g |= h");
    assert_tokens(token_next, "a+++b---c", "a ++ + b -- - c");
    assert_tokens(token_next, "a=-b*-c", "a = - b * - c");
    assert_tokens(token_next, "a++==b", "a ++ == b");
}

static void directives_are_passed_over_in_code(void **state) {
    (void)state;
    assert_tokens(token_next, "a\n#if B\nc", "a # if B c");
    assert_tokens(token_next_in_code, "a\n  # if B > 1\n#endif\nc\n#define D", "a c");
}

static void accepting_takes_all_or_nothing(void **state) {
    (void)state;
    text_span rest = span_of("vec3\n  position ; more");
    const char *start = rest.start;
    assert_false(token_accept(&rest, "vec3 pos"));
    assert_ptr_equal(rest.start, start);
    assert_true(token_accept(&rest, "vec3 position;"));
    assert_true(span_is(rest, " more"));
}

static void only_whole_names_are_found(void **state) {
    (void)state;
    const text_span code = span_of("abnormal normalMatrix _normal normal");
    assert_ptr_equal(token_find(code, span_of("normal")), code.end - strlen("normal"));
    assert_ptr_equal(token_find_prefix(code, span_of("normal")), code.start + strlen("abnormal "));
    assert_null(token_find(code, span_of("Matrix")));
    assert_null(token_find(code, span_of("")));
    assert_null(token_find((text_span){code.start, code.end - 1}, span_of("normal")));
}

/* The text has no terminator, so a sanitizer sees any read past its end. */
static void tokens_cover_any_text_and_stay_within_it(void **state) {
    (void)state;
    static const char alphabet[] = "ae_x019.+-<>=&|!*/ \n(#\xC3";
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        const size_t length = (size_t)random_between(&seed, 1, 12);
        char *code = malloc(length);
        size_t unscanned = 0;
        for (size_t i = 0; i < length; i++) {
            code[i] = alphabet[(size_t)random_between(&seed, 0, sizeof alphabet - 1)];
            unscanned += code[i] != ' ' && code[i] != '\n';
        }
        text_span rest = {code, code + length};
        for (text_span token; span_length(token = token_next(&rest));) {
            assert_true(token.end <= code + length);
            assert_null(memchr(token.start, ' ', span_length(token)));
            unscanned -= span_length(token);
        }
        assert_int_equal(unscanned, 0);
        free(code);
    }
}

static void comments_go_and_columns_stay(void **state) {
    (void)state;
    char *clean = lines_without_comments("a /* b */ c // d\r\ne\\\nf /* g\nh */ i");
    assert_string_equal(clean, "a         c \nef     \n     i\n");
    free(clean);
}

static void a_directive_is_known_by_its_whole_name(void **state) {
    (void)state;
    assert_string_equal(line_directive(" #  if(A)", "if"), "(A)");
    assert_string_equal(line_directive("#include\t<a>", "include"), "<a>");
    assert_null(line_directive("#ifdef A", "if"));
    assert_null(line_directive("#\nif", "if"));
    assert_null(line_directive("a #if", "if"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_is_one_token),
        cmocka_unit_test(an_operator_is_as_long_as_glsl_allows),
        cmocka_unit_test(directives_are_passed_over_in_code),
        cmocka_unit_test(accepting_takes_all_or_nothing),
        cmocka_unit_test(only_whole_names_are_found),
        cmocka_unit_test(tokens_cover_any_text_and_stay_within_it),
        cmocka_unit_test(comments_go_and_columns_stay),
        cmocka_unit_test(a_directive_is_known_by_its_whole_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
