/* Samples one batch of rows. Its time is cut into periods, a period into rounds, and a round has a
 * turn for each row.
 *
 * The workers and their memory are replaced between periods, so that one lucky or unlucky memory
 * layout cannot decide a result. Another program can slow one core for minutes and leave the next
 * alone. So after a disturbed period, the new workers start on another core. */
#include <math.h>
#include <stdlib.h>

#include "harness/measure/measure.h"
#include "method.h"

/* CUDA contexts take seconds to create, so the GPU's workers are replaced less often. */
enum { MOST_GPU_LAYOUTS = 4 };
static const double BUDGET_PER_GPU_LAYOUT = 1.2;

struct sampling {
    const struct batch *batch;
    struct worker *workers; /* indexed like batch->rows, as are the inputs */
    struct inputs *inputs;
    struct gpu_server server;
    struct random random;
    unsigned rounds;          /* how many rounds have been run */
    unsigned first_round;     /* the first round of the current workers */
    enum placement placement; /* of their arguments */
    double workers_began;     /* the seconds that had been spent when they started */
    bool is_alone;            /* the student's workers are gone */
    double began;             /* moves forward by any time that does not count against the budget */
};

static double seconds_spent(const struct sampling *sampling)
{
    return clock_seconds() - sampling->began;
}

static bool is_in_batch(const struct batch *batch, const struct row *row)
{
    return row_takes_turns(row) && row->device == batch->device;
}

static bool has_long_calls(const struct batch *batch, const struct row *row)
{
    return is_in_batch(batch, row) && row_has_long_calls(row);
}

/* How long a new set of inputs takes. It is 0 for all but the first row of each problem. */
static double seconds_for_a_set(const struct inputs *inputs)
{
    return inputs->problem && !inputs->problem->vary ? inputs->reference_seconds : 0;
}

static bool lacks_samples(const struct sampling *sampling, const struct row *row)
{
    const struct batch *batch = sampling->batch;
    if (has_long_calls(batch, row))
        return row->by_worker.count < long_calls_owed(batch->run, row);
    double for_inputs = (double)row->by_worker.count * seconds_for_a_set(sampling->inputs);
    bool is_owed_more =
        row->problem->on_device && row->seconds_spent + for_inputs < DEVICE_SECONDS_OWED;
    return is_in_batch(batch, row) &&
           row->by_worker.count < (is_owed_more ? FEWEST_DEVICE_SAMPLES : FEWEST_SAMPLES);
}

static bool any_lacks_samples(const struct sampling *sampling)
{
    for (size_t i = 0; i < sampling->batch->count; i++)
        if (lacks_samples(sampling, sampling->batch->rows[i]))
            return true;
    return false;
}

static bool is_students(const struct batch *batch, const struct row *row)
{
    return row_is_from(row, "student");
}

static bool has_slow_set_up(const struct batch *batch, const struct row *row)
{
    return is_in_batch(batch, row) && set_up_is_slow(row);
}

/* Such a row was screened in only one placement. It may have no workers but the first, so those
 * must have the other. */
static bool was_screened_once(const struct batch *batch, const struct row *row)
{
    return is_in_batch(batch, row) &&
           (set_up_is_slow(row) || row->call_seconds > SLOW_CALL_SECONDS);
}

static bool any_row(const struct batch *batch,
                    bool (*test)(const struct batch *, const struct row *))
{
    for (size_t i = 0; i < batch->count; i++)
        if (test(batch, batch->rows[i]))
            return true;
    return false;
}

/* The GPU must have room for all of the lab's own rows and for one of the student's. If a further
 * row of the student's finds no room, that is then the fault of the student's table. */
static void start_gpu_server(struct sampling *sampling, struct inputs *inputs)
{
    const struct batch *batch = sampling->batch;
    int rows = any_row(batch, is_students);
    for (size_t i = 0; i < batch->count; i++)
        rows += !is_students(batch, batch->rows[i]);
    gpu_server_start(&sampling->server, batch->run, inputs, rows);
}

