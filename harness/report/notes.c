/* The notes under the table: what went wrong with a row, how to repeat it, and what was skipped. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "harness/report/report.h"
#include "method.h"

enum { PRINTED_LINES = 4 };

static void print_lines(FILE *file, const char *prefix, const char *text, int most, bool is_ours)
{
    for (int count = 0; *text && count < most; count++) {
        char line[sizeof((struct outcome *)0)->detail];
        int length = (int)strcspn(text, "\n");
        snprintf(line, sizeof line, "%.*s", length, text);
        fputs(prefix, file);
        style_paragraph(file, (int)strlen(prefix), "%s", is_ours ? tr_finished(line) : line);
        text += length + (text[length] == '\n');
    }
}

static void print_title(FILE *file, const struct run *run, const struct row *row)
{
    fputc('\n', file);
    if (!row_is_from(row, "student")) {
        fprintf(file, "%s ", report_source(row));
    } else if (run->options.compare) {
        text_print(file, row->table->file, INT_MAX);
        fputc(' ', file);
    }
    const char *verdict = tr(verdict_name(row->outcome.verdict));
    style_set(file, verdict_is_failure(row->outcome.verdict) ? STYLE_RED : STYLE_PLAIN);
    if (row->problem && !row->failed_check && *row->problem->case_name)
        style_paragraph(file, 0, tr("row %u, %s, in the case %s at N = %zu: %s"), row->index,
                        row->description, row->problem->case_name, row->problem->n, verdict);
    else if (row->problem && !row->failed_check && report_shows_sizes(run))
        style_paragraph(file, 0, tr("row %u, %s, %s at N = %zu: %s"), row->index, row->description,
                        row->problem->name, row->problem->n, verdict);
    else
        style_paragraph(file, 0, tr("row %u, %s: %s"), row->index, row->description, verdict);
    style_set(file, STYLE_PLAIN);
}

static void print_case_option(FILE *file, const struct row *row)
{
    if (*row->problem->case_name)
        fprintf(file, " --case %s", row->problem->case_name);
}

static void print_options_that_repeat(FILE *file, const struct options *options,
                                      const struct row *row)
{
    if (row_is_from(row, "student"))
        fprintf(file, "--row %u", row->index);
    else
        fprintf(file, "--only %s", row_problem_name(row));
    print_case_option(file, row->failed_check ? row->failed_check : row);
    fprintf(file, " --seed %llu%s", (unsigned long long)options->seed,
            options->cold ? " --cache cold" : "");
    if ((row->outcome.verdict == VERDICT_TIMEOUT || row->outcome.verdict == VERDICT_TOO_SLOW) &&
        options->timeout > 0)
        fprintf(file, " --timeout %g", options->timeout);
    if (row->outcome.verdict == VERDICT_SET_UP_TIMEOUT && options->prepare_timeout > 0)
        fprintf(file, " --prepare-timeout %g", options->prepare_timeout);
    if (row->outcome.verdict == VERDICT_SET_UP_MEMORY && options->prepare_mib > 0)
        fprintf(file, " --prepare-memory %lld", options->prepare_mib);
    if (row->outcome.verdict == VERDICT_MEMORY_HOG)
        fprintf(file, " --memory %lld", options->memory_mib);
}

/* Under gdb, the reference gives the right answers. If it is slow at this size, we look for a size
 * where it is quick and the row fails in the same way. That saves the student a long wait. */
static const struct row *size_to_debug(const struct run *run, const struct row *row)
{
    if (row->failed_check)
        return row->failed_check;
    for (const struct row *twin = run->rows; twin; twin = twin->next)
        if (answers_are_experts(row->answers) && !answers_are_experts(twin->answers) &&
            row_is_same(twin, row) && twin->outcome.verdict == row->outcome.verdict)
            return twin->failed_check ? twin->failed_check : twin;
    return row;
}

static void print_commands(FILE *file, const struct run *run, const struct row *row)
{
    const struct options *options = &run->options;
    unsigned long long seed = options->seed;
    /* With ON=user@host, the reader has no driver. mk/remote/host.sh sets this. */
    bool is_remote = getenv("ROWCOL_IS_REMOTE") != NULL;
    fputs("    ", file);
    style_label(file, tr("Repeat it:"));
    if (is_remote) {
        fputs(tr("the same make, with "), file);
        fputs("ARGS=\"", file);
    } else {
        /* A graded hand-in's worker is gone by the time that its author reads this. */
        text_print_shell(file, options->handin ? "./driver" : options->program);
        fputc(' ', file);
    }
    print_options_that_repeat(file, options, row);
    if (row_has_threads(row))
        fprintf(file, " --use-cores %d", row_cores(run, row));
    fputs(is_remote ? "\"\n" : "\n", file);

    const struct row *failed = size_to_debug(run, row);
    if (!failed->worker)
        return;
    char *students = allocate_text("build/workers%s", strrchr(failed->worker, '/'));
    fputs("    ", file);
    style_label(file, tr("Debug it:"));
    if (is_remote)
        fputs(tr("on the host, "), file);
    fputs("gdb --args ", file);
    text_print_shell(file, row->table->usage ? students : failed->worker);
    free(students);
    fprintf(file, " --row %u --seed %llu", row->index, seed);
    if (!run->build.n_is_compiled)
        fprintf(file, " --problem %s --n %zu", row->problem->name, failed->problem->n);
    print_case_option(file, failed);
    if (row_has_threads(row))
        fprintf(file, " --cores %d", row_cores(run, row));
    fprintf(file, "%s%s\n", row->device == DEVICE_CUDA ? " --gpu" : "",
            failed->placement == FLUSH_WITH_START ? " --underruns" : "");
}

