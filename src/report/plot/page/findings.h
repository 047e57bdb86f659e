/* What the results say, in a few plain sentences. */
#ifndef SX_REPORT_PLOT_PAGE_FINDINGS_H
#define SX_REPORT_PLOT_PAGE_FINDINGS_H

#include "report/plot/study.h"

sx_notes sx_findings_of(const sx_study *study);

#endif
