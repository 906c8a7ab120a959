/* A heat is made of legs, a leg of rounds, and a round of one turn for each entry.
 *
 * The field, which is the workers and their memory, is replaced between legs, so that one lucky or
 * unlucky layout cannot decide a result. A neighbour can slow one core for minutes and spare the
 * next, so a disturbed field is followed by one on another core. */
#include "harness/judge/heat.h"

#include <math.h>
#include <stdlib.h>

#include "harness/fail.h"
#include "harness/judge/history.h"
#include "harness/judge/progress.h"
#include "harness/judge/turn.h"

enum { FEWEST_SAMPLES = 3, LEGS = 16, MOST_TIME_RATIO = 6, MOST_GPU_FIELDS = 4 };

static const double BUDGET_PER_GPU_FIELD = 1.5;
static const double SHARE_BEFORE_STOPPING = 0.5;

struct field {
    const struct heat *heat;
    struct contestant *contestants; /* indexed like heat->entries, as are the questions */
    struct question *questions;
    struct random random;
    unsigned rounds;      /* done so far */
    unsigned first_round; /* of these workers */
};

static bool is_in_heat(const struct heat *heat, const struct entry *entry)
{
    return entry_runs_on(entry, heat->device);
}

static void start_field(struct field *field, enum placement placement)
{
    const struct heat *heat = field->heat;
    struct question *question = NULL;
    field->first_round = field->rounds;
    for (size_t i = 0; i < heat->count; i++) {
        struct entry *entry = heat->entries[i];
        struct contestant *contestant = &field->contestants[i];
        if (!is_in_heat(heat, entry))
            continue;
        if (!question || question->problem != entry->problem) {
            question = &field->questions[i];
            question_create(question, entry->problem, placement, random_next(&field->random));
        }
        if (heat->device == DEVICE_CUDA)
            progress_show("checking on the GPU: %zu of %zu", i + 1, heat->count);
        if (!contestant_start(contestant, heat->run, entry, question) ||
            (heat->device == DEVICE_CUDA && !contestant_try(contestant)) ||
            !process_pause(&contestant->process))
            contestant_end(contestant);
    }
}

static void end_field(struct field *field)
{
    for (size_t i = 0; i < field->heat->count; i++)
        contestant_end(&field->contestants[i]);
    for (size_t i = 0; i < field->heat->count; i++)
        question_free(&field->questions[i]);
}

static bool lacks_samples(const struct heat *heat, const struct entry *entry)
{
    return is_in_heat(heat, entry) && entry->by_worker.count < FEWEST_SAMPLES;
}

/* An entry that is far slower than the rest sits out some rounds, or it would starve them. */
static void run_round(struct field *field, struct clock_core *core)
{
    const struct heat *heat = field->heat;
    double least_spent = INFINITY;
    for (size_t i = 0; i < heat->count; i++)
        if (is_in_heat(heat, heat->entries[i]))
            least_spent = fmin(least_spent, heat->entries[i]->seconds_spent);

    size_t first = random_below(&field->random, heat->count);
    for (size_t turn = 0; turn < heat->count; turn++) {
        size_t i = (first + turn) % heat->count;
        const struct entry *entry = heat->entries[i];
        if (is_in_heat(heat, entry) &&
            (entry->seconds_spent <= MOST_TIME_RATIO * least_spent || lacks_samples(heat, entry)))
            turn_take(&field->contestants[i], field->rounds, core);
    }
    field->rounds++;
}

static bool any_entry(const struct heat *heat,
                      bool (*test)(const struct heat *, const struct entry *))
{
    for (size_t i = 0; i < heat->count; i++)
        if (test(heat, heat->entries[i]))
            return true;
    return false;
}

static void run_leg(struct field *field, double until)
{
    const struct heat *heat = field->heat;
    struct clock_core core = clock_probe_core();
    for (int extra = 0; any_entry(heat, is_in_heat);) {
        run_round(field, &core);
        if (clock_seconds() >= until && !any_entry(heat, lacks_samples))
            return;
        if (clock_seconds() >= until && ++extra > 100 * FEWEST_SAMPLES)
            machine_fail_clock(); /* no probe of the core makes sense */
    }
}

/* CUDA contexts take seconds to create, so a GPU's fields are few. They share the legs that are run
 * before sampling may stop. */
static bool field_ends_after(int leg, const struct heat *heat, double start_cost)
{
    if (heat->device == DEVICE_CPU)
        return start_cost < heat->budget / LEGS / 2;
    int legs = (int)(SHARE_BEFORE_STOPPING * LEGS);
    int fields = (int)fmin(heat->budget / BUDGET_PER_GPU_FIELD, MOST_GPU_FIELDS);
    return start_cost < heat->budget && leg < legs &&
           leg * fields / legs > (leg - 1) * fields / legs;
}

static void replace_field(struct field *field, int leg, const struct entry *gauge,
                          struct pace known)
{
    const struct heat *heat = field->heat;
    /* With no earlier run to go by, only a second core can show that the first is slow. */
    bool moves =
        (field->first_round == 0 && gauge && !isfinite(known.cycles)) ||
        noise_since(field->first_round, heat->entries, heat->count, field->rounds, gauge, known);
    end_field(field);
    if (moves)
        machine_change_core(&heat->run->machine);
    start_field(field, heat->device == DEVICE_CPU && leg % 2 ? FLUSH_WITH_START : FLUSH_WITH_END);
}

bool heat_run(const struct heat *heat)
{
    struct field field = {.heat = heat,
                          .contestants = allocate(heat->count, sizeof *field.contestants),
                          .questions = allocate(heat->count, sizeof *field.questions),
                          .random = {heat->run->options.seed}};
    double began = clock_seconds();
    start_field(&field, FLUSH_WITH_END);
    double start_cost = clock_seconds() - began;

    const struct entry *gauge = noise_gauge(heat->entries, heat->count);
    struct pace known = history_pace(heat->run, gauge), reached = {INFINITY, INFINITY};
    enum evidence evidence = EVIDENCE_TOO_LITTLE;
    began = clock_seconds();
    for (int leg = 1; any_entry(heat, is_in_heat); leg++) {
        double spent = clock_seconds() - began;
        progress_show("timing on the %s: %.1f of at most %.1f s",
                      heat->device == DEVICE_CPU ? "CPU" : "GPU", spent, heat->budget);
        run_leg(&field, began + fmin(spent + heat->budget / LEGS, heat->budget));

        spent = clock_seconds() - began;
        if (spent >= SHARE_BEFORE_STOPPING * heat->budget)
            evidence =
                noise_review(heat->entries, heat->count, field.rounds, gauge, known, &reached);
        if (evidence == EVIDENCE_AMPLE || spent >= heat->budget)
            break;
        if (field_ends_after(leg, heat, start_cost)) {
            replace_field(&field, leg, gauge, known);
            if (heat->device == DEVICE_CUDA)
                began = clock_seconds() - spent; /* or it would use up the budget */
        }
    }
    history_add(heat->run, gauge, reached);
    end_field(&field);
    free(field.questions);
    free(field.contestants);
    return evidence != EVIDENCE_TOO_LITTLE || !any_entry(heat, is_in_heat);
}
