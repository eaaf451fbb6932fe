// The nearest requests that work, offered with a refusal.
#include "resolve/resolve.h"

typedef LIST(Stack) Stacks;

// One for each release that works with this request, newest first.
static Stacks working_stacks(Arena *arena, const Machine *machine, const Request *request,
                             bool for_gpu) {
    Stacks stacks = {0};
    Releases releases = catalog_releases(arena, machine->system);
    EACH (release, releases) {
        Stack stack = resolve_release(arena, machine, request, release, for_gpu);
        if (stack_works(&stack))
            PUSH(arena, &stacks, stack);
    }
    return stacks;
}

static const char *options_of(Arena *arena, const Request *request) {
    const struct {
        const char *option;
        Version version;
    } options[] = {
        {"--python", request->python}, {"--cuda", request->cuda}, {"--cudnn", request->cudnn}};
    Strings words = {0};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (version_known(options[i].version))
            ADD_STRINGS(arena, &words, options[i].option, version_text(arena, options[i].version));
    return text_join(arena, words, " ");
}

static Message way_to(Arena *arena, const char *key, const Stack *stack, const char *options) {
    const Combination *chosen = &stack->combination;
    const char *version = version_text(arena, chosen->version);
    const char *name = chosen->for_gpu ? combination_package(chosen) : "tensorflow-cpu";
    Message way =
        MESSAGE(key, {"version", version}, {"python", version_text(arena, chosen->python)},
                {"command", text_trim(arena, text_format(arena, "gpuready install %s==%s %s", name,
                                                         version, options))});
    if (chosen->for_gpu) {
        message_set(&way, "cuda", version_text(arena, version_cut(chosen->cuda, 2)));
        message_set(&way, "cudnn", version_text(arena, chosen->cudnn));
    }
    return way;
}

// The newest release that is no newer than the one wanted; else the oldest that is.
static const Stack *nearest(Stacks stacks, const Release *wanted) {
    const Stack *older = NULL;
    const Stack *newer = NULL;
    EACH (stack, stacks) {
        if (wanted && version_below(wanted->series, stack->combination.release->series))
            newer = stack;
        else if (!older)
            older = stack;
    }
    return older ? older : newer;
}

void offer_ways(Arena *arena, const Machine *machine, const Request *request, const Stack *refused,
                Finding *finding) {
    bool for_gpu = refused->combination.for_gpu;
    const char *options = options_of(arena, request);
    Request any_release = *request;
    any_release.framework = (Spec){0};
    Request unconstrained = {0};

    if (*options || request->extras.count) {
        Stacks same_release =
            working_stacks(arena, machine, &(Request){.framework = request->framework}, for_gpu);
        if (same_release.count)
            PUSH(arena, &finding->ways,
                 way_to(arena, for_gpu ? "way.same-release" : "way.cpu", same_release.items, ""));
    }
    Stacks same_options =
        *options ? working_stacks(arena, machine, &any_release, for_gpu) : (Stacks){0};
    if (same_options.count) {
        Message way = way_to(arena, "way.same-options", same_options.items, options);
        message_set(&way, "options", options);
        message_set(
            &way, "from",
            version_text(arena,
                         same_options.items[same_options.count - 1].combination.release->series));
        message_set(&way, "to",
                    version_text(arena, same_options.items[0].combination.release->series));
        PUSH(arena, &finding->ways, way);
    }
    if (finding->ways.count)
        return;
    const Stack *other = nearest(working_stacks(arena, machine, &unconstrained, for_gpu),
                                 refused->combination.release);
    if (other)
        PUSH(arena, &finding->ways, way_to(arena, for_gpu ? "way.nearest" : "way.cpu", other, ""));
    Stacks on_cpu =
        for_gpu ? working_stacks(arena, machine, &(Request){.framework = request->framework}, false)
                : (Stacks){0};
    if (on_cpu.count)
        PUSH(arena, &finding->ways, way_to(arena, "way.cpu", on_cpu.items, ""));
}
