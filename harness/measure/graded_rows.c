/* Chooses which of the student's rows each score grades. harness/score/ turns that row's figures
 * into points. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "harness/measure/measure.h"
#include "method.h"

/* The expert, in any case or size of the row where it is hardly faster than the starter. */
static const struct row *find_slow_expert(const struct run *run, const struct row *row)
{
    for (const struct row *twin = run->rows; twin; twin = twin->next) {
        if (!row_is_same(twin, row) || twin->is_check)
            continue;
        const struct row *expert = row_find_best(run->rows, "expert", twin->problem, row->device);
        if (expert && expert->speedup <= LEAST_SPEEDUP * LEAST_SPEEDUP)
            return expert;
    }
    return NULL;
}

/* If the expert is slow because its threads do not get a core each, N is not to blame. */
static void blame_the_cores(const struct run *run, struct score *score, const struct row *row)
{
    const struct row *expert = find_slow_expert(run, row);
    if (!isnan(score->points.value) || !expert)
        return;
    if (expert->shares_one_core)
        score_withhold(score, "the expert's threads share one core, as the problem lacks .threads");
    else if (row_has_threads(row) && run->machine.team.physical_count == 1)
        score_withhold(score, "the expert is hardly faster on one core, and this run has no more");
    else if (row_has_threads(row) && rows_were_disturbed(run->rows))
        score_withhold(score,
                       "the expert was hardly faster, as other programs were using its cores");
}

static void grade(const struct run *run, struct score *score, const struct row *row)
{
    const struct row *missing = gather_score_parts(run, score, row);
    if (!missing) {
        score_parts(score, options_fixed(&run->options, score->kind.name));
        blame_the_cores(run, score, row);
        return;
    }
    if (!row_is_yardstick(missing))
        score_withhold(score, "its yardsticks did not run");
    else if (missing->outcome.verdict == VERDICT_SKIPPED)
        score_withhold(score, "%s", missing->outcome.detail);
    else
        score_withhold(score, "the %s did not run: %.*s", missing->table->source,
                       (int)strcspn(missing->outcome.detail, "\n"), missing->outcome.detail);
}

/* We do not know the device of a row that was never called, so it is a candidate for both. */
static bool is_candidate(const struct row *row, const struct score_kind *kind)
{
    return row_is_from(row, "student") && row->problem && !row->is_check &&
           row->problem->type == kind->problem->type &&
           (row->device == kind->device || row->interest == INTEREST_NONE);
}

static struct row *find_first(const struct run *run, const struct score_kind *kind)
{
    for (struct row *row = run->rows; row; row = row->next)
        if (is_candidate(row, kind) && !row->is_ungraded)
            return row;
    return NULL;
}

/* The fastest of the student's rows that are right at every size. */
static struct row *find_fastest(const struct run *run, const struct score_kind *kind)
{
    struct row *fastest = NULL;
    double least = INFINITY;
    for (struct row *row = run->rows; row; row = row->next) {
        double cpe = is_candidate(row, kind) ? mean_cpe_over_sizes(run, row) : NAN;
        if (cpe < least) {
            least = cpe;
            fastest = row;
        }
    }
    return fastest;
}

/* Marks the row as graded at all of its sizes. Returns it at the first size where it failed, or
 * NULL if there is none. */
static const struct row *mark_graded(struct run *run, const struct row *row)
{
    const struct row *failed = NULL;
    for (struct row *twin = run->rows; twin; twin = twin->next) {
        if (!row_is_same(twin, row) || twin->is_check)
            continue;
        twin->graded = true;
        if (!failed && !row_runs_on(twin, row->device))
            failed = twin;
    }
    return failed;
}

/* Whether the baseline was skipped for the same reason as this row, as on a GPU that is too
 * small. */
static bool is_skipped_by_machine(const struct run *run, const struct row *row)
{
    for (const struct row *other = run->rows; other; other = other->next)
        if (row_is_from(other, "baseline") && other->problem == row->problem &&
            other->outcome.verdict == VERDICT_SKIPPED)
            return row->problem->on_device && row->outcome.verdict == VERDICT_SKIPPED &&
                   strcmp(row->outcome.detail, other->outcome.detail) == 0 &&
                   row->table->may_use_gpu;
    return false;
}

static void score_row(struct run *run, struct score *score, const struct row *row,
                      const struct row *fastest)
{
    const struct row *failed = mark_graded(run, row);
    score->row = row->index;
    if (failed && is_skipped_by_machine(run, failed))
        score_withhold(score, "%s", failed->outcome.detail);
    else if (failed)
        snprintf(score->note, sizeof score->note, "%s",
                 failed->device == row->device ? verdict_name(failed->outcome.verdict)
                                               : LATER("it uses the GPU at some sizes only"));
    else
        grade(run, score, row);
    if (fastest &&
        (failed || AS_FAST * mean_cpe_over_sizes(run, fastest) < mean_cpe_over_sizes(run, row)))
        score->faster_row = fastest->index;
}

/* Points depend on the number of cores, so a hand-in is never graded on fewer than its course
 * states. A student's own run gets points on the cores that there are, and its report says so. */
static bool lacks_cores_to_grade(const struct run *run)
{
    return run->options.handin && run->machine.team.count < run->machine.team.stated_count;
}

/* A score is withheld only for reasons that the judge has seen for itself. So a row that asks to be
 * skipped still gets 0 points. */
static void score_one_kind(struct run *run, const struct score_kind *kind, struct score *score)
{
    *score = score_empty();
    score->kind = *kind;
    const struct row *fastest = find_fastest(run, kind);
    const struct row *row = run->options.grade_fastest && fastest ? fastest : find_first(run, kind);
    if (run->options.compare)
        score_withhold(score, "a comparison has no scores");
    else if (run->options.unscored)
        score_withhold(score, "--unscored was given");
    else if (run->options.only_case)
        score_withhold(score, "--case leaves out the other cases");
    else if (run->student_is_unbuilt)
        score_withhold(score, "the file cannot be built here");
    else if (kind->device == DEVICE_CUDA && !*run->machine.gpu)
        score_withhold(score, "CUDA rows were skipped");
    else if (kind->problem->threads && lacks_cores_to_grade(run))
        score_withhold(score, "it is graded on %d cores, and this machine gives only %d",
                       run->machine.team.stated_count, run->machine.team.count);
    else if (!row)
        snprintf(score->note, sizeof score->note, LATER("the table has no such row"));
    else if (row->interest != INTEREST_CHOSEN)
        score_withhold(score, "its graded row was not chosen for this run");
    else
        score_row(run, score, row, fastest);
}

void score_rows(struct run *run)
{
    struct score_kind kinds[MAX_SCORES];
    run->score_count = score_kinds_list(&run->build, kinds);
    for (int i = 0; i < run->score_count; i++)
        score_one_kind(run, &kinds[i], &run->scores[i]);
    run->noisy = rows_were_disturbed(run->rows);
    for (int i = 0; i < run->score_count; i++)
        run->noisy |= run->scores[i].is_noisy;
}
