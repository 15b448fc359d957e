/* Each job is forked with a pipe, and writes one JSON reply to it. The parent polls all pipes and a signalfd, until a
 * worker ends, its deadline passes or an interrupt comes. A worker that dies or is killed becomes an error of its own
 * job, and the next job takes its place. */
#include "cli/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/interrupt.h"
#include "input/launch/child.h"

typedef struct {
    pid_t pid; /* 0 while the place is free */
    int pipe;
    size_t job;
    double deadline;
    text received;
} worker;

typedef struct {
    const workload *load;
    worker *places;
    struct pollfd *watched; /* each place's pipe, then the interrupts */
    size_t place_count, started, running;
} pool;

/* Defined only in a build with AddressSanitizer, whose own check at exit _exit would skip. */
extern void leak_check(void) __asm__("__lsan_do_leak_check") __attribute__((weak));

/* The worker's whole life. Interrupts stay held in it: its parent decides when it dies. */
static _Noreturn void serve(const workload *load, size_t job, pid_t parent, int pipe) {
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
        _exit(EXIT_FAILURE);
    /* Whatever a driver or importer prints must stay out of the report on standard output. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    memory_prepare_process();
    error err = {0};
    json_t *answer = load->work(load->context, job, &err);
    json_t *reply = answer ? json_pack("{so}", "answer", answer) : json_from_error(&err);
    char *bytes = json_dumps(reply, JSON_COMPACT);
    bool sent = bytes && dprintf(pipe, "%s", bytes) >= 0;
    free(bytes);
    json_decref(reply);
    if (leak_check)
        leak_check();
    /* Unloading GL in good order would take longer than many a whole job. */
    _exit(sent ? EXIT_SUCCESS : EXIT_FAILURE);
}

/* No worker is heard meanwhile, so that time does not count against any. */
static bool prepare(pool *workers, size_t job) {
    const workload *load = workers->load;
    const double begun = child_now();
    error err = {0};
    const bool ok = !load->prepare || load->prepare(load->context, job, &err);
    for (size_t i = 0; i < workers->place_count; i++)
        workers->places[i].deadline += child_now() - begun;
    if (!ok && !interrupt_is_pending())
        load->finish(load->context, job, NULL, &err);
    return ok;
}

static void start(pool *workers, worker *place) {
    const workload *load = workers->load;
    size_t job = workers->started++;
    if (!prepare(workers, job))
        return;
    int ends[2] = {-1, -1};
    pid_t parent = getpid(), pid = pipe2(ends, O_CLOEXEC) ? -1 : fork();
    if (!pid) {
        close(ends[0]);
        serve(load, job, parent, ends[1]);
    }
    if (pid < 0) {
        error err;
        error_write(&err, ERR_MACHINE, "cannot start a worker process: %s; try a lower --jobs", strerror(errno));
        load->finish(load->context, job, NULL, &err);
        close(ends[0]);
    } else {
        double deadline = load->timeout > 0 ? child_now() + load->timeout : (double)INFINITY;
        *place = (worker){.pid = pid, .pipe = ends[0], .job = job, .deadline = deadline};
        workers->running++;
    }
    close(ends[1]);
}

/* Waits for the worker to end, and frees its place. Returns its wait status. */
static int reap(pool *workers, worker *place) {
    int status = 0;
    waitpid(place->pid, &status, 0);
    if (status && workers->load->tidy)
        workers->load->tidy(workers->load->context, place->job, place->pid);
    close(place->pipe);
    free(place->received.chars);
    *place = (worker){0};
    workers->running--;
    return status;
}

static void explain_death(int status, const char *file, error *err) {
    location at = {.file = file};
    if (WIFEXITED(status) && WEXITSTATUS(status) == MEMORY_EXIT_STATUS)
        error_write_at(err, at, "ran out of memory; use fewer vertices or pixels, or a lower --jobs");
    else if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        error_write_at(err, at,
                       "was killed, most likely for lack of memory; use fewer vertices or pixels, or a lower "
                       "--jobs");
    else if (WIFSIGNALED(status))
        error_write_at(err, at, "crashed its worker (%s); the file may be damaged, or norma or a library has a bug",
                       strsignal(WTERMSIG(status)));
    else
        error_write_at(err, at, "its worker ended early, with status %d; standard error may say why",
                       WEXITSTATUS(status));
}