/* Such a worker may have left a kernel running, so no slow yardstick is timed beside it. */
static bool any_students_worker_lives(const struct sampling *sampling)
{
    for (size_t i = 0; i < sampling->batch->count; i++)
        if (is_students(sampling->batch, sampling->batch->rows[i]) &&
            sampling->workers[i].process.pid)
            return true;
    return false;
}

static void start_worker(struct sampling *sampling, size_t i, enum placement placement)
{
    const struct batch *batch = sampling->batch;
    struct row *row = batch->rows[i];
    struct worker *worker = &sampling->workers[i];
    while (i > 0 && batch->rows[i - 1]->problem == row->problem)
        i--;
    struct inputs *inputs = &sampling->inputs[i];
    if (!inputs->problem)
        inputs_create(inputs, row->problem, placement, batch->run->options.seed + placement);
    if (batch->device == DEVICE_CUDA)
        progress_show("checking %s on the GPU: %s", row->problem->name, row->table->source);
    if (row->problem->on_device && !sampling->server.inputs)
        start_gpu_server(sampling, inputs);
    do {
        if (worker_start(worker, batch->run, row, inputs, &sampling->server) &&
            (batch->device == DEVICE_CPU || worker_try(worker)) && process_pause(&worker->process))
            return;
        worker_end(worker);
    } while (!any_students_worker_lives(sampling) && slow_allow_more_time(batch->run, row));
}

/* On the GPU the student's workers start last, so that they cannot take memory that the others
 * need. */
static void start_workers(struct sampling *sampling, enum placement placement)
{
    const struct batch *batch = sampling->batch;
    sampling->first_round = sampling->rounds;
    sampling->placement = placement;
    for (int last = 0; last < 2; last++)
        for (size_t i = 0; i < batch->count; i++)
            if (is_in_batch(batch, batch->rows[i]) &&
                last == (batch->device == DEVICE_CUDA && is_students(batch, batch->rows[i])))
                start_worker(sampling, i, placement);
}

static void end_workers(struct sampling *sampling)
{
    for (size_t i = 0; i < sampling->batch->count; i++)
        worker_end(&sampling->workers[i]);
    gpu_server_end(&sampling->server);
    for (size_t i = 0; i < sampling->batch->count; i++)
        inputs_free(&sampling->inputs[i]);
}

/* Finds how much time a row may have used and still get a turn in this round. `for_any` holds for
 * all rows, so that a very slow row does not leave the others without time. `for_others` holds for
 * the rows that decide no score, which together get no more time than those that do. */
static void find_allowances(const struct batch *batch, double *for_any, double *for_others)
{
    double least = INFINITY, counted = 0;
    int others = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const struct row *row = batch->rows[i];
        if (!is_in_batch(batch, row))
            continue;
        least = fmin(least, row->seconds_spent);
        if (row_may_decide_a_score(batch->run, row))
            counted += row->seconds_spent;
        else
            others++;
    }
    *for_any = MOST_TIME_RATIO * least;
    *for_others = counted > 0 && others > 0 ? fmax(least, counted / others) : INFINITY;
}

/* Every row gets its first few samples, however slow it is. Their time does not count against the
 * budget. */
static void run_round(struct sampling *sampling, struct clock_core *core)
{
    const struct batch *batch = sampling->batch;
    double for_any, for_others;
    find_allowances(batch, &for_any, &for_others);

    size_t first = random_below(&sampling->random, batch->count);
    for (size_t turn = 0; turn < batch->count; turn++) {
        size_t i = (first + turn) % batch->count;
        const struct row *row = batch->rows[i];
        double allowed =
            row_may_decide_a_score(batch->run, row) ? for_any : fmin(for_any, for_others);
        double before = clock_seconds();
        bool is_owed = lacks_samples(sampling, row);
        if (sampling->is_alone && is_students(batch, row))
            continue;
        bool would_overrun = has_long_calls(batch, row) &&
                             seconds_spent(sampling) + row->call_seconds > batch->budget;
        if (is_owed || (is_in_batch(batch, row) && row->seconds_spent <= allowed && !would_overrun))
            turn_take(&sampling->workers[i], sampling->rounds, core);
        if (is_owed)
            sampling->began += clock_seconds() - before;
    }
    sampling->rounds++;
}

