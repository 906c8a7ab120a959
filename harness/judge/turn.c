#include "harness/judge/turn.h"

enum { MOST_CALLS_A_TURN = 8 };

static const double TURN_SECONDS = 400e-6;
static const double SLOW_CALL_SECONDS = 5e-3; /* too long to gain from a call to warm up */
static const double LONGEST_RETAKEN_SECONDS = 0.25;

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
    /* A GPU reads host memory a fifth slower once the core has read it, and its own reads do not
     * undo that. Each entry would otherwise pay for what the one before it did. */
    if (contestant->entry->device == DEVICE_CUDA && !contestant->entry->problem->on_device)
        question_rewrite(contestant->sheet.question);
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
void turn_take(struct contestant *contestant, unsigned round, struct clock_core *core)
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
