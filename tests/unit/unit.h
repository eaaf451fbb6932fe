// cmocka, with the headers that it wants before it, and an arena for each test.
#pragma once

#include "base/arena.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// Our own fail() is the error convention; cmocka's macro of that name is not used.
#undef fail

static inline int give_arena(void **state) {
    static Arena arena;
    *state = &arena;
    return 0;
}

static inline int release_arena(void **state) {
    arena_release(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, give_arena, release_arena)
