/* jansson, with the two values that it refuses made safe: text that is not UTF-8, and numbers that are not finite. */
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/vec.h"

/* json_loadb for a file that people keep, to which an editor may have added a byte-order mark. */
json_t *json_parse_saved(const char *bytes, size_t size, size_t flags, json_error_t *problem);

/* A new string; stray bytes become U+FFFD. */
json_t *json_text(const char *string);
PRINTF_LIKE(1) json_t *json_format(const char *format, ...);

/* A new real, rounded by number_as_reported; null when it is not finite. */
json_t *json_figure(double value);
json_t *json_vector(dvec3 vector);

/* An error as {fault, message, reason, file, line, column}, which is how workers and reports carry it, and back. */
json_t *json_from_error(const error *err);
error json_to_error(const json_t *object);

/* The member's string, or "" when there is none. */
const char *json_get_text(const json_t *object, const char *key);

/* The member's number, or NaN when there is none. */
double json_get_number(const json_t *object, const char *key);

/* Loops over the array `object[key]`, if there is one, with `item` and `item_index`. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH(item, object, key)                                                                                        \
    for (json_t *item##_list = json_object_get(object, key), *item; item##_list; item##_list = NULL)                   \
        for (size_t item##_index = 0; (item = json_array_get(item##_list, item##_index)); item##_index++)
// NOLINTEND(bugprone-macro-parentheses)
