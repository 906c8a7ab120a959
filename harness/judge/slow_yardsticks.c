/* The starter and the rungs, where their calls are long.
 *
 * Such a yardstick takes no turns. If its first call does not end soon, we stop it, and know only a
 * lower bound on its time. It is timed further only when that could change the points or a row's
 * time limit. Whatever we learn goes into a memo, so no later run has to wait for it again. */
#include <math.h>

#include "harness/judge/judge.h"
#include "method.h"

/* Once calls have taken this long, one more is not worth the wait. */
static const double AMPLE_SECONDS = 5;

/* A time that was taken on a busy machine is used for this long, and then taken once more. */
static const double SECONDS_UNTIL_RETRY = 600;

/* When a student's row runs out of time, the starter gets this many times as long as it has had. */
static const double GROWTH_OF_BOUND = 32;

bool slow_may_be_stopped(const struct run *run, const struct row *row)
{
    if (row_is_from(row, "student"))
        return run->options.stop_slow && !row->is_check;
    return row_is_from(row, "baseline") || row_is_from(row, "rung");
}

/* Makes the memos the row's samples. A stopped row has just one, which is its bound. */
static void take_as_samples(const struct run *run, struct row *row, const struct memos *memos,
                            enum timed timed)
{
    fcyc_free(&row->by_worker);
    fcyc_free(&row->by_judge);
    row->timed = timed;
    row->call_seconds = INFINITY;
    for (const struct memo *memo = memos->list; memo < memos->list + memos->count; memo++) {
        double ticks = memo->ns * machine_ticks_per_ns(&run->machine);
        struct clock_core core = {ticks / memo->cycles, memo->is_steady ? 1 : MOST_CROWDING};
        if (!fcyc_record(&row->by_worker, ticks, core, core) ||
            !fcyc_record(&row->by_judge, ticks, core, core))
            machine_fail_clock();
        row->device = memo->device;
        row->call_seconds = fmin(row->call_seconds, 1e-9 * memo->ns);
    }
}

static bool any_is_steady(const struct memos *memos)
{
    for (int i = 0; i < memos->count; i++)
        if (memos->list[i].is_steady)
            return true;
    return false;
}

/* Reads the memos that can be relied on. If the machine was busy on the second occasion too, it
 * probably always is, and then those times are the best that we can get. */
static struct memos read_reliable(const struct run *run, const struct row *row, enum memo_kind kind)
{
    struct memos memos = memos_read(run, row, kind);
    double oldest = INFINITY, newest = -INFINITY;
    for (int i = 0; i < memos.count; i++) {
        oldest = fmin(oldest, memos.list[i].time);
        newest = fmax(newest, memos.list[i].time);
    }
    for (int i = 0; newest - oldest > SECONDS_UNTIL_RETRY && i < memos.count; i++)
        memos.list[i].is_steady = true;
    if (!any_is_steady(&memos) && (double)time(NULL) - oldest > SECONDS_UNTIL_RETRY)
        memos.count = 0;
    return memos;
}

static struct memos highest_of(const struct memos *bounds)
{
    struct memos highest = {.list = {bounds->list[0]}, .count = 1};
    for (int i = 1; i < bounds->count; i++)
        if (bounds->list[i].ns > highest.list->ns)
            *highest.list = bounds->list[i];
    return highest;
}

static double shortest_seconds(const struct memos *calls)
{
    double shortest = INFINITY;
    for (int i = 0; i < calls->count; i++)
        shortest = fmin(shortest, 1e-9 * calls->list[i].ns);
    return shortest;
}

static void recall(const struct run *run, struct row *row)
{
    struct memos calls = read_reliable(run, row, MEMO_CALL);
    /* A yardstick that proved to be quick after all takes its turns again. */
    if (calls.count > 0 && shortest_seconds(&calls) > LONG_CALL_SECONDS)
        take_as_samples(run, row, &calls, TIMED_EARLIER);
    struct memos bounds = read_reliable(run, row, MEMO_STOPPED);
    if (calls.count > 0 || bounds.count == 0)
        return;
    struct memos highest = highest_of(&bounds);
    if (shortest_seconds(&highest) > row->call_seconds)
        take_as_samples(run, row, &highest, TIMED_UNTIL_STOPPED);
}

void recall_slow_yardsticks(struct run *run)
{
    for (struct row *row = run->rows; row; row = row->next)
        if (row->problem && row->interest != INTEREST_NONE && row->outcome.verdict == VERDICT_OK &&
            row_is_yardstick(row) && slow_may_be_stopped(run, row))
            recall(run, row);
}

static struct memo memo_of(const struct worker *worker, const struct call_ticks *ticks)
{
    const struct row *row = worker->row;
    struct clock_core core = ticks->core;
    for (int tries = 0; tries < FEWEST_SAMPLES && !(core.ticks_per_cycle > 0); tries++)
        core = clock_probe_core();
    if (row_has_threads(row))
        core.crowding = team_crowding(&worker->run->machine.team);
    bool is_crowded = row->device == DEVICE_CPU && !(core.crowding < MOST_CROWDING);
    return (struct memo){.cycles = ticks->by_worker / core.ticks_per_cycle,
                         .ns = ticks->by_worker / machine_ticks_per_ns(&worker->run->machine),
                         .is_steady = !is_crowded && !ticks->was_kept_waiting,
                         .device = row->device,
                         .time = (double)time(NULL)};
}

