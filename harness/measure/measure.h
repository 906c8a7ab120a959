/* Timing the rows, and working out their figures. method.h has the method's constants.
 *
 * The samples are taken in these units, from the largest to the smallest:
 *
 *     batch    the rows that are timed together, on one device      sample.c
 *     period   a series of rounds with the same worker processes    batch.c
 *     round    one turn for each row of the batch                   batch.c
 *     turn     a few calls of one row                               turn.c
 *     call     new inputs, the timed call, and the check            judge/worker.c
 *
 * The top of turn.c follows one turn from start to end.
 *
 * This room may include judge/ and the rooms that judge/ may. */
#ifndef HARNESS_MEASURE_MEASURE_H
#define HARNESS_MEASURE_MEASURE_H

#include "clock.h"
#include "harness/judge/judge.h"

/* ---- The steps of a run, in the order that driver.c takes them ---- */

/* sample.c: times the rows in turns, and checks every call. */
void sample_rows(struct run *run);

/* bounds.c: times the yardsticks that were stopped, as far as the scores need them. */
void time_needed_yardsticks(struct run *run);

/* samples_file.c: for --replay, reads the rows and their samples from a file that --samples wrote.
 * This takes the place of sample_rows and of all the judge's steps. */
void replay_samples(struct run *run);

/* summarize.c: finds the core's mean rate, and converts all .on_device samples at one rate. */
void settle_core_rate(struct run *run);

/* quiet.c: marks the samples that were taken while the machine was quiet. */
void choose_quiet_samples(struct run *run);

/* summarize.c: finds each row's CPE, and checks its clock. */
void summarize_rows(struct run *run);

/* summarize.c: compares each row with the baseline and the floor. */
void compare_rows(struct run *run);

/* rank.c: with --compare, ranks the files' rows for each problem and device. */
void rank_rows(struct run *run);

/* graded_rows.c: chooses the row that each score grades, and has score/ give it points. */
void score_rows(struct run *run);

/* ---- What report/ needs besides the run itself ---- */

/* samples_file.c: writes every sample as CSV, for --samples. */
void write_samples(FILE *file, const struct run *run);

/* figures.c: the CPE that is scored. It is the row's own, or its mean or slope over all sizes. */
struct range scored_cpe(const struct run *run, const struct row *row);

/* figures.c: whether a busy machine kept these rows from being timed well. */
bool rows_were_disturbed(const struct row *rows);

/* transfer_check.c: returns why a row's transfer to the GPU was not confirmed, if the row is also
 * faster than that transfer alone. Such a row probably ran on the CPU. For any other row it returns
 * NULL. summarize_rows must have run. */
const char *transfer_doubt(struct row *rows, const struct row *row);

/* ---- The rest is for this room's own files and their unit tests ---- */

/* batch.c: rows on one device are sampled in turns, so that a change in the machine's speed affects
 * them all alike. */
struct batch {
    struct run *run;
    enum device device;
    struct row **rows; /* sorted by problem; an .on_device problem has a batch to itself */
    size_t count;
    double budget; /* in seconds */
};

/* Adds samples to each row of the batch. */
void batch_sample(const struct batch *batch);

/* turn.c: adds samples to the row, or ends its worker if it fails. The worker is paused before and
 * after. *core must hold the latest probe of the core, and is brought up to date. */
void turn_take(struct worker *worker, unsigned round, struct clock_core *core);

/* transfer_check.c: makes some more calls of each of the student's CUDA rows, and fails the rows
 * that send the GPU too few bytes. A row cannot tell these calls from the others. If the check
 * cannot decide, the row gets a remark and its `why_unverified`. The workers are indexed like the
 * batch's rows. */
void transfer_check(const struct batch *batch, struct worker workers[]);

/* long_calls.c: how many samples a row with long calls must have at the start of its batch. */
size_t long_calls_owed(const struct run *run, const struct row *row);

/* long_calls.c: whether a row has so few good samples that it is owed one more, at the end of its
 * batch. quiet_choose must have run. */
bool long_calls_need_another(const struct run *run, const struct row *row);

/* long_calls.c: if the row has only a few samples of long calls, gives its figure a fitting
 * interval, and returns true. */
bool long_calls_summarize(const struct run *run, struct row *row);

/* pace.c: the first row of the floor, whose problem is the one that sets the pace. NULL if there is
 * none. */
const struct row *pace_floor(struct row *const rows[], size_t count);

struct round_pace {
    struct pace own;    /* from the floor's calls in this round alone */
    struct pace nearby; /* also from the rounds around it, if it has fewer than CALLS_FOR_A_PACE */
};

/* The pace of each round. The caller frees the list. */
struct round_pace *pace_of_rounds(struct row *const rows[], size_t count, unsigned round_count);

/* The slowest pace of a quiet round, as a multiple of the best. */
double pace_limit(struct row *const rows[], size_t count);
bool pace_is_kept(struct pace pace, struct pace best, double limit);

/* quiet.c */
struct quiet {
    unsigned rounds, quiet_rounds; /* both are counted from `first_round` on */
    struct pace best_pace;         /* over the whole batch */
};

/* Sets `quiet` on every sample of one batch's rows, and `is_disturbed` on the rows. */
struct quiet quiet_choose(struct row *const rows[], size_t count, unsigned first_round);

/* Whether there are so many quiet samples that more would add nothing. */
bool quiet_is_ample(struct row *const rows[], size_t count);

/* history.c: the floor's usual pace in the latest runs with this problem, device, machine, size and
 * cache mode. */
struct pace history_pace(const struct run *run, const struct row *floor);
void history_add(const struct run *run, const struct row *floor, struct pace pace);

/* floors.c: sets each row's GFLOP/s, and leaves one of the floor's rows in the report for each
 * problem and device. The rows' timings must be known. */
void floors_choose(struct run *run);

/* handoff.c: the same calls of one row, on the worker's clock and on the judge's. */
struct two_clocks {
    const struct fcyc_series *by_worker, *by_judge;
};

struct checked_timing {
    struct cpe_summary timing;
    bool is_by_judge;     /* the worker claimed too short a time, so the figure was raised */
    double margin_ticks;  /* how far below the judge's figure a claim is still believed */
    double handoff_doubt; /* the width of the handoff's confidence interval, in ticks */
};

/* Checks the time that a row's worker claims against the judge's clock. `trusted` is a row of our
 * own that shows how long a handoff takes, or NULL if there is none. The margin is MARGIN_SHARE of
 * the call, or `least_margin_ticks` if that is more. */
struct checked_timing handoff_check(struct two_clocks row, const struct two_clocks *trusted,
                                    size_t elements, double least_margin_ticks);

/* figures.c: fills in score->parts for a student's row that is right at all sizes. `row` is at the
 * first of them. Returns NULL if all went well. If a yardstick's row that the score needs did not
 * run, it returns that row, or `row` itself if the yardstick has no row for this problem. */
const struct row *gather_score_parts(const struct run *run, struct score *score,
                                     const struct row *row);

/* The geometric mean of a row's CPEs at all of its sizes. It is NaN unless the row ran at each. */
double mean_cpe_over_sizes(const struct run *run, const struct row *row);

#endif
