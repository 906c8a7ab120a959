/* COL and ROWCOL on data that is already on the GPU: M, rowsum and colsum are device pointers, and
 * the copies are not timed. These rows are not graded. */
#ifndef HARNESS_ON_DEVICE_H
#define HARNESS_ON_DEVICE_H

#include "harness/rows.h"

enum { RC_COL_DEVICE = 2, RC_ROWCOL_DEVICE };

#define COL_DEVICE_ROW(f, descr) RC_TYPED_ROW(rc_fun, f, RC_COL_DEVICE, descr)
#define ROWCOL_DEVICE_ROW(f, descr) RC_TYPED_ROW(rc_fun, f, RC_ROWCOL_DEVICE, descr)

#endif
