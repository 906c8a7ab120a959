/* The state of one run of the driver: its options, its machine, its tables and their rows. The
 * rooms judge/, measure/ and report/ work on a `struct run` in that order (see driver.c).
 *
 * This room may include common/, problem/, sandbox/, build/ and score/. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include <math.h>
#include <sys/utsname.h>
#include <time.h>

#include "cpe.h"
#include "harness/build/confined/kit.h"
#include "harness/sandbox/sandbox.h"
#include "harness/score/score.h"

/* ---- options.c: the driver's command line. Its table says what each option means ---- */

enum { MAX_FIXED = 64 };

struct options {
    const char *program;
    const char *json, *samples, *only, *handin, *history; /* NULL if not given */
    const char *keep, *compare, *replay;                  /* NULL if not given */
    const char *only_case;                                /* NULL if not given */
    long long row, core, start_core;                      /* -1 if not given */
    long long cores;                                      /* from --use-cores; 0 if not given */
    bool all, list, cold, check_expert, try_lazy;
    bool full_yardsticks, stop_slow, unscored;
    const char *memos; /* NULL if not given */
    double seconds;
    double timeout, total; /* 0 if not given; the limits then depend on the problem */
    long long memory_mib;
    double prepare_timeout; /* this and the next are 0 if not given */
    long long prepare_mib;
    enum curve_shape curve;
    double correct_points;
    bool passive_waits;
    bool grade_fastest, hide_rungs;
    const struct build_info *build;
    struct {
        bool is_dropped;
        double points;
    } rungs[MAX_RUNGS]; /* indexed like build->rungs */
    uint64_t seed;
    struct fixed_yardsticks fixed[MAX_FIXED];
    int fixed_count;
    struct confinement confinement; /* used only with --handin */
};

/* Reads the course's options first and then the arguments, so that the arguments win. */
void options_parse(struct options *options, const struct build_info *build, int argc, char **argv);

/* Returns NULL unless the course has fixed this score's yardsticks. */
const struct fixed_yardsticks *options_fixed(const struct options *options, const char *score);

static inline bool options_drop_rung(const struct options *options, const struct rung *rung)
{
    return options->rungs[rung - options->build->rungs].is_dropped;
}

static inline double options_rung_points(const struct options *options, const struct rung *rung)
{
    return options->rungs[rung - options->build->rungs].points;
}

/* ---- topology.c: what Linux says about the cores. `devices` is usually CORES_IN_SYS ---- */

/* Cores that are threads of one physical core get the same number from the first function, and
 * cores on one chip get the same number from the second. */
int topology_physical_core(const char *devices, int core);
int topology_chip(const char *devices, int core);

/* How many cores this process's control groups let it keep busy, as after `docker run --cpus 2`.
 * The arguments are usually /sys/fs/cgroup and /proc/self/cgroup. */
int topology_quota(const char *groups, const char *own_groups);

/* ---- crowding.c: probing several cores while all of them are busy ---- */

/* crowding[i] gets the crowding (see clock.h) of cores[i]. */
void crowding_probe(const int cores[], int count, double crowding[]);

/* Whether the last of the cores is crowded when the others are busy, and only then. It is then a
 * thread of the same physical core as one of them. */
bool crowding_follows(const int cores[], int count);

/* ---- team.c: choosing the cores for the rows of a problem with .threads ---- */

enum { MOST_CORES = 256 };

struct team {
    int cores[MOST_CORES + 1]; /* a second thread of any physical core comes after all the first */
    int count;                 /* 0 if no row of the run has .threads */
    int physical_count;        /* this is less than `count` if some cores are threads of one */
    int stated_count;          /* 0 if none was stated; more than `count` if there are too few */
};

struct team_request {
    const char *devices;
    cpu_set_t usable;
    int first; /* this core is in the team, and the search for the others begins at it */
    int stated_count, quota;
};

/* A request with this machine's own `devices` and `quota`. */
struct team_request team_request_here(const cpu_set_t *usable, int first, int stated_count);

