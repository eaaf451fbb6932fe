// The record of every change, written before the change is made.
#pragma once

#include "apply/home.h"

typedef struct {
    const char *id;
    const char *action; // install, restore, remove or clean
    const char *prefix; // the environment, if the change is about one
    const char *data;   // the folder of its store and cache
    const char *what;
    const char *outcome; // NULL for one that began and never ended
} Change;
typedef LIST(Change) Changes;

// Gives the change its id.
bool journal_begin(Arena *arena, const Home *home, Change *change, Error *error);
// `outcome` is "done" or "rolled-back".
bool journal_end(Arena *arena, const Home *home, const Change *change, const char *outcome,
                 Error *error);
// Every change, oldest first.
bool journal_read(Arena *arena, const Home *home, Changes *changes, Error *error);
