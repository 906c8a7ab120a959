/* Ends the worker because the row in hand cannot run. These are the only names of the harness that
 * a table may call. */
#ifndef HARNESS_WORKER_SKIP_H
#define HARNESS_WORKER_SKIP_H

#ifdef __cplusplus
extern "C" {
#endif

/* For a row whose library is missing, say. */
__attribute__((noreturn)) void rowcol_skip(const char *why);

/* The row uses CUDA. With an empty `why_not`, the judge starts it again on the GPU. */
__attribute__((noreturn)) void rowcol_needs_gpu(const char *why_not);

#ifdef __cplusplus
}
#endif

#endif
