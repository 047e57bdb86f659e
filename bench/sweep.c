/* bench sweep: times every cell of a sweep, writes the results CSV and prints its summary. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/output.h"
#include "base/prose.h"
#include "base/text.h"
#include "command.h"
#include "machine/memory.h"
#include "machine/process.h"
#include "options.h"
#include "parts/sweep_display.h"
#include "parts/sweep_files.h"
#include "report/summary.h"
#include "results/replay.h"
#include "sweep/describe.h"
#include "sweep/inputs.h"
#include "sweep/resume.h"

typedef struct {
    const char *file, *out, *machine, *shard;
    bool force, dry_run, resume, quiet;
    int jobs;
} request;

typedef struct {
    request asked;
    sx_error error;
    sx_arena arena;
    const char *path, *out; /* of the sweep file, if any, and of the results */
    sx_plan *plan;
    sx_launcher launcher;
    sx_shard shard;
    sx_supervision supervision;
    sx_fingerprint fingerprint;
    sx_sweep_state state;
    sx_results earlier;
    sx_checkpoint checkpoint;
} sweep;

static sx_status read_plan(sweep *run, const char *const *settings) {
    if (run->asked.file)
        SX_TRY(find_sweep_file(run->asked.file, &run->arena, &run->path, &run->error));
    if (run->path && sx_is_results_file(run->path))
        SX_TRY(sx_results_replay(run->path, settings, &run->plan, &run->error));
    else
        SX_TRY(sx_plan_read(run->path, settings, &run->plan, &run->error));
    for (size_t i = 0; sx_plan_note(run->plan, i); i++)
        note("%s", sx_plan_note(run->plan, i));
    return SX_OK;
}

/* A launcher starts one command line many times, so each process needs an output of its own. */
static sx_status choose_shard(sweep *run) {
    sx_status found = sx_launcher_find(&run->launcher, &run->error);
    run->shard = run->launcher.shard;
    run->out = run->asked.out;
    if (run->asked.shard)
        return sx_shard_parse(run->asked.shard, &run->shard, &run->error);
    if (found != SX_OK || !run->launcher.name)
        return found;
    if (run->out && !sx_output_is_stream(run->out))
        run->out = sx_shard_path(&run->arena, run->out, run->shard);
    if (!run->asked.quiet)
        note("running shard %d/%d, as told by %s (--shard 0/1 would run every cell)",
             run->shard.index, run->shard.count, run->launcher.name);
    return run->arena.failed ? SX_OUT_OF_MEMORY(&run->error) : SX_OK;
}

static sx_status check_files(sweep *run) {
    if (run->out && !run->asked.dry_run)
        SX_TRY(sx_output_allowed(run->out, run->asked.force || run->asked.resume, &run->path, 1,
                                 &run->error));
    sx_notes notes = {0};
    SX_TRY(sx_inputs_check(&run->state, run->out, &notes, &run->arena, &run->error));
    for (size_t i = 0; i < notes.count && !run->asked.quiet; i++)
        note("%s", notes.text[i]);
    return SX_OK;
}

/* Ranks that a launcher has put on one machine divide its memory and, unless it has bound them to
 * cores, its cores. */
static sx_status take_machine(sweep *run) {
    sx_resources *resources = &run->supervision.whole;
    sx_shard local = run->launcher.local;
    SX_TRY(sx_topology_load(&resources->topology, "", &run->error));
    resources->memory_bytes = sx_memory_limit();
    sx_resources share = sx_resources_share(resources, local.index, local.count);
    resources->memory_bytes = share.memory_bytes;
    if (sx_launcher_shares_cpus(&run->launcher, resources->topology.cpu_count))
        resources->topology = share.topology;

    sx_row *machine = &run->state.machine;
    sx_fingerprint_take(&run->fingerprint, &resources->topology);
    sx_describe_machine(machine, &run->fingerprint, &resources->topology);
    run->supervision.jobs = run->asked.jobs;
    machine->jobs = (double)run->asked.jobs * local.count;
    if (run->asked.machine)
        machine->machine = sx_valid_utf8(&run->arena, run->asked.machine);
    return run->arena.failed ? SX_OUT_OF_MEMORY(&run->error) : SX_OK;
}

