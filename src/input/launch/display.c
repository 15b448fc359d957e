#include "input/launch/display.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

static bool is_set(const char *name) {
    const char *value = getenv(name);
    return value && *value;
}

bool display_is_missing(void) { return !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY"); }

/* Without a key, any user of the machine could connect. This is one Xauthority record, for any host and display. */
static int make_authority(void) {
    enum { KEY_BYTES = 16 };
    static const char head[] = "\xFF\xFF\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10";
    char record[sizeof head - 1 + KEY_BYTES];
    memcpy(record, head, sizeof head - 1);
    int file = memfd_create("Xauthority", MFD_CLOEXEC);
    if (getentropy(record + sizeof head - 1, KEY_BYTES) || write(file, record, sizeof record) != sizeof record) {
        close(file);
        return -1;
    }
    return file;
}

/* The server writes the number that it found free, and a newline, once it is ready. */
static bool await_number(virtual_display *display, int pipe, double deadline, error *err) {
    char number[16] = "";
    size_t length = 0;
    child_event event = CHILD_READY;
    for (ssize_t got = 1; got > 0 && !strchr(number, '\n'); length += got > 0 ? (size_t)got : 0) {
        event = child_wait(&display->server, &(struct pollfd){.fd = pipe, .events = POLLIN}, 1, deadline);
        got = event == CHILD_READY ? read(pipe, number + length, sizeof number - 1 - length) : 0;
    }
    if (!strchr(number, '\n'))
        return error_set(err, ERR_MACHINE, "there is no display, and Xvfb %s",
                         event == CHILD_TIMED_OUT ? "did not start in time; raise --timeout"
                                                  : "would not start; run 'Xvfb -displayfd 1' to see why");
    snprintf(display->variables[0], sizeof *display->variables, "DISPLAY=:%ld", strtol(number, NULL, 10));
    return true;
}

bool display_start(virtual_display *display, double deadline, error *err) {
    int ends[2];
    display->authority = make_authority();
    if (display->authority < 0 || pipe2(ends, O_CLOEXEC))
        return error_set(err, ERR_MACHINE, "cannot start Xvfb: %s", strerror(errno));
    child_path authority = child_path_to(display->authority);
    snprintf(display->variables[1], sizeof *display->variables, "XAUTHORITY=%s", authority.text);
    char *argv[] = {"Xvfb", "-displayfd", "3",     "-screen",      "0", "1920x1080x24", "-nolisten",
                    "tcp",  "-noreset",   "-auth", authority.text, NULL};
    int failure = child_start(&display->server, &(child_request){.argv = argv, .descriptors = {[3] = ends[1]}});
    close(ends[1]);
    if (failure == ENOENT)
        error_write(err, ERR_MACHINE, "there is no display, and no Xvfb to stand in for one; install xvfb");
    else if (failure)
        error_write(err, ERR_MACHINE, "cannot start Xvfb: %s", strerror(failure));
    bool ok = !failure && await_number(display, ends[0], deadline, err);
    close(ends[0]);
    return ok;
}

void display_stop(virtual_display *display) {
    child_stop(&display->server);
    if (display->authority > 0)
        close(display->authority);
}