/* A class is graded by this time, so under grading we wait for a call that was not disturbed. */
static bool are_enough(const struct run *run, const struct memos *calls)
{
    double seconds = 0;
    for (int i = 0; i < calls->count; i++)
        seconds += 1e-9 * calls->list[i].ns;
    bool two_agree =
        calls->count == 2 && seconds <= (1 + LONG_CALLS_AGREE) * shortest_seconds(calls);
    if (run->options.handin && !run->options.stop_slow && !any_is_steady(calls))
        return calls->count == FEWEST_SAMPLES;
    return calls->count == FEWEST_SAMPLES || two_agree || seconds > AMPLE_SECONDS;
}

static void keep_calls(struct worker *worker, const struct memos *calls, enum timed timed)
{
    take_as_samples(worker->run, worker->row, calls, timed);
    for (int i = 0; row_is_yardstick(worker->row) && i < calls->count; i++)
        memos_add(worker->run, worker->row, timed == TIMED_ALONE ? MEMO_CALL : MEMO_STOPPED,
                  calls->list[i]);
}

/* Calls the row until we know its time, or until a call has to be stopped. With `may_take_turns`,
 * it returns true as soon as a call is not long. Otherwise it always returns false. */
static bool call_until_known(struct worker *worker, double stop_after, bool may_take_turns)
{
    struct memos calls = {.count = 0};
    worker->stop_after = stop_after;
    while (!are_enough(worker->run, &calls)) {
        struct call_ticks ticks;
        bool is_right = worker_try_once(worker, &ticks);
        if (!is_right && !worker->was_stopped)
            return false;
        if (worker->was_stopped) {
            process_pause(&worker->process);
            if (calls.count > 0)
                break;
            keep_calls(worker, &(struct memos){{memo_of(worker, &ticks)}, 1}, TIMED_UNTIL_STOPPED);
            return false;
        }
        if (may_take_turns && !row_has_long_calls(worker->row)) {
            worker->stop_after = 0;
            return true;
        }
        calls.list[calls.count++] = memo_of(worker, &ticks);
    }
    keep_calls(worker, &calls, TIMED_ALONE);
    return false;
}

static bool call_alone(struct worker *worker, double stop_after, bool may_take_turns)
{
    if (row_has_threads(worker->row) && !worker->row->is_check)
        keep_awake(&worker->run->machine.team);
    bool is_quick = call_until_known(worker, stop_after, may_take_turns);
    keep_awake_no_longer();
    return is_quick;
}

bool slow_try(struct worker *worker)
{
    bool is_on_gpu = worker->row->device == DEVICE_CUDA;
    return call_alone(worker, is_on_gpu ? FIRST_GPU_STOP_SECONDS : FIRST_STOP_SECONDS, true);
}

static void run_alone(struct run *run, struct row *row, double stop_after)
{
    struct inputs inputs;
    struct gpu_server server = {0};
    struct worker worker;
    inputs_create(&inputs, row->problem, FLUSH_WITH_END, run->options.seed);
    if (row->problem->on_device)
        gpu_server_start(&server, run, &inputs, 1);
    if (worker_start(&worker, run, row, &inputs, &server))
        call_alone(&worker, stop_after, false);
    worker_end(&worker);
    gpu_server_end(&server);
    inputs_free(&inputs);
}

/* Runs that share the memos take turns here. The one that has waited may find its work done. */
bool slow_time_further(struct run *run, struct row *row, double seconds)
{
    double bound = row->call_seconds;
    int lock = memos_lock(run, row);
    machine_take_device(&run->machine, row->device == DEVICE_CUDA);
    recall(run, row);
    if (row_is_stopped(row) && row->call_seconds < seconds)
        run_alone(run, row, seconds);
    memos_unlock(lock);
    return row->outcome.verdict == VERDICT_OK &&
           (!row_is_stopped(row) || row->call_seconds > bound);
}

/* Times a stopped starter further, until it gives the row a limit of more than `seconds`. Returns
 * whether it does. */
static bool raise_limit_above(struct run *run, const struct row *row, double seconds)
{
    for (struct row *starter = run->rows; starter; starter = starter->next) {
        if (!row_is_from(starter, "baseline") || starter->problem != row->problem ||
            starter->device != row->device)
            continue;
        while (row_is_stopped(starter) && limit_from_starter(run, row) <= seconds)
            if (!slow_time_further(run, starter, GROWTH_OF_BOUND * starter->call_seconds))
                return false;
    }
    return limit_from_starter(run, row) > seconds;
}

/* A row that only just kept its limit might miss it in a timed call, so it gets room too. */
bool slow_allow_more_time(struct run *run, struct row *row)
{
    if (!row_is_from(row, "student") || run->options.timeout > 0)
        return false;
    if (row->missed_seconds == 0) {
        if (row_takes_turns(row))
            raise_limit_above(run, row, 2 * row->call_seconds);
        return false;
    }
    if (!raise_limit_above(run, row, LONG_CALLS_AGREE * row->missed_seconds))
        return false;
    row->outcome = (struct outcome){0};
    row->missed_seconds = 0;
    *row->printed = '\0';
    return true;
}
