// What the steps of one install share.
#pragma once

#include "apply/home.h"
#include "os/child.h"
#include "resolve/place.h"

// Where packages come from. Each is NULL where the client's own settings decide.
typedef struct {
    const char *pypi, *conda_forge;
} Mirror;

typedef struct {
    Arena *arena;
    Progress *progress;
    const Machine *machine;
    const Plan *plan;
    Home home;
    Place place;
    Holdings holdings;
    Mirror mirror;
    bool offline;
    const char *conda;  // the client, once there is one
    const char *python; // the environment's, once there is one
    const char *log;
    Findings findings;         // what went wrong without stopping the install
    const char *failed_output; // of the last client that failed
} Job;

// `choice` is a name from data/mirrors.tsv, or the URL of a package index.
bool mirror_find(Arena *arena, const char *choice, Mirror *mirror, Error *error);
void job_hold(Job *job, const char *id, const char *path, bool users_own);
// A path in the folder that is emptied before and after each change.
const char *job_work_path(const Job *job, const char *name);

// A run of pip or conda.
typedef struct {
    const char *name; // the key of its failure is NAME-failed
    Command command;
    Process *process;
    Buffer output;
} Client;

bool client_start(Job *job, Client *client, Error *error);
// Ends the run and logs it.
bool client_finish(Job *job, Client *client, Error *error);
// Waits for a started client. Progress is the growth of `folder` towards `bytes`, if one is given.
bool client_wait(Job *job, Client *client, const char *folder, int64_t bytes, Error *error);
bool client_run(Job *job, Client *client, const char *folder, int64_t bytes, Error *error);
