/* Chooses the samples that were taken while the machine was quiet.
 *
 * Other programs can slow a row in two ways. One on the core's other hardware thread competes for
 * its execution units, which the probes between turns detect. Those on other cores compete for
 * cache and memory bandwidth, which shows in the floor's time (pace.c). A round is quiet if
 * neither happened. We never go by the student's rows, so a hand-in cannot make a run noisy. */
#include <math.h>
#include <stdlib.h>

#include "harness/measure/measure.h"
#include "method.h"

static bool is_ours(const struct row *row)
{
    return row_takes_turns(row) && !row_is_from(row, "student");
}

static struct pace best_pace(const struct round_pace paces[], unsigned count)
{
    struct pace best = UNKNOWN_PACE;
    for (unsigned i = 0; i < count; i++)
        if (paces[i].nearby.cycles < best.cycles)
            best = paces[i].nearby;
    return best;
}

struct round {
    bool is_quiet;
    bool has_slow_floor; /* by the floor's calls in this round alone */
};

/* Sets `quiet` on each sample. We know nothing about the rounds from `count` on, so for their
 * samples the probes of the core decide alone.
 *
 * A row with few samples may rest on just one. Its call can last longer than all the rounds around
 * it, so these cannot vouch for it if the floor was slow in its own round. */
static void mark(struct fcyc_series *series, const struct round rounds[], unsigned count)
{
    bool has_few = series->count < CPE_ENOUGH_QUIET;
    for (size_t i = 0; i < series->count; i++) {
        struct fcyc_sample *sample = &series->samples[i];
        sample->quiet = sample->steady;
        if (sample->round < count) {
            const struct round *round = &rounds[sample->round];
            sample->quiet &= round->is_quiet && !(has_few && round->has_slow_floor);
        }
    }
}

static unsigned count_rounds(struct row *const rows[], size_t count)
{
    unsigned rounds = 0;
    for (size_t i = 0; i < count; i++) {
        const struct fcyc_series *series = &rows[i]->by_worker;
        if (is_ours(rows[i]) && series->count && series->samples[series->count - 1].round >= rounds)
            rounds = series->samples[series->count - 1].round + 1;
    }
    return rounds;
}

struct quiet quiet_choose(struct row *const rows[], size_t count, unsigned first_round)
{
    unsigned round_count = count_rounds(rows, count), all_quiet = 0;
    struct round_pace *paces = pace_of_rounds(rows, count, round_count);
    struct round *rounds = allocate(round_count + 1, sizeof *rounds);
    bool has_floor = pace_floor(rows, count);
    double limit = pace_limit(rows, count);

    struct quiet result = {.best_pace = best_pace(paces, round_count)};
    for (unsigned i = 0; i < round_count; i++) {
        struct round *round = &rounds[i];
        struct pace nearby = paces[i].nearby, own = paces[i].own;
        round->is_quiet = (!has_floor || isfinite(nearby.cycles)) &&
                          pace_is_kept(nearby, result.best_pace, limit) &&
                          pace_is_kept(nearby, rows[0]->usual_pace, limit);
        round->has_slow_floor = isfinite(own.cycles) && !pace_is_kept(own, result.best_pace, limit);
        all_quiet += round->is_quiet;
        result.rounds += i >= first_round;
        result.quiet_rounds += i >= first_round && round->is_quiet;
    }

    /* A large N leaves time for only a few rounds. So a third of all rounds is enough, too. */
    bool enough = round_count == 0 || all_quiet >= ENOUGH_ROUNDS ||
                  (all_quiet >= FEWEST_SAMPLES && 3 * all_quiet >= round_count);
    for (size_t i = 0; i < count; i++) {
        rows[i]->is_disturbed = !enough;
        mark(&rows[i]->by_worker, rounds, enough ? round_count : 0);
        mark(&rows[i]->by_judge, rounds, enough ? round_count : 0);
    }
    free(rounds);
    free(paces);
    return result;
}

/* Each yardstick's interval must be narrow enough to leave at most MOST_DOUBT points either way. On
 * the steepest part of a curve, 1% of speed is worth a point. */
bool quiet_is_ample(struct row *const rows[], size_t count)
{
    bool is_ample = quiet_choose(rows, count, 0).quiet_rounds >= AMPLE_ROUNDS;
    for (size_t i = 0; is_ample && i < count; i++) {
        if (!row_takes_turns(rows[i]) || !row_is_yardstick(rows[i]) ||
            row_is_from(rows[i], "floor"))
            continue;
        struct cpe_summary summary = cpe_summarize(&rows[i]->by_worker, 1);
        is_ample = summary.quiet && summary.high - summary.low <= 0.02 * MOST_DOUBT * summary.cpe;
    }
    return is_ample;
}

void choose_quiet_samples(struct run *run)
{
    size_t count = 0;
    for (const struct row *row = run->rows; row; row = row->next)
        count++;
    struct row **batch = allocate(count, sizeof(struct row *));
    for (struct row *first = run->rows; first; first = first->next) {
        count = 0;
        for (struct row *row = run->rows; row && row_takes_turns(first); row = row->next)
            if (row_takes_turns(row) && row->batch == first->batch)
                batch[count++] = row;
        if (count > 0 && batch[0] == first)
            quiet_choose(batch, count, 0);
    }
    free(batch);
}
