/* The CPU expert. Each idea removes one cost of the naive loops:
 *
 *   1. Walk along rows, so that all of every cache line is used when it arrives.
 *   2. Add a whole vector of cells at a time.
 *   3. Take several rows at once, so that colsum is loaded and stored once for all of them.
 *   4. Draw those rows from bands far apart. Each band is then one long stream, which the hardware
 *      prefetches well; neighbouring rows would make short streams that restart all the time.
 *   5. Feed both sums from the same load, so that ROWCOL reads the matrix once.
 *
 * What remains is the time for the cells to arrive. */
#include <stdbool.h>

#include "reference/lanes.h"

enum { BANDS = 4 };

/* With AVX-512, ROWCOL keeps both adders so busy that its loads start late, and a prefetch helps.
 * Narrower paths only lose by it. */
enum { PREFETCH_CELLS = VECTOR_LANES == LINE ? 128 : 0 };

/* Adds `rows` rows into colsum: row `first`, and one every `gap` rows after it. */
ALWAYS_INLINE void add_rows(const int *restrict cells, size_t n, size_t first, size_t gap, int rows,
                            bool with_rowsum, int *restrict rowsum, int *restrict colsum)
{
    const int *row[BANDS];
    lanes across[BANDS];
    UNROLLED
    for (int r = 0; r < rows; r++) {
        row[r] = cells + (first + (size_t)r * gap) * n;
        across[r] = (lanes){0};
    }

    for (size_t j = 0; j < n - n % LINE; j += LINE) {
        UNROLLED
        for (size_t k = 0; k < LINE; k += VECTOR_LANES) {
            lanes down = load(colsum + j + k);
            UNROLLED
            for (int r = 0; r < rows; r++) {
                lanes cell = load(row[r] + j + k);
                if (with_rowsum) {
                    if (PREFETCH_CELLS)
                        __builtin_prefetch(row[r] + j + PREFETCH_CELLS);
                    KEEP_IN_REGISTER(cell);
                    across[r] += cell;
                }
                down += cell;
            }
            store(colsum + j + k, down);
        }
    }

    UNROLLED
    for (int r = 0; r < rows; r++)
        if (with_rowsum)
            rowsum[first + (size_t)r * gap] = (int)add_lanes(across[r]);
}

/* The last few columns, which do not fill a cache line. */
static void add_right_edge(const int *cells, size_t n, int *rowsum, int *colsum)
{
    for (size_t i = 0; i < n; i++) {
        uint32_t across = 0;
        for (size_t j = n - n % LINE; j < n; j++) {
            across += (uint32_t)cells[i * n + j];
            colsum[j] = (int)((uint32_t)colsum[j] + (uint32_t)cells[i * n + j]);
        }
        if (rowsum)
            rowsum[i] = (int)((uint32_t)rowsum[i] + across);
    }
}

ALWAYS_INLINE void add_matrix(const int *cells, size_t n, bool with_rowsum, int *rowsum,
                              int *colsum)
{
    size_t band = n / BANDS;
    memset(colsum, 0, n * sizeof *colsum);
    for (size_t i = 0; i < band; i++)
        add_rows(cells, n, i, band, BANDS, with_rowsum, rowsum, colsum);
    for (size_t i = band * BANDS; i < n; i++)
        add_rows(cells, n, i, 0, 1, with_rowsum, rowsum, colsum);
}

void PATH_FUNCTION(expert_sums)(const int *cells, size_t n, int *rowsum, int *colsum)
{
    if (rowsum)
        add_matrix(cells, n, true, rowsum, colsum);
    else
        add_matrix(cells, n, false, NULL, colsum);
    if (n % LINE)
        add_right_edge(cells, n, rowsum, colsum);
}
