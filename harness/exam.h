/* Asking and marking. A question is a problem's inputs and their answer key, and many entries
 * share one; a sheet is one entry's outputs. */
#ifndef HARNESS_EXAM_H
#define HARNESS_EXAM_H

#include "harness/buffer.h"
#include "harness/problem.h"
#include "harness/verdict.h"

/* The arrays here are indexed like problem.arguments, with gaps for the other roles. */
struct question {
    const struct problem *problem;
    enum placement placement;
    struct buffer inputs[MAX_ARGUMENTS];
    void *key;
    struct random random;
};

struct sheet {
    struct question *question;
    struct buffer outputs[MAX_ARGUMENTS];
    /* Marking reads private copies, which a worker cannot go on changing. */
    void *collected[MAX_ARGUMENTS], *previous[MAX_ARGUMENTS];
    uint32_t poison;
    long calls;
};

void question_create(struct question *question, const struct problem *problem,
                     enum placement placement, uint64_t seed);
void question_renew(struct question *question);   /* changes every input */
void question_vary(struct question *question);    /* changes a few */
void question_rewrite(struct question *question); /* changes none, but the caches see writes */
void question_free(struct question *question);

void sheet_create(struct sheet *sheet, struct question *question);
struct buffer *sheet_buffer(struct sheet *sheet, int argument); /* of any role */
void sheet_poison(struct sheet *sheet);
void sheet_collect(struct sheet *sheet);
bool sheet_mark(struct sheet *sheet, double figures[MAX_FIGURES], struct outcome *outcome);
void sheet_free(struct sheet *sheet);

#endif
