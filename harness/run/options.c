/* The driver's command line. The table `known_options` drives both the parsing and --help, so an
 * option is added with one entry there, and usually one field of `struct options`. */
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "harness/common/defaults.h"
#include "harness/run/run.h"

/* What is done with an option. All but OWN_FUNCTION set one field of `struct options`. */
enum option_kind {
    OWN_FUNCTION, /* `apply` is called with the value */
    FLAG,         /* a bool becomes true */
    TEXT,         /* a const char * gets the value */
    WHOLE_NUMBER, /* a long long gets the value, which must lie from `least` to `most` */
    REAL_NUMBER,  /* a double gets the value, likewise */
    ONE_OF_TWO,   /* a bool says whether the value is the second of `choices` */
};

struct known_option {
    const char *name;    /* with its two dashes */
    const char *value;   /* what --help calls its value; NULL if it takes none */
    const char *help;    /* NULL to leave it out of --help */
    const char *preset;  /* the default, as a user would type it; --help shows it */
    const char *heading; /* --help starts a new section with this, before the option */
    enum option_kind kind;
    bool needs_handin;
    size_t field; /* an offset in `struct options` */
    double least, most;
    const char *choices[2];
    void (*apply)(struct options *options, const char *value);
};

static bool score_exists(const struct build_info *build, const char *name)
{
    struct score_kind kinds[MAX_SCORES];
    for (int i = score_kinds_list(build, kinds) - 1; i >= 0; i--)
        if (strcmp(kinds[i].name, name) == 0)
            return true;
    return false;
}

static void set_case(struct options *options, const char *name)
{
    options->only_case = name;
    for (const struct problem *const *each = problems_at(options->build->n.n[0]); *each; each++)
        if (*name && strcmp((*each)->case_name, name) == 0)
            return;
    fail("--case: this lab has no case called '%s'; --describe lists them", name);
}

static void change_rung(struct options *options, const char *text)
{
    char name[64], points[32];
    int used = 0;
    if (sscanf(text, "%63[^=]=%31s%n", name, points, &used) != 2 || text[used])
        fail("--rung takes a rung's name or number and its points, like 1=40, not '%s'", text);
    for (int i = 0; i < options->build->rung_count; i++) {
        const struct rung *rung = &options->build->rungs[i];
        if (strcmp(rung->name, name) != 0 && strcmp(rung->number, name) != 0)
            continue;
        options->rungs[i].is_dropped = strcmp(points, "drop") == 0;
        bool has_points = !options->rungs[i].is_dropped && strcmp(points, "signpost") != 0;
        options->rungs[i].points = has_points ? number_real("--rung", points, 0, 100) : NAN;
        return;
    }
    fail("--rung: this lab has no rung called '%s'; --describe lists them", name);
}

static void add_fixed(struct options *options, const char *text)
{
    if (options->fixed_count == MAX_FIXED)
        fail("--fixed may be given at most %d times", MAX_FIXED);
    struct fixed_yardsticks *fixed = &options->fixed[options->fixed_count++];
    char baseline[32], expert[32];
    int used = 0;
    if (sscanf(text, "%31[^=]=%31[^,],%31s%n", fixed->score, baseline, expert, &used) != 3 ||
        text[used] || !score_exists(options->build, fixed->score))
        fail("--fixed takes the name of a score and two CPEs, like NAME=5.7,0.16, not '%s'", text);
    fixed->baseline_cpe = number_real("--fixed", baseline, 1e-6, 1e6);
    fixed->expert_cpe = number_real("--fixed", expert, 1e-6, 1e6);
    if (fixed->expert_cpe >= fixed->baseline_cpe)
        fail("--fixed needs CREF above CBEST, not '%s'", text);
}

static void set_curve(struct options *options, const char *name)
{
    options->curve = curve_named("--curve", name);
}

static void set_seed(struct options *options, const char *text)
{
    options->seed = (uint64_t)number_whole("--seed", text, 0, MAX_SEED);
}

static void set_confinement(struct options *options, const char *mode)
{
    confinement_set_mode(&options->confinement, mode);
}

static void hide_path(struct options *options, const char *path)
{
    confinement_hide(&options->confinement, path);
}

/* The next options only ask a question. The driver prints the answer and runs nothing. */
static _Noreturn void exit_after_answer(void)
{
    finish_stdout();
    exit(EXIT_ALL_RIGHT);
}

