/* What earlier runs have learnt at great cost: the times of slow yardsticks, and that the expert
 * agrees with a slow reference. Each such memo is a line of a text file. The file is in the build
 * folder or, for a class, in its results folder.
 *
 * A memo only saves time, so we do without the file if it cannot be read or written. A line is
 * added with one write, and one that is incomplete matches nothing. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/judge/judge.h"

static const char *const memo_words[] = {
    [MEMO_CALL] = "call", [MEMO_STOPPED] = "stopped", [MEMO_EXPERT_IS_RIGHT] = "right"};

static int open_memos(const struct run *run, int mode)
{
    const char *given = run->options.memos;
    char *path = given ? allocate_text("%s", given) : build_folder_path("slow-calls.txt");
    int fd = open(path, mode | O_CLOEXEC, 0666);
    free(path);
    return fd;
}

/* The end of a memo's line names the row, and everything that could change its time. */
static char *memo_key(const struct run *run, const struct row *row)
{
    const struct build_info *build = &run->build;
    bool may_use_gpu = row->problem->on_device || row->reaches_cuda;
    char *gpu = may_use_gpu ? allocate_text("; %s; %s %s", run->machine.gpu, build->cuda_compiler,
                                            build->cuda_flags)
                            : allocate_text("%s", "");
    const struct machine *machine = &run->machine;
    char *cores = allocate_text("%d of %d %s", row_cores(run, row),
                                row_has_threads(row) ? machine->team.physical_count : 1,
                                machine->core_kind ? machine->core_kind : "alike");
    char *key = allocate_text(" %s row %u, %s N=%zu %s, lab %s without [%s]; %s on %s; %s; %s%s\n",
                              row->table->name, row->place, row->problem->title, row->problem->n,
                              run->options.cold ? "cold" : "warm", build->lab_hash, build->forbid,
                              cores, machine->cpu, build->compiler, build->all_flags, gpu);
    free(cores);
    free(gpu);
    return key;
}

static bool read_memo(char *line, enum memo_kind kind, const char *key, struct memo *memo)
{
    size_t length = strlen(memo_words[kind]);
    if (strncmp(line, memo_words[kind], length) != 0)
        return false;
    char *rest = line + length;
    memo->cycles = strtod(rest, &rest);
    memo->ns = strtod(rest, &rest);
    memo->is_steady = strtol(rest, &rest, 10);
    memo->device = strtol(rest, &rest, 10) ? DEVICE_CUDA : DEVICE_CPU;
    memo->time = strtod(rest, &rest);
    return memo->cycles > 0 && memo->ns > 0 && isfinite(memo->cycles + memo->ns) &&
           strcmp(rest, key) == 0;
}

struct memos memos_read(const struct run *run, const struct row *row, enum memo_kind kind)
{
    struct memos memos = {.count = 0};
    int fd = open_memos(run, O_RDONLY);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
    if (!file)
        return memos;
    char *key = memo_key(run, row), *line = NULL;
    int found = 0;
    struct memo memo;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        if (read_memo(line, kind, key, &memo))
            memos.list[found++ % MOST_MEMOS] = memo;
    memos.count = found < MOST_MEMOS ? found : MOST_MEMOS;
    free(line);
    free(key);
    fclose(file);
    return memos;
}

void memos_add(const struct run *run, const struct row *row, enum memo_kind kind, struct memo memo)
{
    int fd = open_memos(run, O_WRONLY | O_APPEND | O_CREAT);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "a");
    if (!file)
        return;
    char *key = memo_key(run, row);
    fprintf(file, "%s %.0f %.0f %d %d %.0f%s", memo_words[kind], memo.cycles, memo.ns,
            memo.is_steady, memo.device == DEVICE_CUDA, memo.time, key);
    free(key);
    fclose(file);
}

/* A run that waits for the lock keeps its core. If the lock's holder then waited for that core,
 * neither could go on. So the row's cores are taken first. The GPU is taken afterwards. */
int memos_lock(const struct run *run, const struct row *row)
{
    enum { POLL_MICROSECONDS = 50000 };
    machine_hold_team(&run->machine, row_has_threads(row));
    int fd = open_memos(run, O_RDWR | O_CREAT);
    double began = clock_seconds();
    while (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        machine_take_device(&run->machine, false);
        progress_tell("waiting for another run's slow call: %.0f s", clock_seconds() - began);
        usleep(POLL_MICROSECONDS);
    }
    return fd;
}

void memos_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}
