#include "resolve/request.h"

static bool add_framework(Arena *arena, const Spec *spec, Request *request, Error *error) {
    Spec *framework = &request->framework;
    if (framework->name && (framework->wheel || spec->wheel))
        return fail(error, MESSAGE("usage.two-frameworks", {"first", framework->text},
                                   {"second", spec->text}));
    request->cpu_only = request->cpu_only || text_equal(spec->name, "tensorflow-cpu");
    if (!framework->name) {
        *framework = *spec;
        return true;
    }
    framework->text = text_format(arena, "%s %s", framework->text, spec->text);
    EACH (clause, spec->clauses)
        PUSH(arena, &framework->clauses, *clause);
    return true;
}

bool request_add_specs(Arena *arena, Strings texts, Request *request, Error *error) {
    EACH (text, texts) {
        Spec spec;
        if (!spec_parse(arena, *text, &spec, error))
            return false;
        // "install 2.10" would otherwise ask pip for a package of that name.
        if (version_known(version_parse(spec.text)))
            return fail(error, MESSAGE("usage.spec", {"spec", spec.text}));
        if (text_has_word("torch jax jaxlib", spec.name))
            return fail(error, MESSAGE("usage.other-framework", {"spec", spec.text}));
        if (!text_has_word("tensorflow tensorflow-gpu tensorflow-cpu", spec.name))
            PUSH(arena, &request->extras, spec);
        else if (!add_framework(arena, &spec, request, error))
            return false;
    }
    if (!request->framework.name)
        request->framework = (Spec){.text = "tensorflow", .name = "tensorflow"};
    return true;
}
