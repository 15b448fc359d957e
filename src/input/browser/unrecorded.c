#include "input/browser/unrecorded.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"
#include "input/browser/scripts.h"

enum { GL_TRIANGLES = 4 };

static void hold_new_targets(devtools *tools, const char *session) {
    devtools_send(tools, session, "Target.setAutoAttach",
                  json_pack("{sb sb sb}", "autoAttach", true, "waitForDebuggerOnStart", true, "flatten", true));
}

static void listen_to(devtools *tools, const char *session) {
    devtools_send(tools, session, "Runtime.addBinding", json_pack("{ss}", "name", "__normaReport"));
    hold_new_targets(tools, session);
}

void unrecorded_watch(unrecorded_parts *parts, devtools *tools, const char *session, const char *target) {
    parts->own_target = target;
    listen_to(tools, session);
    hold_new_targets(tools, NULL);
}

static void add_script(devtools *tools, const char *session, const char *type) {
    const bool is_worker = strstr(type, "worker"), is_frame = !strcmp(type, "iframe");
    if (!is_worker && !is_frame && strcmp(type, "page") != 0)
        return;
    char *script = scripts_for_unrecorded(is_worker ? "worker" : is_frame ? "frame" : "window");
    devtools_send(tools, session, "Runtime.enable", NULL);
    listen_to(tools, session);
    if (is_worker) {
        devtools_send(tools, session, "Runtime.evaluate", json_pack("{ss}", "expression", script));
    } else {
        devtools_send(tools, session, "Page.enable", NULL);
        devtools_send(tools, session, "Network.enable", json_pack("{si}", "maxTotalBufferSize", 0));
        devtools_send(tools, session, "Page.addScriptToEvaluateOnNewDocument",
                      json_pack("{ss sb}", "source", script, "runImmediately", true));
    }
    free(script);
}

void unrecorded_hear(unrecorded_parts *parts, devtools *tools, const char *method, const json_t *params) {
    if (!strcmp(method, "Runtime.bindingCalled")) {
        const char *place = json_get_text(params, "payload");
        parts->worker |= !strcmp(place, "worker");
        parts->window |= !strcmp(place, "window");
        parts->frame |= !strcmp(place, "frame");
        parts->flat_canvas |= !strcmp(place, "flat");
    } else if (!strcmp(method, "Target.attachedToTarget") && parts->own_target) {
        const json_t *target = json_object_get(params, "targetInfo");
        const char *session = json_get_text(params, "sessionId");
        if (strcmp(json_get_text(target, "targetId"), parts->own_target) != 0)
            add_script(tools, session, json_get_text(target, "type"));
        devtools_send(tools, session, "Runtime.runIfWaitingForDebugger", NULL);
    }
}

static void add_draw(json_t *draws, const char *label, json_t *why) {
    json_array_append_new(draws, json_pack("{si ss so}", "mode", GL_TRIANGLES, "label", label, "unread", why));
}

void unrecorded_add_draws(const unrecorded_parts *parts, const json_t *progress, const char *overdue, json_t *draws) {
    const bool gave_canvas_away = json_is_true(json_object_get(progress, "gaveCanvasAway"));
    /* A worker keeps its own time, and may not have started to draw yet. */
    if (parts->worker || (gave_canvas_away && !parts->flat_canvas))
        add_draw(draws, "worker", json_text("a worker draws on a canvas; let the page's own thread draw it"));
    if (parts->window)
        add_draw(draws, "window", json_text("the page draws in another window; run that window's page by itself"));
    if (parts->frame)
        add_draw(draws, "frame", json_text("a frame of another origin draws; run that frame's page by itself"));
    if (overdue || json_is_true(json_object_get(progress, "stillDecoding")))
        add_draw(draws, "loading",
                 json_format("the page was still loading %s, which may hold more to draw",
                             overdue ? overdue : "or decoding something"));
    if (parts->too_large)
        add_draw(draws, "file",
                 json_format("the page asked for %s, which is past the limit of %d MiB for a file that norma serves; "
                             "serve the page yourself, and give its URL",
                             parts->too_large, LIMIT_SERVED_BYTES >> 20));
}
