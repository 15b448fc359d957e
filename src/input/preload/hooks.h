/* The GL, GLX and EGL functions that this library stands in for. Each does its part, and then calls the driver's. */
#pragma once

typedef struct {
    const char *name;
    void *function;
} hook;

/* Each ends with a NULL name. */
extern const hook gl_hooks[], window_hooks[];

/* The function of the row that has that name, with or without a vendor's ending; or NULL. */
void *hooks_find(const hook *table, const char *name);

/* Ours for that name if there is one, and otherwise `real`. */
void *hooks_substitute(const char *name, void *real);
