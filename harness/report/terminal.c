/* The report for people: the machine, the rows, what went wrong, the scores and the next step. */
#include <math.h>
#include <string.h>

#include "harness/report/report.h"

static void print_fact(FILE *file, const char *label, const char *fact)
{
    style_label(file, label);
    fprintf(file, "%s\n", fact);
}

static void print_machine(FILE *file, const struct run *run)
{
    const struct machine *machine = &run->machine;
    style_print(file, STYLE_BOLD, tr("%s lab "), run->build.lab);
    for (int i = 0; !report_shows_sizes(run) && i < run->build.n.count; i++)
        fprintf(file, " N = %zu,", run->build.n.n[i]);
    fprintf(file,
            run->options.cold ? tr(" cold cache, seed %llu\n") : tr(" warm cache, seed %llu\n"),
            (unsigned long long)run->options.seed);
    style_label(file, tr("processor"));
    fputs(machine->cpu, file);
    if (!isnan(machine->core_ghz))
        fprintf(file, tr(", at %.2f GHz"), machine->core_ghz);
    if (machine->core_kind)
        fputs(strcmp(machine->core_kind, "fast") == 0 ? tr(", on a fast core")
                                                      : tr(", on a slow core"),
              file);
    fputc('\n', file);
    team_print_fact(file, &machine->team);
    print_fact(file, "GPU", *run->machine.gpu ? run->machine.gpu : tr("none in use"));
    print_fact(file, tr("compiler"), run->build.compiler);
    print_fact(file, tr("flags"), run->build.flags);
    if (*run->build.forbid)
        print_fact(file, tr("forbidden"), run->build.forbid);
    if (*run->build.cuda_compiler)
        fprintf(file, tr("CUDA        %s, with %s\n"), run->build.cuda_compiler,
                run->build.cuda_flags);
    if (!language_is_english())
        style_paragraph(file, 0,
                        tr("A model translated this. For English, give make LANGUAGE=en."));
    fputc('\n', file);
}

void report_for_terminal(FILE *file, const struct run *run)
{
    print_machine(file, run);
    (run->options.compare ? comparison_print : table_print)(file, run);
    notes_print(file, run);
    if (!run->options.compare)
        scores_print(file, run);
    team_print_warning(file, run);
    if (run->noisy)
        style_print(file, STYLE_YELLOW,
                    tr("\nNoisy: the machine was too busy. Run again, or sample for longer with "
                       "ARGS=\"--seconds %g\".\n"),
                    3 * run->options.seconds);
    if (!run->options.compare) {
        fputc('\n', file);
        last_run_print_changes(file, run);
        next_step_print(file, run);
    }
}
