/* The floor's pace in earlier runs, which is kept in the build folder. If another program takes
 * memory bandwidth for a whole run, only earlier runs can show that.
 *
 * The history can only make a run longer or mark it as noisy, so we do without it if the file
 * cannot be read or written. Runs may share the file at the same time. Each appends one line with
 * one write, and a line that is incomplete matches nothing. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/measure/measure.h"

/* A machine that has become slower for good is accepted within this many runs. */
enum { REMEMBERED = 32, KEY_BYTES = 640 };

/* Each line of the file has the pace in cycles and in ticks, and then this key. */
static void make_key(char key[KEY_BYTES], const struct run *run, const struct row *floor)
{
    char cores[32] = "";
    if (row_has_threads(floor))
        snprintf(cores, sizeof cores, "%d cores of ", row_cores(run, floor));
    snprintf(key, KEY_BYTES, " %s N=%zu %s on %s%s%s\n", floor->problem->title, floor->problem->n,
             run->options.cold ? "cold" : "warm", cores, run->machine.cpu,
             floor->device == DEVICE_CUDA ? run->machine.gpu : "");
}

static FILE *open_history(const struct run *run, const char *mode)
{
    char *own = run->options.history ? NULL : build_folder_path("floor-history.txt");
    FILE *file = fopen(own ? own : run->options.history, mode);
    free(own);
    return file;
}

static int fastest_first(const void *left, const void *right)
{
    double a = ((const struct pace *)left)->cycles, b = ((const struct pace *)right)->cycles;
    return (a > b) - (a < b);
}

/* We take the lower quartile. If we took the best, one lucky run would make all later ones
 * noisy. */
struct pace history_pace(const struct run *run, const struct row *floor)
{
    struct pace latest[REMEMBERED];
    FILE *file = floor ? open_history(run, "re") : NULL;
    if (!file)
        return UNKNOWN_PACE;
    char key[KEY_BYTES], line[2 * KEY_BYTES], *rest;
    size_t count = 0;
    make_key(key, run, floor);
    while (fgets(line, sizeof line, file)) {
        double cycles = strtod(line, &rest), ticks = strtod(rest, &rest);
        if (cycles > 0 && ticks > 0 && strcmp(rest, key) == 0)
            latest[count++ % REMEMBERED] = (struct pace){cycles, ticks};
    }
    fclose(file);
    count = count < REMEMBERED ? count : REMEMBERED;
    qsort(latest, count, sizeof *latest, fastest_first);
    return count ? latest[count / 4] : UNKNOWN_PACE;
}

void history_add(const struct run *run, const struct row *floor, struct pace pace)
{
    FILE *file = floor && isfinite(pace.cycles) ? open_history(run, "ae") : NULL;
    if (!file)
        return;
    char key[KEY_BYTES];
    make_key(key, run, floor);
    fprintf(file, "%.0f %.0f%s", pace.cycles, pace.ticks, key);
    fclose(file);
}
