#include "apply/conda.h"

#include "base/path.h"

#include <string.h>

// `create` would refuse a folder that holds our claim, and micromamba's records the folder in the
// user's ~/.conda. `install` does neither, and takes any folder that has a history.
static bool make_prefix(Job *job, const char *prefix, Error *error) {
    return file_write(job->arena, path_join(job->arena, prefix, "conda-meta/history"), "", error);
}

static Client conda_client(Job *job, const char *prefix, const char *packages) {
    Arena *arena = job->arena;
    Client client = {.name = "conda"};
    Command *command = &client.command;
    ADD_STRINGS(arena, &command->arguments, job->conda, "install", "--yes", "--quiet", "--prefix",
                prefix, "--override-channels", "--channel",
                job->mirror.conda_forge ? job->mirror.conda_forge : "conda-forge");
    if (job->offline)
        PUSH(arena, &command->arguments, "--offline");
    // Everything that the client writes stays in our own folders.
    command_set(arena, command, "CONDA_PKGS_DIRS", packages);
    command_set(arena, command, "XDG_CACHE_HOME", home_cache(arena, &job->home, "conda"));
    command_set(arena, command, "CONDA_REGISTER_ENVS", "false");
    command_set(arena, command, "CONDA_NUMBER_CHANNEL_NOTICES", "0");
    command_set(arena, command, "CONDA_ALLOW_SOFTLINKS", "false");
    command_set(arena, command, "PYTHONPATH", NULL);
    command_set(arena, command, "PYTHONHOME", NULL);
    if (version_known(job->machine->glibc))
        command_set(arena, command, "CONDA_OVERRIDE_GLIBC",
                    version_text(arena, job->machine->glibc));
    return client;
}

static const char *package_folder(const Job *job) {
    return path_join(job->arena, home_cache(job->arena, &job->home, "conda"), "pkgs");
}

bool conda_install_python(Job *job, const Origin *python, Error *error) {
    if (!make_prefix(job, job->place.prefix, error))
        return false;
    Client client = conda_client(job, job->place.prefix, package_folder(job));
    ADD_STRINGS(job->arena, &client.command.arguments, python->location, "pip");
    return client_run(job, &client, NULL, 0, error);
}

bool conda_download(Job *job, const Origin *package, const char *path, Error *error) {
    Arena *arena = job->arena;
    // name-version-build.conda, or .tar.bz2
    const char *file = package->location;
    const char *stem = text_copy(
        arena, file, strlen(file) - strlen(text_ends(file, ".conda") ? ".conda" : ".tar.bz2"));
    const char *packages = job_work_path(job, stem);
    const char *prefix = job_work_path(job, text_format(arena, "for-%s", stem));
    Client client = conda_client(job, prefix, packages);
    ADD_STRINGS(arena, &client.command.arguments, "--no-deps", "--download-only",
                text_replace(arena, stem, "-", "="));
    if (!make_prefix(job, prefix, error) || !make_folders(arena, packages, error) ||
        !client_run(job, &client, packages, package->bytes, error))
        return false;
    // Newer clients sort their packages into folders by channel.
    Strings files = tree_files(arena, packages, ANY_DEPTH);
    EACH (found, files) {
        if (!text_equal(path_name(*found), file))
            continue;
        const char *sha256 = file_sha256(arena, *found, error);
        if (sha256 && !text_equal(sha256, package->sha256))
            return fail(error, MESSAGE("damaged-file.hash", {"path", file}, {"found", sha256},
                                       {"needs", package->sha256}));
        return sha256 && make_folders(arena, path_parent(arena, path), error) &&
               os_rename(arena, *found, path, error) && tree_remove(arena, packages, error);
    }
    return fail(error, MESSAGE("conda-failed", {"log", job->log}, {"output", file}));
}
