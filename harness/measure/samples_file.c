/* The CSV file of all samples. --samples writes it, for whoever wants to check the statistics, and
 * --replay reads it back and repeats the steps that come after sampling. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/measure/measure.h"

#define SAMPLE_TITLES                                                                              \
    "source,index,problem,device,round,cycles,ns,judge_ns,quiet,entry,table,type,n,batch,steady,"  \
    "usual_cycles,usual_ns,graded"

enum field {
    FIELD_SOURCE,
    FIELD_INDEX,
    FIELD_PROBLEM,
    FIELD_DEVICE,
    FIELD_ROUND,
    FIELD_CYCLES,
    FIELD_NS,
    FIELD_JUDGE_NS,
    FIELD_QUIET,
    FIELD_ENTRY,
    FIELD_TABLE,
    FIELD_TYPE,
    FIELD_SIZE,
    FIELD_BATCH,
    FIELD_STEADY,
    FIELD_USUAL_CYCLES,
    FIELD_USUAL_NS,
    FIELD_GRADED,
    FIELD_CASE, /* an older file lacks this column and the next */
    FIELD_TIMED,
    FIELD_COUNT
};

static void print_samples(FILE *file, const struct run *run, const struct row *row, size_t entry)
{
    double ticks_per_ns = run->machine.ticks_per_ns;
    for (size_t i = 0; row->outcome.verdict == VERDICT_OK && i < row->by_worker.count; i++) {
        const struct fcyc_sample *sample = &row->by_worker.samples[i];
        fprintf(file, "%s,%u,%s,%s,%u,%.1f,%.1f,%.1f,%d,%zu,", row->table->source, row->index,
                row->problem->name, device_name(row->device), sample->round, sample->cycles,
                sample->ticks / ticks_per_ns, row->by_judge.samples[i].ticks / ticks_per_ns,
                sample->quiet, entry);
        fprintf(file, "%s,%u,%zu,%u,%d,%.0f,%.0f,%d,%s,%s\n", row->table->name, row->problem->type,
                row->problem->n, row->batch, sample->steady, row->usual_pace.cycles,
                row->usual_pace.ticks / ticks_per_ns, row->graded, row->problem->case_name,
                timed_name(row->timed));
    }
}

/* The floor's slower rows are not in the report. We write them too, as a replay needs them to find
 * the quiet rounds. */
void write_samples(FILE *file, const struct run *run)
{
    size_t entry = 0;
    fputs(SAMPLE_TITLES ",case,timed\n", file);
    for (const struct row *row = run->rows; row; row = row->next)
        if (row_is_reported(row))
            print_samples(file, run, row, entry++);
    for (const struct row *row = run->rows; row; row = row->next)
        if (!row_is_reported(row) && row_is_from(row, "floor"))
            print_samples(file, run, row, entry++);
}

enum { MOST_ROUNDS = 1 << 24 };

static const char *replayed_path;

static double read_field(char *const cells[], enum field field, double least, double most)
{
    return number_real(replayed_path, cells[field], least, most);
}

static struct row *add_row_of(struct run *run, char *const cells[])
{
    struct row model = {
        .index = (unsigned)read_field(cells, FIELD_INDEX, 0, MAX_ROWS),
        .problem = problem_find_case((unsigned)read_field(cells, FIELD_TYPE, 0, UINT32_MAX),
                                     cells[FIELD_CASE],
                                     (size_t)read_field(cells, FIELD_SIZE, 1, LARGEST_N)),
        .is_ungraded = !read_field(cells, FIELD_GRADED, 0, 1),
        .interest = INTEREST_CHOSEN,
        .device = strcmp(cells[FIELD_DEVICE], "cpu") == 0 ? DEVICE_CPU : DEVICE_CUDA,
        .batch = (unsigned)read_field(cells, FIELD_BATCH, 0, UINT32_MAX),
        .usual_pace = {read_field(cells, FIELD_USUAL_CYCLES, 0, INFINITY),
                       read_field(cells, FIELD_USUAL_NS, 0, INFINITY)}};
    for (int i = 0; i < run->tables.count; i++)
        if (strcmp(run->tables.list[i].name, cells[FIELD_TABLE]) == 0)
            model.table = &run->tables.list[i];
    if (!model.table || !model.problem || strcmp(model.problem->name, cells[FIELD_PROBLEM]) != 0)
        fail("%s is not of this lab: it has the %s's %s", replayed_path, cells[FIELD_TABLE],
             cells[FIELD_PROBLEM]);
    for (enum timed timed = 0; cells[FIELD_TIMED] && timed < TIMED_WAYS; timed++)
        if (strcmp(cells[FIELD_TIMED], timed_name(timed)) == 0)
            model.timed = timed;
    /* A run without scores marks no row as graded, so there the column tells us nothing. */
    bool has_scores = !run->options.unscored && !run->options.only_case;
    model.is_ungraded &= has_scores && row_is_from(&model, "student");
    model.place = model.index + MAX_ROWS * model.problem->type;
    snprintf(model.description, sizeof model.description, "%s",
             model.table->rung ? model.table->rung->name : model.table->source);
    if (model.device == DEVICE_CUDA)
        snprintf(run->machine.gpu, sizeof run->machine.gpu, "as recorded");
    return row_append(&run->rows, &model);
}

static void add_sample(struct fcyc_series *series, char *const cells[], enum field clock)
{
    if (series->count == series->capacity)
        series->samples = reallocate(series->samples, series->capacity = 2 * series->capacity + 64,
                                     sizeof *series->samples);
    double ns = read_field(cells, clock, 1e-3, 1e15);
    unsigned earliest = series->count ? series->samples[series->count - 1].round : 0;
    bool is_steady = read_field(cells, FIELD_STEADY, 0, 1) > 0;
    series->samples[series->count++] = (struct fcyc_sample){
        .ticks = ns,
        .cycles = read_field(cells, FIELD_CYCLES, 1e-3, 1e16) * ns /
                  read_field(cells, FIELD_NS, 1e-3, 1e15),
        .round = (unsigned)read_field(cells, FIELD_ROUND, earliest, MOST_ROUNDS),
        .steady = is_steady,
        .quiet = is_steady};
}

void replay_samples(struct run *run)
{
    char line[512];
    FILE *file = fopen(replayed_path = run->options.replay, "re");
    if (!file)
        fail_system("cannot read %s", replayed_path);
    if (!fgets(line, sizeof line, file) || strncmp(line, SAMPLE_TITLES, strlen(SAMPLE_TITLES)) != 0)
        fail("%s is not a file that --samples wrote", replayed_path);

    struct row *row = NULL;
    for (double entry = -1; fgets(line, sizeof line, file);) {
        char *cells[FIELD_COUNT], *rest = line;
        for (int i = 0; i < FIELD_COUNT; i++)
            if (!(cells[i] = strsep(&rest, ",\r\n")) && i < FIELD_CASE)
                fail("%s has a line with too few columns", replayed_path);
        cells[FIELD_CASE] = cells[FIELD_CASE] ? cells[FIELD_CASE] : "";
        if (!row || read_field(cells, FIELD_ENTRY, 0, UINT32_MAX) != entry)
            row = add_row_of(run, cells);
        entry = read_field(cells, FIELD_ENTRY, 0, UINT32_MAX);
        add_sample(&row->by_worker, cells, FIELD_NS);
        add_sample(&row->by_judge, cells, FIELD_JUDGE_NS);
    }
    fclose(file);
    run->machine.ticks_per_ns = 1;
    snprintf(run->machine.cpu, sizeof run->machine.cpu, "as recorded");
}
