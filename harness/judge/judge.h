/* Starting workers, calling their rows, and checking the answers. This room finds out which rows
 * there are and which of them are right. measure/ then uses its workers to time them.
 *
 * Many functions here return a bool. False means that the row has failed or is skipped, and that
 * its verdict has been set.
 *
 * This room may include run/ and the rooms that run/ may, and gpu/. */
#ifndef HARNESS_JUDGE_JUDGE_H
#define HARNESS_JUDGE_JUDGE_H

#include <sys/types.h>

#include "clock.h"
#include "harness/run/run.h"

/* ---- The steps before any row is timed, in the order that driver.c takes them ---- */

/* usage.c: with --handin, puts the hand-in in place of the student's table. All workers are then
 * confined. */
void admit_handin(struct run *run);

/* discover.c: asks each table's worker for its rows. */
void discover_rows(struct run *run);

/* select.c: applies --only, --row and --all. */
void select_rows(struct run *run);

/* threads.c: takes several cores if any row of the run needs them. */
void take_cores_for_threads(struct run *run);

/* discover.c: finds the GPU's name, or the reason why there is no GPU to use. */
void discover_gpu(struct run *run);

/* choose_answers.c: chooses who gives each problem's right answers. The reference checks the expert
 * at the sizes where it is quick or, with --check-expert, at every size. */
void choose_answers(struct run *run);

/* lazy_answers.c: for --lazy-answers, prints as JSON which answers would pass with no work done. */
void try_lazy_answers(struct run *run);

/* slow_yardsticks.c: gives the slow yardsticks the times that earlier runs have found. */
void recall_slow_yardsticks(struct run *run);

/* screen.c: calls each row a few times without timing it. That also shows which rows use CUDA. */
void screen_rows(struct run *run);

/* yardstick_rules.c: drops the rows of the rungs and the expert that break a rule of the course. If
 * that leaves no expert, the highest remaining rung takes its place. */
void hold_yardsticks_to_rules(struct run *run);

/* ---- Steps that come during and after the timing ---- */

/* select.c: drops the yardsticks for a device if no chosen row has turned out to use it. */
void drop_unneeded_yardsticks(struct run *run, enum device device);

/* screen.c: changes a row's verdict from a timeout to "too slow" if the row is right at a smaller
 * size, since it then has no endless loop. */
void name_slow_rows(struct run *run);

/* check_expert.c: if only the expert's answers say that a hand-in's row is wrong, has the
 * reference check the expert there. It stops the run if the expert is the one at fault. */
void confirm_experts_word(struct run *run);

/* discover.c: stops the run unless a yardstick's worker can open the GPU now. */
void require_gpu(const struct run *run);

#define NO_CUDA_CALL LATER("the hand-in makes no CUDA call, so this run has no GPU")

/* ---- limits.c: how much time and memory a worker may use ---- */

enum { MIB = 1 << 20 };
enum { START_SECONDS = 10, OPEN_GPU_SECONDS = 120 };
enum { SCRATCH_FILES = 16, SCRATCH_FILE_BYTES = 4 * MIB };

/* The limit that the starter's time alone gives a call of a student's row. */
double limit_from_starter(const struct run *run, const struct row *row);

/* `from_starter` is that limit, and `answer_seconds` is how long the latest inputs and their right
 * answers took to make. */
double limit_call_seconds(const struct run *run, const struct row *row, double from_starter,
                          double answer_seconds);

/* The time for all of a hand-in's rows together. It grows as the run learns the starter's times. */
double limit_total_seconds(const struct run *run);

/* The bytes for one worker. `problem` is NULL for a worker that only lists its rows. */
size_t limit_memory(const struct options *options, const struct problem *problem);

/* ---- process.c: sending requests to a worker process, and holding it to its limits ---- */

struct resources {
    long long bytes, extra_threads;
};

struct process {
    pid_t pid; /* also the id of its process group; 0 if it is not running */
    int request_fd, reply_fd, print_fd, statm_fd, status_fd, schedstat_fd;
    bool is_paused;
    bool stops_at_reply; /* see waking.c */
    bool is_overdue;     /* it did not reply to the latest request in time */
    /* If not NULL, this is called many times a second while we wait for a reply. */
    void (*while_waiting)(const struct problem *, double seconds);
    struct watch *watch; /* NULL unless a call is being watched */
    size_t memory_limit, resident_bytes;
    bool is_in_set_up;
    size_t prepared_bytes;        /* the memory that the row's set-up has kept */
    pid_t seated[MOST_CORES + 1]; /* the threads that are bound to a core until they are woken */
    int seat_count;
    char *scratch;              /* its own folder if it is confined, and otherwise NULL */
    struct resources resources; /* what it adds to the hand-in's usage */
    const struct run *run;
    struct row *row; /* this row gets what the process prints, and the verdict if it fails */
};

