/* Telling a quiet machine from a busy one, on scripted rounds. */
#include "harness/measure/measure.h"
#include "method.h"
#include "tests/unit/expect.h"

enum { STUDENT, EXPERT, FLOOR, ROWS };

static const struct table tables[] = {
    {.source = "student"}, {.source = "expert"}, {.source = "floor"}};
static const struct pace UNKNOWN = {INFINITY, INFINITY}, USUAL = {100, 100};
static const struct clock_core ALONE = {1, 1}, CROWDED = {1, 1.3}, FASTER = {0.5, 1};

static struct row rows[ROWS], *list[ROWS];
static unsigned rounds;
static struct pace reached;
static double students_cpe;

static struct problem problem;
static double expert_to_floor = 2;
static int floor_calls = CALLS_FOR_A_PACE;

/* Rounds in which each of the floor's calls takes `ticks`, and the student three times that. */
static void add_rounds(int count, double ticks, struct clock_core core)
{
    for (; count > 0; count--, rounds++) {
        for (int i = 0; i < ROWS; i++)
            rows[i].by_worker.round = rounds;
        EXPECT(fcyc_record(&rows[STUDENT].by_worker, 3 * ticks, core, core));
        EXPECT(fcyc_record(&rows[EXPERT].by_worker, expert_to_floor * ticks, core, core));
        for (int call = 0; call < floor_calls; call++)
            EXPECT(fcyc_record(&rows[FLOOR].by_worker, ticks, core, core));
    }
}

enum evidence { EVIDENCE_TOO_LITTLE, EVIDENCE_ENOUGH, EVIDENCE_AMPLE };

static bool busy_since(unsigned round, struct pace usual)
{
    rows[0].usual_pace = usual;
    struct quiet latest = quiet_choose(list, ROWS, round);
    return 3 * latest.quiet_rounds < latest.rounds;
}

static enum evidence review_and_clear(struct pace usual)
{
    rows[0].usual_pace = usual;
    reached = quiet_choose(list, ROWS, 0).best_pace;
    enum evidence evidence = rows[0].is_disturbed         ? EVIDENCE_TOO_LITTLE
                             : quiet_is_ample(list, ROWS) ? EVIDENCE_AMPLE
                                                          : EVIDENCE_ENOUGH;
    students_cpe = cpe_summarize(&rows[STUDENT].by_worker, 1).cpe;
    for (int i = 0; i < ROWS; i++)
        fcyc_free(&rows[i].by_worker);
    rounds = 0;
    return evidence;
}

/* Whether a whole run at this pace counts as disturbed. */
static bool is_too_slow(double ticks)
{
    add_rounds(40, ticks, ALONE);
    return review_and_clear(USUAL) == EVIDENCE_TOO_LITTLE;
}

static void expect_limit(double ratio, bool threads, double limit)
{
    expert_to_floor = ratio;
    problem.threads = threads;
    EXPECT(!is_too_slow(limit - 1) && is_too_slow(limit + 1));
}

static void test_limits(void)
{
    expect_limit(0.9, false, 110);
    expect_limit(2.5, false, 125);
    expect_limit(50, false, 140);
    expect_limit(1.5, true, 140);
    expect_limit(50, true, 250);
    rows[FLOOR].device = DEVICE_CUDA;
    expect_limit(50, false, 110);
}

/* A large problem has one call of the floor in a round. */
static void test_rounds_of_one_call(void)
{
    floor_calls = 1;
    for (int fluke = 0; fluke < 4; fluke++) {
        add_rounds(9, 100, ALONE);
        add_rounds(1, 70, ALONE);
    }
    EXPECT(review_and_clear(USUAL) == EVIDENCE_ENOUGH && reached.cycles == 100);

    add_rounds(30, 135, ALONE);
    add_rounds(20, 100, ALONE);
    EXPECT(review_and_clear(UNKNOWN) == EVIDENCE_ENOUGH && students_cpe == 300);
    add_rounds(4, 135, ALONE);
    EXPECT(review_and_clear(USUAL) == EVIDENCE_TOO_LITTLE && reached.cycles == 135);

    /* The floor may have no calls for very many rounds, as in a damaged file of samples. */
    add_rounds(5, 100, ALONE);
    rounds = 200000;
    add_rounds(5, 100, ALONE);
    EXPECT(review_and_clear(USUAL) != EVIDENCE_TOO_LITTLE && reached.cycles == 100);

    /* One steady call does not speak for the crowded rounds around it. */
    for (int lull = 0; lull < 4; lull++) {
        add_rounds(8, 100, CROWDED);
        add_rounds(1, 100, ALONE);
    }
    EXPECT(review_and_clear(USUAL) == EVIDENCE_TOO_LITTLE);
}

