#include "explain/explain.h"

#include "base/json.h"
#include "cli/commands.h"
#include "cli/doctoring.h"
#include "cli/explain_input.h"
#include "os/tree.h"

// A page tells of a cause and finds nothing, so it is no finding and the exit status is 0.
static void show_page(App *app, const Sign *rule) {
    Finding page = {.severity = rule->severity, .message = explain_page(app->arena, rule->name)};
    Findings pages = {.items = &page, .count = 1};
    app_print(app, findings_text(&app->voice, pages));
    json_t *array = findings_json(&app->voice, pages);
    json_object_set(app->report.more, "page", json_array_get(array, 0));
    json_decref(array);
}

static void show_finding(App *app, Finding *finding) {
    const Message *message = &finding->message;
    bool alternative = message_fact(message, "instead_of") != NULL;
    if (alternative)
        app_say(app, PLAIN("explain.or"));
    if (message_fact(message, "confirmed"))
        app_say(app, PLAIN("explain.confirmed"));
    app_print(app, findings_text(&app->voice, (Findings){.items = finding, .count = 1}));
    Message evidence = *message;
    evidence.key = "explain.evidence";
    if (!alternative && message_fact(message, "line"))
        app_print(app, text_format(app->arena, "  %s\n", say(&app->voice, evidence)));
    app_print(app, "\n");
}

// Gravest first, as everywhere; but other readings stay with the likeliest.
static void show_findings(App *app, Findings findings) {
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_HARMLESS; severity--) {
        bool shown = false;
        EACH (finding, findings) {
            if (!message_fact(&finding->message, "instead_of"))
                shown = (int)finding->severity == severity;
            if (shown)
                show_finding(app, finding);
        }
    }
    app->findings_shown = findings.count;
}

static const char *summary_key(const App *app, const Observations *seen) {
    Findings findings = app->report.findings;
    EACH (finding, findings)
        if (message_fact(&finding->message, "instead_of"))
            return app_option(app, "here") ? "explain.unsettled" : "explain.ambiguous";
    if (findings_first_error(findings))
        return NULL;
    if (text_equal(app->report.verdict, "gpu"))
        return "explain.healthy";
    if (findings.count)
        return "explain.no-error";
    return seen->blank ? "explain.empty" : "explain.nothing";
}

bool command_explain(App *app, Error *error) {
    Arena *arena = app->arena;
    Strings operands = app->arguments.operands;
    bool may_be_cause = operands.count == 1 && !app_option(app, "--") && !is_file(*operands.items);
    const Sign *rule =
        may_be_cause ? signs_rule_for(signs_load(arena, NULL), *operands.items) : NULL;
    if (rule) {
        show_page(app, rule);
        return true;
    }
    Observations seen;
    Findings here = {0};
    if (!explain_read(app, &seen, error) ||
        (app_option(app, "here") && !doctor_findings(app, NULL, &here, error)))
        return false;
    Explanation explanation = explain_observations(arena, &seen);
    app->report.verdict = explanation.verdict;
    app->report.findings =
        explain_shortlist(arena, explain_settle(arena, explanation.findings, here));
    show_findings(app, app->report.findings);
    const char *summary = summary_key(app, &seen);
    if (summary) {
        app_say(app, PLAIN(summary));
        json_put_text(arena, app->report.more, "summary", say(&app->voice, PLAIN(summary)));
    }
    return true;
}
