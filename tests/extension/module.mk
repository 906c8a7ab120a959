PROBLEM_SOURCES += tests/extension/problem.c
TABLES += halves
TABLE_C_halves := tests/extension/table.c
