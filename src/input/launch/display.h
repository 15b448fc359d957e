/* An X server with no screen, for a machine that has no display. */
#pragma once

#include "base/error.h"
#include "input/launch/child.h"

/* Start it zeroed. */
typedef struct {
    child server;
    int authority;         /* a descriptor of the file with its key */
    char variables[2][64]; /* DISPLAY and XAUTHORITY, as NAME=VALUE */
} virtual_display;

bool display_is_missing(void);

/* Failure is an ERR_MACHINE. Call display_stop either way. */
bool display_start(virtual_display *display, double deadline, error *err);
void display_stop(virtual_display *display);
