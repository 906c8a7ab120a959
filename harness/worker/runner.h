/* Runs one row of the table that is linked into this worker. */
#ifndef HARNESS_WORKER_RUNNER_H
#define HARNESS_WORKER_RUNNER_H

#include "harness/buffer.h"
#include "harness/problem.h"
#include "rowcol.h"

/* The length of rc_fun_tab, terminator or not. The build adds it to the table's file. */
extern const unsigned long rowcol_table_length;

/* The rows before the terminator. */
unsigned table_row_count(void);

struct runner {
    const struct problem *problem;
    entry_function function;
    bool on_gpu;
    struct buffer shared[MAX_ARGUMENTS];
    void *arguments[MAX_ARGUMENTS]; /* what the entry gets: the shared memory, or copies of it */
};

/* Each of these gives NULL, or the text of a CUDA error. */

/* Takes over `fds`. With on_heap, the entry gets blocks of the exact size from the heap, which is
 * where Valgrind and the sanitizers see best. */
const char *runner_bind(struct runner *runner, unsigned row, const int fds[],
                        enum placement placement, bool on_heap);
const char *runner_before(struct runner *runner, bool cold);
const char *runner_call(struct runner *runner, int64_t *ticks);
const char *runner_after(struct runner *runner);

#endif
