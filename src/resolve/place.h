// Whether an environment can live at the place chosen for it.
#pragma once

#include "resolve/plan.h"

typedef struct {
    const char *name, *prefix;
    const char *data;               // the folder of the store and the cache
    int64_t prefix_free, data_free; // -1 when unknown
    bool one_volume;
    bool fits_code_page;
} Place;

// Each error offers a better place, where the machine has one.
Findings judge_place(Arena *arena, const Machine *machine, const Plan *plan, const Outline *outline,
                     const Place *place);
