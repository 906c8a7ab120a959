/* From fork to exec: the surroundings that a worker starts in. */
#ifndef HARNESS_JUDGE_SPAWN_H
#define HARNESS_JUDGE_SPAWN_H

#include <sys/types.h>

/* Starts `worker --serve` in a new process group, with fds[i] as its descriptor i. */
pid_t spawn_worker(const char *worker, const char *emulator, const int fds[], int fd_count);

#endif
