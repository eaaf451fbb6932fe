// What lets an environment's Python find its CUDA with no activation.
#pragma once

#include "apply/job.h"
#include "apply/manifest.h"

// Fills the manifest's libraries and folders from the store, and writes the hook that reads them.
bool install_hook(Job *job, const char *site_packages, Manifest *manifest, Error *error);
