#include "mend/subject.h"

#include <stdlib.h>

subject subject_of(const draw *d) {
    subject made = {.thawed = true};
    const program *programs[STAGE_COUNT] = {[STAGE_VERTEX] = d->vertex, [STAGE_FRAGMENT] = d->fragment};
    for (shader_stage stage = STAGE_VERTEX; stage <= STAGE_FRAGMENT && programs[stage]; stage++) {
        outline *o = outline_create(&programs[stage]->source, stage);
        size_t count = o->clauses.count;
        made.stages[stage] =
            (subject_stage){o, NULL, made.site_count, NEW(bool, count), NEW(bool, count), NEW(watch_depth, count)};
        made.site_count += o->sites.count;
    }
    return made;
}

void subject_free(subject *s) {
    for (subject_stage *each = s->stages; each < s->stages + STAGE_COUNT; each++) {
        program_destroy(each->watched);
        outline_destroy(each->outline);
        free(each->feeds_normal);
        free(each->feeds_position);
        free(each->depths);
    }
}

bool subject_watch(subject *s) {
    for (shader_stage stage = STAGE_VERTEX; stage <= STAGE_FRAGMENT && s->stages[stage].outline; stage++) {
        subject_stage *own = &s->stages[stage];
        program_destroy(own->watched);
        own->watched = instrument(own->outline, stage, own->depths, s->thawed);
        if (!own->watched && s->thawed) {
            s->thawed = false;
            own->watched = instrument(own->outline, stage, own->depths, false);
        }
        if (!own->watched)
            return false;
    }
    return true;
}