static void run_period(struct sampling *sampling)
{
    const struct batch *batch = sampling->batch;
    double until = fmin(seconds_spent(sampling) + batch->budget / PERIODS, batch->budget);
    struct clock_core core = clock_probe_core();
    do {
        run_round(sampling, &core);
        if (any_lacks_samples(sampling) &&
            sampling->rounds > sampling->first_round + 100 * FEWEST_SAMPLES)
            machine_fail_clock(); /* hundreds of rounds gave no sample, so the probes are broken */
    } while (any_row(batch, is_in_batch) &&
             (seconds_spent(sampling) < until || any_lacks_samples(sampling)));
}

static bool is_long_yardstick(const struct batch *batch, const struct row *row)
{
    return has_long_calls(batch, row) && row_is_yardstick(row);
}

/* Whether to replace the workers after this period. On the CPU we always do, unless starting them
 * is slow. On the GPU we do so only a few times, spread over the first half of the periods, since
 * sampling may stop after that half. We never do if a set-up is slow. Nor do we if a yardstick's
 * calls are long: these have no warm-up, and most would then be some worker's first. */
static bool workers_end_after(int period, const struct batch *batch, double start_cost)
{
    if (any_row(batch, has_slow_set_up) || any_row(batch, is_long_yardstick))
        return false;
    if (batch->device == DEVICE_CPU)
        return start_cost < batch->budget / PERIODS / 2;
    int half = PERIODS / 2;
    int layouts = (int)fmin(batch->budget / BUDGET_PER_GPU_LAYOUT, MOST_GPU_LAYOUTS);
    return start_cost < batch->budget && period < half &&
           period * layouts / half > (period - 1) * layouts / half;
}

/* New workers cost a call of each row to warm up, and new inputs. We keep that to a small part of
 * the time. */
static bool workers_have_paid_off(const struct sampling *sampling)
{
    enum { TIMES_THE_COST = 4 };
    double cost = 0;
    for (size_t i = 0; i < sampling->batch->count; i++) {
        const struct row *row = sampling->batch->rows[i];
        if (is_in_batch(sampling->batch, row) && !row_has_long_calls(row))
            cost += row->call_seconds;
        cost += KEPT_SETS * seconds_for_a_set(&sampling->inputs[i]);
    }
    return seconds_spent(sampling) - sampling->workers_began > TIMES_THE_COST * cost;
}

static void replace_workers(struct sampling *sampling, bool has_history)
{
    const struct batch *batch = sampling->batch;
    struct quiet latest = quiet_choose(batch->rows, batch->count, sampling->first_round);
    double before = clock_seconds();
    end_workers(sampling);
    /* If there is no earlier run to compare with, only trying a second core can show that the first
     * one is slow. */
    if (3 * latest.quiet_rounds < latest.rounds || (sampling->first_round == 0 && !has_history))
        machine_change_core(&batch->run->machine);
    bool guards_start = batch->device == DEVICE_CPU && sampling->placement == FLUSH_WITH_END;
    start_workers(sampling, guards_start ? FLUSH_WITH_START : FLUSH_WITH_END);
    if (batch->device == DEVICE_CUDA)
        sampling->began += clock_seconds() - before;
    sampling->workers_began = seconds_spent(sampling);
}

static bool needs_a_last_call(const struct batch *batch, const struct row *row)
{
    return is_in_batch(batch, row) && long_calls_need_another(batch->run, row);
}

