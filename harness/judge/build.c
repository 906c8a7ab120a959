#include "harness/judge/build.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/fail.h"
#include "harness/judge/keyed_file.h"

static char *path_in(const char *folder, const char *name, const char *suffix)
{
    char *path;
    if (asprintf(&path, "%s/%s%s", folder, name, suffix) < 0)
        fail("out of memory");
    return path;
}

static char *required(const char *path, const char *key)
{
    char *value = keyed_file_value(path, key);
    if (!value)
        fail("cannot read '%s' from %s; run make", key, path);
    return value;
}

static void add_table(struct build *build, const char *folder, const char *name)
{
    if (build->table_count == MAX_TABLES)
        fail("there are more than %d tables", MAX_TABLES);
    char *note = path_in(folder, name, ".unbuilt");
    build->tables[build->table_count++] =
        (struct table){.source = strndup(name, strcspn(name, "-")),
                       .worker = path_in(folder, name, ""),
                       .unbuilt = keyed_file_value(note, "reason")};
    free(note);
}

void build_read(struct build *build)
{
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        fail_system("cannot find the driver's own folder");
    const char *folder = dirname(self);
    char *about = path_in(folder, "about.txt", ""), *workers = path_in(folder, "workers", "");
    char *n = required(about, "n"), *names = required(about, "tables");

    *build = (struct build){.n = strtol(n, NULL, 10),
                            .compiler = required(about, "compiler"),
                            .flags = required(about, "flags"),
                            .cuda_compiler = required(about, "cuda compiler"),
                            .cuda_flags = required(about, "cuda flags"),
                            .no_cuda = required(about, "no cuda"),
                            .emulator = required(about, "emulator"),
                            .history = path_in(folder, "floor-history.txt", "")};
    for (char *name = strtok(names, " "); name; name = strtok(NULL, " "))
        add_table(build, workers, name);
    free(names);
    free(n);
    free(workers);
    free(about);
    free(self);
}
