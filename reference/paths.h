/* The CPU expert and the read floor, for each kind of vector unit. Sizes are set at run time, and
 * nothing needs to be aligned. */
#ifndef REFERENCE_PATHS_H
#define REFERENCE_PATHS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct cpu_path {
    const char *name;

    /* The sums of an n x n matrix. With a NULL rowsum, the columns' alone. */
    void (*sums)(const int *cells, size_t n, int *rowsum, int *colsum);

    /* Reads `count` cells as 1, 4 or 7 streams and returns their total. */
    int (*read)(const int *cells, size_t count, int streams);
};

/* The paths that this processor can run, fastest first from 0; NULL after the last. It asks
 * the processor, which is slow under a hypervisor, so keep it out of timed code. */
const struct cpu_path *cpu_path(int rank);

#ifdef __cplusplus
}
#endif

#endif
