/* Questions about a row, and searches in the list of rows. */
#include <math.h>
#include <string.h>

#include "harness/run/run.h"
#include "method.h"

bool row_is_from(const struct row *row, const char *source)
{
    return strcmp(row->table->source, source) == 0;
}

bool row_is_yardstick(const struct row *row)
{
    return row_is_from(row, "baseline") || row_is_from(row, "rung") || row_is_from(row, "expert") ||
           row_is_from(row, "floor");
}

bool row_is_peak(const struct row *row)
{
    return row->index >= PEAK_CPU_ROW && row_is_from(row, "floor");
}

bool row_is_same(const struct row *a, const struct row *b)
{
    return a->table == b->table && a->place == b->place && a->problem && b->problem;
}

static bool is_library_row_for(const struct row *other, const struct row *row)
{
    return other->problem && !row_is_yardstick(other) && !row_is_from(other, "student") &&
           strcmp(other->problem->name, row_problem_name(row)) == 0;
}

bool row_measures(const struct row *other, const struct row *row)
{
    if (row_is_yardstick(other))
        return other->problem == row->problem;
    return row_is_from(row, "student") && is_library_row_for(other, row);
}

bool row_is_running(const struct row *row)
{
    return row->interest >= INTEREST_YARDSTICK && row->outcome.verdict == VERDICT_OK;
}

bool row_runs_on(const struct row *row, enum device device)
{
    return row_is_running(row) && row->device == device;
}

bool row_has_long_calls(const struct row *row)
{
    return row->call_seconds > LONG_CALL_SECONDS;
}

const char *timed_name(enum timed timed)
{
    static const char *const names[TIMED_WAYS] = {"in turns", "alone", "earlier", "stopped"};
    return names[timed];
}

bool row_is_first(const struct row *rows, const struct row *row)
{
    if (!row->problem || !problem_is_graded(row->problem) || row->is_ungraded)
        return false;
    while (rows->table != row->table || rows->problem != row->problem ||
           rows->device != row->device || rows->is_ungraded)
        rows = rows->next;
    return rows == row;
}

const char *row_problem_name(const struct row *row)
{
    return row->problem ? row->problem->name : "table";
}

struct row *row_find_best(struct row *rows, const char *source, const struct problem *problem,
                          enum device device)
{
    struct row *best = NULL;
    for (struct row *row = rows; row; row = row->next)
        if (row_runs_on(row, device) && row_is_from(row, source) && row->problem == problem &&
            (!best || row->timing.cpe < best->timing.cpe))
            best = row;
    return best;
}

const struct row *row_find_baseline(struct row *rows, const struct row *row)
{
    const struct row *baseline = row_find_best(rows, "baseline", row->problem, row->device);
    for (const struct row *other = rows; other && !baseline; other = other->next)
        if (is_library_row_for(other, row))
            return row_is_running(other) ? other : NULL;
    return baseline;
}

void row_set_speedup(struct row *row, const struct row *baseline)
{
    bool is_known = baseline && (row == baseline || !isinf(row->timing.high));
    row->speedup = is_known ? baseline->timing.cpe / row->timing.cpe : NAN;
    row->speedup_is_bound = is_known && row != baseline && isinf(baseline->timing.high);
}

/* An empty case has no size to speak of. */
void row_take_verdict_of(struct row *row, const struct row *twin)
{
    const struct problem *problem = twin->problem;
    enum verdict verdict = twin->outcome.verdict;
    const char *detail = twin->outcome.detail;
    row->failed_check = twin;
    if (!*problem->case_name)
        outcome_set(&row->outcome, verdict, "at N = %zu: %s", problem->n, detail);
    else if (problem->elements == 0)
        outcome_set(&row->outcome, verdict, "in the case %s: %s", problem->case_name, detail);
    else
        outcome_set(&row->outcome, verdict, "in the case %s at N = %zu: %s", problem->case_name,
                    problem->n, detail);
}

struct row *row_append(struct row **rows, const struct row *model)
{
    while (*rows)
        rows = &(*rows)->next;
    struct row *row = *rows = allocate(1, sizeof *row);
    *row = *model;
    row->timing.cpe = row->speedup = row->floor_ratio = row->margin_ticks = NAN;
    row->gflops = NAN;
    row->roofs = (struct roofs){NAN, NAN, NAN};
    return row;
}

bool row_may_decide_a_score(const struct run *run, const struct row *row)
{
    if (!row_is_from(row, "student"))
        return row_is_yardstick(row);
    return run->options.compare || run->options.grade_fastest || row_is_first(run->rows, row);
}
