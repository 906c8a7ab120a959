#include "harness/exam.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/fail.h"

/* Writing more than a core's own caches hold pushes the rest of the input out of them. */
enum { CORE_CACHE_BYTES = 4 << 20, LINE_BYTES = 64 };

void question_create(struct question *question, const struct problem *problem,
                     enum placement placement, uint64_t seed)
{
    *question = (struct question){.problem = problem,
                                  .placement = placement,
                                  .key = allocate(1, problem->key_size),
                                  .random = {seed}};
    for (int i = 0; i < problem_argument_count(problem); i++)
        if (problem->arguments[i].role == ARGUMENT_INPUT)
            buffer_create(&question->inputs[i], argument_bytes(&problem->arguments[i]), placement,
                          true);
    question_renew(question);
}

static void change_inputs(struct question *question,
                          void (*change)(const struct problem *, void *const[], void *,
                                         struct random *))
{
    void *inputs[MAX_ARGUMENTS];
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        inputs[i] = question->inputs[i].data;
    change(question->problem, inputs, question->key, &question->random);
}

void question_renew(struct question *question)
{
    change_inputs(question, question->problem->make);
}

void question_vary(struct question *question)
{
    change_inputs(question, question->problem->vary);
}

void question_rewrite(struct question *question)
{
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        volatile char *data = question->inputs[i].data;
        for (size_t at = 0; at < question->inputs[i].bytes && at < CORE_CACHE_BYTES;
             at += LINE_BYTES)
            data[at] = data[at];
    }
}

void question_free(struct question *question)
{
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        buffer_free(&question->inputs[i]);
    free(question->key);
    *question = (struct question){0};
}

void sheet_create(struct sheet *sheet, struct question *question)
{
    const struct problem *problem = question->problem;
    *sheet = (struct sheet){.question = question};
    for (int i = 0; i < problem_argument_count(problem); i++) {
        size_t bytes = argument_bytes(&problem->arguments[i]);
        if (problem->arguments[i].role != ARGUMENT_INPUT)
            buffer_create(&sheet->outputs[i], bytes, question->placement, false);
        if (problem->arguments[i].role == ARGUMENT_OUTPUT) {
            sheet->collected[i] = allocate(1, bytes);
            sheet->previous[i] = allocate(1, bytes);
        }
    }
}

struct buffer *sheet_buffer(struct sheet *sheet, int argument)
{
    return sheet->outputs[argument].data ? &sheet->outputs[argument]
                                         : &sheet->question->inputs[argument];
}

void sheet_poison(struct sheet *sheet)
{
    /* New for each call, and absurdly large as a float or as half of a double. */
    sheet->poison = 0x7e000000U | (uint32_t)random_below(&sheet->question->random, 1U << 24);
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        uint32_t *words = (void *)sheet->outputs[i].data, poison = sheet->poison;
        size_t count = sheet->outputs[i].bytes / sizeof *words;
        for (size_t word = 0; word < count; word++)
            words[word] = poison;
    }
}

void sheet_collect(struct sheet *sheet)
{
    sheet->calls++;
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        if (!sheet->collected[i])
            continue;
        void *spare = sheet->previous[i];
        sheet->previous[i] = sheet->collected[i];
        sheet->collected[i] = memcpy(spare, sheet->outputs[i].data, sheet->outputs[i].bytes);
    }
}

static const char *likely_cause(const struct argument *argument, const struct attempt *attempt,
                                const struct mistake *mistake)
{
    size_t size = argument->element_size, offset = mistake->index * size;
    const char *got = (const char *)attempt->now[mistake->argument] + offset;
    const char *previous = attempt->previous[mistake->argument];
    if (size >= sizeof attempt->poison && memcmp(got, &attempt->poison, sizeof(uint32_t)) == 0)
        return "it was never written";
    if (previous && memcmp(got, previous + offset, size) == 0)
        return "a stale answer: this was right for the previous call, but the input has changed";
    return mistake->cause;
}

bool sheet_mark(struct sheet *sheet, double figures[MAX_FIGURES], struct outcome *outcome)
{
    const struct problem *problem = sheet->question->problem;
    struct attempt attempt = {.poison = sheet->poison};
    attempt.figures = figures;
    for (int i = 0; i < problem_argument_count(problem); i++) {
        const struct buffer *output = &sheet->outputs[i];
        const char *damage = output->data ? buffer_damaged_slack(output) : NULL;
        if (damage)
            return outcome_set_bad_access(outcome, &problem->arguments[i], damage - output->data);
        attempt.now[i] = output->data ? sheet->collected[i] : sheet->question->inputs[i].data;
        attempt.previous[i] = sheet->calls > 1 ? sheet->previous[i] : NULL;
    }

    struct mistake mistake = {0};
    if (problem->check(problem, sheet->question->key, &attempt, &mistake))
        return true;

    const struct argument *argument = &problem->arguments[mistake.argument];
    const char *cause = likely_cause(argument, &attempt, &mistake);
    char element[96];
    argument_name_element(argument, (long long)mistake.index, element, sizeof element);
    return outcome_set(outcome, VERDICT_WRONG_ANSWER,
                       "%s: expected %s, got %s (%zu of %zu wrong, on call %ld)%s%s", element,
                       mistake.expected, mistake.got, mistake.count, argument->count, sheet->calls,
                       cause ? "\nLikely cause: " : "", cause ? cause : "");
}

void sheet_free(struct sheet *sheet)
{
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        buffer_free(&sheet->outputs[i]);
        free(sheet->collected[i]);
        free(sheet->previous[i]);
    }
    *sheet = (struct sheet){0};
}
