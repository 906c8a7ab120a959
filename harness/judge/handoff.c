#include "harness/judge/handoff.h"

#include <math.h>
#include <stdlib.h>

#include "harness/fail.h"

struct handoff handoff_measure(const struct fcyc_series *by_worker,
                               const struct fcyc_series *by_judge)
{
    size_t count = by_worker->count;
    double *costs = allocate(count, sizeof *costs);
    for (size_t i = 0; i < count; i++)
        costs[i] = by_judge->samples[i].ticks - by_worker->samples[i].ticks;
    double low = fcyc_quantile(costs, count, 0.1), median = fcyc_quantile(costs, count, 0.5);
    double spread = fcyc_quantile(costs, count, 0.9) - low;
    free(costs);
    return (struct handoff){.cost = median, .spread = spread, .margin = spread + median - low};
}

struct cpe_summary handoff_summarize(const struct fcyc_series *by_worker,
                                     const struct fcyc_series *by_judge, struct handoff trusted,
                                     size_t elements, bool *by_judge_used)
{
    struct fcyc_series net = {.samples = allocate(by_judge->count, sizeof *net.samples),
                              .count = by_judge->count};
    for (size_t i = 0; i < net.count; i++) {
        struct fcyc_sample sample = by_judge->samples[i];
        double ticks = fmax(sample.ticks - trusted.cost, 1);
        sample.cycles *= ticks / sample.ticks;
        sample.ticks = ticks;
        net.samples[i] = sample;
    }
    struct cpe_summary claimed = cpe_summarize(by_worker, elements);
    struct cpe_summary seen = cpe_summarize(&net, elements);
    fcyc_free(&net);

    *by_judge_used = seen.ticks - claimed.ticks > trusted.spread;
    return *by_judge_used ? seen : claimed;
}

struct cpe_summary handoff_by_judge_alone(const struct fcyc_series *by_judge, size_t elements,
                                          struct cpe_summary claimed,
                                          const struct fcyc_series *trusted_by_worker,
                                          const struct fcyc_series *trusted_by_judge, double *doubt)
{
    struct cpe_summary seen = cpe_summarize(by_judge, elements);
    struct cpe_summary inside = cpe_summarize(trusted_by_worker, elements);
    struct cpe_summary outside = cpe_summarize(trusted_by_judge, elements);

    /* The two figures of the trusted row differ by just what the handoff adds to a figure. They are
     * of the same calls, so whatever moves both alike leaves no doubt about it. */
    struct cpe_ratio longer = cpe_compare(trusted_by_judge, trusted_by_worker);

    /* On a busy machine it can exceed a whole call, but no row is faster than it claims to be. */
    seen.cpe = fmax(seen.cpe - (outside.cpe - inside.cpe), claimed.cpe);
    seen.low = fmax(seen.low - (longer.high - 1) * inside.cpe, claimed.low);
    seen.high = fmax(seen.high - (longer.low - 1) * inside.cpe, claimed.high);
    seen.ticks = fmax(seen.ticks - (outside.ticks - inside.ticks), claimed.ticks);
    *doubt = (longer.high - longer.low) * inside.cpe / seen.cpe;
    return seen;
}
