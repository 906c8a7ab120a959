#include "harness/judge/entry.h"

#include <string.h>

bool entry_is_from(const struct entry *entry, const char *source)
{
    return strcmp(entry->table->source, source) == 0;
}

bool entry_is_yardstick(const struct entry *entry)
{
    return entry_is_from(entry, "baseline") || entry_is_from(entry, "expert") ||
           entry_is_from(entry, "floor");
}

static bool is_library_row_for(const struct entry *entry, const struct entry *row)
{
    return entry->problem && !entry_is_yardstick(entry) && !entry_is_from(entry, "student") &&
           strcmp(entry->problem->name, entry_problem_name(row)) == 0;
}

bool entry_measures(const struct entry *other, const struct entry *row)
{
    if (entry_is_yardstick(other))
        return other->problem == row->problem;
    return entry_is_from(row, "student") && is_library_row_for(other, row);
}

bool entry_is_running(const struct entry *entry)
{
    return entry->interest >= INTEREST_YARDSTICK && entry->outcome.verdict == VERDICT_OK;
}

bool entry_runs_on(const struct entry *entry, enum device device)
{
    return entry_is_running(entry) && entry->device == device;
}

const char *entry_problem_name(const struct entry *entry)
{
    return entry->problem ? entry->problem->name : "table";
}

const char *device_name(enum device device)
{
    return device == DEVICE_CPU ? "cpu" : "cuda";
}

struct entry *entry_find_best(struct entry *entries, const char *source,
                              const struct problem *problem, enum device device)
{
    struct entry *best = NULL;
    for (struct entry *entry = entries; entry; entry = entry->next)
        if (entry_runs_on(entry, device) && entry_is_from(entry, source) &&
            entry->problem == problem && (!best || entry->timing.cpe < best->timing.cpe))
            best = entry;
    return best;
}

const struct entry *entry_find_baseline(struct entry *entries, const struct entry *row)
{
    const struct entry *baseline = entry_find_best(entries, "baseline", row->problem, row->device);
    for (const struct entry *entry = entries; entry && !baseline; entry = entry->next)
        if (is_library_row_for(entry, row))
            return entry_is_running(entry) ? entry : NULL;
    return baseline;
}
