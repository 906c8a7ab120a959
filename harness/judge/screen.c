/* The first calls of each entry, alone and untimed. */
#include "harness/judge/contestant.h"
#include "harness/judge/progress.h"
#include "harness/judge/steps.h"

static bool needs_trial(const struct entry *entry)
{
    return entry->interest != INTEREST_NONE && entry->outcome.verdict == VERDICT_OK &&
           entry->device == DEVICE_CPU;
}

/* Tries every entry of `first`'s problem, on one set of inputs. */
static void screen_problem(struct run *run, struct entry *first, enum placement placement)
{
    struct question question = {0};
    for (struct entry *entry = first; entry; entry = entry->next) {
        if (entry->problem != first->problem || !needs_trial(entry))
            continue;
        progress_show("checking %s", entry->problem->name);
        if (!question.problem)
            question_create(&question, entry->problem, placement, run->options.seed);
        struct contestant contestant;
        if (contestant_start(&contestant, run, entry, &question))
            contestant_try(&contestant);
        contestant_end(&contestant);
    }
    question_free(&question);
}

void screen_entries(struct run *run)
{
    for (struct entry *entry = run->entries; entry; entry = entry->next) {
        const struct entry *first = run->entries;
        while (first->problem != entry->problem)
            first = first->next;
        if (first != entry || !entry->problem)
            continue;
        screen_problem(run, entry, FLUSH_WITH_END);
        screen_problem(run, entry, FLUSH_WITH_START);
    }
}