/* A row that fails alike at several sizes, or in several problems, is explained once. */
static bool is_explained_already(const struct run *run, const struct row *row)
{
    for (const struct row *other = run->rows; other != row; other = other->next)
        if (row_is_reported(other) && other->table == row->table && other->index == row->index &&
            other->problem && row->problem && other->outcome.verdict == row->outcome.verdict)
            return true;
    return false;
}

static void print_notes(FILE *file, const struct run *run, const struct row *row)
{
    bool failed = verdict_is_failure(row->outcome.verdict);
    bool has_remark = row->outcome.verdict == VERDICT_OK && *row->outcome.detail;
    if (!failed && !has_remark && !*row->printed)
        return;
    print_title(file, run, row);
    print_lines(file, "    ", row->outcome.detail, INT_MAX, true);
    if (*row->printed) {
        fputs(tr("    It printed:\n"), file);
        print_lines(file, "    | ", row->printed, PRINTED_LINES, false);
    }
    /* The reader of a graded hand-in's report has no secret case to repeat. */
    bool is_out_of_reach =
        run->options.handin && secrets_apply(run, row->failed_check ? row->failed_check : row);
    if (failed && row->problem && !run->options.compare && !is_out_of_reach &&
        row->outcome.verdict != VERDICT_BROKE_RULE)
        print_commands(file, run, row);
}

static bool skipped_alike(const struct row *a, const struct row *b)
{
    return row_is_reported(a) && a->outcome.verdict == VERDICT_SKIPPED &&
           strcmp(a->outcome.detail, b->outcome.detail) == 0;
}

/* Lists the student's rows that were skipped for the same reason as this one, such as "2, 3". */
static void list_skipped(const struct run *run, const struct row *row, char *list, size_t size)
{
    bool is_listed[MAX_ROWS + 1] = {false};
    for (const struct row *other = row; other; other = other->next)
        if (skipped_alike(other, row) && row_is_from(other, "student") && other->problem &&
            !run->options.compare && !is_listed[other->index]) {
            snprintf(list + strlen(list), size - strlen(list), "%s%u", *list ? ", " : "",
                     other->index);
            is_listed[other->index] = true;
        }
}

/* Prints one line for each reason for skipping, rather than one for each row. */
static void print_skips(FILE *file, const struct run *run)
{
    for (const struct row *row = run->rows; row; row = row->next) {
        const struct row *first = run->rows;
        while (first && !skipped_alike(first, row))
            first = first->next;
        if (first != row)
            continue;
        char own[1024] = "";
        list_skipped(run, row, own, sizeof own);
        fputc('\n', file);
        style_set(file, STYLE_YELLOW);
        style_paragraph(
            file, 0, row->device == DEVICE_CUDA ? tr("CUDA rows skipped: %s") : tr("Skipped: %s"),
            tr_finished(row->outcome.detail));
        style_set(file, STYLE_PLAIN);
        if (*own)
            style_paragraph(file, 0, tr("That leaves out your row(s) %s."), own);
    }
}

static bool any_was_timed(const struct run *run, enum timed timed)
{
    for (const struct row *row = run->rows; row; row = row->next)
        if (row_is_running(row) && row->timed == timed)
            return true;
    return false;
}

static bool any_slow_time_is_doubtful(const struct run *run)
{
    for (const struct row *row = run->rows; row; row = row->next)
        if (row_is_running(row) && !row_takes_turns(row) && !row_is_stopped(row) &&
            row->timing.high > AS_FAST * row->timing.cpe)
            return true;
    return false;
}

static void explain_slow_yardsticks(FILE *file, const struct run *run)
{
    bool any_is_stopped = any_was_timed(run, TIMED_UNTIL_STOPPED);
    bool any_is_old = any_was_timed(run, TIMED_EARLIER);
    bool any_is_doubtful = any_slow_time_is_doubtful(run);
    if (any_is_stopped || any_is_old || any_is_doubtful)
        fputc('\n', file);
    if (any_is_stopped)
        style_paragraph(
            file, 0,
            tr("> and < mark a slow call that was stopped, as no score needs its full time."));
    if (any_is_old)
        style_paragraph(
            file, 0,
            tr("A slow starter or rung is timed only once, so its time is from an earlier run."));
    if (any_is_doubtful)
        style_paragraph(file, 0,
                        tr("A slow starter or rung was timed on a busy machine. Runs that rest on "
                           "that time are noisy too, until one 10 minutes later takes it again."));
}

void notes_print(FILE *file, const struct run *run)
{
    for (const struct row *row = run->rows; row; row = row->next)
        if (row_is_reported(row) && !is_explained_already(run, row))
            print_notes(file, run, row);
    print_skips(file, run);
    explain_slow_yardsticks(file, run);
    if (run->rows_past_the_end)
        style_print(file, STYLE_YELLOW, tr("\nIgnored: %u row(s) after the terminator of %s\n"),
                    run->rows_past_the_end, run->build.table_name);
}
