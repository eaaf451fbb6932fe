#include "cli/commands.h"
#include "cli/planning.h"
#include "diagnose/described.h"

typedef struct {
    Combination combination;
    Diagnosis diagnosis;
} Judged;

// An exact version that never had a wheel, such as 1.13, stands for its series.
static Versions versions_meant(Arena *arena, System system, const Release *release,
                               const Request *request) {
    Versions allowed = {0};
    Versions versions = release_versions(arena, system, release, !request->cpu_only);
    EACH (version, versions)
        if (spec_allows(&request->framework, *version))
            PUSH(arena, &allowed, *version);
    bool is_its_series = version_within(spec_exact_version(&request->framework), release->series);
    return !allowed.count && is_its_series ? versions : allowed;
}

// Of the versions that the SPEC allows, the newest with no error; else the newest.
static Judged judge_best(Arena *arena, const Machine *machine, const Request *request) {
    Judged newest = {0};
    Releases releases = catalog_releases(arena, machine->system);
    EACH (release, releases) {
        Versions versions = versions_meant(arena, machine->system, release, request);
        EACH (version, versions) {
            Judged judged = {.combination = {release, *version, !request->cpu_only, request->python,
                                             request->cuda, request->cudnn}};
            judged.diagnosis =
                diagnose_combination(arena, machine, &judged.combination, request->extras);
            if (!findings_first_error(judged.diagnosis.findings))
                return judged;
            if (!newest.combination.release)
                newest = judged;
        }
    }
    return newest;
}

static void report_unknown(App *app, const Machine *machine, const Request *request) {
    Arena *arena = app->arena;
    Releases releases = catalog_releases(arena, machine->system);
    app->report.verdict = "unknown";
    findings_add(arena, &app->report.findings, SEVERITY_ERROR,
                 MESSAGE("unknown-release", {"asked", request->framework.text},
                         {"first", version_text(arena, releases.items[releases.count - 1].series)},
                         {"last", version_text(arena, releases.items[0].series)}));
}

bool command_check(App *app, Error *error) {
    Arena *arena = app->arena;
    Report *report = &app->report;
    Request request = {0};
    Machine machine;
    if (!request_add_specs(arena, app->arguments.operands, &request, error) ||
        !version_option(app, "python", "3.8", &request.python, error) ||
        !version_option(app, "cuda", "11.2", &request.cuda, error) ||
        !version_option(app, "cudnn", "7.6.5", &request.cudnn, error) ||
        !app_machine(app, &machine, error))
        return false;
    if (!version_known(request.python))
        request.python = request.framework.python;
    app_print(app, machine_text(&app->voice, &machine));
    report->basis = "predicted";
    Judged judged = judge_best(arena, &machine, &request);
    if (!judged.combination.release) {
        report_unknown(app, &machine, &request);
        return true;
    }
    report->verdict = judged.diagnosis.verdict;
    report->findings = judged.diagnosis.findings;
    report->stack = (StackSummary){"tensorflow",
                                   version_text(arena, judged.combination.version),
                                   app_option(app, "python"),
                                   app_option(app, "cuda"),
                                   app_option(app, "cudnn"),
                                   {0}};
    Finding *refusal = findings_first_error(report->findings);
    if (refusal)
        offer_ways(arena, &machine, &request, &(Stack){.combination = judged.combination}, refusal);
    const char *outcome =
        refusal && text_equal(report->verdict, "gpu") ? "gpu-but" : report->verdict;
    app_close_with(app, MESSAGE(text_format(arena, "doctor.check-%s", outcome),
                                {"stack", stack_text(arena, &report->stack)}));
    return true;
}
