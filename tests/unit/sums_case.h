/* A random matrix and its sums by the definition, for checking the fast versions. */
#ifndef TESTS_UNIT_SUMS_CASE_H
#define TESTS_UNIT_SUMS_CASE_H

#include <string.h>

#include "harness/random.h"
#include "tests/unit/expect.h"

struct sums_case {
    size_t n;
    int *block, *cells; /* the cells end with the block, where a sanitizer is watching */
    unsigned *rows, *columns, total;
    int *rowsum, *colsum; /* for the results */
};

static inline struct sums_case case_make(size_t n, size_t misalignment)
{
    struct sums_case c = {0};
    struct random random = {n};
    c.n = n;
    c.block = (int *)malloc((n * n + misalignment) * sizeof(int));
    c.cells = c.block + misalignment;
    c.rows = (unsigned *)calloc(n, sizeof(unsigned));
    c.columns = (unsigned *)calloc(n, sizeof(unsigned));
    c.rowsum = (int *)memset(malloc(n * sizeof(int)), 0x7e, n * sizeof(int));
    c.colsum = (int *)memset(malloc(n * sizeof(int)), 0x7e, n * sizeof(int));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            unsigned value = (unsigned)random_next(&random);
            c.cells[i * n + j] = (int)value;
            c.rows[i] += value;
            c.columns[j] += value;
            c.total += value;
        }
    return c;
}

/* Checks the results, and spoils them for the next call. */
static inline void case_check(struct sums_case *c, int with_rows)
{
    EXPECT(memcmp(c->colsum, c->columns, c->n * sizeof(int)) == 0);
    EXPECT(!with_rows || memcmp(c->rowsum, c->rows, c->n * sizeof(int)) == 0);
    memset(c->rowsum, 0x7e, c->n * sizeof(int));
    memset(c->colsum, 0x7e, c->n * sizeof(int));
}

static inline void case_free(struct sums_case *c)
{
    free(c->block);
    free(c->rows);
    free(c->columns);
    free(c->rowsum);
    free(c->colsum);
}

#endif
