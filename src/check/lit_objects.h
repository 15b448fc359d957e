/* A scene's objects whose fragment shaders light with their normals, and do not write them out as a colour. Each is
 * bound as a captured call is, by its roles, and is judged by the same code. */
#pragma once

#include "check/mend_call.h"
#include "draw/roles/call_of_draw.h"

/* A whole object or one of its parts, as a call. */
typedef struct {
    call_of_draw *made;
    roles *found;
    const char *name; /* the object's */
    bool lights;
} object_call;

/* Start it zeroed. */
typedef struct {
    const draw **draws; /* all of the frame's, with new bindings for those that light */
    LIST(lit_part) parts;
    LIST(object_call) calls;
    LIST(image *) baked;
    known_maps maps;
    arena pool;
} lit_objects;

/* The frame must have been traced. `like` has the GL context and the standard to judge by. It borrows `given`, the
 * draws that the frame was made of, but not the frame. */
bool lit_objects_find(lit_objects *out, evaluated_frame *frame, const draw *const *given,
                      const call_check_request *like, error *err);

/* If the result's last variant has a cause in such an object, gives it suspects, and perhaps a patch. */
bool lit_objects_mend(lit_objects *all, const call_check_request *like, call_mend_request how, check_result *result,
                      error *err);
void lit_objects_free(lit_objects *all);
