#include "apply/fetch.h"

#include "apply/conda.h"
#include "apply/download.h"
#include "apply/pip.h"
#include "apply/survey.h"
#include "base/path.h"
#include "os/hardware.h"
#include "os/trust.h"

// A part being fetched, from one alternative after another.
typedef struct {
    const Component *component; // NULL for the user's own wheel
    Part part;
    size_t tried;
    Error error;
} Wanted;
typedef LIST(Wanted) Wanteds;

static Wanteds wanted_from_vendors(Job *job, Components components) {
    Wanteds wanted = {0};
    EACH (component, components)
        EACH (part, component->parts)
            if (part->origins.items[0].source == SOURCE_VENDOR)
                PUSH(job->arena, &wanted, (Wanted){.component = component, .part = *part});
    const char *wheel = job->plan->request->framework.wheel;
    if (wheel && is_url(wheel) && !job->holdings.environment) {
        Wanted own = {0};
        PUSH(job->arena, &own.part.origins,
             (Origin){.location = wheel, .bytes = job->plan->stack.wheel->bytes});
        PUSH(job->arena, &wanted, own);
    }
    return wanted;
}

// A download has its kept name only once its signature is known to be sound.
static const char *unchecked_path(const Job *job, const Origin *origin) {
    return text_format(job->arena, "%s.unchecked", download_path(job, origin->location));
}

static void accept(Job *job, Wanted *wanted, const Download *download) {
    const Origin *origin = &wanted->part.origins.items[wanted->tried++];
    const char *path = download_path(job, origin->location);
    bool is_signed =
        !origin->sha256 && origin->signer && !text_equal(wanted->component->kind, "python");
    wanted->error = download->error;
    if (download->done &&
        (!is_signed ||
         os_check_signature(job->arena, download->path, origin->signer, &wanted->error)) &&
        os_rename(job->arena, download->path, path, &wanted->error))
        job_hold(job, origin->location, path, false);
    else if (download->done && message_has_cause(&wanted->error, "bad-signature"))
        message_set(&wanted->error, "path", origin->location);
    os_remove(job->arena, download->path, NULL);
}

static bool still_open(const Job *job, const Wanted *wanted) {
    return wanted->tried < wanted->part.origins.count && !held_part(&job->holdings, &wanted->part);
}

// One round tries the next alternative of each part that is still missing.
static bool download_rounds(Job *job, Wanteds wanted, Error *error) {
    for (;;) {
        Downloads downloads = {0};
        EACH (each, wanted) {
            const Origin *origin =
                still_open(job, each) ? &each->part.origins.items[each->tried] : NULL;
            if (origin)
                PUSH(job->arena, &downloads,
                     (Download){.url = origin->location,
                                .path = unchecked_path(job, origin),
                                .sha256 = origin->sha256,
                                .expected_bytes = origin->bytes});
        }
        if (!downloads.count)
            return true;
        progress_begin(job->progress,
                       MESSAGE("progress.vendors",
                               {"count", text_format(job->arena, "%zu", downloads.count)}));
        if (!download_all(job->arena, downloads, job->progress, error))
            return false;
        size_t next = 0;
        for (size_t i = 0; i < wanted.count && next < downloads.count; i++)
            if (still_open(job, &wanted.items[i]))
                accept(job, &wanted.items[i], &downloads.items[next++]);
    }
}

// An older VC++ runtime may still do; the check of every import will tell.
static bool can_do_without(const Wanted *wanted) {
    return wanted->part.patch ||
           (wanted->component && text_equal(wanted->component->kind, "vcruntime") &&
            os_system_provides("msvcp140.dll", NULL));
}

bool fetch_from_vendors(Job *job, Components components, Error *error) {
    Wanteds wanted = wanted_from_vendors(job, components);
    if (!job->offline && !download_rounds(job, wanted, error))
        return false;
    EACH (each, wanted) {
        if (held_part(&job->holdings, &each->part))
            continue;
        const char *url =
            urls_without_credentials(job->arena, each->part.origins.items[0].location);
        if (!can_do_without(each))
            return fail(error, job->offline ? MESSAGE("offline-file-missing", {"file", url})
                                            : each->error);
        findings_add(job->arena, &job->findings, SEVERITY_WARNING,
                     MESSAGE("download-failed.optional", {"url", url}));
    }
    return true;
}

static bool fetch_from_conda(Job *job, const Origin *origin, Error *error) {
    const char *path = download_path(job, origin->location);
    if (job->offline)
        return fail(error, MESSAGE("offline-file-missing", {"file", origin->location}));
    progress_begin(job->progress, MESSAGE("progress.downloading", {"what", origin->location}));
    if (!conda_download(job, origin, path, error))
        return false;
    job_hold(job, origin->location, path, false);
    return true;
}

bool fetch_from_registries(Job *job, Components components, Wheels wheels, Error *error) {
    wheels.capacity = 0; // so that adding copies the caller's list
    EACH (component, components) {
        EACH (part, component->parts) {
            const Origin *origin = part->origins.items;
            if (origin->wheel)
                PUSH(job->arena, &wheels, *origin->wheel);
            else if (origin->source == SOURCE_CONDA && origin->sha256 &&
                     !held_part(&job->holdings, part) && !fetch_from_conda(job, origin, error))
                return false;
        }
    }
    return pip_download(job, wheels, error);
}

Strings fetched_files(Job *job, const Component *component) {
    Strings files = {0};
    EACH (part, component->parts) {
        const Held *held = held_part(&job->holdings, part);
        if (held)
            PUSH(job->arena, &files, held->path);
    }
    return files;
}

void forget_damaged(Job *job, const Error *error) {
    if (!message_has_cause(error, "damaged-file") && !message_has_cause(error, "bad-signature"))
        return;
    EACH (held, job->holdings.files)
        if (!held->users_own && text_equal(held->path, message_fact(error, "path")))
            os_remove(job->arena, held->path, NULL);
}
