// Driving conda, mamba or micromamba, by package name and from conda-forge only.
#pragma once

#include "apply/job.h"

// Into the environment's folder, which holds only our claim.
bool conda_install_python(Job *job, const Origin *python, Error *error);
// Leaves the package's archive, checked against its hash, at `path`.
bool conda_download(Job *job, const Origin *package, const char *path, Error *error);