/* If the row has .threads, the process stops whenever it replies, and until the next request. */
void process_start(struct process *process, const struct run *run, struct row *row,
                   size_t memory_limit, const int argument_fds[], int argument_count);

/* Sends a request, and waits at most `seconds` for the reply. */
bool process_ask(struct process *process, struct request request, double seconds,
                 struct reply *reply);

/* The same for a message of any type. */
bool process_exchange(struct process *process, const void *message, size_t bytes, double seconds,
                      struct reply *reply);

/* Stops all of the process's threads until process_resume, or until the next request. */
bool process_pause(struct process *process);
void process_resume(struct process *process);

void process_end(struct process *process);

/* ---- waking.c: stopping and waking a worker that has several cores, for process.c ---- */

void waking_stop_at_replies(struct process *process);

/* Binds each thread of a stopped worker to a core of its own. */
void waking_seat_threads(struct process *process);

/* Lets the worker run, and unbinds its threads. */
void waking_wake(struct process *process);

/* ---- watch.c: watching a call that may be long ---- */

/* How long one call took, on each of the two clocks. Only a watched call sets the other fields. */
struct call_ticks {
    double by_worker, by_judge;
    struct clock_core core; /* how the row's core did during the call; all 0 if not known */
    bool was_kept_waiting;  /* other programs had a yardstick's core for much of the call */
};

enum { KEPT_PROBES = 256 };

struct watch {
    double began, busy_before, queued_before; /* in seconds */
    double ticks_per_cycle[KEPT_PROBES];      /* from the latest probes of the core */
    int probes, crowded_probes;
};

void watch_begin(struct watch *watch, struct process *process);

/* Probes the core. Returns the seconds of the call so far in which other programs have had it. */
double watch_look(struct watch *watch, const struct process *process);

/* Takes those seconds off both clocks, and fills in the other fields of `ticks`. */
void watch_end(struct watch *watch, struct process *process, struct call_ticks *ticks);

/* ---- spawn.c: what happens between fork and exec ---- */

enum { MAX_FDS = FIRST_ARGUMENT_FD + 1 + MAX_ARGUMENTS };

/* A row of this table stands for a helper program of the judge's own, which is never confined. */
extern const struct table unconfined_table;

/* Starts the row's `worker --serve` in a new process group, with fds[i] as its descriptor i. With
 * --handin the worker is confined. *scratch then names its folder, and the caller must remove the
 * folder and free the name. */
pid_t spawn_worker(const struct run *run, const struct row *row, char **scratch, const int fds[],
                   int fd_count);

/* ---- threads.c: the rows that run on several cores ---- */

/* Called in a new worker's process, before its exec. Gives it the row's cores, and tells OpenMP how
 * many they are. */
bool threads_give_cores(const struct run *run, const struct row *row);

/* Tells each of the student's rows that has threads on a one-core problem that they share it. */
void remark_on_threads(struct run *run);

/* Adds a likely cause to a wrong answer: threads that were still at work, or a race. */
void threads_explain_mistake(struct process *process, const struct outputs *outputs);

/* ---- busy_time.c: how much processor time a row's calls take ---- */

struct busy_time {
    double call_ticks; /* the wall time of the worker's calls so far */
    /* The seconds that were used before the first call: by all threads, and by all but the main. */
    double of_all, of_others;
};

/* The processor time that a process has used, or NaN if that cannot be told. */
double seconds_of_all_threads(pid_t pid);

/* How long a thread has run, and how long it has been ready to run without having a core. Under a
 * kernel that does not count these, they are NaN and 0. */
struct thread_seconds {
    double running, queued;
};

struct thread_seconds seconds_of_main_thread(const struct process *process);

/* These go before a worker's first call and after its last. The second adds to the row's sums. */
void busy_time_begin(struct busy_time *busy, const struct process *process);
void busy_time_end(struct busy_time *busy, const struct process *process);

/* The processor time of the row's calls divided by their wall time. NaN if that is not known. */
double cores_busy(const struct run *run, const struct row *row);

/* ---- usage.c: what all the rows of a hand-in use together ----
 *
 * If we limited only each row, a table of a thousand rows could use a thousand times as much. These
 * functions never fail a worker that is not a hand-in's. */

struct usage {
    double seconds, seconds_allowed;
    size_t largest_memory_limit;
    struct resources resources; /* the sum over the workers that are running */
};