static void collect(pool *workers, worker *place) {
    const workload *load = workers->load;
    size_t job = place->job;
    json_t *reply = json_loads(text_string(&place->received), JSON_ALLOW_NUL, NULL), *answer = NULL;
    int status = reap(workers, place);
    error err = {0};
    if (status || !reply) {
        explain_death(status, load->blamed(load->context, job), &err);
    } else if (!(answer = json_incref(json_object_get(reply, "answer")))) {
        err = json_to_error(reply);
    }
    json_decref(reply);
    load->finish(load->context, job, answer, &err);
}

static void receive(pool *workers, worker *place) {
    char chunk[1 << 16];
    ssize_t got = read(place->pipe, chunk, sizeof chunk);
    if (got > 0)
        text_add_bytes(&place->received, chunk, (size_t)got);
    else
        collect(workers, place);
}

static void time_out(pool *workers, worker *place) {
    const workload *load = workers->load;
    size_t job = place->job;
    kill(place->pid, SIGKILL);
    reap(workers, place);
    error err;
    error_write_at(&err, (location){.file = load->blamed(load->context, job)},
                   "timed out after %g s; raise --timeout, or use fewer vertices or pixels", load->timeout);
    load->finish(load->context, job, NULL, &err);
}

/* Sleeps until a worker speaks, a deadline passes or an interrupt comes; false for the last. */
static bool attend(pool *workers) {
    double soonest = INFINITY;
    for (size_t i = 0; i < workers->place_count; i++) {
        const worker *place = &workers->places[i];
        workers->watched[i] = (struct pollfd){.fd = place->pid ? place->pipe : -1, .events = POLLIN};
        if (place->pid)
            soonest = fmin(soonest, place->deadline);
    }
    poll(workers->watched, workers->place_count + 1, (int)fmin(fmax(ceil(1000 * (soonest - child_now())), 0), INT_MAX));
    if (workers->watched[workers->place_count].revents)
        return false;
    for (size_t i = 0; i < workers->place_count; i++) {
        worker *place = &workers->places[i];
        if (workers->watched[i].revents)
            receive(workers, place);
        else if (place->pid && child_now() >= place->deadline)
            time_out(workers, place);
    }
    return true;
}

static void fill_places(pool *workers) {
    for (size_t i = 0; i < workers->place_count; i++)
        while (!workers->places[i].pid && workers->started < workers->load->count && !interrupt_is_pending())
            start(workers, &workers->places[i]);
}

void workers_run(const workload *load) {
    size_t cores = (size_t)parallel_cores(), wanted = load->most_at_once ? (size_t)load->most_at_once : cores;
    pool workers = {.load = load, .place_count = wanted < load->count ? wanted : load->count};
    if (!workers.place_count)
        return;
    parallel_limit_cores((int)((cores + workers.place_count - 1) / workers.place_count));
    workers.places = NEW(worker, workers.place_count);
    workers.watched = NEW(struct pollfd, workers.place_count + 1);
    /* Whoever started us may have had children's statuses thrown away. */
    signal(SIGCHLD, SIG_DFL);
    sigset_t held = interrupt_hold();
    int interrupts = signalfd(-1, &held, SFD_CLOEXEC);
    workers.watched[workers.place_count] = (struct pollfd){.fd = interrupts, .events = POLLIN};
    do
        fill_places(&workers);
    while (workers.running && attend(&workers));
    for (worker *place = workers.places; place < workers.places + workers.place_count; place++) {
        if (place->pid) {
            kill(place->pid, SIGKILL);
            reap(&workers, place);
        }
    }
    close(interrupts);
    free(workers.watched);
    free(workers.places);
    interrupt_release(&held);
}

typedef struct {
    json_t *(*work)(const void *argument, error *err);
    const void *argument;
    const char *blamed;
    json_t *answer;
    error *err;
} single_job;

static json_t *single_work(void *context, size_t job, error *err) {
    (void)job;
    const single_job *single = context;
    return single->work(single->argument, err);
}

static const char *single_blamed(void *context, size_t job) {
    (void)job;
    return ((const single_job *)context)->blamed;
}

static void single_finish(void *context, size_t job, json_t *answer, const error *err) {
    (void)job;
    single_job *single = context;
    single->answer = answer;
    if (!answer)
        *single->err = *err;
}

json_t *workers_run_one(json_t *(*work)(const void *argument, error *err), const void *argument, const char *blamed,
                        double timeout, error *err) {
    single_job single = {.work = work, .argument = argument, .blamed = blamed, .err = err};
    workers_run(&(workload){.count = 1,
                            .timeout = timeout,
                            .context = &single,
                            .work = single_work,
                            .blamed = single_blamed,
                            .finish = single_finish});
    return single.answer;
}