/* Two sweeps may start in the same second. */
static sx_status claim_default_output(sweep *run) {
    const int most_attempts = 1000;
    sx_status status = SX_ERR_INPUT;
    for (int attempt = 1; status == SX_ERR_INPUT && attempt <= most_attempts; attempt++) {
        run->out =
            default_results_path(run->path, run->state.machine.machine, attempt, &run->arena);
        if (run->out && run->shard.count > 1)
            run->out = sx_shard_path(&run->arena, run->out, run->shard);
        if (!run->out)
            return SX_OUT_OF_MEMORY(&run->error);
        status = sx_checkpoint_claim(&run->checkpoint, run->out, false, &run->error);
    }
    return status;
}

static sx_status claim_output(sweep *run) {
    const request *asked = &run->asked;
    if (!run->out)
        return claim_default_output(run);
    SX_TRY(sx_checkpoint_claim(&run->checkpoint, run->out, asked->force || asked->resume,
                               &run->error));
    if (!asked->resume)
        return SX_OK;
    SX_TRY(sx_resume(&run->state, run->out, asked->machine, &run->earlier, &run->error));
    size_t unmatched = run->state.unmatched.count;
    if (unmatched > 0)
        note("%s has %zu row%s of other cells or releases, which will be kept", run->out, unmatched,
             sx_plural(unmatched));
    return SX_OK;
}

/* While there is still time to plug the laptop in. */
static void warn_of_conditions(const sweep *run) {
    const sx_topology *topology = &run->supervision.whole.topology;
    sx_conditions now;
    char warnings[SX_WARNINGS_TEXT];
    sx_conditions_read(&now, "", topology->cpus[0]);
    sx_conditions_warn(&now, &now, 1, false, warnings);
    if (*warnings)
        note("warning: %s, so times will not be this machine's best", warnings);
    if (run->asked.jobs > sx_topology_max_threads(topology))
        note("warning: --jobs %d is more than the CPUs here (%d), so times will include waiting",
             run->asked.jobs, sx_topology_max_threads(topology));
}

static sx_status supervise(sweep *run) {
    char *program = sx_program_path();
    bool draws = !run->asked.quiet && can_draw_progress();
    run->supervision.program = program;
    run->supervision.progress = draws ? draw_progress : NULL;
    sx_status status = sx_supervise(&run->supervision, &run->state, &run->checkpoint, &run->error);
    if (draws)
        clear_progress();
    free(program);
    return status;
}

/* The sweep's exit status says whether a cell of its own has failed. */
static sx_status report(sweep *run, double seconds) {
    sx_rows rows;
    SX_TRY(sx_state_rows(&run->state, &run->arena, &rows, &run->error));
    bool rows_on_stdout = strcmp(run->out, "-") == 0 || strcmp(run->out, "/dev/stdout") == 0;
    FILE *stream = rows_on_stdout ? stderr : stdout;
    if (!run->asked.quiet && rows.count > 0)
        SX_TRY(sx_summary_print(stream, rows, &(sx_summary_options){.brief = true}, &run->error));
    fflush(stream);
    char took[SX_HUMAN_TEXT];
    if (!run->asked.quiet || !run->asked.out)
        note("wrote %zu row%s to %s in %s", rows.count, sx_plural(rows.count), run->out,
             sx_human_seconds(seconds, took));

    size_t failed = 0;
    const char *why = NULL;
    for (size_t i = 0; i < rows.count - run->state.unmatched.count; i++)
        if (rows.at[i]->status == SX_ROW_FAILED && failed++ == 0)
            why = rows.at[i]->note;
    if (failed == 0 && run->state.late_failures > 0)
        return SX_FAIL(
            &run->error, SX_ERR_SYSTEM,
            "%s failed after giving samples, which are kept: %s. --resume takes the rest",
            sx_counted(&run->arena, run->state.late_failures, "cell"), run->state.late_reason);
    if (failed == 0)
        return SX_OK;
    return SX_FAIL(&run->error, SX_ERR_SYSTEM, "%zu cell%s failed%s %s", failed, sx_plural(failed),
                   failed == 1 ? ":" : "; the first:", why);
}

/* Ends the error's message with the way to carry on, if there is anything to carry on from. */
static void offer_resume(sweep *run) {
    if (run->checkpoint.lock < 0 || !(run->checkpoint.written || run->earlier.rows.count > 0))
        return;
    sx_error cause = run->error;
    /* Naming the shard keeps a launcher from adding it to the name again. */
    char options[sizeof cause.message] = "";
    if (!run->asked.out && run->launcher.name)
        snprintf(options, sizeof options, " --out %s --shard %d/%d", run->out, run->shard.index,
                 run->shard.count);
    else if (!run->asked.out)
        snprintf(options, sizeof options, " --out %s", run->out);
    sx_error_set(&run->error, cause.status,
                 "%s; %s keeps what was saved. To finish, run the same command with --resume%s%s",
                 cause.message, run->out, options, run->asked.force ? " in place of --force" : "");
}