static void print_description(struct options *options, const char *unused)
{
    describe_lab(options->build);
    exit_after_answer();
}

static void print_cores(struct options *options, const char *unused)
{
    cpu_set_t fast, usable;
    cores_find_fast(CORES_IN_SYS, &fast, &usable);
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &usable))
            printf("%zu\n", core);
    exit_after_answer();
}

static void print_team(struct options *options, const char *unused)
{
    cpu_set_t fast, usable;
    cores_find_fast(CORES_IN_SYS, &fast, &usable);
    int first = 0;
    while (!CPU_ISSET((size_t)first, &usable))
        first++;
    struct team team;
    struct team_request request = team_request_here(&usable, first, (int)options->cores);
    team_choose(&team, &request);
    team_put_json(&(struct json){stdout, ""}, NULL, &team);
    putchar('\n');
    exit_after_answer();
}

static void print_layers(struct options *options, const char *unused)
{
    struct layers layers = layers_probe();
    layers_print_json(stdout, &layers);
    putchar('\n');
    exit_after_answer();
}

static void print_help(struct options *options, const char *unused);

#define SETS(its_kind, name) .kind = (its_kind), .field = offsetof(struct options, name)
#define AS_TEXT(macro) QUOTED(macro)
#define QUOTED(words) #words

/* clang-format off */
static const struct known_option known_options[] = {
    {"--only", "TEXT", "keep the rows whose source, problem or description holds TEXT",
     SETS(TEXT, only)},
    {"--row", "I", "keep row I of your table",
     SETS(WHOLE_NUMBER, row), .least = 0, .most = MAX_ROWS - 1},
    {"--case", "NAME", "keep this one of a problem's cases, which gives no score",
     .apply = set_case},
    {"--all", NULL, "run every problem, not just the headline ones",
     SETS(FLAG, all)},
    {"--list", NULL, "name the rows without running them",
     SETS(FLAG, list)},
    {"--seconds", "S", "sample for at most S seconds on each device",
     SETS(REAL_NUMBER, seconds), .preset = "4", .least = 0.01, .most = 600},
    {"--cache", "MODE", "warm or cold",
     SETS(ONE_OF_TWO, cold), .preset = "warm", .choices = {"warm", "cold"}},
    {"--seed", "K", "make the inputs from K (random)",
     .apply = set_seed},
    {"--json", "FILE", "also write the results as JSON; - writes it in place of the table",
     SETS(TEXT, json)},
    {"--samples", "FILE", "also write every sample as CSV",
     SETS(TEXT, samples)},
    {"--keep", "DIR", "also add the JSON to DIR, under the time of the run",
     SETS(TEXT, keep)},
    {"--compare", "DIR", "rank the files that make compare built in DIR",
     SETS(TEXT, compare)},
    {"--replay", "FILE", "score what --samples wrote, in place of measuring",
     SETS(TEXT, replay)},
    {"--describe", NULL, "say in JSON what the lab's files, problems and scores are",
     .apply = print_description},
    {"--curve", "C", "ladder, log or classic (ladder if the lab has rungs, or else log)",
     .apply = set_curve},
    {"--rung", "NAME=P", "give a rung P points; P may also be signpost, or drop",
     .apply = change_rung},
    {"--hide-rungs", NULL, "show the rungs by their numbers alone",
     SETS(FLAG, hide_rungs)},
    {"--correct", "P", "give a right row P points, and let the curve give the rest",
     SETS(REAL_NUMBER, correct_points), .preset = "0", .least = 0, .most = 100},
    {"--graded", "WHICH", "grade the first or the fastest row of each type",
     SETS(ONE_OF_TWO, grade_fastest), .preset = "first", .choices = {"first", "fastest"}},
    {"--fixed", "SCORE=CREF,CBEST",
     "score against these CPEs, not the measured baseline and expert",
     .apply = add_fixed},
    {"--timeout", "S", "allow one call S seconds (by default, that follows from the starter's time)",
     SETS(REAL_NUMBER, timeout), .least = 0.05, .most = 3600},
    {"--memory", "MIB", "allow a row this much memory beyond its arguments",
     SETS(WHOLE_NUMBER, memory_mib), .preset = AS_TEXT(DEFAULT_MEMORY_MIB),
     .least = 16, .most = 1 << 20},
    {"--prepare-timeout", "S",
     "allow a row's set-up S seconds (" AS_TEXT(DEFAULT_PREPARE_SECONDS) ", and more for large data)",
     SETS(REAL_NUMBER, prepare_timeout), .least = 0.05, .most = 3600},
    {"--prepare-memory", "MIB",
     "allow a row's set-up this much memory (--memory, and three times its data)",
     SETS(WHOLE_NUMBER, prepare_mib), .least = 16, .most = 1 << 20},
    {"--core", "K", "stay on core K (by default, a busy core is left for the next)",
     SETS(WHOLE_NUMBER, core), .least = 0, .most = LAST_CORE},
    {"--start-core", "K", "begin on core K, unless another run has it",
     SETS(WHOLE_NUMBER, start_core), .least = 0, .most = LAST_CORE},
    {"--use-cores", "K", "give K cores to the problems that have several (all, up to "
     AS_TEXT(DEFAULT_MOST_CORES) ")",
     SETS(WHOLE_NUMBER, cores), .least = 1, .most = MOST_CORES},
    {"--passive-waits", NULL, "let OpenMP's threads sleep while they wait, rather than spin",
     SETS(FLAG, passive_waits)},
    {"--history", "FILE", "where to keep the floor's pace in earlier runs (in the build folder)",
     SETS(TEXT, history)},
    {"--slow-calls", "FILE", "where to keep the times of slow yardsticks (in the build folder)",
     SETS(TEXT, memos)},
    {"--full-yardsticks", NULL, "time every slow yardstick in full, even if no score needs that",
     SETS(FLAG, full_yardsticks)},
    {"--unscored", NULL, "give no scores, and skip the rungs and long calls that only they need",
     SETS(FLAG, unscored)},

    {"--check-expert", NULL,
     "check the expert against a slow reference at full size, and time nothing",
     SETS(FLAG, check_expert), .heading = "For checking a lab (docs/instructor/labs.md):"},
    {"--lazy-answers", NULL, "say in JSON which lazy answers the lab accepts, and time nothing",
     SETS(FLAG, try_lazy)},
    {"--stop-slow", NULL, "stop your own rows' slow calls too, as the starter's are",
     SETS(FLAG, stop_slow)},

    {"--handin", "DIR", "judge what compile built in DIR as the student's table, confined",
     SETS(TEXT, handin), .heading = "For grading (docs/reference/confinement.md):"},
    {"--confine", "MODE", "strict stops if this machine lacks a layer; available goes on",
     .apply = set_confinement, .preset = "strict", .needs_handin = true},
    {"--hide", "PATH", "keep PATH unreadable, even inside a system folder; may be repeated",
     .apply = hide_path, .needs_handin = true},
    {"--total", "S", "after S seconds in all, end its ungraded rows; after twice that, all",
     SETS(REAL_NUMBER, total), .least = 0.05, .most = 86400, .needs_handin = true},
    {"--cores", NULL, "list the cores to measure on: the fast kind, if there are two",
     .apply = print_cores},
    {"--team", NULL, "say in JSON which cores a problem with threads gets, after any --use-cores",
     .apply = print_team},
    {"--layers", NULL, "say in JSON which layers of confinement this machine has",
     .apply = print_layers},

    {"--help", .apply = print_help},
};
/* clang-format on */

