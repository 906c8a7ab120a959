/* The machine that a run is measured on. Other people's runs may share it, so a run claims the core
 * and the GPU that it measures on. A claim ends with the run, however the run ends. */
#include <errno.h>
#include <math.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "clock.h"
#include "harness/run/run.h"

/* The run that we wait for may have been suspended, so we do not wait for ever. */
enum { MOST_MINUTES = 10, TRIES_A_SECOND = 10 };

static int core_claim = -1, gpu_claim = -1;

/* While the run holds its team, these take the place of core_claim. They are indexed by core. */
static int team_claims[CPU_SETSIZE];
static bool holds_team;

static void give_up(int *claim)
{
    if (*claim >= 0)
        close(*claim);
    *claim = -1;
}

/* To claim a core or a GPU, we bind a socket to an abstract name, which Linux gives to only one
 * socket at a time. Unlike a lock file, this needs no folder that every user may write to. Nothing
 * listens on the socket. If the machine allows no such socket, everything counts as free. If
 * `which` is a list such as 0,1, only its first item is claimed. */
static bool try_claim(int *claim, const char *kind, const char *which)
{
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "rowcol-lab %s %.*s", kind,
             (int)strcspn(which, ","), which);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&name, sizeof name) != 0 && errno == EADDRINUSE) {
        close(fd);
        return false;
    }
    give_up(claim);
    *claim = fd;
    return true;
}

/* A run that needs several cores first claims to be the next on each. Otherwise, while it waited
 * for one core, later runs could take the others again and again. */
static const char CORE[] = "core", NEXT_ON_CORE[] = "next on core";

static bool try_claim_numbered(int *claim, const char *kind, int core)
{
    char number[16];
    snprintf(number, sizeof number, "%d", core);
    return try_claim(claim, kind, number);
}

static bool is_unclaimed(const char *kind, int core)
{
    int claim = -1;
    bool is_free = try_claim_numbered(&claim, kind, core);
    give_up(&claim);
    return is_free;
}

static bool wait_a_moment(int tries, const char *what)
{
    if (tries == 0)
        progress_announce(tr("Waiting for %s, which another run is using\n"), what);
    if (tries == MOST_MINUTES * 60 * TRIES_A_SECOND) {
        progress_announce(tr("Sharing it after %d minutes, so the figures may be too high\n"),
                          MOST_MINUTES);
        return false;
    }
    usleep(1000000 / TRIES_A_SECOND);
    return true;
}

/* Claims the first free core from `first` on, wrapping around, and gives up the core that this run
 * had. Returns the new core, or -1 if none is free. */
static int try_claim_core(const cpu_set_t *cores, int first)
{
    for (int i = 0; i < CPU_SETSIZE; i++) {
        int core = (first + i) % CPU_SETSIZE;
        if (CPU_ISSET((size_t)core, cores) && is_unclaimed(NEXT_ON_CORE, core) &&
            try_claim_numbered(&core_claim, CORE, core))
            return core;
    }
    return -1;
}

/* Waits until a core is free. If that takes too long, it returns `first`. */
static int wait_for_core(const cpu_set_t *cores, int first)
{
    for (int tries = 0;; tries++) {
        int core = try_claim_core(cores, first);
        if (core >= 0)
            return core;
        if (!wait_a_moment(tries, tr("a core")))
            return first;
    }
}

/* Slurm shows each job its own GPU as number 0. Its other variables have the GPU's real number. */
static const char *which_gpu(void)
{
    static const char *const names[] = {"SLURM_STEP_GPUS", "SLURM_JOB_GPUS",
                                        "CUDA_VISIBLE_DEVICES"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *value = getenv(names[i]);
        if (value)
            return value;
    }
    return "0";
}

/* Does nothing if this run has the GPU already. */
static void wait_for_gpu(void)
{
    static bool has_waited_enough;
    for (int tries = 0; gpu_claim < 0 && !has_waited_enough; tries++) {
        if (try_claim(&gpu_claim, "gpu", which_gpu()))
            return;
        has_waited_enough = !wait_a_moment(tries, tr("the GPU"));
    }
}

/* Virtual machines give many different processors the same name, so we add the model numbers. */
static void name_processor(struct machine *machine)
{
    static const char *const keys[] = {"cpu family", "model", "CPU implementer", "CPU part"};
    char *name = keyed_file_value("/proc/cpuinfo", "model name");
    int used =
        snprintf(machine->cpu, sizeof machine->cpu, "%.64s", name ? name : machine->system.machine);
    free(name);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        char *value = keyed_file_value("/proc/cpuinfo", keys[i]);
        if (value)
            used += snprintf(machine->cpu + used, sizeof machine->cpu - (size_t)used, ", %s %.8s",
                             keys[i], value);
        free(value);
    }
}