bool usage_charge_time(struct process *process, double seconds);

/* Reads the worker's memory, threads and files, and checks the hand-in's totals. */
bool usage_review(struct process *process);

/* Takes a worker that has ended out of the totals. */
void usage_release(struct process *process);

/* ---- set_up.c: running the set-up of a PREPARED_ROW ---- */

/* The process must have its row bound. After a success, the reply is REPLY_DONE or, if the set-up
 * has called CUDA without a context, REPLY_NEEDS_GPU. */
bool set_up_run(struct process *process, struct reply *reply);

/* A row with a slow set-up gets at most two workers: one to be screened, and one to be timed. */
bool set_up_is_slow(const struct row *row);

/* ---- secrets.c: keeping the data of a secret case from students ---- */

/* Whether the row is in a secret case, and students may read its results. */
bool secrets_apply(const struct run *run, const struct row *row);

/* Once a row's worker has ended, this wipes all that the row chose to say in such a case. */
void secrets_keep(const struct run *run, struct row *row);

/* The same for just one outcome of the row. A fault of the lab needs this too, as Autolab shows
 * students the message that stops the run. */
void secrets_keep_from_outcome(const struct run *run, const struct row *row,
                               struct outcome *outcome);

/* Even a verdict and a time can tell a few bits, and a table may have a thousand rows. So a
 * hand-in's ungraded rows do not run in secret cases. */
void secrets_leave_out_ungraded_rows(struct run *run);

/* ---- answers.c: a worker of the starter or the expert that gives the right answers ----
 *
 * Students can read a problem's .reference, so it should be as slow as the starter. That can be too
 * slow to run for every call. The expert then answers, and the reference checks the expert. */

struct answers {
    struct answerer answerer; /* comes first, so that a pointer to it points to this struct too */
    struct answers *next;
    const struct run *run;
    struct row row; /* a copy, as the original may be timed too, or dropped for breaking a rule */
    struct process process;
};

/* Finds a row of `source`, "baseline" or "expert", that can answer the problem on this machine.
 * Returns NULL if there is none. The row's worker is not started yet. */
struct answers *answers_find(const struct run *run, const char *source,
                             const struct problem *problem);

/* Starts the worker unless it is running already. */
struct answerer *answers_start(struct answers *answers);

/* Ends all such workers. They are started again when they are next needed. One on the CPU whose
 * set-up is slow is only left paused. */
void answers_end_all(void);

/* Whether this row has already run a slow set-up for its case, in order to give answers. */
bool answers_ran_slow_set_up(const struct row *row);

static inline bool answers_are_experts(const struct answers *answers)
{
    return answers && row_is_from(&answers->row, "expert");
}

/* ---- check_expert.c: having the reference check the expert, for choose_answers.c ---- */

/* Makes the first set of inputs, and returns whether the reference answered it in time. */
bool ask_reference(const struct run *run, struct inputs *inputs, double most_seconds);

/* Checks the expert, unless the reference takes more than `most_seconds`. It stops the run if the
 * expert is wrong, and returns false if it is right but not precise enough to give the answers. */
bool check_expert(struct answers *expert, double most_seconds, struct outcome *outcome);

/* The same, however long the reference takes. */
bool check_expert_in_full(struct answers *expert, struct outcome *outcome);

/* Stops the run, with the `outcome` of a check that returned false. */
_Noreturn void refuse_imprecise(const struct answers *expert, const struct outcome *outcome);

/* ---- gpu_server.c: giving orders to the GPU memory server ----
 *
 * That program holds an .on_device problem's arguments on the GPU, and shares a copy of them with
 * each row. gpu/ has the program and describes the orders. */

struct gpu_server {
    struct inputs *inputs;
    struct row row; /* stands for the server's program */
    struct process process;
    int socket;
    /* Host memory through which each output reaches the judge. Inputs use inputs->shared. */
    struct buffer windows[MAX_ARGUMENTS];
    long loaded[KEPT_SETS]; /* the version of each set that is on the GPU */
    struct outcome refusal; /* its verdict is "skipped" if the GPU cannot serve this problem */
};

/* The GPU must have room for `row_count` copies of the arguments. gpu_server_end must follow. */
void gpu_server_start(struct gpu_server *server, const struct run *run, struct inputs *inputs,
                      int row_count);
void gpu_server_end(struct gpu_server *server);

/* Starts a server without a problem, which serves only gpu_server_count_transfers. */
void gpu_server_start_counter(struct gpu_server *server, const struct run *run);

