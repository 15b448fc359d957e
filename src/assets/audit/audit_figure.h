/* An audit's figure: a panel for each kind of finding, showing where it is. */
#pragma once

#include "assets/audit/audit_state.h"

/* `findings` are those that the job has concluded with. */
bool audit_figure_write(const audit_state *job, const finding_list *findings, const char *path, error *err);
