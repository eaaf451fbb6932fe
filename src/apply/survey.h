// Looking, and only looking, at what an install can use that is on this machine already.
#pragma once

#include "apply/job.h"

// Fills the job's holdings from the store, the cache, `from` (may be NULL) and Downloads.
void survey_holdings(Job *job, const char *from);
// Where a download is kept. NVIDIA uses one file name for several cuDNNs, so the URL is in the
// name.
const char *download_path(const Job *job, const char *location);
