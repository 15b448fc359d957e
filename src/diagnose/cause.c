#include "diagnose/cause.h"

#include <string.h>

#define CAUSE_ID(id, name, message, fix) name,
#define CAUSE_MESSAGE(id, name, message, fix) (message),
#define CAUSE_FIX(id, name, message, fix) (fix),

const char *const cause_ids[CAUSE_COUNT] = {CAUSES(CAUSE_ID)};

json_t *cause_to_json(cause id, double residual, const char *message, const char *fix) {
    static const char *const messages[] = {CAUSES(CAUSE_MESSAGE)}, *const fixes[] = {CAUSES(CAUSE_FIX)};
    return json_pack("{ss so ss ss}", "id", cause_ids[id], "residual", json_figure(residual), "message",
                     message ? message : messages[id], "fix", fix ? fix : fixes[id]);
}

void cause_reword_for_shader(json_t *entry) {
    if (strstr(json_get_text(entry, "fix"), "displace()"))
        json_object_set_new(entry, "fix",
                            json_string("Compute the normal from the surface that main() draws; `norma derive` writes "
                                        "that function for this shader."));
}
