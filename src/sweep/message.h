/* What the supervisor and a worker say to each other. Both are the same program, so numbers travel
 * as they lie in memory. A worker is reported its resources, and then answers each task with one
 * report. */
#ifndef SX_SWEEP_MESSAGE_H
#define SX_SWEEP_MESSAGE_H

#include "results/row.h"
#include "settings/plan.h"
#include "sweep/context.h"
#include "sweep/measure.h"

typedef enum {
    SX_TASK_MACHINE,      /* measure the machine: `blas`, `peak_gflops` and `bandwidth_gbs` */
    SX_TASK_FIRST_SAMPLE, /* time a cell, and evaluate its model */
    SX_TASK_SAMPLE,       /* time it and its predictions, and only hash its model */
    SX_TASK_FIT_SAMPLE    /* the same without the predictions, which have used up the budget */
} sx_task_kind;

typedef struct {
    sx_task_kind kind;
    sx_effort effort;
    uint64_t data_key;
    /* The hashes of the cell's files when the sweep started, which the worker holds them to. */
    unsigned char contents[sizeof((sx_data_settings){0}.contents)];
    const char *settings[SX_SETTING_COUNT];
    sx_outside_solver solver; /* all zeros unless the sweep file defines the cell's backend */
} sx_task;

typedef struct {
    sx_timing fit, prediction;
    double task_s;       /* all that the task took */
    double evaluation_s; /* the part that later samples will not repeat */
    bool narrow_blas;    /* the fit ran on an OpenBLAS core that is narrower than the CPU */
} sx_task_times;

typedef struct {
    sx_row row; /* the columns that the task found; a finished row comes with a sample of the fit */
    sx_task_times times;
} sx_task_report;

/* Each is false if the other side has gone, or memory has. What is received lies in `arena`. */
bool sx_send_resources(int channel, const sx_resources *resources);
bool sx_receive_resources(int channel, sx_resources *resources);
bool sx_send_task(int channel, const sx_task *task, sx_arena *arena);
bool sx_receive_task(int channel, sx_task *task, sx_arena *arena);
bool sx_send_report(int channel, const sx_task_report *report, sx_arena *arena);

/* Columns that the report leaves empty keep what `report->row` held. */
bool sx_receive_report(int channel, sx_task_report *report, sx_arena *arena);

#endif
