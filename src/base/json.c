#include "base/json.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

json_t *json_parse_saved(const char *bytes, size_t size, size_t flags, json_error_t *problem) {
    size_t mark = size >= 3 && !memcmp(bytes, "\xEF\xBB\xBF", 3) ? 3 : 0;
    return json_loadb(bytes + mark, size - mark, flags, problem);
}

json_t *json_text(const char *string) {
    char *valid = string_to_valid_utf8(string);
    json_t *value = json_string_nocheck(valid);
    free(valid);
    return value;
}

json_t *json_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *formatted = string_format_list(format, arguments);
    va_end(arguments);
    json_t *value = json_text(formatted);
    free(formatted);
    return value;
}

json_t *json_figure(double value) { return isfinite(value) ? json_real(number_as_reported(value)) : json_null(); }

json_t *json_vector(dvec3 vector) {
    return json_pack("[ooo]", json_figure(vector.x), json_figure(vector.y), json_figure(vector.z));
}

const char *json_get_text(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

double json_get_number(const json_t *object, const char *key) {
    const json_t *member = json_object_get(object, key);
    return json_is_number(member) ? json_number_value(member) : (double)NAN;
}

json_t *json_from_error(const error *err) {
    return json_pack("{ss so so so* so* so*}", "fault", err->kind == ERR_MACHINE ? "machine" : "input", "message",
                     json_text(error_describe(err).text), "reason", json_text(err->reason), "file",
                     *err->file ? json_text(err->file) : NULL, "line", err->line ? json_integer(err->line) : NULL,
                     "column", err->column ? json_integer(err->column) : NULL);
}

error json_to_error(const json_t *object) {
    error err;
    const location at = {json_get_text(object, "file"), (int)json_integer_value(json_object_get(object, "line")),
                         (int)json_integer_value(json_object_get(object, "column"))};
    error_write_at(&err, at, "%s", json_get_text(object, "reason"));
    err.kind = strcmp(json_get_text(object, "fault"), "machine") ? ERR_INPUT : ERR_MACHINE;
    return err;
}
