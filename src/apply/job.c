#include "apply/job.h"

#include "apply/download.h"
#include "base/path.h"
#include "catalog/table.h"
#include "os/system.h"
#include "os/trust.h"

#include <string.h>

bool mirror_find(Arena *arena, const char *choice, Mirror *mirror, Error *error) {
    const Row *row = table_find("mirrors.tsv", "name", text_lower(arena, choice));
    if (row)
        *mirror = (Mirror){cell(row, "pypi"),
                           cell_is(row, "conda_forge", "") ? NULL : cell(row, "conda_forge")};
    else
        *mirror = (Mirror){.pypi = choice};
    return row || is_url(choice) ||
           fail(error, MESSAGE("usage.value", {"option", "--mirror"}, {"value", choice},
                               {"example", "tuna, aliyun, ustc, huawei, https://..."}));
}

void job_hold(Job *job, const char *id, const char *path, bool users_own) {
    PUSH(job->arena, &job->holdings.files, (Held){id, path, users_own});
}

const char *job_work_path(const Job *job, const char *name) {
    return path_join(job->arena, home_cache(job->arena, &job->home, "work"), name);
}

// Python reads Windows' proxy itself, but many versions then speak TLS to a proxy that does not.
static void pass_system_proxy(const Job *job, Command *command) {
    Arena *arena = job->arena;
    const char *proxy =
        system_proxy(arena, job->mirror.pypi ? job->mirror.pypi : "https://www.python.org/");
    if (!proxy)
        return;
    Strings direct = os_proxy_exceptions(arena);
    EACH (host, direct)
        *host += strspn(*host, "*");
    ADD_STRINGS(arena, &direct, "localhost", "127.0.0.1");
    command_set(arena, command, "HTTP_PROXY", proxy);
    command_set(arena, command, "HTTPS_PROXY", proxy);
    command_set(arena, command, "NO_PROXY", text_join(arena, direct, ","));
}

bool client_start(Job *job, Client *client, Error *error) {
    pass_system_proxy(job, &client->command);
    // Away from the user's folder, whose files could shadow Python's modules.
    if (!client->command.folder)
        client->command.folder = job->home.data;
    client->process = os_start(job->arena, &client->command, error);
    return client->process != NULL;
}

static void log_run(const Job *job, const Client *client, int status) {
    Arena *arena = job->arena;
    const char *entry = urls_without_credentials(
        arena,
        text_format(arena, "$ %s\n%s\n(%s)\n\n", text_join(arena, client->command.arguments, " "),
                    buffer_text(&client->output), child_status_text(arena, status)));
    OsFile *log = make_folders(arena, path_parent(arena, job->log), NULL)
                      ? os_open(arena, job->log, OPEN_APPEND, NULL)
                      : NULL;
    if (log)
        os_write(log, entry, strlen(entry), NULL);
    os_close(log);
}

bool client_finish(Job *job, Client *client, Error *error) {
    int status = os_finish(client->process);
    client->process = NULL;
    log_run(job, client, status);
    if (os_interrupted())
        return fail(error, PLAIN("interrupted"));
    if (status != 0 && error)
        job->failed_output = client->output.text;
    return status == 0 ||
           fail(error,
                MESSAGE(text_format(job->arena, "%s-failed", client->name), {"log", job->log},
                        {"output", child_last_lines(job->arena, &client->output, 8)}));
}

bool client_wait(Job *job, Client *client, const char *folder, int64_t bytes, Error *error) {
    int64_t done = 0;
    // Adding up a large tree takes a while, so it gets a twentieth of the time at most.
    for (double next = 0;
         !os_interrupted() && os_poll(job->arena, client->process, &client->output, 200);) {
        double now = os_seconds();
        if (folder && now >= next) {
            done = tree_bytes(folder);
            next = now + 0.5 + 20 * (os_seconds() - now);
        }
        // Past its size a download is being unpacked, and only the time can be shown.
        progress_update(job->progress, done, done <= bytes ? bytes : 0);
    }
    progress_end(job->progress);
    return client_finish(job, client, error);
}

bool client_run(Job *job, Client *client, const char *folder, int64_t bytes, Error *error) {
    return client_start(job, client, error) && client_wait(job, client, folder, bytes, error);
}
