#include "cli/vary_option.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/limits.h"

static const location option = {.file = "--vary"};

static bool read_number(const char *string, double *number) {
    char *end;
    *number = strtod(string, &end);
    return end != string && !end[strspn(end, " ")] && isfinite(*number);
}

static json_t *scalar_to_json(const char *scalar, bool plain) {
    double number;
    if (plain && read_number(scalar, &number))
        return number == floor(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number) : json_real(number);
    if (plain && (!strcmp(scalar, "true") || !strcmp(scalar, "false")))
        return json_boolean(*scalar == 't');
    return json_text(scalar);
}

static bool is_end(const yaml_event_t *event) {
    return event->type == YAML_SEQUENCE_END_EVENT || event->type == YAML_MAPPING_END_EVENT;
}

/* The value that starts with `event`, which is left holding the value's last event. NULL if it is malformed. */
static json_t *read_value(yaml_parser_t *parser, yaml_event_t *event, int depth) {
    if (event->type == YAML_SCALAR_EVENT)
        return scalar_to_json((char *)event->data.scalar.value, event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE);
    bool is_map = event->type == YAML_MAPPING_START_EVENT;
    if ((!is_map && event->type != YAML_SEQUENCE_START_EVENT) || depth > LIMIT_SCENE_DEPTH)
        return NULL;
    json_t *items = json_array();
    bool ok;
    do {
        yaml_event_delete(event);
        ok = yaml_parser_parse(parser, event);
        if (ok && is_end(event))
            break;
    } while ((ok = ok && !json_array_append_new(items, read_value(parser, event, depth + 1))));
    json_t *value = !ok ? NULL : is_map ? json_object() : json_incref(items);
    for (size_t i = 0; ok && is_map && i < json_array_size(items); i += 2)
        json_object_set(value, json_string_value(json_array_get(items, i)), json_array_get(items, i + 1));
    json_decref(items);
    return value;
}

/* libyaml's marks count characters. */
static const char *character_at(const char *string, size_t index) {
    for (; *string; string++)
        if ((*string & 0xC0) != 0x80 && !index--)
            break;
    return string;
}

static bool next_event(yaml_parser_t *parser, yaml_event_t *event) {
    yaml_event_delete(event);
    return yaml_parser_parse(parser, event);
}

static bool read_list(vary *sweep, const char *values, error *err) {
    const char *list = arena_format(&sweep->strings, "[%s]", values);
    yaml_parser_t parser;
    yaml_event_t event = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)list, strlen(list));
    bool ok = true;
    while (ok && event.type != YAML_SEQUENCE_START_EVENT)
        ok = next_event(&parser, &event);
    while (ok && (ok = next_event(&parser, &event)) && !is_end(&event)) {
        const char *start = character_at(list, event.start_mark.index);
        ok = !json_array_append_new(sweep->at, read_value(&parser, &event, 1));
        const char *end = ok ? character_at(list, event.end_mark.index) : start;
        LIST_ADD(sweep->values, arena_copy(&sweep->strings, start, (size_t)(end - start)));
    }
    ok = ok && !*character_at(list, event.end_mark.index);
    if (!ok)
        error_write_at(err, option, "cannot read the values '%s'%s%s; write them as in 1,2,3 or [0,1],[1,0]", values,
                       parser.problem ? ": " : "", parser.problem ? parser.problem : "");
    yaml_event_delete(&event);
    yaml_parser_delete(&parser);
    return ok;
}

/* A path such as ../a.glsl has two dots too, but no number before them. */
static bool is_range(vary *sweep, const char *values, double *from) {
    const char *dots = strstr(values, "..");
    return dots && read_number(arena_copy(&sweep->strings, values, (size_t)(dots - values)), from);
}

static bool read_range(vary *sweep, const char *values, double from, bool log, error *err) {
    const char *second = strstr(values, "..") + 2;
    char *end;
    double to = strtod(second, &end);
    long count = end != second && *end == ':' ? strtol(end + 1, &end, 10) : 0;
    if (*end || !isfinite(to) || count < 2 || count > VARY_MOST_VALUES)
        return error_at(err, option, "cannot read the range '%s'; write FROM..TO:N, with N from 2 to %d", values,
                        VARY_MOST_VALUES);
    if (log && !(from > 0 && to > 0))
        return error_at(err, option, "with --log, both ends of '%s' must be above zero", values);
    for (long i = 0; i < count; i++) {
        double ahead = (double)i / (double)(count - 1), behind = (double)(count - 1 - i) / (double)(count - 1);
        double value = log ? pow(from, behind) * pow(to, ahead) : from * behind + to * ahead;
        if (!log && fabs(value) < 1e-14 * fmin(fabs(from), fabs(to)))
            value = 0;
        bool is_an_end = i == 0 || i == count - 1;
        const char *digits = arena_format(&sweep->strings, "%.*g", log && !is_an_end ? 6 : 12, value);
        LIST_ADD(sweep->values, digits);
        json_array_append_new(sweep->at, scalar_to_json(digits, true));
    }
    return true;
}

static bool choose_axis(vary *sweep, bool log, error *err) {
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < json_array_size(sweep->at); i++) {
        least = fmin(least, json_number_value(json_array_get(sweep->at, i)));
        most = fmax(most, json_number_value(json_array_get(sweep->at, i)));
    }
    sweep->log_axis = least > 0 && (log || most >= 99.9 * least);
    return !log || least > 0 || error_at(err, option, "with --log, every value must be a number above zero");
}

static bool read_keys(vary *sweep, error *err) {
    char *rest = arena_format(&sweep->strings, "%s", sweep->key);
    for (const char *key; (key = strsep(&rest, ","));) {
        if (!*key)
            return error_at(err, option, "a key is missing before '='; write KEY=V1,V2,...");
        LIST_ADD(sweep->keys, key);
    }
    return true;
}

bool vary_parse(vary *sweep, const char *argument, bool log, error *err) {
    *sweep = (vary){.at = json_array()};
    const char *equals = strchr(argument, '=');
    if (!equals)
        return error_at(err, option, "'%s' has no values; write KEY=V1,V2,... or KEY=FROM..TO:N", argument);
    sweep->key = arena_copy(&sweep->strings, argument, (size_t)(equals - argument));
    if (!read_keys(sweep, err))
        return false;
    double from;
    if (is_range(sweep, equals + 1, &from)) {
        sweep->log_axis = log;
        return read_range(sweep, equals + 1, from, log, err);
    }
    if (!read_list(sweep, equals + 1, err))
        return false;
    if (!sweep->values.count || sweep->values.count > VARY_MOST_VALUES)
        return error_at(err, option, "there are %zu values; give from 1 to %d", sweep->values.count, VARY_MOST_VALUES);
    return choose_axis(sweep, log, err);
}

void vary_free(vary *sweep) {
    free(sweep->keys.items);
    free(sweep->values.items);
    json_decref(sweep->at);
    arena_free(&sweep->strings);
}
