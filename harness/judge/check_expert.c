/* Has a problem's reference check the expert. An expert that gives the right answers must itself be
 * right, and more precise than a student's row. If a problem has no .reference, "the reference" in
 * this file means the starter's worker. */
#include <math.h>

#include "clock.h"
#include "harness/judge/judge.h"
#include "method.h"

/* The expert's error and a row's add up, so the expert may use only this share of the tolerance. */
static const double EXPERTS_SHARE = 0.25;

/* A check of the expert that took longer than this is not repeated. */
static const double WORTH_A_MEMO_SECONDS = 1;

static void tell_progress(const struct problem *problem, double seconds)
{
    if (seconds > LONG_CALL_SECONDS)
        progress_tell("checking the expert's %s at N = %zu: the reference has run for %.0f s",
                      problem->title, problem->n, seconds);
}

/* A reference may take minutes on the CPU, and other runs can use the GPU meanwhile. */
bool ask_reference(const struct run *run, struct inputs *inputs, double most_seconds)
{
    const struct problem *problem = inputs->problem;
    struct input_set *set = inputs_fill_first(inputs);
    if (problem->reference) {
        machine_take_device(&run->machine, false);
        return reference_answer_within(problem, set, most_seconds, tell_progress);
    }
    struct answers *starter = answers_find(run, "baseline", problem);
    if (!starter)
        return false;
    machine_take_device(&run->machine, starter->row.device == DEVICE_CUDA);
    struct answerer *answerer = answers_start(starter);
    starter->process.while_waiting = tell_progress;
    return answerer_answer_within(answerer, set, set->expected, most_seconds);
}

static bool outputs_pass(const struct answers *expert, struct outputs *outputs,
                         struct outcome *outcome)
{
    bool passes = outputs_check(outputs, (double[MAX_FIGURES]){0}, outcome);
    secrets_keep_from_outcome(expert->run, &expert->row, outcome);
    return passes;
}

/* The reference has answered the first set of `inputs`. Returns whether the expert keeps within its
 * share of the tolerance, and if not, says why in `outcome`. It stops the run if the expert is
 * simply wrong. */
static bool is_precise(struct answers *expert, struct inputs *inputs, struct outcome *outcome)
{
    const struct problem *problem = inputs->problem;
    struct outputs outputs;
    outputs_create(&outputs, inputs, true);
    outputs.set = inputs->sets;
    outputs.calls = 1;
    machine_take_device(&expert->run->machine, expert->row.device == DEVICE_CUDA);
    answerer_answer(answers_start(expert), outputs.set, outputs.got);
    if (!outputs_pass(expert, &outputs, outcome))
        fail("the expert's %s disagrees with the reference at N = %zu, so this run grades nobody: "
             "%s\nThe mistake is in %s, or in the lab's %s",
             problem->name, problem->n, outcome->detail, table_origin(expert->row.table),
             problem->reference ? "problems.c" : "starter");

    struct problem stricter = *problem;
    stricter.tolerance *= EXPERTS_SHARE;
    stricter.absolute_tolerance *= EXPERTS_SHARE;
    stricter.norm_tolerance *= EXPERTS_SHARE;
    inputs->problem = &stricter;
    bool is_within_share = outputs_pass(expert, &outputs, outcome);
    inputs->problem = problem;
    outputs_free(&outputs);
    return is_within_share;
}

bool check_expert(struct answers *expert, double most_seconds, struct outcome *outcome)
{
    const struct run *run = expert->run;
    struct inputs inputs;
    inputs_create(&inputs, expert->row.problem, FLUSH_WITH_END, run->options.seed);
    bool is_fit =
        !ask_reference(run, &inputs, most_seconds) || is_precise(expert, &inputs, outcome);
    inputs_free(&inputs);
    answers_end_all();
    return is_fit;
}

/* So that a class waits only once, a memo says that the expert has passed. */
bool check_expert_in_full(struct answers *expert, struct outcome *outcome)
{
    const struct run *run = expert->run;
    int lock = memos_lock(run, &expert->row);
    double began = clock_seconds();
    bool is_fit = memos_read(run, &expert->row, MEMO_EXPERT_IS_RIGHT).count > 0 ||
                  check_expert(expert, INFINITY, outcome);
    double seconds = clock_seconds() - began;
    if (is_fit && seconds > WORTH_A_MEMO_SECONDS)
        memos_add(run, &expert->row, MEMO_EXPERT_IS_RIGHT,
                  (struct memo){.cycles = 1, .ns = 1e9 * seconds, .time = (double)time(NULL)});
    memos_unlock(lock);
    return is_fit;
}

_Noreturn void refuse_imprecise(const struct answers *expert, const struct outcome *outcome)
{
    const struct problem *problem = expert->row.problem;
    fail("%s gives the right answers for %s, as the reference is slow. So it must keep within "
         "a quarter of the tolerance, and at N = %zu it does not: %s\n"
         "Make the expert more precise, or the tolerance in problems.c larger",
         table_origin(expert->row.table), problem->title, problem->n, outcome->detail);
}

static bool is_called_wrong(const struct row *row)
{
    return row->outcome.verdict == VERDICT_WRONG_ANSWER && !row->failed_check &&
           row_is_from(row, "student");
}

/* One sure failure gives a row its 0. So we need the expert's word at just one size of each row,
 * and at none if the reference has found the row wrong. */
static bool rests_on_experts_word(const struct run *run, const struct row *row)
{
    bool is_earlier = true;
    for (const struct row *twin = run->rows; twin; twin = twin->next) {
        is_earlier &= twin != row;
        if (row_is_same(twin, row) && is_called_wrong(twin) &&
            (is_earlier || !answers_are_experts(twin->answers)))
            return false;
    }
    return is_called_wrong(row);
}

/* `grade` has checked the expert before it began, so this finds a memo or a quick reference. But an
 * autograder has no time for that check in every job. */
void confirm_experts_word(struct run *run)
{
    for (const struct row *row = run->rows; row && run->options.handin; row = row->next) {
        struct outcome outcome = {0};
        if (!rests_on_experts_word(run, row))
            continue;
        if (!check_expert_in_full(row->answers, &outcome))
            refuse_imprecise(row->answers, &outcome);
    }
}