void machine_take_core(struct machine *machine, int core, int start_core)
{
    uname(&machine->system);
    name_processor(machine);
    machine->core_ghz = NAN;

    cpu_set_t usable;
    bool has_slow_cores = cores_find_fast(CORES_IN_SYS, &machine->allowed_cores, &usable);
    machine->core = core >= 0 ? core : sched_getcpu();
    if (machine->core < 0)
        fail_system("cannot tell which core this is");
    machine->waits_for_others = core < 0;
    if (machine->waits_for_others)
        machine->core = wait_for_core(&usable, start_core >= 0 ? start_core : machine->core);
    if (has_slow_cores)
        machine->core_kind =
            CPU_ISSET((size_t)machine->core, &machine->allowed_cores) ? "fast" : "slow";
    machine->allowed_cores = usable;
    core_take(machine->core);

    machine->start_seconds = clock_seconds();
    machine->start_ticks = clock_ticks();
}

bool machine_core_is_free(int core)
{
    return is_unclaimed(NEXT_ON_CORE, core) && is_unclaimed(CORE, core);
}

/* Fills in `claims`, which is indexed by core. *tries counts the moments that we have waited. */
static void wait_for_each(const cpu_set_t *cores, const char *kind, int claims[], int *tries)
{
    static bool has_waited_enough;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        claims[core] = -1;
        while (CPU_ISSET((size_t)core, cores) && !try_claim_numbered(&claims[core], kind, core) &&
               !has_waited_enough)
            has_waited_enough = !wait_a_moment((*tries)++, tr("a core"));
    }
}

/* Every run waits for its cores in rising order, and holds no other core and no GPU meanwhile. So
 * two runs never wait for each other. */
static void wait_for_team(const struct team *team)
{
    cpu_set_t cores = team_as_set(team);
    int next_claims[CPU_SETSIZE], tries = 0;
    give_up(&core_claim);
    give_up(&gpu_claim);
    wait_for_each(&cores, NEXT_ON_CORE, next_claims, &tries);
    wait_for_each(&cores, CORE, team_claims, &tries);
    for (int core = 0; core < CPU_SETSIZE; core++)
        give_up(&next_claims[core]);
}

void machine_hold_team(const struct machine *machine, bool is_needed)
{
    if (!machine->waits_for_others || machine->team.count < 2 || is_needed == holds_team)
        return;
    holds_team = is_needed;
    if (is_needed) {
        wait_for_team(&machine->team);
        return;
    }
    core_claim = team_claims[machine->core];
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (core != machine->core)
            give_up(&team_claims[core]);
}

void machine_choose_team(struct machine *machine, int stated_count)
{
    struct team_request request =
        team_request_here(&machine->allowed_cores, machine->core, stated_count);
    team_choose(&machine->team, &request);
    machine->allowed_cores = team_as_set(&machine->team);
}

/* The cores of the team are all ours already. */
static int next_in_team(const struct team *team, int core)
{
    int i = 0;
    while (i < team->count && team->cores[i] != core)
        i++;
    return team->cores[(i + 1) % team->physical_count];
}

void machine_change_core(struct machine *machine)
{
    if (!machine->waits_for_others || CPU_COUNT(&machine->allowed_cores) < 2)
        return;
    int core = holds_team ? next_in_team(&machine->team, machine->core)
                          : try_claim_core(&machine->allowed_cores, machine->core + 1);
    if (core >= 0)
        core_take(machine->core = core);
}

void machine_take_device(const struct machine *machine, bool is_gpu)
{
    if (is_gpu && machine->waits_for_others)
        wait_for_gpu();
    else
        give_up(&gpu_claim);
}

double machine_ticks_per_ns(const struct machine *machine)
{
    return machine_ticks_since(machine->start_ticks) /
           (1e9 * (clock_seconds() - machine->start_seconds));
}

double machine_ticks_since(uint64_t start)
{
    double ticks = clock_span(start, clock_ticks());
    if (!(ticks > 0))
        machine_fail_clock();
    return ticks;
}

void machine_fail_clock(void)
{
    fail("the processor's clock is stuck or ran backward, so nothing can be timed here");
}
