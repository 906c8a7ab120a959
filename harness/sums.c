/* The lab's own problems: COL and ROWCOL, from host memory and from the GPU's. */
#include <stdio.h>
#include <string.h>

#include "harness/on_device.h"
#include "harness/problem.h"

enum { MATRIX, ROWSUM, COLSUM };
enum { FEWEST_CHANGES = 8, MOST_CHANGES = 24 };

#define CELLS ((size_t)N * N)

/* Unsigned, since the sums wrap. */
struct sums {
    uint32_t rows[N], columns[N];
};

static void make(const struct problem *problem, void *const inputs[], void *key,
                 struct random *random)
{
    uint32_t *cells = inputs[MATRIX];
    struct sums *sums = memset(key, 0, problem->key_size);
    for (size_t i = 0; i < N; i++)
        for (size_t j = 0; j < N; j++) {
            uint32_t value = (uint32_t)random_next(random);
            cells[i * N + j] = value;
            sums->rows[i] += value;
            sums->columns[j] += value;
        }
}

/* A few cells, which leaves the caches as they were. Their number varies, so that no entry can
 * stop reading once it has found them all. */
static void vary(const struct problem *problem, void *const inputs[], void *key,
                 struct random *random)
{
    uint32_t *cells = inputs[MATRIX];
    struct sums *sums = key;
    uint64_t changes = FEWEST_CHANGES + random_below(random, MOST_CHANGES - FEWEST_CHANGES + 1);
    for (; changes > 0; changes--) {
        size_t cell = random_below(random, CELLS);
        uint32_t step = (uint32_t)random_next(random);
        cells[cell] += step;
        sums->rows[cell / N] += step;
        sums->columns[cell % N] += step;
    }
}

/* How many of a line's last cells, or else first cells, add up to `missing`. 0 if none do. */
static size_t cells_left_out(const uint32_t *line, size_t stride, bool from_end, uint32_t missing)
{
    uint32_t sum = 0;
    for (size_t count = 1; count < N; count++) {
        sum += line[(from_end ? N - count : count - 1) * stride];
        if (sum == missing)
            return count;
    }
    return 0;
}

static const char *likely_cause(const struct sums *sums, const struct attempt *attempt,
                                int argument, size_t index)
{
    bool is_row = argument == ROWSUM;
    const uint32_t *previous = attempt->previous[argument];
    const uint32_t *line = (const uint32_t *)attempt->now[MATRIX] + (is_row ? index * N : index);
    size_t stride = is_row ? 1 : N;
    uint32_t got = ((const uint32_t *)attempt->now[argument])[index];
    uint32_t expected = is_row ? sums->rows[index] : sums->columns[index];

    if (got - expected == attempt->poison)
        return "it was added to without zeroing it first";
    if (previous && got - expected == previous[index])
        return "a buffer kept between calls was added to without zeroing it first";
    if (got == (is_row ? sums->columns[index] : sums->rows[index]))
        return "rows and columns are swapped";
    if (cells_left_out(line, stride, true, expected - got))
        return "the last cells are left out of the sum; check the loop's end";
    if (cells_left_out(line, stride, false, expected - got))
        return "the first cells are left out of the sum; check the loop's start";
    return NULL;
}

static bool check_vector(const struct sums *sums, const struct attempt *attempt, int argument,
                         struct mistake *mistake)
{
    const uint32_t *expected = argument == ROWSUM ? sums->rows : sums->columns;
    const uint32_t *got = attempt->now[argument];
    if (memcmp(got, expected, sizeof(vector_t)) == 0)
        return true;

    *mistake = (struct mistake){.argument = argument};
    for (size_t i = 0; i < N; i++)
        if (got[i] != expected[i] && mistake->count++ == 0)
            mistake->index = i;
    snprintf(mistake->expected, sizeof mistake->expected, "%d", (int)expected[mistake->index]);
    snprintf(mistake->got, sizeof mistake->got, "%d", (int)got[mistake->index]);
    mistake->cause = likely_cause(sums, attempt, argument, mistake->index);
    return false;
}

static bool check(const struct problem *problem, const void *key, const struct attempt *attempt,
                  struct mistake *mistake)
{
    return check_vector(key, attempt, COLSUM, mistake) &&
           (problem->arguments[ROWSUM].role == ARGUMENT_SCRATCH ||
            check_vector(key, attempt, ROWSUM, mistake));
}

static void call(const struct problem *problem, entry_function f, void *const arguments[])
{
    ((rc_fun)f)(arguments[MATRIX], arguments[ROWSUM], arguments[COLSUM]);
}

#define SUMS(rowsum_role)                                                                          \
    .elements = CELLS, .bytes = sizeof(matrix_t), .key_size = sizeof(struct sums), .make = make,   \
    .vary = vary, .check = check, .call = call,                                                    \
    .arguments = {{"M", ARGUMENT_INPUT, CELLS, sizeof(int), N},                                    \
                  {"rowsum", (rowsum_role), N, sizeof(int), 0},                                    \
                  {"colsum", ARGUMENT_OUTPUT, N, sizeof(int), 0}}

static const struct problem problems[] = {
    {.name = "COL", .id = COL, .headline = true, .graded = true, SUMS(ARGUMENT_SCRATCH)},
    {.name = "ROWCOL", .id = ROWCOL, .headline = true, .graded = true, SUMS(ARGUMENT_OUTPUT)},
    {.name = "COL_DEVICE", .id = RC_COL_DEVICE, .on_device = true, SUMS(ARGUMENT_SCRATCH)},
    {.name = "ROWCOL_DEVICE", .id = RC_ROWCOL_DEVICE, .on_device = true, SUMS(ARGUMENT_OUTPUT)},
};

__attribute__((constructor)) static void register_sums(void)
{
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++)
        problem_register(&problems[i]);
}