void team_choose(struct team *team, const struct team_request *request);
cpu_set_t team_as_set(const struct team *team);
void team_put_json(struct json *json, const char *key, const struct team *team);

/* The crowding of the team's most crowded core. */
double team_crowding(const struct team *team);

/* ---- keep_awake.c: keeping the team's cores from falling asleep between calls ---- */

void keep_awake(const struct team *team);
void keep_awake_no_longer(void);

/* ---- machine.c: the machine that the run is measured on, and sharing it with other runs ---- */

struct machine {
    char cpu[160];
    char gpu[256];    /* the GPU's name, or "" if CUDA rows cannot run */
    char no_gpu[640]; /* why they cannot */
    struct utsname system;
    int core;
    cpu_set_t allowed_cores;
    struct team team;      /* if it has any cores, `core` is one of them */
    bool waits_for_others; /* false if the run was given its core, as in grading */
    const char *core_kind; /* "fast" or "slow" if the processor has both; otherwise NULL */
    double ticks_per_ns;   /* the counter's rate, which is set once the samples are taken */
    double core_ghz;       /* the core's mean rate during the samples; NaN without any */
    uint64_t start_ticks;
    double start_seconds;
};

/* Fills in the processor's name, and binds this process and its children to `core`. If `core` is
 * negative, it takes a fast core that no other run has. The search begins at `start_core` or, if
 * that is negative too, at the current core. */
void machine_take_core(struct machine *machine, int core, int start_core);

/* Chooses the cores for the rows with .threads. The present core is one of them. */
void machine_choose_team(struct machine *machine, int stated_count);

/* Says whether the next calls need the whole team. If so, a run that waits for others first waits
 * for all its cores. Otherwise it keeps only the present one, so that others may use the rest. */
void machine_hold_team(const struct machine *machine, bool is_needed);

/* Whether no other run has the core, or is waiting for it as one of several. */
bool machine_core_is_free(int core);

/* Moves to the next free core that this process may use, unless it was given just one. Workers that
 * are already running stay on the old core. */
void machine_change_core(struct machine *machine);

/* Says which device the next calls run on. With `is_gpu`, a run that waits for others first waits
 * until the GPU is free, and then keeps it until a call without `is_gpu`. */
void machine_take_device(const struct machine *machine, bool is_gpu);

/* The counter's rate, measured over the whole run so far. */
double machine_ticks_per_ns(const struct machine *machine);

/* The ticks since `start`, a reading of clock_ticks. Fails unless the counter has gone forward. */
double machine_ticks_since(uint64_t start);
_Noreturn void machine_fail_clock(void);

/* ---- table.c: the tables of the student, the yardsticks and the libraries ---- */

struct table {
    const char *name;   /* the name of its worker program */
    const char *source; /* the name up to any '-': student, baseline, rung, expert, floor... */
    const char *folder; /* the folder that holds its worker programs */
    const char *file;   /* the student's file, as it was named to make; NULL for other tables */
    const struct rung *rung;
    int number; /* its place in the list of tables */
    bool may_use_gpu;
    struct usage *usage; /* only the hand-in of --handin has this; see judge/judge.h */
};

struct tables {
    struct table list[MAX_TABLES];
    int count;
};

/* Lists the tables that make built. `compared` is the folder of --compare, or NULL. The tables in
 * its subfolders 1, 2... then take the place of the student's. */
void tables_list(struct tables *tables, const struct build_info *build, const char *compared);

/* The path of the table's worker program for size n, or for the first size if n is 0. If there is
 * no such program, this sets the verdict and returns NULL. */
char *table_worker(const struct table *table, size_t n, struct outcome *outcome);

/* The name of the file that the table was built from, for use in a message. */
const char *table_origin(const struct table *table);

/* ---- row.c: one row of one table in one case and size, and all that the run learns about it ----
 */

