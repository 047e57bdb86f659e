/* What the supervisor and a worker say to each other. Both are the same program, so numbers travel
 * as they lie in memory. A worker is sent its seat, and then answers each task with one report. */
#ifndef SX_SWEEP_MESSAGE_H
#define SX_SWEEP_MESSAGE_H

#include "results/row.h"
#include "settings/plan.h"
#include "sweep/context.h"
#include "sweep/timing.h"

typedef enum {
    SX_TASK_PROBE,        /* measure the machine: `blas`, `peak_gflops` and `bandwidth_gbs` */
    SX_TASK_FIRST_SAMPLE, /* time a cell, and evaluate its model */
    SX_TASK_SAMPLE,       /* time it and its predictions, and only hash its model */
    SX_TASK_FIT_SAMPLE    /* the same without the predictions, which have used up the budget */
} sx_task_kind;

typedef struct {
    sx_task_kind kind;
    double effort; /* as sx_take_sample's */
    uint64_t data_key;
    const char *settings[SX_SETTING_COUNT];
    sx_outside_solver solver; /* all NULL unless the sweep file defines the cell's backend */
} sx_task;

typedef struct {
    sx_row row; /* the columns that the task found; a finished row comes with a sample */
    sx_timing sample;
    double calibration_s; /* sx_calibration_seconds, close to the sample */
    double queued;        /* the share of the sample's time in which its threads lacked a CPU */
    double evaluation_s;  /* spent on what later samples will not repeat */
    bool narrow_blas;     /* the fit ran on an OpenBLAS core that is narrower than the CPU */
} sx_task_report;

/* Each is false if the other side has gone, or memory has. What is received lies in `arena`. */
bool sx_send_seat(int channel, const sx_seat *seat);
bool sx_receive_seat(int channel, sx_seat *seat);
bool sx_send_task(int channel, const sx_task *task, sx_arena *arena);
bool sx_receive_task(int channel, sx_task *task, sx_arena *arena);
bool sx_send_report(int channel, const sx_task_report *report, sx_arena *arena);

/* Columns that the report leaves empty keep what `report->row` held. */
bool sx_receive_report(int channel, sx_task_report *report, sx_arena *arena);

#endif
