/* Between norma and each child stands a subreaper, which adopts the child's orphans. When its channel to norma closes,
 * for whatever reason, it kills them all. It sends two numbers: the errno of starting, and the child's wait status. */
#include "input/launch/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"

enum {
    CHANNEL = CHILD_DESCRIPTORS, /* the subreaper's end, above what it hands on */
    GRACE_MILLISECONDS = 500,    /* between SIGTERM and SIGKILL: time for Xvfb to remove its socket */
};

double child_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void tell(int number) { send(CHANNEL, &number, sizeof number, MSG_NOSIGNAL); }

static bool hear(int channel, int *number) { return recv(channel, number, sizeof *number, 0) == sizeof *number; }

static void arrange_descriptors(const child_request *request, int channel) {
    int moved[CHANNEL + 1], nothing = open("/dev/null", O_RDWR);
    for (int i = 0; i <= CHANNEL; i++) {
        int source = i == CHANNEL ? channel : request->descriptors[i];
        moved[i] = fcntl(source ? source : nothing, F_DUPFD, CHANNEL + 1);
    }
    for (int i = 0; i <= CHANNEL; i++)
        dup3(moved[i], i, i == CHANNEL ? O_CLOEXEC : 0);
    closefrom(CHANNEL + 1);
}

static int spawn(const child_request *request, pid_t *pid) {
    for (const char *const *entry = request->environment; entry && *entry; entry++)
        strchr(*entry, '=') ? putenv((char *)*entry) : unsetenv(*entry);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    return posix_spawnp(pid, request->argv[0], NULL, &attributes, request->argv, environ);
}

static pid_t parent_of(const char *pid) {
    char path[300], line[512] = "";
    snprintf(path, sizeof path, "/proc/%s/stat", pid);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return 0;
    /* "PID (NAME) S PARENT ...", where NAME may hold anything. */
    const char *name_end = fread(line, 1, sizeof line - 1, stream) ? strrchr(line, ')') : NULL;
    fclose(stream);
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

/* Returns whether there was one. Their own children then become ours. */
static bool kill_children(void) {
    DIR *processes = opendir("/proc");
    bool found = false;
    for (const struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(entry->d_name) == getpid() && !kill(pid, SIGKILL)) {
            waitpid(pid, NULL, 0);
            found = true;
        }
    }
    if (processes)
        closedir(processes);
    return found;
}

/* Returns whether `leader` has ended, and leaves it unreaped, so that its number still names its group. */
static bool has_ended(pid_t leader) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)leader, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
}

static void end_all(pid_t leader, int grace) {
    if (!has_ended(leader)) {
        kill(-leader, SIGTERM);
        for (int waited = 0; waited < grace && !has_ended(leader); waited++)
            poll(NULL, 0, 1);
        kill(-leader, SIGKILL);
    }
    while (kill_children())
        continue;
}

/* Returns when norma lets go. A script that starts the real program and leaves with status 0 has not ended yet. */
static void watch(pid_t leader, int deaths) {
    int status = -1;
    struct pollfd watched[] = {{.fd = CHANNEL, .events = POLLIN}, {.fd = deaths, .events = POLLIN}};
    for (bool told = false; poll(watched, COUNT_OF(watched), -1) < 0 || !watched[0].revents;) {
        struct signalfd_siginfo death;
        if (read(deaths, &death, sizeof death) < 0)
            continue;
        int each;
        for (pid_t pid; (pid = waitpid(-1, &each, WNOHANG)) > 0;)
            if (pid == leader)
                status = each;
        if (!told && status != -1 && (status || kill(-leader, 0))) {
            tell(status);
            told = true;
        }
    }
}

static _Noreturn void keep(const child_request *request, int channel) {
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL);
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    arrange_descriptors(request, channel);
    pid_t leader;
    int failure = spawn(request, &leader);
    /* Whoever reads from the child must see the end when the child closes its copy. */
    for (int i = 0; i < CHANNEL; i++)
        close(i);
    tell(failure);
    if (!failure) {
        sigemptyset(&signals);
        sigaddset(&signals, SIGCHLD);
        watch(leader, signalfd(-1, &signals, SFD_NONBLOCK));
        end_all(leader, request->has_nothing_to_tidy ? 0 : GRACE_MILLISECONDS);
    }
    _exit(EXIT_SUCCESS);
}

int child_start(child *process, const child_request *request) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
        return errno;
    pid_t subreaper = fork();
    if (!subreaper)
        keep(request, ends[1]);
    int failure = subreaper < 0 ? errno : ECHILD;
    close(ends[1]);
    if (subreaper < 0) {
        close(ends[0]);
        return failure;
    }
    *process = (child){.subreaper = subreaper, .channel = ends[0]};
    if (!hear(ends[0], &failure) || failure)
        child_stop(process);
    return failure;
}

static int watch_interrupts(void) {
    sigset_t blocked, interrupts;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    sigaddset(&interrupts, SIGHUP);
    sigandset(&interrupts, &interrupts, &blocked);
    return signalfd(-1, &interrupts, SFD_CLOEXEC);
}

child_event child_wait(child *process, struct pollfd *watched, size_t count, double deadline) {
    struct pollfd *all = NEW(struct pollfd, count + 2), *interrupts = all + count, *channel = interrupts + 1;
    for (size_t i = 0; i < count; i++)
        all[i] = watched[i];
    *interrupts = (struct pollfd){.fd = watch_interrupts(), .events = POLLIN};
    *channel = (struct pollfd){.fd = process->channel, .events = POLLIN};
    double left;
    do
        left = process->ended ? 0 : fmin(fmax(ceil(1000 * (deadline - child_now())), 0), INT_MAX);
    while (poll(all, count + 2, (int)left) < 0 && errno == EINTR);
    bool ready = false, interrupted = interrupts->revents;
    for (size_t i = 0; i < count; i++) {
        watched[i].revents = all[i].revents;
        ready |= all[i].revents != 0;
    }
    if (channel->revents && !process->ended) {
        process->ended = true;
        if (!hear(process->channel, &process->status))
            process->status = W_EXITCODE(0, SIGKILL);
    }
    close(interrupts->fd);
    free(all);
    if (interrupted)
        return CHILD_INTERRUPTED;
    /* A child that never stops talking must still run out of time. */
    if (ready && child_now() < deadline)
        return CHILD_READY;
    return process->ended ? CHILD_ENDED : CHILD_TIMED_OUT;
}

void child_stop(child *process) {
    if (!process->subreaper)
        return;
    /* Not close alone: a process forked since then may hold a copy. */
    shutdown(process->channel, SHUT_RDWR);
    close(process->channel);
    while (waitpid(process->subreaper, NULL, 0) < 0 && errno == EINTR)
        continue;
    process->subreaper = 0;
}

child_path child_path_to(int descriptor) {
    /* Not getpid: /proc may be that of another namespace. */
    char number[16] = "";
    if (readlink("/proc/self", number, sizeof number - 1) < 0)
        snprintf(number, sizeof number, "%d", getpid());
    child_path path;
    snprintf(path.text, sizeof path.text, "/proc/%s/fd/%d", number, descriptor);
    return path;
}