/* The number of bytes that have reached the GPU, modulo 2^32, or -1 if the GPU cannot say. */
int64_t gpu_server_count_transfers(struct gpu_server *server);

/* Makes a copy of the arguments for one row, and gives a file descriptor for each argument. Returns
 * the copy's id. If no copy can be made, it sets the verdict and returns -1. */
int gpu_server_share_memory(struct gpu_server *server, int fds[MAX_ARGUMENTS],
                            struct outcome *outcome);

/* Sends the GPU any set of inputs that has changed. */
void gpu_server_load(struct gpu_server *server);

/* Before a call, `open` puts the inputs into the row's copy. After the call, `close` waits for the
 * GPU and takes the outputs. */
void gpu_server_open(struct gpu_server *server, int memory_id, const struct outputs *outputs);
void gpu_server_close(struct gpu_server *server, int memory_id);

/* All the rows share one copy of the constants. If any has changed, this mends it, and gives the
 * verdict for a write to it. */
bool gpu_server_check_constants(struct gpu_server *server, struct outcome *outcome);

/* After `close`, checks that the inputs are unchanged and the outputs are right. */
bool gpu_server_check(struct gpu_server *server, int memory_id, struct outputs *outputs,
                      struct row *row);

/* ---- worker.c: one row in its own process, and one checked call of it ----
 *
 * These functions also return false when the row makes its first CUDA call. The row has not failed
 * then. Its device becomes DEVICE_CUDA, and it needs a new worker. */

struct worker {
    const struct run *run;
    struct row *row;
    struct process process;
    struct outputs outputs;
    double limit_from_starter;
    double stop_after; /* if not 0, a longer call is stopped, and that is no failure of the row */
    bool was_stopped;  /* the latest call was; its ticks are then a lower bound */
    struct gpu_server *server; /* NULL unless the problem is .on_device */
    int memory_id;             /* from gpu_server_share_memory */
    struct busy_time busy;
};

/* worker_end must follow, whatever this returns. Only an .on_device problem uses `server`. */
bool worker_start(struct worker *worker, const struct run *run, struct row *row,
                  struct inputs *inputs, struct gpu_server *server);

/* Makes the inputs for the worker's next turn in advance. Returns whether it made any. */
bool worker_make_inputs(struct worker *worker);

/* Makes one timed call on inputs that no row can predict, and checks the outputs. */
bool worker_call(struct worker *worker, struct call_ticks *ticks);

/* The same on inputs that depend on the seed alone, so that a failure can be repeated. */
bool worker_try_once(struct worker *worker, struct call_ticks *ticks);

/* Makes the row's first calls in that way. It also returns false for a yardstick that proves slow,
 * which takes no turns and so needs its worker no more. */
bool worker_try(struct worker *worker);

/* Gives the row its verdict for a reply that is not REPLY_DONE. Always returns false. */
bool worker_explain_failure(struct row *row, const struct reply *reply);

void worker_end(struct worker *worker);

/* ---- slow_yardsticks.c: stopping a slow starter or rung, and timing it alone ---- */

bool slow_may_be_stopped(const struct run *run, const struct row *row);

/* Makes the first calls of a row that may be stopped. Returns whether it is right and quick. */
bool slow_try(struct worker *worker);

/* Calls a stopped yardstick again, for at most `seconds`. Returns whether that has given its time,
 * or a higher bound. */
bool slow_time_further(struct run *run, struct row *row, double seconds);

/* A student's row may have run out of time only because its limit came from a stopped starter. If
 * timing the starter further raises that limit, this clears the verdict and returns true. */
bool slow_allow_more_time(struct run *run, struct row *row);

/* ---- memos.c: what earlier runs have learnt from long calls ---- */

enum memo_kind { MEMO_CALL, MEMO_STOPPED, MEMO_EXPERT_IS_RIGHT };
enum { MOST_MEMOS = 16 };

/* One call of a row: how long it ran, and at what time, in seconds since 1970. */
struct memo {
    double cycles, ns, time;
    bool is_steady;
    enum device device;
};

struct memos {
    struct memo list[MOST_MEMOS];
    int count;
};

/* The latest memos of this kind about the row, from runs with the same lab, build and machine. */
struct memos memos_read(const struct run *run, const struct row *row, enum memo_kind kind);
void memos_add(const struct run *run, const struct row *row, enum memo_kind kind, struct memo memo);

/* Comes before a long call for a memo about this row. It waits until no other run that shares the
 * memos is making one. If it has to wait, it gives up the GPU. */
int memos_lock(const struct run *run, const struct row *row);
void memos_unlock(int lock);

#endif
