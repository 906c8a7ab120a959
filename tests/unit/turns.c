/* Samples batches of scripted rows, on a scripted core and clock. Every sample must take exactly
 * CYCLES, so any other length means that a wrong call was sampled. */
#include <stdlib.h>

#include "harness/measure/measure.h"
#include "tests/unit/expect.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

enum { SCALAR, LEAVING, WIDE, ROWS, CYCLES = 1000 };

static const double TICKS_PER_CYCLE[ROWS] = {[SCALAR] = 1, [LEAVING] = 4, [WIDE] = 2};

static struct row rows[ROWS];
static struct clock_core core = {1, 1};
static double (*script)(struct row *row); /* makes a call, and returns its ticks */
static enum device device;
static double now, start_seconds;
static int starts;
static bool core_has_read_input, is_alive[ROWS];

/* The linker puts these two in the place of the library's. */
double scripted_seconds(void) __asm__("__wrap_clock_seconds");
double scripted_seconds(void)
{
    return now;
}

struct clock_core scripted_probe(void) __asm__("__wrap_clock_probe_core");
struct clock_core scripted_probe(void)
{
    return core;
}

bool worker_start(struct worker *worker, const struct run *run, struct row *row,
                  struct inputs *inputs, struct gpu_server *server)
{
    *worker = (struct worker){.run = run, .row = row};
    now += start_seconds;
    starts++;
    is_alive[row - rows] = true;
    return true;
}

bool worker_call(struct worker *worker, struct call_ticks *ticks)
{
    struct row *row = worker->row;
    EXPECT(is_alive[row - rows]);
    EXPECT(row->device == device); /* a worker that has left gets no second turn */
    worker->outputs.calls++;
    now += 1e-3;
    ticks->by_worker = ticks->by_judge = script(row);
    return row->device == device;
}

bool worker_try(struct worker *worker)
{
    return true;
}
bool worker_make_inputs(struct worker *worker)
{
    return false;
}
bool set_up_is_slow(const struct row *row)
{
    return false;
}
bool slow_allow_more_time(struct run *run, struct row *row)
{
    return false;
}
void worker_end(struct worker *worker)
{
    if (worker->row)
        is_alive[worker->row - rows] = false;
}
void gpu_server_start(struct gpu_server *server, const struct run *run, struct inputs *inputs,
                      int row_count)
{
}
void gpu_server_end(struct gpu_server *server)
{
}
void transfer_check(const struct batch *batch, struct worker workers[])
{
}
bool process_pause(struct process *process)
{
    return true;
}
void process_resume(struct process *process)
{
}
void inputs_create(struct inputs *inputs, const struct problem *problem, enum placement placement,
                   uint64_t seed)
{
}
void inputs_rewrite(struct inputs *inputs)
{
    core_has_read_input = false;
}
void inputs_free(struct inputs *inputs)
{
}
void progress_show(const char *format, ...)
{
}
double team_crowding(const struct team *team)
{
    return 1;
}
void machine_change_core(struct machine *machine)
{
}
double machine_ticks_per_ns(const struct machine *machine)
{
    return 1;
}
bool outcome_set(struct outcome *outcome, enum verdict verdict, const char *format, ...)
{
    abort();
}
void machine_fail_clock(void)
{
    abort();
}

static double sets_its_own_clock(struct row *row)
{
    core.ticks_per_cycle = TICKS_PER_CYCLE[row - rows];
    if (row == &rows[LEAVING])
        row->device = DEVICE_CUDA;
    return CYCLES * core.ticks_per_cycle;
}

/* As on a GPU, whose first call after another process's waits for a change of context. */
static double starts_cold_and_is_slow_to_check(struct row *row)
{
    static const struct row *previous;
    bool is_warm = row == previous;
    previous = row;
    now += 6e-3;
    return (is_warm ? 1 : 7) * CYCLES * core.ticks_per_cycle;
}

/* One row reads the input on the core, as a copy from pageable memory does. */
static double suffers_from_the_core_s_reads(struct row *row)
{
    if (row == &rows[SCALAR])
        core_has_read_input = true;
    return (core_has_read_input && row != &rows[SCALAR] ? 1.2 : 1) * CYCLES * core.ticks_per_cycle;
}

static void check_batch(double (*call)(struct row *), int leaver, double budget)
{
    static const struct table table = {.source = "student"};
    static const struct problem problem = {.name = "COL"};
    static struct run run = {.rows = rows};
    struct row *list[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = (struct row){
            .table = &table, .problem = &problem, .device = device, .interest = INTEREST_CHOSEN};
        rows[i].next = i + 1 < ROWS ? &rows[i + 1] : NULL;
        list[i] = &rows[i];
    }
    script = call;
    batch_sample(&(struct batch){
        .run = &run, .device = device, .rows = list, .count = ROWS, .budget = budget});

    for (int i = 0; i < ROWS; i++) {
        struct fcyc_series *series = &rows[i].by_worker;
        EXPECT((series->count == 0) == (i == leaver));
        size_t exact = 0;
        for (size_t j = 0; j < series->count; j++)
            exact += series->samples[j].steady && series->samples[j].cycles == CYCLES;
        EXPECT(exact == series->count);
        fcyc_free(series);
        fcyc_free(&rows[i].by_judge);
    }
}

