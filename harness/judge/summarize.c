/* From samples to the figures of the report. */
#include <math.h>

#include "harness/fail.h"
#include "harness/judge/handoff.h"
#include "harness/judge/steps.h"
#include "method.h"

/* A long call leaves the judge's code out of the caches and makes the handoff dearer, so the
 * trusted row to compare with is the one whose calls are nearest in length. */
static const struct row *nearest_trusted(const struct run *run, const struct row *row)
{
    double ticks = cpe_summarize(&row->by_judge, 1).ticks, least = INFINITY;
    const struct row *nearest = NULL;
    for (const struct row *other = run->rows; other; other = other->next) {
        if (!row_is_running(other) || row_is_from(other, "student"))
            continue;
        double distance = fabs(log(cpe_summarize(&other->by_judge, 1).ticks / ticks));
        distance += other->device == row->device ? 0 : 1e3;
        /* On the device, the handoff includes the keeper's work on that problem's arguments. */
        if (other->problem != row->problem &&
            (other->problem->on_device || row->problem->on_device))
            distance += 1e4;
        if (distance < least) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

static bool margin_could_move_a_score(const struct run *run, const struct row *row)
{
    return row_find_best(run->rows, "baseline", row->problem, row->device) &&
           row->margin_ticks > HARMLESS_MARGIN_NS * run->machine.ticks_per_ns &&
           row->margin_ticks > HARMLESS_MARGIN_SHARE * row->timing.ticks;
}

static void check_clock(struct run *run, struct row *row)
{
    /* With nothing to measure the handoff on, none is allowed for. */
    const struct row *trusted = nearest_trusted(run, row);
    size_t elements = row->problem->elements;
    struct cpe_summary claimed = row->timing;
    struct handoff handoff = {0};
    if (trusted)
        handoff = handoff_measure(&trusted->by_worker, &trusted->by_judge);
    row->timing =
        handoff_summarize(&row->by_worker, &row->by_judge, handoff, elements, &row->timed_by_judge);
    row->margin_ticks = handoff.margin;
    bool is_disputed = row->timed_by_judge;

    if (trusted && margin_could_move_a_score(run, row)) {
        double doubt;
        row->timing = handoff_by_judge_alone(&row->by_judge, elements, claimed, &trusted->by_worker,
                                             &trusted->by_judge, &doubt);
        row->timed_by_judge = true;
        row->is_blurred = doubt > 0.04 * MOST_DOUBT; /* on the log curve, 4% is a point */
        row->margin_ticks = 0;
        is_disputed |= row->timing.ticks > 2 * claimed.ticks;
    }
    if (is_disputed)
        outcome_set(&row->outcome, VERDICT_OK,
                    "timed by the judge's clock, which read longer than the worker's own");
}

static double cpe_of(const struct row *row)
{
    return row ? row->timing.cpe : NAN;
}

void summarize_rows(struct run *run)
{
    for (struct row *row = run->rows; row; row = row->next)
        if (row_is_running(row)) {
            row->timing = cpe_summarize(&row->by_worker, row->problem->elements);
            row->is_disturbed |= !row->timing.quiet && row_is_yardstick(row);
        }
    for (struct row *row = run->rows; row; row = row->next)
        if (row_is_running(row) && row_is_from(row, "student"))
            check_clock(run, row);

    for (struct row *row = run->rows; row; row = row->next) {
        if (!row_is_running(row))
            continue;
        if (!(row->timing.cpe > 0))
            fail("could not summarise the samples of %s", row->problem->name);
        row->speedup = cpe_of(row_find_baseline(run->rows, row)) / row->timing.cpe;
        const struct row *floor = row_find_best(run->rows, "floor", row->problem, row->device);
        row->floor_ratio = row->timing.cpe / cpe_of(floor);
        /* No one way of reading is fastest on every machine. The floor is the one that won. */
        if (row_is_from(row, "floor") && row != floor)
            row->interest = INTEREST_NONE;
    }
}
