/* A problem says what is computed; an entry is one way to compute it. The judge and the workers
 * know problems only through this record, so a new one needs no change to either. */
#ifndef HARNESS_PROBLEM_H
#define HARNESS_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "harness/random.h"

enum { MAX_ARGUMENTS = 8, MAX_FIGURES = 4, MAX_PROBLEMS = 256 };

/* An entry's function, before the problem casts it back to its real type. */
typedef void (*entry_function)(void);

enum argument_role { ARGUMENT_INPUT, ARGUMENT_OUTPUT, ARGUMENT_SCRATCH };

/* A 64-byte aligned buffer that the harness allocates for the entry. */
struct argument {
    const char *name;
    enum argument_role role;
    size_t count, element_size;
    size_t row_length; /* if not 0, messages show an index as [row][column] */
};

/* One call's work, as check sees it. The arrays are indexed like problem.arguments. */
struct attempt {
    const void *now[MAX_ARGUMENTS];
    const void *previous[MAX_ARGUMENTS]; /* the outputs of the call before; NULL on the first */
    uint32_t poison;                     /* what every output word held as the call began */
    double *figures;                     /* kept from call to call; they start at 0 */
};

/* The first wrong element of an attempt. */
struct mistake {
    int argument;
    size_t index;
    size_t count; /* of wrong elements in that argument */
    char expected[48], got[48];
    const char *cause; /* or NULL; the harness itself recognises unwritten and stale elements */
};

struct problem {
    const char *name;
    unsigned id;   /* a row's rc_type */
    bool headline; /* its yardstick and library rows run without --all */
    bool graded;
    bool on_device; /* the worker uploads the arguments, passes device pointers and downloads */
    size_t elements, bytes;                   /* that one call covers */
    struct argument arguments[MAX_ARGUMENTS]; /* up to the first without a name */
    const char *figure_names[MAX_FIGURES];    /* what check reports beside the CPE, if anything */
    const void *details;                      /* for the functions below */

    /* The answer key is key_size bytes, zero at first, that only these three use. make fills the
     * inputs; vary changes enough of them to change the answer. */
    size_t key_size;
    void (*make)(const struct problem *, void *const inputs[], void *key, struct random *);
    void (*vary)(const struct problem *, void *const inputs[], void *key, struct random *);
    bool (*check)(const struct problem *, const void *key, const struct attempt *,
                  struct mistake *);

    /* These run in the worker, and only call is timed. */
    void (*before)(const struct problem *, void *const arguments[]); /* optional */
    void (*call)(const struct problem *, entry_function, void *const arguments[]);
    void (*after)(const struct problem *, void *const arguments[]); /* optional */
};

/* Call this from a constructor in the file that defines the problem. */
void problem_register(const struct problem *problem);

/* NULL if nothing has that id. */
const struct problem *problem_find(unsigned id);

int problem_argument_count(const struct problem *problem);
bool problem_has_untimed_steps(const struct problem *problem);

static inline size_t argument_bytes(const struct argument *argument)
{
    return argument->count * argument->element_size;
}

/* Writes "colsum[7]" or "M[2][5]". The index may lie outside the argument. */
void argument_name_element(const struct argument *argument, long long index, char *text,
                           size_t size);

#endif
