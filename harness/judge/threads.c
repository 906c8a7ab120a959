/* The rows of a problem with .threads: taking their cores, and giving those to each worker. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/judge/judge.h"

void take_cores_for_threads(struct run *run)
{
    const struct row *row = run->rows;
    while (row && !(row_has_threads(row) && row->interest != INTEREST_NONE))
        row = row->next;
    if (row)
        machine_choose_team(&run->machine, (int)run->options.cores);
}

static bool is_a_librarys_setting(const char *name)
{
    static const char *const prefixes[] = {"OMP_",  "GOMP_", "KMP_", "OPENBLAS_",
                                           "GOTO_", "MKL_",  "BLIS_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* A setting in the user's environment would make `make test` differ from grading. OMP_PROC_BIND
 * could take a row's cores from it, and OPENBLAS_CORETYPE can halve the speed of an expert. */
static void forget_libraries_settings(void)
{
    for (char **entry = environ; *entry;) {
        char *name = strndup(*entry, strcspn(*entry, "="));
        /* unsetenv moves the later entries down, so `entry` is then the next one already. */
        if (!is_a_librarys_setting(name) || !strchr(*entry, '=') || unsetenv(name) != 0)
            entry++;
        free(name);
    }
}

bool threads_give_cores(const struct run *run, const struct row *row)
{
    char count[16];
    snprintf(count, sizeof count, "%d", row_cores(run, row));
    forget_libraries_settings();
    if (run->options.passive_waits)
        setenv("OMP_WAIT_POLICY", "passive", true);
    cpu_set_t cores = team_as_set(&run->machine.team);
    return setenv("OMP_NUM_THREADS", count, true) == 0 &&
           (row_cores(run, row) == 1 || sched_setaffinity(0, sizeof cores, &cores) == 0);
}

static bool shares_one_core_at_any_size(const struct run *run, const struct row *row)
{
    for (const struct row *twin = run->rows; twin; twin = twin->next)
        if (row_is_same(twin, row) && twin->shares_one_core && twin->device == DEVICE_CPU)
            return true;
    return false;
}

/* Any earlier remark on the row stays, on a line of its own. */
void remark_on_threads(struct run *run)
{
    for (struct row *row = run->rows; row; row = row->next) {
        if (!row_is_from(row, "student") || !row_is_running(row) ||
            !shares_one_core_at_any_size(run, row))
            continue;
        char *detail = row->outcome.detail;
        size_t used = strlen(detail);
        char *remark = allocate_text(
            LATER("its threads share one core, as %s is timed on one; they cannot make it faster"),
            row->problem->name);
        snprintf(detail + used, sizeof row->outcome.detail - used, "%s%s", used ? "\n" : "",
                 remark);
        free(remark);
    }
}

static bool outputs_have_changed(const struct outputs *outputs)
{
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        if (outputs->got[i] &&
            memcmp(outputs->got[i], outputs->shared[i].data, outputs->shared[i].bytes) != 0)
            return true;
    return false;
}

/* We let the worker run on for a moment, without a request, and see whether it writes any more. */
static bool is_still_at_work(struct process *process, const struct outputs *outputs)
{
    enum { LOOKS = 10, MICROSECONDS_APART = 5000 };
    waking_wake(process);
    for (int look = 0; look < LOOKS; look++) {
        usleep(MICROSECONDS_APART);
        if (outputs_have_changed(outputs))
            return true;
    }
    return false;
}

void threads_explain_mistake(struct process *process, const struct outputs *outputs)
{
    struct outcome *outcome = &process->row->outcome;
    if (outcome->verdict != VERDICT_WRONG_ANSWER)
        return;
    const char *cause = NULL;
    if (is_still_at_work(process, outputs))
        cause = LATER("it returned while its threads were still at work; wait for them first");
    else if (process->row->was_right && !strchr(outcome->detail, '\n'))
        cause = LATER("a data race, as earlier calls were right; make sanitize looks for it");
    char *mistake = strndup(outcome->detail, strcspn(outcome->detail, "\n"));
    if (cause)
        outcome_set(outcome, VERDICT_WRONG_ANSWER, "%s\nLikely cause: %s", mistake, cause);
    else if (!strchr(outcome->detail, '\n'))
        outcome_set(outcome, VERDICT_WRONG_ANSWER,
                    "%s\nIf the cause is a data race, make sanitize can find it", mistake);
    free(mistake);
}
