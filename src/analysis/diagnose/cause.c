#include "analysis/diagnose/cause.h"

#include <math.h>
#include <stdlib.h>

#define CAUSE_ID(id, name, message, fix) name,
#define CAUSE_MESSAGE(id, name, message, fix) (message),
#define CAUSE_FIX(id, name, message, fix) (fix),

const char *const cause_ids[CAUSE_COUNT] = {CAUSES(CAUSE_ID)};

cause cause_of(cause_id id) { return cause_in_words(id, NULL, NULL); }

cause cause_in_words(cause_id id, const char *message, const char *fix) {
    static const char *const usual_messages[] = {CAUSES(CAUSE_MESSAGE)}, *const usual_fixes[] = {CAUSES(CAUSE_FIX)};
    return (cause){.id = id,
                   .message = message ? message : usual_messages[id],
                   .fix = fix ? fix : usual_fixes[id],
                   .residual = NAN,
                   .factor = NAN,
                   .step = NAN};
}

void explanation_take(explanation *into, explanation *from) {
    for (size_t i = 0; i < from->causes.count; i++)
        LIST_ADD(into->causes, from->causes.items[i]);
    messages_add_all(&into->notes, &from->notes);
    arena_adopt(&into->pool, &from->pool);
    explanation_free(from);
}

void explanation_free(explanation *said) {
    free(said->causes.items);
    messages_free(&said->notes);
    arena_free(&said->pool);
    *said = (explanation){0};
}
