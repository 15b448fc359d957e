/* Names a captured draw so that it keeps its name when other draws come and go.
 *
 * It is its label, such as "rock", if no other lit draw has that. Otherwise the mark of its mesh follows, as in
 * "rock.3fa2c1", and if others share that too, the mark of its values: "rock.3fa2c1.90be17". A draw with no label
 * always has the first mark. Draws into a texture, such as a reflection's, take no name away from one on the screen. */
#pragma once

#include "input/capture/draw_list.h"

typedef struct {
    const char *whole;
    const char *lasting; /* without the mark of its values, which changes as it or the camera moves */
} draw_name;

/* `has_result` says whether the draw at a place in the list is lit. It is asked about as few as will do. */
draw_name draw_name_of(const draw_list *draws, size_t place, bool (*has_result)(void *context, size_t place),
                       void *context, arena *pool);
