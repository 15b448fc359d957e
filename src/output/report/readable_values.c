#include "output/report/readable_values.h"

#include <stdlib.h>

const char *readable_degrees(arena *pool, double degrees) {
    if (isnan(degrees))
        return "";
    if (degrees > 0 && degrees < 0.0001)
        return "<0.0001°";
    return arena_format(pool, "%.*f°", degrees == 0 ? 0 : degrees < 0.1 ? 4 : degrees < 1 ? 3 : 2, degrees);
}

const char *readable_share(arena *pool, double share) {
    if (isnan(share))
        return "";
    if (share > 0 && share < 0.0001)
        return "<0.01%";
    return arena_format(pool, "%.*f%%", share == 0 || share == 1 ? 0 : share < 0.01 ? 2 : 1, 100 * share);
}

const char *readable_count(arena *pool, size_t count, const char *noun) {
    return arena_format(pool, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

const char *readable_vector(arena *pool, const json_t *vector) {
    text out = {0};
    for (size_t i = 0; i < 3; i++) {
        const json_t *item = json_array_get(vector, i);
        double value = json_is_number(item) ? json_number_value(item) : (double)NAN;
        text_format(&out, "%s%.4g", i ? ", " : "(", fabs(value) < 1e-6 ? 0 : value);
    }
    text_add(&out, ")");
    return readable_keep(pool, &out);
}

const char *readable_value(arena *pool, const json_t *value, int digits) {
    if (json_is_string(value))
        return json_string_value(value);
    if (json_is_number(value))
        return arena_format(pool, "%.*g", digits, json_number_value(value));
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION((size_t)digits));
    const char *copy = arena_format(pool, "%s", dumped ? dumped : "");
    free(dumped);
    return copy;
}

const char *readable_keep(arena *pool, text *built) {
    const char *copy = arena_copy(pool, text_string(built), built->length);
    free(built->chars);
    return copy;
}
