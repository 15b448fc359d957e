/* A list of sentences for the user, such as a result's notes or its warnings. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* It owns its strings. Start it zeroed. */
typedef LIST(char *) messages;

/* A sentence that the list has already is not added again. A NULL list is for a caller who has no use for them. */
PRINTF_LIKE(2) void messages_add(messages *list, const char *format, ...);
void messages_add_all(messages *list, const messages *others);
void messages_free(messages *list);

/* A new array of strings. */
json_t *messages_to_json(const messages *list);
