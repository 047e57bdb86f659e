/* bench solver: this build as an outside solver, so that one sweep can interleave two builds. */
#include <stdio.h>

#include "command.h"
#include "options.h"
#include "parts/allocator.h"
#include "sweep/serve.h"

int command_solver(int argc, char **argv) {
    const command_syntax syntax = {
        .usage = "solver [OPTIONS]",
        .about = "Fits what a sweep asks for on standard input, in either version of the "
                 "outside-solver protocol. Name two builds in a sweep file, as below, and they are "
                 "timed in turns under the same conditions.",
        .examples = "backend = before, after\n"
                    "[solver before]\ncommand = old/bench solver\nprotocol = 2\n"
                    "[solver after]\ncommand = build/bench solver\nprotocol = 2",
        .settings = SX_ONLY(BACKEND) | SX_ONLY(ISA) | SX_ONLY(STEPS) | SX_ONLY(CACHE),
        .purpose = SX_FOR_SWEEP};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    fix_allocator_thresholds();
    sx_error error;
    return exit_status(sx_serve_fits(stdin, stdout, line.settings, &error), &error);
}
