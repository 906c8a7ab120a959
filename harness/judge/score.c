/* Which of the student's rows each score grades, and its points. */
#include "harness/judge/score.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "harness/judge/parts.h"
#include "harness/judge/steps.h"
#include "harness/language.h"
#include "method.h"

__attribute__((format(printf, 2, 3))) static void withhold(struct score *score, const char *why,
                                                           ...)
{
    va_list values;
    va_start(values, why);
    vsnprintf(score->note, sizeof score->note, why, values);
    va_end(values);
    score->points = (struct range){NAN, NAN, NAN};
}

static struct range exactly(double cpe)
{
    return (struct range){cpe, cpe, cpe};
}

/* A score that the course has fixed has no rungs, so its ladder is the log curve. */
static struct curve curve_of(const struct part *part, const struct fixed_yardsticks *fixed)
{
    struct curve curve = part->measured;
    if (fixed) {
        curve.baseline = exactly(fixed->baseline_cpe);
        curve.expert = exactly(fixed->expert_cpe);
        curve.rung_count = 0;
    }
    return curve;
}

static const struct row *yardstick_at(const struct run *run, const struct part *part,
                                      const struct row *row, int place)
{
    if (place >= 0 && place < part->measured.rung_count)
        return part->rungs[place];
    return row_find_best(run->rows, place < 0 ? "baseline" : "expert", row->problem, row->device);
}

/* The standing is taken on the geometric means over the sizes. */
static void find_standing(const struct run *run, struct score *score, const struct row *row)
{
    struct curve mean = {.baseline = exactly(score->baseline_cpe),
                         .expert = exactly(score->expert_cpe),
                         .rung_count = score->parts->measured.rung_count};
    for (int i = 0; i < mean.rung_count; i++) {
        mean.rungs[i].cpe.value = 1;
        for (const struct part *part = score->parts; part < score->parts + score->part_count;
             part++)
            mean.rungs[i].cpe.value *=
                pow(part->measured.rungs[i].cpe.value, 1.0 / score->part_count);
    }
    struct standing standing = curve_standing(&mean, score->cpe);
    score->reached = yardstick_at(run, score->parts, row, standing.reached);
    if (standing.next != standing.reached)
        score->next = yardstick_at(run, score->parts, row, standing.next);
    score->speedup_to_next = standing.speedup_to_next;
}

/* Points are the mean over the sizes, and CPEs the geometric mean. */
static void add_up_parts(struct run *run, struct score *score, const struct fixed_yardsticks *fixed)
{
    double share = 1.0 / score->part_count, doubt = 0;
    score->cpe = score->baseline_cpe = score->expert_cpe = 1;
    for (struct part *part = score->parts; part < score->parts + score->part_count; part++) {
        struct curve curve = curve_of(part, fixed);
        part->points = curve_points(&curve, part->cpe);
        score->points.value += share * part->points.value;
        score->points.low += share * part->points.low;
        score->points.high += share * part->points.high;
        score->cpe *= pow(part->cpe.value, share);
        score->baseline_cpe *= pow(curve.baseline.value, share);
        score->expert_cpe *= pow(curve.expert.value, share);
        doubt += part->is_too_small ? 0 : share * curve_doubt(&part->measured);
    }
    run->noisy |= doubt > MOST_DOUBT;
}

static void grade(struct run *run, struct score *score, const struct row *row)
{
    const struct fixed_yardsticks *fixed = options_fixed(&run->options, score->subject.name);
    const struct row *missing = parts_gather(run, score, row);
    if (missing && row_is_yardstick(missing) && missing->outcome.verdict == VERDICT_SKIPPED) {
        withhold(score, "%s", missing->outcome.detail);
        return;
    }
    if (missing && row_is_yardstick(missing)) {
        withhold(score, "the %s did not run: %.*s", missing->table->source,
                 (int)strcspn(missing->outcome.detail, "\n"), missing->outcome.detail);
        return;
    }
    if (missing) {
        withhold(score, "its yardsticks did not run");
        return;
    }
    for (const struct part *part = score->parts; part < score->parts + score->part_count; part++) {
        if (part->is_too_short) {
            withhold(score, "at N = %zu a call is too short for this machine's coarse counter",
                     part->n);
            return;
        }
        if (part->is_too_small && !fixed) {
            withhold(score, "N = %zu is too small to rank anything: the expert is hardly faster",
                     part->n);
            return;
        }
    }
    add_up_parts(run, score, fixed);
    if (!fixed && score->part_count > 0 && score->parts->measured.rung_count > 0)
        find_standing(run, score, row);
}

