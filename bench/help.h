/* A command's --help. */
#ifndef BENCH_HELP_H
#define BENCH_HELP_H

#include "options.h"

void print_help(const command_syntax *syntax);

#endif
