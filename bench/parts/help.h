/* A command's --help. */
#ifndef BENCH_PARTS_HELP_H
#define BENCH_PARTS_HELP_H

#include "options.h"

void print_help(const command_syntax *syntax);

#endif
