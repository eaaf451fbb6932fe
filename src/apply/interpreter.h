// Giving a new environment its Python.
#pragma once

#include "apply/job.h"

// Our own copy, or a venv on the user's. Sets the job's `python`.
bool install_interpreter(Job *job, Error *error);
