/* Putting the hooks in the program's way. One that links to GL gets them from the dynamic linker. GLFW, SDL and GL's
 * loaders open the library themselves and ask it by handle, so dlsym is hooked too. */
#include "input/preload/hooks.h"

#include <dlfcn.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "input/preload/driver.h"
#include "input/preload/status_pipe.h"

static bool is_spelling_of(const char *name, const char *core_name) {
    static const char *const vendors[] = {"", "ARB", "EXT", "OES", "KHR", "NV", "AMD", "ANGLE"};
    for (size_t i = 0; string_starts_with(name, core_name) && i < COUNT_OF(vendors); i++)
        if (!strcmp(name + strlen(core_name), vendors[i]))
            return true;
    return false;
}

void *hooks_find(const hook *table, const char *name) {
    for (const hook *row = table; row->name; row++)
        if (is_spelling_of(name, row->name))
            return row->function;
    return NULL;
}

static void *hook_named(const char *name) {
    return hooks_find(name[1] == 'l' && name[2] != 'X' ? gl_hooks : window_hooks, name);
}

void *hooks_substitute(const char *name, void *real) {
    void *ours = real && *name ? hook_named(name) : NULL;
    return ours ? ours : real;
}

static void *find_hooked(void *handle, const char *name) {
    /* The whole program's scope always has ours, even where there is no GL behind it. */
    void *found = driver_dlsym()(handle, name);
    if (found && found == hook_named(name))
        return driver_symbol(name) ? hooks_substitute(name, found) : NULL;
    bool from_driver = found && driver_exports(name, found);
    /* Callers may look at dlerror even after success, and the search among GL's libraries has set it. */
    if (found)
        dlerror();
    return from_driver ? hooks_substitute(name, found) : found;
}

/* The real dlsym looks at its return address to see whose RTLD_NEXT is meant, so it must be reached by a jump: this
 * library is always optimised. Sanitizers call it before they are set up, hence no library calls on their path. */
EXPORTED void *dlsym(void *restrict handle, const char *restrict name) {
    if (handle != RTLD_NEXT) {
        if (name[0] == 'v' && name[1] == 'k')
            status_pipe_send(PRELOAD_VULKAN);
        else if ((name[0] == 'g' || name[0] == 'e') && hook_named(name))
            return find_hooked(handle, name);
    }
    return driver_dlsym()(handle, name);
}

__attribute__((constructor)) static void announce(void) {
    status_pipe_send(PRELOAD_LOADED);
    if (dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_NOLOAD))
        status_pipe_send(PRELOAD_VULKAN);
    dlerror();
}
