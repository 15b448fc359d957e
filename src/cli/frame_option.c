#include "cli/frame_option.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { LATEST_FRAME = 100000 };

static long read_frame_number(const char **at) {
    size_t digits = strspn(*at, "0123456789");
    long number = digits ? strtol(*at, NULL, 10) : 0;
    *at += digits;
    return number <= LATEST_FRAME ? number : 0;
}

bool frame_option_parse(const char *given, frame_list *frames, error *err) {
    bool *wanted = NEW(bool, LATEST_FRAME + 1), ok = true;
    for (const char *at = given; ok && at; at = *at ? at + 1 + strspn(at + 1, " ") : NULL) {
        long first = read_frame_number(&at), last = first;
        size_t dots = string_starts_with(at, "..") ? 2 : *at == '-';
        at += dots;
        if (dots)
            last = read_frame_number(&at);
        ok = (first && last >= first && (!*at || *at == ',')) ||
             error_in(err, "--frame", "'%s' is not N, a list N,M or a range N..M of frames from 1 to %d", given,
                      LATEST_FRAME);
        while (ok && first <= last)
            wanted[first++] = true;
    }
    for (int number = 1; ok && number <= LATEST_FRAME; number++) {
        if (wanted[number] && frames->count == LIMIT_CAPTURE_FRAMES)
            ok = error_in(err, "--frame", "'%s' is more than the limit of %d frames", given, LIMIT_CAPTURE_FRAMES);
        else if (wanted[number])
            frames->numbers[frames->count++] = number;
    }
    free(wanted);
    return ok;
}
