/* Runs a row's set-up, the second function of a PREPARED_ROW. It has its own limits of time and
 * memory, and its own verdicts, so that a slow set-up is not mistaken for an endless loop. */
#include <math.h>
#include <string.h>

#include "harness/common/defaults.h"
#include "harness/judge/judge.h"
#include "method.h"

/* By default a set-up may sort its constants, and hold a few copies of them. */
static const double SECONDS_FOR_A_BYTE = 50e-9;
enum { COPIES_OF_CONSTANTS = 3 };

static const double SLOW_SET_UP_SECONDS = 0.05;

static double set_up_seconds(const struct options *options, const struct problem *problem)
{
    if (options->prepare_timeout > 0)
        return options->prepare_timeout;
    double for_constants = SECONDS_FOR_A_BYTE * (double)problem_constant_bytes(problem);
    return DEFAULT_PREPARE_SECONDS + floor(for_constants);
}

/* The memory that a set-up may add to what its process holds already. */
static size_t set_up_bytes(const struct options *options, const struct problem *problem)
{
    if (options->prepare_mib > 0)
        return (size_t)options->prepare_mib * MIB;
    return (size_t)options->memory_mib * MIB +
           COPIES_OF_CONSTANTS * problem_constant_bytes(problem);
}

static void show_set_up(const struct problem *problem, double seconds)
{
    if (seconds > LONG_CALL_SECONDS)
        progress_tell("setting up %s: %.1f s", problem->title, seconds);
}

/* Turns the verdict that a call would have got into one of the set-up's own. */
static bool blame_the_set_up(const struct process *process, double seconds, size_t bytes)
{
    struct outcome *outcome = &process->row->outcome;
    if (process->is_overdue)
        return outcome_set(outcome, VERDICT_SET_UP_TIMEOUT,
                           "its set-up did not finish within %.3g s", seconds);
    if (process->resident_bytes > process->memory_limit)
        return outcome_set(outcome, VERDICT_SET_UP_MEMORY,
                           "its set-up took more than %zu MiB of memory", bytes / MIB);
    if (strcmp(verdict_status(outcome->verdict), "crashed") == 0)
        outcome->verdict = VERDICT_SET_UP_CRASHED;
    return false;
}

/* A row whose set-up has run out of time has failed. Waiting as long in each other case and size
 * could take many minutes. */
static const struct row *find_late_twin(const struct run *run, const struct row *row)
{
    for (const struct row *twin = run->rows; twin; twin = twin->next)
        if (twin->outcome.verdict == VERDICT_SET_UP_TIMEOUT && !twin->failed_check &&
            row_is_same(twin, row))
            return twin;
    return NULL;
}

static bool is_failure_reply(const struct reply *reply)
{
    return reply->kind != REPLY_DONE && reply->kind != REPLY_NEEDS_GPU;
}

bool set_up_run(struct process *process, struct reply *reply)
{
    struct row *row = process->row;
    const struct options *options = &process->run->options;
    const struct row *late = find_late_twin(process->run, row);
    if (late) {
        row_take_verdict_of(row, late);
        return false;
    }
    if (!process_pause(process))
        return false;

    double seconds = set_up_seconds(options, row->problem), began = clock_seconds();
    size_t bytes = set_up_bytes(options, row->problem);
    size_t usual_limit = process->memory_limit, held_before = process->resident_bytes;
    process->memory_limit = held_before + bytes;
    process->is_in_set_up = true;
    process->while_waiting = show_set_up;
    if (!process_ask(process, (struct request){.kind = REQUEST_PREPARE}, seconds, reply) ||
        (is_failure_reply(reply) && !worker_explain_failure(row, reply)))
        return blame_the_set_up(process, seconds, bytes);
    if (reply->kind == REPLY_NEEDS_GPU)
        return true;
    row->prepare_seconds = clock_seconds() - began;
    if (!process_pause(process))
        return blame_the_set_up(process, seconds, bytes);

    /* The calls get their usual memory on top of what the set-up has kept. */
    process->prepared_bytes =
        process->resident_bytes > held_before ? process->resident_bytes - held_before : 0;
    process->memory_limit = usual_limit + process->prepared_bytes;
    process->is_in_set_up = false;
    process->while_waiting = NULL;
    return true;
}

bool set_up_is_slow(const struct row *row)
{
    return row->prepare_seconds > SLOW_SET_UP_SECONDS;
}
