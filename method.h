/* The constants of the method of measuring, which docs/reference/measurement.md explains. They are
 * listed in the order of the method's four steps:
 *
 *     take samples               harness/measure/sample.c, batch.c and turn.c
 *     choose the quiet samples   harness/measure/pace.c and quiet.c
 *     summarise                  harness/measure/summarize.c and handoff.c
 *     score                      harness/measure/figures.c, and then harness/score/
 *
 * The last three need nothing but the samples, so `./driver --replay` can repeat them on a file. */
#ifndef METHOD_H
#define METHOD_H

/* Taking samples */

#define TURN_SECONDS 400e-6    /* short, so that a change in speed affects all rows alike */
#define MOST_CALLS_A_TURN 8    /* without a limit, tiny calls would fill the memory with samples */
#define SLOW_CALL_SECONDS 5e-3 /* a longer call needs no warm-up call before it */
#define FEWEST_SAMPLES 3
#define MOST_TIME_RATIO 6 /* a row skips turns while it has had this many times another's time */
#define PERIODS 16        /* each has new workers, so no one memory layout decides the result */
#define AMPLE_ROUNDS 120  /* after this many quiet rounds, sampling may stop at half its budget */

/* A longer call is watched while it runs, since much can happen between its start and its end. */
#define WATCHED_CALL_SECONDS 0.02
#define MOST_CROWDED_SHARE 0.25 /* of the probes during a watched call that counts as steady */
#define MOST_LOST_SHARE 0.10    /* of such a call's time, which other programs took from its core */

/* A longer call is made as seldom as possible, and a starter or a rung that makes such calls takes
 * no turns. Its first call is stopped only later, as that may also start threads or load kernels.
 */
#define LONG_CALL_SECONDS 0.25
#define FIRST_STOP_SECONDS 1.0
#define FIRST_GPU_STOP_SECONDS 5.0
#define LONG_CALLS_AGREE 1.02 /* two long calls this close to each other need no third */

/* The large inputs of an .on_device problem take long to set up and to check, so its turns are
 * longer. Its rows get FEWEST_DEVICE_SAMPLES, unless that would take over DEVICE_SECONDS_OWED. */
#define DEVICE_TURN_SECONDS 6e-3
#define FEWEST_DEVICE_SAMPLES 16
#define DEVICE_SECONDS_OWED 1.0

#define ALONE_SHARE 0.2 /* the share of CUDA rounds that run after the student's workers end */

/* Choosing the quiet samples */

#define MOST_CROWDING 1.03    /* clock_probe_core reads 1.00 to 1.02 on a core of its own */
#define SHARED_CROWDING 1.10  /* it reads more if the core's other thread is fully busy */
#define MOST_RATE_CHANGE 0.02 /* how much the core's clock rate may change during a turn */
#define ENOUGH_ROUNDS 15      /* with fewer quiet rounds, the rows count as disturbed */

/* A round's pace is the floor's median call. One call can be a fluke, so where a round has fewer
 * than this many, those of the rounds around it count too. */
#define CALLS_FOR_A_PACE 9

/* In a quiet round, the floor loses no more than this share of the expert's time. */
#define MOST_TIME_LOST_TO_PACE 0.10

/* That limit on the floor's time is kept within these multiples of its best. There is an upper one
 * because a student's row may need far more from the memory than the expert does. */
#define STRICTEST_PACE_LIMIT 1.1
#define LOOSEST_PACE_LIMIT 1.4

/* On several cores the floor's time depends on which cache holds each line. It varies much even on
 * a quiet machine, and doubles if the cores are on two chips. */
#define STRICTEST_PACE_LIMIT_OF_TEAM 1.4
#define LOOSEST_PACE_LIMIT_OF_TEAM 2.5

/* Summarising */

/* A row's figure is this quantile of its samples. Other work on the machine mostly adds time, so
 * the fast samples are the true ones. But the very fastest are flukes. */
#define QUANTILE 0.10

/* The interval of a row with only a few samples reaches at least this far either way. */
#define LEAST_DOUBT_OF_FEW 1.01
#define DOUBT_OF_ONE 1.02

/* A busy program nearby can slow a row by this factor. On AMD Zen 3 it can speed one up as much. */
#define REACH_OF_NOISE (4.0 / 3)

/* The worker's clock is more precise than the judge's. We believe it as long as the judge's clock
 * reads no more than this share longer. So this is all that a forged clock can gain, and it is
 * worth about a point. */
#define MARGIN_SHARE 0.03

/* Outside grading, nobody gains by forging a clock, so the margin is at least this wide. */
#define UNGRADED_MARGIN_NS 5000

/* Waking and stopping a thread takes about this much longer for one kind of pool than for another.
 * So the margin of a row with threads is at least this wide for each of its cores. */
#define MARGIN_NS_A_CORE 4000

/* On a machine that is fit for grading, the time of a handoff is less uncertain than this. */
#define USUAL_HANDOFF_DOUBT_NS 2000

/* Scoring */

#define FEWEST_STEPS 20    /* a coarse counter's steps in one call; each is worth about a point */
#define LEAST_SPEEDUP 1.15 /* a smaller speed-up could be noise, and earns nothing */
#define AS_FAST 1.05       /* two builds of one function can differ by this much */

/* A slow yardstick is stopped once its true time could move the points by no more than this. */
#define MOST_REACH_OF_BOUNDS 1.0

/* A run is noisy if its yardsticks leave more points than this in doubt. */
#define MOST_DOUBT 2.0

#endif
