#include "support.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/workers.h"

typedef enum { ANSWERS, ABORTS, HANGS, RUNS_OUT, IS_KILLED, EXITS, REFUSES, SAYS_MUCH, FATE_COUNT } fate;

enum { LONG_ANSWER = 300000 };

typedef struct {
    json_t *answers[FATE_COUNT];
    error errors[FATE_COUNT];
    bool tidied[FATE_COUNT];
} outcomes;

static json_t *meet_fate(void *context, size_t job, error *err) {
    (void)context;
    switch ((fate)job) {
    case ABORTS: abort();
    case HANGS: pause(); break;
    case RUNS_OUT: _Exit(MEMORY_EXIT_STATUS);
    case IS_KILLED: raise(SIGKILL); break;
    case EXITS: _Exit(0);
    case REFUSES: error_write(err, ERR_MACHINE, "no GL"); break;
    case SAYS_MUCH: return json_format("%*s", LONG_ANSWER, "");
    default: return json_integer(42);
    }
    return NULL;
}

static const char *blame(void *context, size_t job) {
    (void)context, (void)job;
    return "sea.yaml";
}

static void record(void *context, size_t job, json_t *answer, const error *err) {
    outcomes *seen = context;
    seen->answers[job] = answer;
    seen->errors[job] = *err;
}

static void note_tidying(void *context, size_t job, pid_t worker) {
    (void)worker;
    ((outcomes *)context)->tidied[job] = true;
}

static void a_worker_that_dies_costs_only_its_own_job(void **state) {
    (void)state;
    static outcomes seen;
    workers_run(&(workload){FATE_COUNT, 3, 3, &seen, meet_fate, blame, record, note_tidying, NULL});
    assert_int_equal(json_integer_value(seen.answers[ANSWERS]), 42);
    assert_int_equal(json_string_length(seen.answers[SAYS_MUCH]), LONG_ANSWER);
    const char *reasons[] = {
        [ABORTS] = "crashed",       [HANGS] = "timed out after 3 s", [RUNS_OUT] = "ran out of memory",
        [IS_KILLED] = "was killed", [EXITS] = "ended early",         [REFUSES] = "no GL"};
    for (fate job = ABORTS; job <= REFUSES; job++) {
        assert_null(seen.answers[job]);
        assert_contains(seen.errors[job].reason, reasons[job]);
        assert_string_equal(seen.errors[job].file, job == REFUSES ? "" : "sea.yaml");
        assert_int_equal(seen.errors[job].kind, job == REFUSES ? ERR_MACHINE : ERR_INPUT);
        assert_int_equal(seen.tidied[job], job < EXITS);
    }
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    json_decref(seen.answers[ANSWERS]);
    json_decref(seen.answers[SAYS_MUCH]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_worker_that_dies_costs_only_its_own_job)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
