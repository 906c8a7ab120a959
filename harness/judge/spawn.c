#include "harness/judge/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/fail.h"
#include "harness/problem.h"
#include "harness/protocol.h"

enum { MAX_FDS = FIRST_ARGUMENT_FD + MAX_ARGUMENTS };

static int move_clear(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, MAX_FDS);
}

/* In two steps, as one descriptor may sit where another is to go. */
static bool place_descriptors(const int fds[], int count)
{
    int moved[MAX_FDS];
    for (int i = 0; i < count; i++)
        moved[i] = move_clear(fds[i]);
    for (int i = 0; i < count; i++)
        if (dup2(moved[i], i) < 0)
            return false;
    return true;
}

/* Returns only if it fails. */
static void become_worker(const char *worker, const char *emulator, const int fds[], int fd_count,
                          pid_t judge)
{
    if (setpgid(0, 0) != 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != judge ||
        !place_descriptors(fds, fd_count))
        return;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    /* A batch task does not preempt the judge on waking. The judge is then asleep before a call
     * begins, and never needs the core in the middle of one. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    signal(SIGPIPE, SIG_DFL);
    if (*emulator)
        execlp(emulator, emulator, worker, "--serve", (char *)NULL);
    else
        execl(worker, worker, "--serve", (char *)NULL);
}

pid_t spawn_worker(const char *worker, const char *emulator, const int fds[], int fd_count)
{
    /* A failed exec is the harness's fault, so it must not look like an entry that exits. */
    int errors[2];
    pid_t judge = getpid(), pid = pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0)
        fail_system("cannot start a process");
    if (pid == 0) {
        int report_fd = move_clear(errors[1]);
        become_worker(worker, emulator, fds, fd_count, judge);
        int error = errno;
        _exit(write(report_fd, &error, sizeof error) < 0 ? EXIT_HARNESS_FAILED : EXIT_ALL_RIGHT);
    }
    close(errors[1]);
    int error;
    if (read(errors[0], &error, sizeof error) > 0) {
        errno = error;
        fail_system("cannot run %s", worker);
    }
    close(errors[0]);
    return pid;
}
