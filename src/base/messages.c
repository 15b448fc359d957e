#include "base/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void messages_add(messages *list, const char *format, ...) {
    if (!list)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *sentence = string_format_list(format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < list->count; i++) {
        if (!strcmp(list->items[i], sentence)) {
            free(sentence);
            return;
        }
    }
    LIST_ADD(*list, sentence);
}

void messages_add_all(messages *list, const messages *others) {
    for (size_t i = 0; i < others->count; i++)
        messages_add(list, "%s", others->items[i]);
}

void messages_free(messages *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free((void *)list->items);
    *list = (messages){0};
}

json_t *messages_to_json(const messages *list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_text(list->items[i]));
    return array;
}