/* Starting the workers takes nothing from the time for sampling. */
static void expect_gpu_layouts(int layouts, double budget, double layout_seconds)
{
    device = DEVICE_CUDA;
    now = 0;
    starts = 0;
    start_seconds = layout_seconds / ROWS;
    check_batch(suffers_from_the_core_s_reads, -1, budget);
    EXPECT(starts == layouts * ROWS);
    EXPECT(now >= layouts * layout_seconds + budget / 2);
}

/* This imitates a kernel that the student's process has left running. */
static double suffers_while_a_student_lives(struct row *row)
{
    return (row != &rows[0] && is_alive[0] ? 5 : 1) * CYCLES * core.ticks_per_cycle;
}

static void expect_yardsticks_unslowed(void)
{
    static const struct table tables[ROWS] = {
        {.source = "student"}, {.source = "baseline"}, {.source = "expert"}};
    static const struct problem problem = {.name = "COL"};
    static struct run run = {.rows = rows};
    struct row *list[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = (struct row){.table = &tables[i],
                               .problem = &problem,
                               .device = DEVICE_CUDA,
                               .interest = INTEREST_CHOSEN};
        list[i] = &rows[i];
    }
    device = DEVICE_CUDA;
    script = suffers_while_a_student_lives;
    batch_sample(
        &(struct batch){.run = &run, .device = device, .rows = list, .count = ROWS, .budget = 1});
    for (int i = 1; i < ROWS; i++) {
        struct cpe_summary summary = cpe_summarize(&rows[i].by_worker, 1);
        EXPECT(summary.cpe == CYCLES && summary.median == 5 * CYCLES);
    }
    for (int i = 0; i < ROWS; i++) {
        fcyc_free(&rows[i].by_worker);
        fcyc_free(&rows[i].by_judge);
    }
}

/* A neighbour slows everything until this time. */
static double neighbour_leaves_at;

static double makes_long_calls(struct row *row)
{
    double ticks = (now < neighbour_leaves_at ? 2 : 1) * CYCLES * core.ticks_per_cycle;
    now += row->call_seconds;
    return ticks;
}

/* Samples a student's row of 1 s beside an expert and a floor. */
static void expect_long_calls(double neighbour_seconds, size_t calls)
{
    static const struct table tables[ROWS] = {
        {.source = "student"}, {.source = "expert"}, {.source = "floor"}};
    static const struct problem problem = {.name = "COL"};
    static struct run run = {.rows = rows, .options = {.history = "/dev/null", .compare = ""}};
    struct row *list[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = (struct row){.table = &tables[i],
                               .problem = &problem,
                               .call_seconds = i == 0 ? 1 : 1e-3,
                               .interest = INTEREST_CHOSEN};
        list[i] = &rows[i];
    }
    device = DEVICE_CPU;
    now = start_seconds = 0;
    neighbour_leaves_at = neighbour_seconds;
    script = makes_long_calls;
    batch_sample(&(struct batch){.run = &run, .rows = list, .count = ROWS, .budget = 0.9});
    const struct fcyc_series *series = &rows[0].by_worker;
    EXPECT(series->count == calls);
    EXPECT(series->samples[calls - 1].quiet && series->samples[calls - 1].cycles == CYCLES);
    for (int i = 0; i < ROWS; i++) {
        fcyc_free(&rows[i].by_worker);
        fcyc_free(&rows[i].by_judge);
    }
}

int main(void)
{
    check_batch(sets_its_own_clock, LEAVING, 0.02);
    check_batch(starts_cold_and_is_slow_to_check, -1, 0.02);
    expect_gpu_layouts(1, 1, 0.5);
    expect_gpu_layouts(1, 2.9, 2.5);
    expect_gpu_layouts(2, 4, 2.5);
    expect_gpu_layouts(3, 5, 2.5);
    expect_gpu_layouts(4, 6, 2.5);
    expect_gpu_layouts(4, 60, 2.5);
    expect_gpu_layouts(1, 6, 7);
    expect_yardsticks_unslowed();
    expect_long_calls(0, 2);
    /* The first two calls agree with each other, but both were slowed. */
    expect_long_calls(2.2, 3);
    /* The same, though the floor is quick again in all but those two rounds. */
    expect_long_calls(2.02, 3);
    return 0;
}