static sx_status run_sweep(sweep *run, const char *const *settings) {
    double start = sx_now();
    SX_TRY(read_plan(run, settings));
    SX_TRY(choose_shard(run));
    SX_TRY(sx_state_start(&run->state, run->plan, run->shard, &run->error));
    SX_TRY(check_files(run));
    if (run->asked.dry_run) {
        list_cells(&run->state, run->asked.quiet);
        return SX_OK;
    }
    SX_TRY(take_machine(run));
    run->supervision.cancel = catch_interrupt();
    SX_TRY(claim_output(run));
    if (!run->asked.quiet)
        warn_of_conditions(run);
    sx_status status = supervise(run);
    if (status == SX_OK)
        return report(run, sx_now() - start);
    offer_resume(run);
    return status;
}

/* NULL if the options go together. */
static const char *conflict_in(const request *asked, const command_line *line) {
    if (asked->file && line->operand_count > 0)
        return "a sweep reads one file; quote a value that holds blanks";
    if (asked->resume && asked->force)
        return "--resume keeps a file's rows and --force drops them: give one of the two";
    if (asked->resume && (!asked->out || sx_output_is_stream(asked->out)))
        return "--resume needs --out FILE, the results file to complete";
    return asked->jobs > SX_MAX_CPUS ? "--jobs can be at most 1024" : NULL;
}

int command_sweep(int argc, char **argv) {
    sweep run = {.asked.jobs = 1, .checkpoint.lock = -1};
    request *asked = &run.asked;
    const command_option options[] = {
        {"sweep", "FILE", "the same as FILE", .text = &asked->file},
        {"out", "FILE", "the results CSV [results/SWEEP-MACHINE-TIME.csv]", .text = &asked->out},
        {"force", NULL, "replace an existing results file", .flag = &asked->force},
        {"resume", NULL, "complete the file named by --out, or start it if it is not there",
         .flag = &asked->resume},
        {"machine", "NAME", "what results call this machine [from the CPU model]",
         .text = &asked->machine},
        {"dry-run", NULL, "check the settings and data, list the cells, and run nothing",
         .flag = &asked->dry_run},
        {"jobs", "N", "run N cells at once, dividing cores and memory [1, which times best]",
         .count = &asked->jobs},
        {"shard", "I/N",
         "run only part I of N, from 0. Under a Slurm job array, mpirun or srun, the part and a "
         "suffix for --out come from the launcher",
         .text = &asked->shard},
        {"quiet", NULL, "print no progress and no summary", .flag = &asked->quiet},
    };
    const command_syntax syntax = {
        .usage = "sweep [FILE] [OPTIONS]",
        .about = "Times every combination of settings, writes one results CSV and prints its "
                 "summary. FILE is a sweep file, a bundled one (means.cfg, machines.cfg, "
                 "threads.cfg and more), or a results CSV whose cells are to run here.\n"
                 "Settings given as options override the file, so none is needed. Each takes a "
                 "list (1,2,4) or a range (1..20, '0..0.3 +0.1', '1k..1M x10').",
        .examples = "bench --sweep means.cfg --out laptop.csv\n"
                    "bench --sweep laptop.csv --out server.csv\n"
                    "bench sweep --algorithm pla,pocket --separation 1,2,4 --seed 1..20\n"
                    "bench sweep --data mydata.csv --algorithm smo --C 0.1,1,10 --folds 5",
        OPTIONS(options),
        .settings = SX_ALL_SETTINGS,
        .purpose = SX_FOR_SWEEP,
        .most_operands = 1};
    command_line line;
    if (!parse_command_line(&syntax, argc, argv, &line))
        return line.exit_status;
    if (conflict_in(asked, &line))
        return usage_error(&syntax, "%s", conflict_in(asked, &line));
    if (line.operand_count > 0)
        asked->file = line.operands[0];

    sx_status status = run_sweep(&run, line.settings);
    sx_checkpoint_release(&run.checkpoint);
    sx_state_free(&run.state);
    sx_results_free(&run.earlier);
    sx_plan_free(run.plan);
    sx_arena_free(&run.arena);
    return exit_status(status, &run.error);
}
