/* Registers Aurora's problems with the harness, each once for the host and once for the GPU. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "aurora_ext/lab/plain.h"
#include "harness/problem.h"

enum signature { unary, indexed, binary, scalar };

/* The part of the input that an element of the output depends on. */
enum reach { COLUMN, ROW, WHOLE };

/* What the cells are like. RISING and FALLING make each changed cell a new record. */
enum cells { UNIFORM, RISING, FALLING, TIED, COMPLEX, DOMINANT };

enum { A, OUT, B_OR_INDICES };
enum { CUBIC_N = N < LARGEST_CUBIC ? N : LARGEST_CUBIC, CHANGES = 2 };

static const float SCALAR = 0.25F;

/* An output may be off by `relative` of itself plus `absolute`; both 0 means exactly right. */
static const struct recipe {
    enum reach reach;
    enum cells cells;
    bool reduces, headline;
    double relative, absolute;
} recipes[AURORA_PROBLEM_COUNT] = {
#define RECIPE(name, ...) [AURORA_PROBLEM_##name] = {.reach = __VA_ARGS__}
    RECIPE(SUM_COL, COLUMN, UNIFORM, .reduces = true, .headline = true, .relative = 0x1p-23,
           .absolute = 0x1p-40 * N),
    RECIPE(SUM_ROW, ROW, UNIFORM, .reduces = true, .headline = true, .relative = 0x1p-23,
           .absolute = 0x1p-40 * N),
    RECIPE(SUM_ALL, WHOLE, UNIFORM, .reduces = true, .relative = 0x1p-23,
           .absolute = 0x1p-40 * N * N),
    RECIPE(MEAN_COL, COLUMN, UNIFORM, .reduces = true, .relative = 0x1p-23, .absolute = 0x1p-40),
    RECIPE(MEAN_ROW, ROW, UNIFORM, .reduces = true, .relative = 0x1p-23, .absolute = 0x1p-40),
    RECIPE(MEAN_ALL, WHOLE, UNIFORM, .reduces = true, .relative = 0x1p-23, .absolute = 0x1p-40),
    RECIPE(MAX_COL, COLUMN, RISING, .reduces = true, .headline = true),
    RECIPE(MAX_ROW, ROW, RISING, .reduces = true, .headline = true),
    RECIPE(MAX_ALL, WHOLE, RISING, .reduces = true),
    RECIPE(MIN_COL, COLUMN, FALLING, .reduces = true),
    RECIPE(MIN_ROW, ROW, FALLING, .reduces = true),
    RECIPE(MIN_ALL, WHOLE, FALLING, .reduces = true),
    RECIPE(MAX2, COLUMN, RISING),
    RECIPE(MIN2, COLUMN, FALLING),
    RECIPE(MAX_SCALAR, COLUMN, RISING),
    RECIPE(MIN_SCALAR, COLUMN, FALLING),
    RECIPE(IMMSE, WHOLE, RISING, .reduces = true, .relative = 1e-6),
    RECIPE(SORT_COL, COLUMN, UNIFORM),
    RECIPE(SORT_ROW, ROW, UNIFORM),
    RECIPE(SORTROWS, WHOLE, TIED),
    RECIPE(FFTSHIFT, COLUMN, UNIFORM),
    RECIPE(IFFTSHIFT, COLUMN, UNIFORM),
    /* 5e-6 of a typical output, which is below 16 and, for the inverse, about 1 / sqrt(n). */
    RECIPE(FFT, COLUMN, COMPLEX, .absolute = 5e-6 * 16),
    RECIPE(IFFT, COLUMN, COMPLEX, .relative = 5e-6, .absolute = 5e-6 / 16),
    RECIPE(INV, WHOLE, DOMINANT, .absolute = 1e-5 / CUBIC_N),
};

struct details {
    const struct recipe *recipe;
    enum signature signature;
    entry_function plain;
    size_t n, height; /* the matrix is n x n, and a column has `height` floats */
};

struct key {
    size_t changes;
    int64_t indices[N];
    float row_in[N], row_out[N];
    float out[];
};

static void apply(enum signature signature, entry_function f, const float *a, size_t rows,
                  size_t cols, float *out, void *b_or_indices)
{
    if (signature == unary)
        ((aurora_unary)f)(a, rows, cols, out);
    else if (signature == indexed)
        ((aurora_indexed)f)(a, rows, cols, out, b_or_indices);
    else if (signature == binary)
        ((aurora_binary)f)(a, b_or_indices, rows, cols, out);
    else
        ((aurora_scalar)f)(a, SCALAR, rows, cols, out);
}

static void call(const struct problem *problem, entry_function f, void *const arguments[])
{
    const struct details *d = problem->details;
    apply(d->signature, f, arguments[A], d->n, d->n, arguments[OUT], arguments[B_OR_INDICES]);
}

/* The answers for `cols` columns from number `first`. */
static void answer_columns(const struct details *d, void *const inputs[], struct key *key,
                           size_t first, size_t cols)
{
    void *third = d->signature == binary ? (void *)((float *)inputs[B_OR_INDICES] + first * d->n)
                                         : key->indices + first;
    apply(d->signature, d->plain, (float *)inputs[A] + first * d->height, d->n, cols,
          key->out + first * (d->recipe->reduces ? 1 : d->height), third);
}

static void answer_row(const struct details *d, const float *a, struct key *key, size_t row)
{
    for (size_t j = 0; j < d->n; j++)
        key->row_in[j] = a[j * d->n + row];
    apply(d->signature, d->plain, key->row_in, 1, d->n, key->row_out, key->indices + row);
    for (size_t j = 0; j < (d->recipe->reduces ? 1 : d->n); j++)
        key->out[j * d->n + row] = key->row_out[j];
}

