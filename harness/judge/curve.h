/* From CPE to points. */
#ifndef HARNESS_JUDGE_CURVE_H
#define HARNESS_JUDGE_CURVE_H

enum curve { CURVE_LOG, CURVE_CLASSIC };

double curve_points(enum curve curve, double cpe, double baseline_cpe, double expert_cpe);
double curve_maximum(enum curve curve);
const char *curve_name(enum curve curve);

#endif