/* Why a row is in the run, in rising order. The last two kinds are timed and reported. */
enum interest {
    INTEREST_NONE,
    INTEREST_TRIAL,     /* it is called but not timed, to check a size or to learn its device */
    INTEREST_YARDSTICK, /* a chosen row is compared with it */
    INTEREST_CHOSEN,    /* the options chose it */
};

/* How a row's samples were taken. Only a slow yardstick's are not taken in turns with the others.
 */
enum timed {
    TIMED_IN_TURNS,
    TIMED_ALONE,
    TIMED_EARLIER,       /* alone, in an earlier run */
    TIMED_UNTIL_STOPPED, /* its one sample is a lower bound */
    TIMED_WAYS
};

enum { PRINTED_BYTES = 400 };

/* With --compare, a row's place among all the files' rows for its problem and device. */
struct ranking {
    unsigned place; /* counts from 1; 0 if the row is not ranked */
    struct cpe_ratio to_best;
    bool is_clear; /* it is clearly behind the best or, being the best, ahead of all others */
};

/* How long the floor's median call took in a round. */
struct pace {
    double cycles, ticks;
};

#define UNKNOWN_PACE ((struct pace){INFINITY, INFINITY})

/* For a problem with .flops: how fast the default floor's rows allow a call to be, in GFLOP/s. Each
 * is NaN if no such row ran. */
struct roofs {
    double of_memory;     /* the rate if the call only had to move its bytes */
    double peak;          /* of ordinary multiply-adds */
    double of_arithmetic; /* the same, or that of a GPU's tensor cores if they are faster */
};

struct row {
    struct row *next;
    const struct table *table;
    const char *worker;            /* the path of its worker program */
    const struct problem *problem; /* NULL if this row stands for a fault of the whole table */
    char description[sizeof((struct reply *)0)->text];
    unsigned place;          /* its place in the worker's list of rows */
    unsigned index;          /* its number in the report */
    bool is_ungraded;        /* the lab has listed it as ungraded */
    bool reaches_cuda;       /* its function is in the CUDA file, or may call CUDA */
    bool is_check;           /* it is checked at this size, but not timed */
    bool shares_one_core;    /* it has threads, but its problem has not */
    bool was_right;          /* at least one of its calls gave the right answer */
    struct answers *answers; /* the worker that gives the right answers; NULL for the .reference */
    enum interest interest;
    enum device device;
    enum placement placement; /* of the arguments that its latest worker had */
    struct outcome outcome;
    const struct row *failed_check; /* the same row at the size where it failed, or NULL */
    char printed[PRINTED_BYTES];    /* the start of what it wrote to stdout and stderr */
    double missed_seconds;          /* the time limit of a call that did not return, or 0 */
    double prepare_seconds;         /* how long its set-up took the last time, or 0 */
    double call_seconds;            /* its shortest call so far, or its lower bound, or 0 */
    double figures[MAX_FIGURES];

    /* The samples: the same calls on two clocks. The judge's clock includes the handoff, which is
     * the time to pass control to the worker and back. */
    struct fcyc_series by_worker, by_judge;
    enum timed timed;
    unsigned batch;         /* rows with the same number were sampled in the same rounds */
    struct pace usual_pace; /* the pace of that batch's floor in earlier runs */
    double seconds_spent;
    double busy_seconds, call_ticks; /* its calls' processor time and wall time, summed */
    const char *why_unverified; /* why the transfer check could not confirm this row, or NULL */
    bool shared_the_link;       /* another program sent the GPU data during the transfer check */

    /* What follows from the samples. */
    bool is_disturbed;         /* too few of its rounds were quiet */
    bool has_unsteady_handoff; /* the handoff varied too much to grade by the judge's clock */
    bool timed_by_judge, graded;
    struct cpe_summary timing;
    double margin_ticks;         /* the most that a forged clock could gain; NaN if trusted */
    double speedup, floor_ratio; /* NaN if the baseline, or the floor, did not run */
    double gflops;               /* NaN unless the problem has .flops */
    struct roofs roofs;
    bool speedup_is_bound; /* the baseline was stopped, so the true speed-up is higher */
    struct ranking ranking;
};

