/* A row whose calls are so long that it can have only a few samples: how many it is owed, and how
 * far its figure can be trusted. */
#include <math.h>

#include "harness/measure/measure.h"
#include "method.h"

/* How many times as long as the fastest sample the second fastest took. */
static double gap_between_fastest(const struct fcyc_series *series)
{
    double fastest = INFINITY, second = INFINITY;
    for (size_t i = 0; i < series->count; i++) {
        double cycles = series->samples[i].cycles;
        second = fmin(second, fmax(fastest, cycles));
        fastest = fmin(fastest, cycles);
    }
    return second / fastest;
}

static bool has_quiet_sample(const struct fcyc_series *series)
{
    for (size_t i = 0; i < series->count; i++)
        if (series->samples[i].quiet)
            return true;
    return false;
}

/* A course's limit on the whole table should cost a right row samples, and not its points. */
static bool has_time_for_a_call(const struct row *row)
{
    const struct usage *usage = row->table->usage;
    return !usage || usage->seconds + row->call_seconds <= usage->seconds_allowed;
}

/* A row that may be graded needs two calls in one worker, as some mistakes show only in a process's
 * second call. */
size_t long_calls_owed(const struct run *run, const struct row *row)
{
    return row_may_decide_a_score(run, row) && has_time_for_a_call(row) ? 2 : 1;
}

bool long_calls_need_another(const struct run *run, const struct row *row)
{
    const struct fcyc_series *series = &row->by_worker;
    if (series->count >= (row_has_long_calls(row) ? FEWEST_SAMPLES : CPE_ENOUGH_QUIET))
        return false;
    return row_may_decide_a_score(run, row) && has_time_for_a_call(row) &&
           (gap_between_fastest(series) > LONG_CALLS_AGREE || !has_quiet_sample(series));
}

static void widen_interval(struct cpe_summary *timing, double factor)
{
    timing->low = timing->cpe / factor;
    timing->high = timing->cpe * factor;
}

/* A steady time is kept for good, and everybody is scored against that same figure. A wide interval
 * would only make their runs count as noisy, and measuring them again could not narrow it. */
static double doubt_when_timed_alone(const struct fcyc_series *series, double gap)
{
    return has_quiet_sample(series) ? fmin(gap, DOUBT_OF_ONE) : REACH_OF_NOISE;
}

/* Resampling a few samples could never give a time below the fastest, and from one sample it would
 * give no interval at all. So we go by how well the two fastest agree. A slow call has probes of
 * its own, on either side or all through it, so a single quiet one is enough. */
bool long_calls_summarize(const struct run *run, struct row *row)
{
    const struct fcyc_series *series = &row->by_worker;
    bool is_slow = 1e-9 * row->timing.ticks / run->machine.ticks_per_ns > SLOW_CALL_SECONDS;
    if (row->timed == TIMED_IN_TURNS && (!is_slow || series->count >= CPE_ENOUGH_QUIET))
        return false;

    if (row_is_stopped(row)) {
        row->timing.low = row->timing.cpe;
        row->timing.high = INFINITY;
        return true;
    }
    double gap = series->count > 1 ? gap_between_fastest(series) : DOUBT_OF_ONE;
    if (row->timed == TIMED_IN_TURNS)
        row->is_disturbed |= row_may_decide_a_score(run, row) && !has_quiet_sample(series);
    else
        gap = doubt_when_timed_alone(series, gap);
    widen_interval(&row->timing, fmax(gap, LEAST_DOUBT_OF_FEW));
    return true;
}
