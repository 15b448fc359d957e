#include "input/browser/other_targets.h"

#include <stdlib.h>
#include <string.h>

#include "input/browser/scripts.h"

static void hold_new_targets(devtools *tools, const char *session) {
    devtools_send(tools, session, "Target.setAutoAttach",
                  json_pack("{sb sb sb}", "autoAttach", true, "waitForDebuggerOnStart", true, "flatten", true));
}

static void listen_to(devtools *tools, const char *session) {
    devtools_send(tools, session, "Runtime.addBinding", json_pack("{ss}", "name", "__normaReport"));
    hold_new_targets(tools, session);
}

void other_targets_watch(other_targets *others, devtools *tools, const char *session, const char *target) {
    *others = (other_targets){session, target, json_object(), json_object()};
    listen_to(tools, session);
    hold_new_targets(tools, NULL);
}

static char *script_for(const char *type, bool is_pages_own) {
    if (!strcmp(type, "worker") && is_pages_own)
        return scripts_join("worker.js", "recordWorker('fixTime')");
    if (strstr(type, "worker"))
        return scripts_join("unrecorded.js", "reportDrawing('worker')");
    if (!strcmp(type, "iframe"))
        return scripts_join("unrecorded.js", "reportDrawing('frame')");
    return !strcmp(type, "page") ? scripts_join("unrecorded.js", "reportDrawing('window')") : NULL;
}

/* A worker that is held at its start still lacks timers and much else, so its script waits for its first statement. */
static void pause_at_first_statement(other_targets *others, devtools *tools, const char *session, const char *script) {
    json_object_set_new(others->worker_scripts, session, json_string(script));
    devtools_send(tools, session, "Debugger.enable", NULL);
    devtools_send(tools, session, "Debugger.setInstrumentationBreakpoint",
                  json_pack("{ss}", "instrumentation", "beforeScriptExecution"));
}

static void resume_worker(other_targets *others, devtools *tools, const char *session) {
    json_t *script = json_object_get(others->worker_scripts, session);
    if (script)
        devtools_send(tools, session, "Runtime.evaluate", json_pack("{sO}", "expression", script));
    devtools_send(tools, session, "Debugger.disable", NULL);
    json_object_del(others->worker_scripts, session);
}

static void add_script(other_targets *others, devtools *tools, const char *session, const char *type,
                       bool is_pages_own) {
    char *script = script_for(type, is_pages_own);
    if (!script)
        return;
    devtools_send(tools, session, "Runtime.enable", NULL);
    listen_to(tools, session);
    devtools_send(tools, session, "Network.enable", json_pack("{si}", "maxTotalBufferSize", 0));
    if (strstr(type, "worker")) {
        pause_at_first_statement(others, tools, session, script);
    } else {
        devtools_send(tools, session, "Page.enable", NULL);
        devtools_send(tools, session, "Page.addScriptToEvaluateOnNewDocument",
                      json_pack("{ss sb}", "source", script, "runImmediately", true));
    }
    free(script);
}

void other_targets_hear(other_targets *others, devtools *tools, const char *session, const char *method,
                        const json_t *params) {
    if (!strcmp(method, "Runtime.bindingCalled")) {
        const char *what = json_get_text(params, "payload");
        const json_int_t count = json_integer_value(json_object_get(others->reports, what));
        json_object_set_new(others->reports, what, json_integer(count + 1));
    } else if (!strcmp(method, "Debugger.paused")) {
        resume_worker(others, tools, session);
    } else if (!strcmp(method, "Target.attachedToTarget") && others->own_target) {
        const json_t *target = json_object_get(params, "targetInfo");
        const char *attached = json_get_text(params, "sessionId");
        if (strcmp(json_get_text(target, "targetId"), others->own_target) != 0)
            add_script(others, tools, attached, json_get_text(target, "type"), !strcmp(session, others->own_session));
        devtools_send(tools, attached, "Runtime.runIfWaitingForDebugger", NULL);
    }
}

void other_targets_free(other_targets *others) {
    json_decref(others->reports);
    json_decref(others->worker_scripts);
}
