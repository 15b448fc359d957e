#include "base/embedded.h"

#include <string.h>

const char *embedded_text(const char *name) {
    for (const embedded_file *file = embedded_files; file->name; file++)
        if (!strcmp(file->name, name))
            return file->bytes;
    return NULL;
}
