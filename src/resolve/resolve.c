#include "resolve/resolve.h"

#include "diagnose/driver.h"

Stack resolve_release(Arena *arena, const Machine *machine, const Request *request,
                      const Release *release, bool for_gpu) {
    Stack newest = {0};
    Versions versions = release_versions(arena, machine->system, release, for_gpu);
    EACH (version, versions) {
        if (!spec_allows(&request->framework, *version))
            continue;
        Stack stack = stack_for(arena, machine, request, release, *version, for_gpu);
        if (stack_works(&stack))
            return stack;
        if (!newest.combination.release)
            newest = stack;
        // Patch releases differ only in the Pythons and the glibc that they were built for.
        if (!findings_have(stack.findings, "no-wheel-for-python") &&
            !findings_have(stack.findings, "glibc-too-old"))
            break;
    }
    return newest;
}

// A release with no GPU build explains a refusal only where the request allows no other.
static size_t distance_from_working(const Stack *stack) {
    return findings_count(stack->findings, SEVERITY_ERROR) +
           (findings_have(stack->findings, "tf-native-windows-no-gpu") ? 100 : 0);
}

// The newest stack that works; else the one that came closest, to explain the refusal by.
static Resolution search(Arena *arena, const Machine *machine, const Request *request,
                         bool for_gpu) {
    Resolution resolution = {0};
    Releases releases = catalog_releases(arena, machine->system);
    EACH (release, releases) {
        Stack stack = resolve_release(arena, machine, request, release, for_gpu);
        if (!stack.combination.release)
            continue;
        resolution.found = stack_works(&stack);
        if (!resolution.stack.combination.release ||
            distance_from_working(&stack) < distance_from_working(&resolution.stack))
            resolution.stack = stack;
        if (resolution.found)
            break;
        resolution.passed_over = findings_first_error(stack.findings)->message;
    }
    resolution.findings = resolution.stack.findings;
    return resolution;
}

// People ask for 1.13, whose first release was 1.13.1, and mean the series.
static void widen_to_series(Arena *arena, const Machine *machine, Request *request,
                            Findings *findings) {
    Version asked = spec_exact_version(&request->framework);
    const Release *release = catalog_release(arena, machine->system, asked);
    if (!release)
        return;
    Versions versions = release_versions(arena, machine->system, release, !request->cpu_only);
    EACH (version, versions)
        if (spec_allows(&request->framework, *version))
            return;
    if (!request->framework.wheel)
        findings_add(arena, findings, SEVERITY_HARMLESS,
                     MESSAGE("version-substituted", {"asked", request->framework.text},
                             {"series", version_text(arena, release->series)}));
    request->framework.clauses.count = request->framework.clauses.capacity = 0;
    PUSH(arena, &request->framework.clauses,
         (Clause){.comparison = IS, .version = release->series, .wildcard = true});
}

static void judge_own_wheel(Arena *arena, const Machine *machine, Request *request,
                            Findings *findings) {
    const Spec *wheel = &request->framework;
    bool fits = system_is_windows(machine->system)
                    ? text_equal(wheel->platform, "win_amd64")
                    : text_matches(wheel->platform, "*linux*_x86_64");
    if (!fits)
        findings_add(arena, findings, SEVERITY_ERROR,
                     MESSAGE("no-wheel-for-python.platform", {"platform", wheel->platform},
                             {"system", system_title(machine->system)}));
    if (version_known(request->python) && version_known(wheel->python) &&
        !version_within(request->python, wheel->python))
        findings_add(arena, findings, SEVERITY_ERROR,
                     MESSAGE("no-wheel-for-python", {"framework", wheel->name},
                             {"found", version_text(arena, request->python)},
                             {"needs", version_text(arena, wheel->python)}));
    // Up to 2.0 the plain name is the CPU build.
    const Release *release = catalog_release(arena, machine->system, spec_exact_version(wheel));
    if (release && text_equal(wheel->name, "tensorflow") &&
        text_equal(release->gpu_package, "tensorflow-gpu")) {
        findings_add(arena, findings, request->allow_cpu ? SEVERITY_WARNING : SEVERITY_ERROR,
                     PLAIN("cpu-only-build.wheel"));
        request->cpu_only = true;
    }
}

static Resolution search_or_refuse(Arena *arena, const Machine *machine, const Request *request,
                                   bool for_gpu) {
    Resolution resolution = search(arena, machine, request, for_gpu);
    if (!resolution.stack.combination.release) {
        Releases releases = catalog_releases(arena, machine->system);
        findings_add(
            arena, &resolution.findings, SEVERITY_ERROR,
            MESSAGE("unknown-release", {"asked", request->framework.text},
                    {"first", version_text(arena, releases.items[releases.count - 1].series)},
                    {"last", version_text(arena, releases.items[0].series)}));
    }
    resolution.stack.combination.for_gpu = for_gpu;
    if (!resolution.found)
        offer_ways(arena, machine, request, &resolution.stack,
                   findings_first_error(resolution.findings));
    return resolution;
}

static Resolution resolve_for_gpu(Arena *arena, const Machine *machine, const Request *request) {
    Findings findings = judge_driver(arena, machine);
    Resolution resolution = {0};
    if (!findings_first_error(findings))
        resolution = search_or_refuse(arena, machine, request, true);
    // Errors first: the machine's are the root cause, and its warnings matter less than a refusal.
    if (findings_first_error(resolution.findings)) {
        findings_add_all(arena, &resolution.findings, findings);
    } else {
        findings_add_all(arena, &findings, resolution.findings);
        resolution.findings = findings;
    }
    return resolution;
}

Resolution resolve(Arena *arena, const Machine *machine, const Request *asked) {
    Request request = *asked;
    Findings findings = {0};
    if (request.framework.wheel)
        judge_own_wheel(arena, machine, &request, &findings);
    if (findings_first_error(findings))
        return (Resolution){.findings = findings};
    widen_to_series(arena, machine, &request, &findings);

    Resolution resolution =
        request.cpu_only ? (Resolution){0} : resolve_for_gpu(arena, machine, &request);
    if (request.cpu_only || (request.allow_cpu && !resolution.found)) {
        Findings against_gpu = resolution.findings;
        resolution = search_or_refuse(arena, machine, &request, false);
        Finding *reason = findings_first_error(against_gpu);
        if (resolution.found && reason)
            findings_add(arena, &findings, SEVERITY_WARNING, reason->message);
    }
    Findings *first = resolution.found ? &findings : &resolution.findings;
    findings_add_all(arena, first, resolution.found ? resolution.findings : findings);
    resolution.findings = *first;
    return resolution;
}
