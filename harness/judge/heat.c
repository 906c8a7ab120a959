/* A heat is made of legs, a leg of rounds, and a round of one turn for each entry.
 *
 * On the CPU each leg has new processes and new memory, so that one lucky or unlucky layout cannot
 * decide a result. A neighbour can slow one core for minutes and spare the next, so a disturbed leg
 * is followed by one on another core. CUDA workers stay for the whole heat, as a context is slow to
 * create. */
#include "harness/judge/heat.h"

#include <math.h>
#include <stdlib.h>

#include "harness/fail.h"
#include "harness/judge/contestant.h"
#include "harness/judge/history.h"
#include "harness/judge/progress.h"

enum { MOST_CALLS_A_TURN = 8, FEWEST_SAMPLES = 3, LEGS = 16, MOST_TIME_RATIO = 6 };

static const double TURN_SECONDS = 400e-6;
static const double SLOW_CALL_SECONDS = 5e-3; /* too long to gain from a call to warm up */
static const double LONGEST_RETAKEN_SECONDS = 0.25;
static const double SHARE_BEFORE_STOPPING = 0.5;

struct field {
    const struct heat *heat;
    struct contestant *contestants; /* indexed like heat->entries, as are the questions */
    struct question *questions;
    struct random random;
    unsigned rounds; /* done so far */
};

static bool is_in_heat(const struct heat *heat, const struct entry *entry)
{
    return entry_runs_on(entry, heat->device);
}

static void start_field(struct field *field, enum placement placement)
{
    const struct heat *heat = field->heat;
    struct question *question = NULL;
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

/* The first call of a turn finds the caches and the GPU as another entry left them, so it is not a
 * sample. Returns the number of samples, or 0 if the entry failed. */
static int make_calls(struct contestant *contestant, struct call_ticks ticks[MOST_CALLS_A_TURN])
{
    bool is_first_ever = contestant->sheet.calls == 0;
    double began = clock_seconds();
    if (!contestant_call(contestant, &ticks[0]))
        return 0;
    /* The call's own time, as marking it can take far longer. */
    double ns = ticks[0].by_judge / machine_ticks_per_ns(&contestant->run->machine);
    if (!is_first_ever && 1e-9 * ns > SLOW_CALL_SECONDS)
        return 1;

    int count = 0;
    do {
        if (!contestant_call(contestant, &ticks[count++]))
            return 0;
    } while (count < MOST_CALLS_A_TURN && clock_seconds() - began < TURN_SECONDS);
    return count;
}

/* The core is probed while every worker is stopped, so that none can bend the conversion. */
static int make_calls_and_probe(struct contestant *contestant,
                                struct call_ticks ticks[MOST_CALLS_A_TURN], struct clock_core *core)
{
    process_resume(&contestant->process);
    int count = make_calls(contestant, ticks);
    if (count == 0 || !process_pause(&contestant->process)) {
        contestant_end(contestant);
        count = 0;
    }
    *core = clock_probe_core();
    return count;
}

/* Some Xeons slow their clock for wide vectors and speed it up a moment after, so it changes in
 * every turn that follows code of another width. That turn is taken again, at the settled rate. */
static void take_turn(struct contestant *contestant, unsigned round, struct clock_core *core)
{
    struct entry *entry = contestant->entry;
    struct call_ticks ticks[MOST_CALLS_A_TURN];
    struct clock_core before = *core;
    double began = clock_seconds();

    int count = make_calls_and_probe(contestant, ticks, core);
    if (count > 0 && !fcyc_rate_held(before, *core) &&
        clock_seconds() - began < LONGEST_RETAKEN_SECONDS) {
        before = *core;
        count = make_calls_and_probe(contestant, ticks, core);
    }

    entry->by_worker.round = entry->by_judge.round = round;
    for (int i = 0; i < count; i++)
        if (!fcyc_record(&entry->by_worker, ticks[i].by_worker, before, *core) ||
            !fcyc_record(&entry->by_judge, ticks[i].by_judge, before, *core))
            machine_fail_clock();
    entry->seconds_spent += clock_seconds() - began;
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
            take_turn(&field->contestants[i], field->rounds, core);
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

bool heat_run(const struct heat *heat)
{
    struct field field = {.heat = heat,
                          .contestants = allocate(heat->count, sizeof *field.contestants),
                          .questions = allocate(heat->count, sizeof *field.questions),
                          .random = {heat->run->options.seed}};
    double began = clock_seconds();
    start_field(&field, FLUSH_WITH_END);
    double start_cost = clock_seconds() - began;
    bool restarts = heat->device == DEVICE_CPU && start_cost < heat->budget / LEGS / 2;

    const struct entry *gauge = noise_gauge(heat->entries, heat->count);
    struct pace known = history_pace(heat->run, gauge), reached = {INFINITY, INFINITY};
    enum evidence evidence = EVIDENCE_TOO_LITTLE;
    began = clock_seconds();
    for (int leg = 1; any_entry(heat, is_in_heat); leg++) {
        double spent = clock_seconds() - began;
        progress_show("timing on the %s: %.1f of at most %.1f s",
                      heat->device == DEVICE_CPU ? "CPU" : "GPU", spent, heat->budget);
        unsigned first_round = field.rounds;
        run_leg(&field, began + fmin(spent + heat->budget / LEGS, heat->budget));

        spent = clock_seconds() - began;
        if (spent >= SHARE_BEFORE_STOPPING * heat->budget)
            evidence =
                noise_review(heat->entries, heat->count, field.rounds, gauge, known, &reached);
        if (evidence == EVIDENCE_AMPLE || spent >= heat->budget)
            break;
        if (restarts) {
            /* With no earlier run to go by, only a second core can show that the first is slow. */
            bool moves =
                (leg == 1 && gauge && !isfinite(known.cycles)) ||
                noise_since(first_round, heat->entries, heat->count, field.rounds, gauge, known);
            end_field(&field);
            if (moves)
                machine_change_core(&heat->run->machine);
            start_field(&field, leg % 2 ? FLUSH_WITH_START : FLUSH_WITH_END);
        }
    }
    history_add(heat->run, gauge, reached);
    end_field(&field);
    free(field.questions);
    free(field.contestants);
    return evidence != EVIDENCE_TOO_LITTLE || !any_entry(heat, is_in_heat);
}