static float random_cell(const struct details *d, size_t place, struct random *random)
{
    if (d->recipe->cells == TIED)
        return (float)random_below(random, 8);
    /* With every bit of a float in use, so that a sum in single precision shows. */
    float cell = (float)(int64_t)random_next(random) * 0x1p-63F;
    return d->recipe->cells == DOMINANT && place % (d->n + 1) == 0 ? cell + (float)d->n + 1 : cell;
}

static void make(const struct problem *problem, void *const inputs[], void *memory,
                 struct random *random)
{
    const struct details *d = problem->details;
    float *a = inputs[A], *b = inputs[B_OR_INDICES];
    for (size_t k = 0; k < d->height * d->n; k++) {
        a[k] = random_cell(d, k, random);
        if (d->signature == binary)
            b[k] = random_cell(d, k, random);
    }
    ((struct key *)memory)->changes = 0;
    answer_columns(d, inputs, memory, 0, d->n);
}

static void vary(const struct problem *problem, void *const inputs[], void *memory,
                 struct random *random)
{
    const struct details *d = problem->details;
    enum cells cells = d->recipe->cells;
    struct key *key = memory;
    float *a = inputs[A];
    for (int change = 0; change < CHANGES; change++) {
        size_t place = random_below(random, d->height * d->n);
        float record = 1 + (float)++key->changes / 1024;
        a[place] = cells == RISING    ? record
                   : cells == FALLING ? -record
                                      : random_cell(d, place, random);
        if (d->recipe->reach == COLUMN)
            answer_columns(d, inputs, key, place / d->height, 1);
        if (d->recipe->reach == ROW)
            answer_row(d, a, key, place % d->n);
    }
    if (d->recipe->reach == WHOLE)
        answer_columns(d, inputs, key, 0, d->n);
}

static void note(struct mistake *mistake, int argument, size_t index, double expected, double got)
{
    if (mistake->count++ > 0)
        return;
    mistake->argument = argument;
    mistake->index = index;
    snprintf(mistake->expected, sizeof mistake->expected, "%.10g", expected);
    snprintf(mistake->got, sizeof mistake->got, "%.10g", got);
    if (argument == OUT && fabs(got - expected) < 1e-4 * fabs(expected))
        mistake->cause = "rounding; accumulate in double";
}

static bool check(const struct problem *problem, const void *memory, const struct attempt *attempt,
                  struct mistake *mistake)
{
    const struct details *d = problem->details;
    const struct key *key = memory;
    const float *out = attempt->now[OUT];
    for (size_t k = 0; k < problem->arguments[OUT].count; k++) {
        double expected = key->out[k];
        if (!(fabs(out[k] - expected) <=
              d->recipe->relative * fabs(expected) + d->recipe->absolute))
            note(mistake, OUT, k, expected, out[k]);
    }
    if (mistake->count > 0 || d->signature != indexed)
        return mistake->count == 0;
    const int64_t *indices = attempt->now[B_OR_INDICES];
    for (size_t k = 0; k < problem->arguments[B_OR_INDICES].count; k++)
        if (indices[k] != key->indices[k])
            note(mistake, B_OR_INDICES, k, (double)key->indices[k], (double)indices[k]);
    return mistake->count == 0;
}

static void register_pair(unsigned number, const char *name, enum signature signature,
                          entry_function plain)
{
    static struct details details[AURORA_PROBLEM_COUNT];
    static struct problem on_host[AURORA_PROBLEM_COUNT], on_device[AURORA_PROBLEM_COUNT];
    const struct recipe *recipe = &recipes[number];
    size_t n = recipe->cells == COMPLEX || recipe->cells == DOMINANT ? CUBIC_N : N;
    size_t height = recipe->cells == COMPLEX ? 2 * n : n, floats = height * n;
    size_t results = !recipe->reduces ? floats : recipe->reach == WHOLE ? 1 : n;
    details[number] = (struct details){recipe, signature, plain, n, height};

    struct problem problem = {
        .name = name,
        .id = AURORA_HOST_IDS + number,
        .headline = recipe->headline,
        .elements = n * n,
        .bytes = (signature == binary ? 2 : 1) * floats * sizeof(float),
        .arguments = {{"a", ARGUMENT_INPUT, floats, sizeof(float), 0},
                      {"out", ARGUMENT_OUTPUT, results, sizeof(float), 0}},
        .details = &details[number],
        .key_size = sizeof(struct key) + results * sizeof(float),
        .make = make,
        .vary = vary,
        .check = check,
        .call = call,
    };
    if (signature == binary)
        problem.arguments[B_OR_INDICES] = (struct argument){"b", ARGUMENT_INPUT, floats, 4, 0};
    if (signature == indexed)
        problem.arguments[B_OR_INDICES] =
            (struct argument){"indices", ARGUMENT_OUTPUT, recipe->reduces ? results : n, 8, 0};
    on_host[number] = on_device[number] = problem;
    on_device[number].id = AURORA_DEVICE_IDS + number;
    on_device[number].on_device = true;
    problem_register(&on_host[number]);
    problem_register(&on_device[number]);
}

__attribute__((constructor)) static void register_aurora(void)
{
#define REGISTER(name, type)                                                                       \
    register_pair(AURORA_PROBLEM_##name, #name, type, (entry_function)plain_##name);
    AURORA_PROBLEMS(REGISTER)
}
