/* load read|pose FILE  Reads a model as an audit does, or poses it and completes it as a draw does, and nothing else.
 */
#include <stdio.h>
#include <string.h>

#include "geometry/model/import.h"

int main(int count, char **arguments) {
    if (count != 3)
        return 2;
    memory_prepare_process();
    error err;
    const void *loaded;
    if (!strcmp(arguments[1], "read"))
        loaded = model_read(arguments[2], (location){0}, &err);
    else
        loaded = mesh_load(&(mesh_request){.path = arguments[2], .with_streams = true}, NULL, &err);
    if (!loaded)
        fprintf(stderr, "%s\n", error_describe(&err).text);
    return !loaded;
}