/* A row that was not tried may be of either device. */
static bool is_candidate(const struct row *row, const struct subject *subject)
{
    return row_is_from(row, "student") && row->problem && !row->is_check &&
           row->problem->type == subject->problem->type &&
           (row->device == subject->device || row->interest == INTEREST_NONE);
}

static struct row *find_first(const struct run *run, const struct subject *subject)
{
    for (struct row *row = run->rows; row; row = row->next)
        if (is_candidate(row, subject) && !row->is_ungraded)
            return row;
    return NULL;
}

/* Of those that are right at every size. */
static struct row *find_fastest(const struct run *run, const struct subject *subject)
{
    struct row *fastest = NULL;
    double least = INFINITY;
    for (struct row *row = run->rows; row; row = row->next) {
        double cpe = is_candidate(row, subject) ? parts_mean_cpe(run, row) : NAN;
        if (cpe < least) {
            least = cpe;
            fastest = row;
        }
    }
    return fastest;
}

/* Marks the row at all of its sizes. Returns the first of them that failed, or NULL. */
static const struct row *mark_graded(struct run *run, const struct row *row)
{
    const struct row *failed = NULL;
    for (struct row *twin = run->rows; twin; twin = twin->next) {
        if (!row_is_same(twin, row) || twin->is_check)
            continue;
        twin->graded = true;
        run->noisy |= twin->is_blurred || twin->is_unaudited;
        if (!failed && !row_runs_on(twin, row->device))
            failed = twin;
    }
    return failed;
}

/* Whether the baseline was skipped with it, as on a GPU that is too small. */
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
        withhold(score, "%s", failed->outcome.detail);
    else if (failed)
        snprintf(score->note, sizeof score->note, "%s",
                 failed->device == row->device ? verdict_name(failed->outcome.verdict)
                                               : LATER("it uses the GPU at some sizes only"));
    else
        grade(run, score, row);
    if (fastest && (failed || AS_FAST * parts_mean_cpe(run, fastest) < parts_mean_cpe(run, row)))
        score->faster_row = fastest->index;
}

/* Only what the judge knows of the machine can withhold a score. A row cannot earn a null in
 * place of a 0 by asking to be skipped. */
static void score_subject(struct run *run, const struct subject *subject, struct score *score)
{
    *score = (struct score){.subject = *subject, .row = -1, .faster_row = -1};
    score->cpe = score->baseline_cpe = score->expert_cpe = score->speedup_to_next = NAN;
    const struct row *fastest = find_fastest(run, subject);
    const struct row *row =
        run->options.grade_fastest && fastest ? fastest : find_first(run, subject);
    if (run->options.compare)
        withhold(score, "a comparison has no scores");
    else if (run->student_is_unbuilt)
        withhold(score, "the file cannot be built here");
    else if (subject->device == DEVICE_CUDA && !*run->machine.gpu)
        withhold(score, "CUDA rows were skipped");
    else if (!row)
        snprintf(score->note, sizeof score->note, LATER("the table has no such row"));
    else if (row->interest != INTEREST_CHOSEN)
        withhold(score, "its graded row was not chosen for this run");
    else
        score_row(run, score, row, fastest);
}

void score_rows(struct run *run)
{
    struct subject subjects[MAX_SCORES];
    run->score_count = subjects_list(&run->about, subjects);
    for (int i = 0; i < run->score_count; i++)
        score_subject(run, &subjects[i], &run->scores[i]);
    for (const struct row *row = run->rows; row; row = row->next)
        run->noisy |= row_is_running(row) && row->is_disturbed;
}
