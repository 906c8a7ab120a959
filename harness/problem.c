#include "harness/problem.h"

#include <stdio.h>

#include "harness/fail.h"

static const struct problem *problems[MAX_PROBLEMS];
static int problem_count;

void problem_register(const struct problem *problem)
{
    const struct problem *other = problem_find(problem->id);
    if (other)
        fail("problems %s and %s have the same id", other->name, problem->name);
    if (problem_count == MAX_PROBLEMS)
        fail("there are more than %d problems", MAX_PROBLEMS);
    problems[problem_count++] = problem;
}

const struct problem *problem_find(unsigned id)
{
    for (int i = 0; i < problem_count; i++)
        if (problems[i]->id == id)
            return problems[i];
    return NULL;
}

int problem_argument_count(const struct problem *problem)
{
    int count = 0;
    while (count < MAX_ARGUMENTS && problem->arguments[count].name)
        count++;
    return count;
}

bool problem_has_untimed_steps(const struct problem *problem)
{
    return problem->on_device || problem->before || problem->after;
}

void argument_name_element(const struct argument *argument, long long index, char *text,
                           size_t size)
{
    long long length = (long long)argument->row_length;
    if (length == 0) {
        snprintf(text, size, "%s[%lld]", argument->name, index);
        return;
    }
    long long column = (index % length + length) % length;
    snprintf(text, size, "%s[%lld][%lld]", argument->name, (index - column) / length, column);
}
