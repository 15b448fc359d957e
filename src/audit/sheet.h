/* An audit's figure: a panel for each kind of finding, showing where it is. */
#pragma once

#include "audit/auditing.h"

bool sheet_write(const auditing *job, const char *path, error *err);
