/* Chooses who gives each problem's right answers: its reference, the expert or the starter. If a
 * problem has no .reference, "the reference" in this file means the starter's worker. */
#include <math.h>

#include "clock.h"
#include "harness/judge/judge.h"
#include "method.h"

static const double ASKING_SECONDS = 80e-6, ASKING_THE_GPU_SECONDS = 0.02;

/* A run can wait this long for a few calls of the reference, though not for hundreds. */
static const double BEARABLE_SECONDS = 0.1;

/* A new process's first call can take this long, however quick the reference is. */
static const double COLD_CALL_SECONDS = 0.002;

enum { WARM_CALLS = 3 };

static bool is_exact(const struct problem *problem)
{
    return !problem->check && problem->tolerance == 0 && problem->absolute_tolerance == 0 &&
           problem->norm_tolerance == 0;
}

/* The reference counts as slow if a call takes longer than this. The expert then answers instead.
 *
 * If a problem has no tolerance, the expert's answers are the same as the reference's. So we use
 * them as soon as that saves time, which is when the reference takes longer than asking a worker
 * does. If it has a tolerance, the reference's answers are the better ones, and we keep them until
 * they would leave the rows too little time for samples. */
static double quick_seconds(const struct run *run, const struct problem *problem)
{
    if (is_exact(problem))
        return problem->on_device ? ASKING_THE_GPU_SECONDS : ASKING_SECONDS;
    /* --check-expert halves the limit. The expert may have to answer in a later run or on a slower
     * machine, and must have been checked by then. */
    double seconds = problem->on_device ? BEARABLE_SECONDS : SLOW_CALL_SECONDS;
    return run->options.check_expert ? seconds / 2 : seconds;
}

static bool is_reference_quick(const struct run *run, struct inputs *inputs)
{
    double limit = quick_seconds(run, inputs->problem);
    if (!ask_reference(run, inputs, fmax(limit, COLD_CALL_SECONDS)))
        return false;
    bool is_quick = limit >= COLD_CALL_SECONDS || !inputs->problem->reference;
    for (int call = 0; !is_quick && call < WARM_CALLS; call++) {
        struct input_set *set = inputs_fill_first(inputs);
        double began = clock_seconds();
        reference_answer(inputs->problem, set);
        is_quick = clock_seconds() - began <= limit;
    }
    return is_quick;
}

/* Whether the reference is too slow and the expert can take over. We call an expert on the CPU
 * once, since it may ask to be skipped on this machine. It does that at once, so we need not wait
 * for the end of a long call. We do not call one on the GPU, as creating a CUDA context takes a
 * second. */
static bool must_and_can_answer(struct answers *expert)
{
    const struct run *run = expert->run;
    struct inputs inputs;
    inputs_create(&inputs, expert->row.problem, FLUSH_WITH_END, run->options.seed);
    bool answers = !is_reference_quick(run, &inputs);
    if (answers && expert->row.device == DEVICE_CPU) {
        answerer_answer_within(answers_start(expert), inputs.sets, inputs.sets->expected,
                               LONG_CALL_SECONDS);
        answers = expert->row.outcome.verdict != VERDICT_SKIPPED;
    }
    inputs_free(&inputs);
    answers_end_all();
    return answers;
}

static bool is_to_be_run(const struct row *row)
{
    return row->problem && row->interest != INTEREST_NONE && row->outcome.verdict == VERDICT_OK;
}

/* True for just one row of each problem and size that this run needs right answers for. */
static bool stands_for_its_problem(const struct run *run, const struct row *row)
{
    const struct row *first = run->rows;
    while (first && !(is_to_be_run(first) && first->problem == row->problem))
        first = first->next;
    return first == row && !row->problem->from_library &&
           (row->problem->reference || !row->problem->check);
}

static void give_answers(struct run *run, const struct problem *problem, struct answers *answers)
{
    for (struct row *row = run->rows; row; row = row->next)
        if (row->problem == problem)
            row->answers = answers;
}

static void use_expert_if_slow(struct run *run, const struct problem *problem)
{
    struct answers *expert = problem->vary ? NULL : answers_find(run, "expert", problem);
    if (expert && must_and_can_answer(expert))
        give_answers(run, problem, expert);
}

static bool expert_answers_at_any_size(const struct run *run, unsigned type)
{
    for (const struct row *row = run->rows; row; row = row->next)
        if (answers_are_experts(row->answers) && row->problem->type == type)
            return true;
    return false;
}

/* Whether the reference could answer at every size, if it had to. The limit is halved for the same
 * reason as in quick_seconds. */
static bool reference_is_bearable(const struct run *run, unsigned type)
{
    bool is_bearable = true;
    for (const struct row *row = run->rows; row && is_bearable; row = row->next) {
        if (!stands_for_its_problem(run, row) || row->problem->type != type)
            continue;
        struct inputs inputs;
        inputs_create(&inputs, row->problem, FLUSH_WITH_END, run->options.seed);
        is_bearable = ask_reference(run, &inputs, BEARABLE_SECONDS / 2);
        inputs_free(&inputs);
        answers_end_all();
    }
    return is_bearable;
}

/* An imprecise expert could make a right row fail. In that case the reference answers, however slow
 * it is. So where there is a tolerance, we check the expert at every size that we can wait for. */
static void check_or_dismiss_expert(struct run *run, const struct row *row)
{
    const struct problem *problem = row->problem;
    bool is_quick = !answers_are_experts(row->answers), is_in_full = run->options.check_expert;
    struct answers *expert = answers_find(run, "expert", problem);
    if (!expert || (!is_quick && !is_in_full && (is_exact(problem) || problem->on_device)))
        return;
    struct outcome outcome = {0};
    if (is_in_full ? check_expert_in_full(expert, &outcome)
                   : check_expert(expert, is_quick ? INFINITY : BEARABLE_SECONDS, &outcome))
        return;
    if (is_in_full && !reference_is_bearable(run, problem->type))
        refuse_imprecise(expert, &outcome);
    for (struct row *other = run->rows; other; other = other->next)
        if (other->problem && other->problem->type == row->problem->type)
            other->answers = NULL;
}

/* For a problem without a .reference. `make sweep` leaves out the starter because it is slow, and
 * then only the expert can answer. */
static void use_starter(struct run *run, const struct problem *problem)
{
    struct answers *answers = answers_find(run, "baseline", problem);
    if (answers || (answers = answers_find(run, "expert", problem))) {
        give_answers(run, problem, answers);
        return;
    }
    for (struct row *row = run->rows; row; row = row->next)
        if (row->problem == problem && is_to_be_run(row))
            outcome_set(&row->outcome, VERDICT_SKIPPED,
                        "nothing that runs here can give the right answers for %s", problem->name);
}

void choose_answers(struct run *run)
{
    for (const struct row *row = run->rows; row; row = row->next)
        if (stands_for_its_problem(run, row))
            use_expert_if_slow(run, row->problem);
    for (const struct row *row = run->rows; row; row = row->next)
        if (stands_for_its_problem(run, row) && expert_answers_at_any_size(run, row->problem->type))
            check_or_dismiss_expert(run, row);
    for (const struct row *row = run->rows; row; row = row->next)
        if (stands_for_its_problem(run, row) && !row->answers && !row->problem->reference)
            use_starter(run, row->problem);
}