bool row_is_from(const struct row *row, const char *source);
bool row_is_yardstick(const struct row *row);

/* Whether it is one of the floor's rows that do only multiply-adds. */
bool row_is_peak(const struct row *row);

/* Whether both are the same row of the same table, perhaps in different cases or sizes. */
bool row_is_same(const struct row *a, const struct row *b);

/* Whether `row` is compared with `other`. That is so if `other` is a yardstick for its problem, or
 * if `row` is a student's and `other` is a library's row for a problem of the same name. */
bool row_measures(const struct row *other, const struct row *row);

/* Whether the row is to be timed, and has neither failed nor been skipped. */
bool row_is_running(const struct row *row);
bool row_runs_on(const struct row *row, enum device device);

static inline bool row_takes_turns(const struct row *row)
{
    return row_is_running(row) && row->timed == TIMED_IN_TURNS;
}

static inline bool row_is_stopped(const struct row *row)
{
    return row->timed == TIMED_UNTIL_STOPPED;
}

bool row_has_long_calls(const struct row *row);

/* The word for `row->timed` in the JSON report and in the file of samples. */
const char *timed_name(enum timed timed);

/* Whether the report shows the row. */
static inline bool row_is_reported(const struct row *row)
{
    return row->interest >= INTEREST_YARDSTICK;
}

/* Whether the row is its table's first for its problem and device, leaving out ungraded rows. */
bool row_is_first(const struct row *rows, const struct row *row);

/* Whether the row runs on the machine's team of cores, rather than on one core. */
static inline bool row_has_threads(const struct row *row)
{
    return row->problem && row->problem->threads;
}

const char *row_problem_name(const struct row *row);

/* The row that a speed-up is measured against: the baseline's or, for a library's problem, the
 * library's first. Returns NULL if that row did not run. */
const struct row *row_find_baseline(struct row *rows, const struct row *row);

/* Sets the row's speed-up over `baseline`, which may be NULL. A stopped row has none. */
void row_set_speedup(struct row *row, const struct row *baseline);

/* The fastest running row of `source` for a problem and device, or NULL. */
struct row *row_find_best(struct row *rows, const char *source, const struct problem *problem,
                          enum device device);

/* Gives the row the verdict that it got in another case or size, and says where that was. */
void row_take_verdict_of(struct row *row, const struct row *twin);

/* Adds a copy of `model`, with no figures yet, to the end of the list. */
struct row *row_append(struct row **rows, const struct row *model);

/* ---- progress.c: one line of progress ---- */

/* Shows nothing unless stdout and stderr are terminals. */
void progress_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
void progress_clear(void);

/* The same for a long wait. Without a terminal, it prints a line on stderr every few seconds. */
void progress_tell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints a line at once, which stays. Commands that run the driver, such as `grade`, show it too.
 */
void progress_announce(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Tells for how long the row's call has run. */
void progress_of_call(const struct row *row, double seconds);

/* ---- The whole run ---- */

struct run {
    struct options options;
    struct build_info build;
    struct machine machine;
    struct kit kit; /* this and the next are set only with --handin */
    struct handin handin;
    struct tables tables;
    struct row *rows;           /* table by table, each in its own order */
    unsigned rows_past_the_end; /* how many rows the student put after the terminator */
    bool student_is_unbuilt;    /* this machine lacks something that the student's file needs */
    time_t began;
    bool noisy;
    struct score scores[MAX_SCORES];
    int score_count;
};

/* Whether the row is a yardstick, or one of the student's that may be graded or ranked. */
bool row_may_decide_a_score(const struct run *run, const struct row *row);

/* How many cores the row runs on. */
static inline int row_cores(const struct run *run, const struct row *row)
{
    return row_has_threads(row) && run->machine.team.count ? run->machine.team.count : 1;
}

#endif
