/* Files of "key: value" lines, like /proc/cpuinfo. */
#ifndef HARNESS_JUDGE_KEYED_FILE_H
#define HARNESS_JUDGE_KEYED_FILE_H

/* The first value for `key`, to be freed; NULL if the file or the key is missing. */
char *keyed_file_value(const char *path, const char *key);

#endif
