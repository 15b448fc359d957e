/* An audit's figure: a panel for each kind of finding, showing where it is. */
#pragma once

#include "audit/auditing.h"

/* `findings` are those that the job has concluded with. */
bool sheet_write(const auditing *job, const finding_list *findings, const char *path, error *err);