enum { OPTION_COUNT = sizeof known_options / sizeof *known_options };

static void print_help_line(const struct known_option *option)
{
    enum { INDENT = 18 };
    const char *value = option->value ? option->value : "";
    int used = printf("  %s%s%s", option->name, *value ? " " : "", value);
    if (used + 2 > INDENT) {
        putchar('\n');
        used = 0;
    }
    printf("%*s%s", INDENT - used, "", option->help);
    if (option->preset)
        printf(" (%s)", option->preset);
    putchar('\n');
}

static void print_help(struct options *options, const char *unused)
{
    printf("usage: %s [options]\nChecks, times and scores every row of your table.\n\n",
           options->program);
    for (int i = 0; i < OPTION_COUNT; i++) {
        if (known_options[i].heading)
            printf("\n%s\n", known_options[i].heading);
        if (known_options[i].help)
            print_help_line(&known_options[i]);
    }
    puts("\nExit code: 0 if every row that ran is right, 1 if one is not, 2 if the driver failed.");
    exit_after_answer();
}

static bool is_second_choice(const struct known_option *option, const char *value)
{
    const char *first = option->choices[0], *second = option->choices[1];
    if (strcmp(value, first) != 0 && strcmp(value, second) != 0)
        fail("%s takes %s or %s, not '%s'", option->name, first, second, value);
    return strcmp(value, second) == 0;
}