/* Two ways of reading the input, one of them 30% slower, with a call of each in a round. */
static void test_two_rows_of_the_floor(double first_ticks, double second_ticks)
{
    struct row second = rows[FLOOR];
    struct row *all[] = {&rows[STUDENT], &rows[EXPERT], &rows[FLOOR], &second};
    floor_calls = 1;
    for (int round = 0; round < 20; round++) {
        second.by_worker.round = rounds;
        EXPECT(fcyc_record(&second.by_worker, second_ticks, ALONE, ALONE));
        add_rounds(1, first_ticks, ALONE);
    }
    struct quiet quiet = quiet_choose(all, ROWS + 1, 0);
    EXPECT(quiet.quiet_rounds == 20 && quiet.best_pace.cycles == 100);
    fcyc_free(&second.by_worker);
    review_and_clear(USUAL);
}

int main(void)
{
    for (int i = 0; i < ROWS; i++) {
        rows[i].table = &tables[i];
        rows[i].problem = &problem;
        rows[i].interest = INTEREST_CHOSEN;
        list[i] = &rows[i];
    }

    add_rounds(200, 100, ALONE);
    EXPECT(review_and_clear(UNKNOWN) == EVIDENCE_AMPLE && reached.cycles == 100);
    add_rounds(200, 100, ALONE);
    EXPECT(review_and_clear(USUAL) == EVIDENCE_AMPLE);

    /* A short lull in a busy run is found and used; a shorter one is not enough. */
    add_rounds(500, 135, ALONE);
    add_rounds(20, 100, ALONE);
    EXPECT(review_and_clear(UNKNOWN) == EVIDENCE_ENOUGH && students_cpe == 300);
    add_rounds(500, 135, ALONE);
    add_rounds(5, 100, ALONE);
    EXPECT(review_and_clear(UNKNOWN) == EVIDENCE_TOO_LITTLE && students_cpe == 405);

    /* A few lucky calls of the floor do not condemn the other rounds. */
    for (int round = 0; round < 200; round++) {
        add_rounds(1, 100, ALONE);
        EXPECT(fcyc_record(&rows[FLOOR].by_worker, 101, ALONE, ALONE));
        EXPECT(fcyc_record(&rows[FLOOR].by_worker, round % 20 ? 99 : 67, ALONE, ALONE));
    }
    EXPECT(review_and_clear(USUAL) == EVIDENCE_AMPLE && reached.cycles == 100);

    add_rounds(200, 100, CROWDED);
    EXPECT(review_and_clear(UNKNOWN) == EVIDENCE_TOO_LITTLE && isinf(reached.cycles));

    /* Earlier runs reveal a machine that is busy throughout. A faster core clock does not look
     * busy. */
    add_rounds(200, 135, ALONE);
    EXPECT(review_and_clear(USUAL) == EVIDENCE_TOO_LITTLE);
    add_rounds(200, 100, FASTER);
    EXPECT(review_and_clear(USUAL) == EVIDENCE_AMPLE);

    /* A period can be found busy from earlier runs, from the rest of this run, or from the
     * probes. */
    add_rounds(20, 135, ALONE);
    EXPECT(busy_since(0, USUAL) && !busy_since(0, UNKNOWN));
    add_rounds(20, 100, ALONE);
    EXPECT(!busy_since(20, USUAL));
    add_rounds(20, 135, ALONE);
    EXPECT(busy_since(40, UNKNOWN));
    add_rounds(20, 100, CROWDED);
    EXPECT(busy_since(60, USUAL));
    review_and_clear(USUAL);

    /* Where rounds are few, a third of them will do. */
    add_rounds(3, 100, ALONE);
    add_rounds(4, 140, CROWDED);
    EXPECT(review_and_clear(USUAL) == EVIDENCE_ENOUGH && students_cpe == 300);

    /* An erratic hand-in does not keep the sampling going, but an erratic expert does. */
    for (int erratic = STUDENT; erratic <= EXPERT; erratic++) {
        add_rounds(200, 100, ALONE);
        for (int i = 0; i < 25; i++)
            rows[erratic].by_worker.samples[i].cycles /= 2;
        EXPECT(review_and_clear(USUAL) == (erratic == STUDENT ? EVIDENCE_AMPLE : EVIDENCE_ENOUGH));
    }

    test_rounds_of_one_call();
    test_two_rows_of_the_floor(130, 100);
    test_two_rows_of_the_floor(100, 130);
    test_limits();
    return 0;
}
