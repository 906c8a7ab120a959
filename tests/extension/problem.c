#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness/problem.h"
#include "tests/extension/halve.h"

enum { ORIGINAL, VALUES };

static void make(const struct problem *problem, void *const inputs[], void *key,
                 struct random *random)
{
    float *original = inputs[ORIGINAL];
    for (int i = 0; i < HALVE_COUNT; i++)
        original[i] = 1 + (float)random_below(random, 1000);
}

static bool check(const struct problem *problem, const void *key, const struct attempt *attempt,
                  struct mistake *mistake)
{
    const float *original = attempt->now[ORIGINAL], *values = attempt->now[VALUES];
    for (size_t i = 0; i < HALVE_COUNT; i++) {
        double error = fabs(2.0 * values[i] / original[i] - 1);
        attempt->figures[0] = fmax(attempt->figures[0], error);
        if (!(error <= 1e-3) && mistake->count++ == 0) {
            mistake->argument = VALUES;
            mistake->index = i;
            snprintf(mistake->expected, sizeof mistake->expected, "%g", original[i] / 2);
            snprintf(mistake->got, sizeof mistake->got, "%g", values[i]);
        }
    }
    return mistake->count == 0;
}

static void copy_in(const struct problem *problem, void *const arguments[])
{
    memcpy(arguments[VALUES], arguments[ORIGINAL], problem->bytes);
}

static void call(const struct problem *problem, entry_function f, void *const arguments[])
{
    ((halve_fun)f)(arguments[VALUES], HALVE_COUNT);
}

__attribute__((constructor)) static void register_halve(void)
{
    static const struct problem halve = {
        .name = "HALVE",
        .id = HALVE_ID,
        .elements = HALVE_COUNT,
        .bytes = HALVE_COUNT * sizeof(float),
        .arguments = {{"original", ARGUMENT_INPUT, HALVE_COUNT, sizeof(float), 0},
                      {"values", ARGUMENT_OUTPUT, HALVE_COUNT, sizeof(float), 0}},
        .figure_names = {"worst error"},
        .make = make,
        .vary = make,
        .check = check,
        .before = copy_in,
        .call = call,
    };
    problem_register(&halve);
}