static void apply_option(struct options *options, const struct known_option *option,
                         const char *value)
{
    void *field = (char *)options + option->field;
    switch (option->kind) {
    case OWN_FUNCTION:
        option->apply(options, value);
        break;
    case FLAG:
        *(bool *)field = true;
        break;
    case TEXT:
        *(const char **)field = value;
        break;
    case WHOLE_NUMBER:
        *(long long *)field =
            number_whole(option->name, value, (long long)option->least, (long long)option->most);
        break;
    case REAL_NUMBER:
        *(double *)field = number_real(option->name, value, option->least, option->most);
        break;
    case ONE_OF_TWO:
        *(bool *)field = is_second_choice(option, value);
        break;
    }
}

/* The table has the defaults that are always the same. The others depend on the lab or on chance.
 */
static void set_defaults(struct options *options, const struct build_info *build,
                         const char *program)
{
    uint32_t seed;
    if (getrandom(&seed, sizeof seed, 0) != (ssize_t)sizeof seed)
        fail_system("cannot choose a seed");
    *options = (struct options){.program = program,
                                .build = build,
                                .row = -1,
                                .core = -1,
                                .start_core = -1,
                                .seed = seed,
                                .curve = build->rung_count ? CURVE_LADDER : CURVE_LOG};
    for (int i = 0; i < build->rung_count; i++)
        options->rungs[i].points = build->rungs[i].points;
    for (int i = 0; i < OPTION_COUNT; i++)
        if (known_options[i].preset)
            apply_option(options, &known_options[i], known_options[i].preset);
}

/* Returns a new argv, which has the words between the program's name and its arguments. */
static char **insert_words(const char *words, int *argc, char **argv)
{
    static char *copy, **all; /* the options point into these */
    copy = allocate_text("%s", words);
    all = allocate(strlen(words) + (size_t)*argc + 1, sizeof *all);
    int count = 0;
    all[count++] = argv[0];
    for (char *word = strtok(copy, " "); word; word = strtok(NULL, " "))
        all[count++] = word;
    for (int i = 1; i < *argc; i++)
        all[count++] = argv[i];
    *argc = count;
    return all;
}

/* Returns the next option on the command line, with its value in optarg, or NULL after the last. */
static const struct known_option *next_option(int argc, char **argv)
{
    enum { FIRST_CODE = 256 }; /* above every letter that getopt_long could return */
    struct option for_getopt[OPTION_COUNT + 1] = {{0}};
    for (int i = 0; i < OPTION_COUNT; i++)
        for_getopt[i] = (struct option){known_options[i].name + strlen("--"),
                                        known_options[i].value ? required_argument : no_argument,
                                        NULL, FIRST_CODE + i};
    static const struct known_option short_help = {"-h", .apply = print_help};
    int code = getopt_long(argc, argv, "h", for_getopt, NULL);
    if (code == -1)
        return NULL;
    if (code == 'h')
        return &short_help;
    if (code < FIRST_CODE)
        fail("--help lists the options"); /* getopt_long has said what is wrong */
    return &known_options[code - FIRST_CODE];
}

void options_parse(struct options *options, const struct build_info *build, int argc, char **argv)
{
    set_defaults(options, build, argv[0]);
    argv = insert_words(build->options, &argc, argv);
    bool needs_handin = false;
    for (const struct known_option *option; (option = next_option(argc, argv));) {
        needs_handin |= option->needs_handin;
        apply_option(options, option, optarg);
    }
    if (needs_handin && !options->handin)
        fail("--confine, --hide and --total need --handin; nothing else is confined");
    if (options->compare && options->handin)
        fail("--compare and --handin cannot be used together");
    if (optind < argc)
        fail("'%s' is not an option; to test a file, use make test SRC=FILE", argv[optind]);
    /* Where a course has rules, a rung may have to take the expert's place. */
    for (int i = 0; options->unscored && !*build->forbid && i < build->rung_count; i++)
        options->rungs[i].is_dropped = true;
}

const struct fixed_yardsticks *options_fixed(const struct options *options, const char *score)
{
    for (int i = options->fixed_count - 1; i >= 0; i--)
        if (strcmp(options->fixed[i].score, score) == 0)
            return &options->fixed[i];
    return NULL;
}