/* A row with few samples took most of them in the first rounds. If those were disturbed, a call
 * right after them would probably be so too. So such a row gets its last call at the very end. The
 * floor takes its turns as well, to show whether that round is quiet. */
static void run_last_round(struct sampling *sampling)
{
    const struct batch *batch = sampling->batch;
    quiet_choose(batch->rows, batch->count, 0);
    if (!any_row(batch, needs_a_last_call))
        return;
    struct clock_core core = clock_probe_core();
    for (size_t i = 0; i < batch->count; i++) {
        const struct row *row = batch->rows[i];
        if (needs_a_last_call(batch, row) || (is_in_batch(batch, row) && row_is_from(row, "floor")))
            turn_take(&sampling->workers[i], sampling->rounds, &core);
    }
    sampling->rounds++;
}

/* A paused process's kernels go on running, and could slow the yardsticks all through the batch. So
 * the yardsticks get some more rounds after the student's processes have ended. A row's figure
 * comes from its fastest tenth of samples, and these rounds supply more than a tenth. */
static void run_rounds_alone(struct sampling *sampling)
{
    const struct batch *batch = sampling->batch;
    for (size_t i = 0; i < batch->count; i++)
        if (is_students(batch, batch->rows[i]))
            worker_end(&sampling->workers[i]);
    sampling->is_alone = true;
    struct clock_core core = clock_probe_core();
    for (double rounds = sampling->rounds / (1 - ALONE_SHARE); sampling->rounds < rounds;)
        run_round(sampling, &core);
}

static void sample_in_periods(const struct batch *batch, bool ends_alone)
{
    struct sampling sampling = {.batch = batch,
                                .workers = allocate(batch->count, sizeof *sampling.workers),
                                .inputs = allocate(batch->count, sizeof *sampling.inputs),
                                .random = {batch->run->options.seed},
                                .began = clock_seconds()};
    bool guards_start = batch->device == DEVICE_CPU && any_row(batch, was_screened_once);
    start_workers(&sampling, guards_start ? FLUSH_WITH_START : FLUSH_WITH_END);
    double start_cost = seconds_spent(&sampling);

    const struct row *floor = pace_floor(batch->rows, batch->count);
    struct pace usual = history_pace(batch->run, floor);
    bool has_history = !floor || isfinite(usual.cycles);
    for (size_t i = 0; i < batch->count; i++)
        batch->rows[i]->usual_pace = usual;

    sampling.began = clock_seconds();
    for (int period = 1; any_row(batch, is_in_batch); period++) {
        progress_show("timing on the %s: %.1f of at most %.1f s",
                      batch->device == DEVICE_CPU ? "CPU" : "GPU", seconds_spent(&sampling),
                      batch->budget);
        run_period(&sampling);
        /* Without an earlier run to compare with, we cannot tell whether the machine is at its
         * best. So we use the whole budget. */
        double share = seconds_spent(&sampling) / batch->budget;
        if (share >= 1 ||
            (share >= 0.5 && has_history && quiet_is_ample(batch->rows, batch->count)))
            break;
        if (workers_end_after(period, batch, start_cost) && workers_have_paid_off(&sampling))
            replace_workers(&sampling, has_history);
    }
    run_last_round(&sampling);
    if (ends_alone) {
        transfer_check(batch, sampling.workers);
        run_rounds_alone(&sampling);
    }
    history_add(batch->run, floor, quiet_choose(batch->rows, batch->count, 0).best_pace);
    end_workers(&sampling);
    free(sampling.inputs);
    free(sampling.workers);
}

void batch_sample(const struct batch *batch)
{
    bool ends_alone = batch->device == DEVICE_CUDA && any_row(batch, is_students);
    struct batch together = *batch;
    together.budget *= ends_alone ? 1 - ALONE_SHARE : 1;
    sample_in_periods(&together, ends_alone);
}
