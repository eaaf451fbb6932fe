#include "base/json.h"
#include "cli/commands.h"
#include "machine/driver_child.h"
#include "os/console.h"
#include "os/system.h"
#include "verify/driver_stages.h"

static void run_driver_child(Arena *arena, const char *job, const char *device) {
    int64_t ordinal = 0;
    text_to_number(device, &ordinal);
    os_silence_crashes();
    if (text_equal(job, "query"))
        driver_child_query(arena);
    else
        driver_stage_run(arena, job, (int)ordinal);
}

// Takes the command's name out of `words`; options may stand before it.
static const char *take_command_name(Strings *words) {
    const char *name = NULL;
    size_t kept = 0;
    for (size_t i = 0; i < words->count; i++) {
        if (!name && words->items[i][0] != '-' &&
            !(kept && text_equal(words->items[kept - 1], "--lang")))
            name = words->items[i];
        else
            words->items[kept++] = words->items[i];
    }
    words->count = kept;
    return name;
}

static const CommandInfo *command_named(const char *name) {
    for (const CommandInfo *command = COMMANDS; command->name; command++)
        if (text_equal(command->name, name))
            return command;
    return NULL;
}

static bool choose_language(App *app, Error *error) {
    const char *asked = app_option(app, "lang");
    const char *language = asked ? asked : os_variable(app->arena, "GPUREADY_LANG");
    bool chinese =
        text_given(language) ? text_matches(language, "zh*") : os_user_reads_chinese(app->arena);
    app->voice = (Voice){app->arena, chinese ? "zh" : "en"};
    return !asked || chinese || text_matches(asked, "en*") ||
           fail(error, MESSAGE("usage.value", {"option", "--lang"}, {"value", asked},
                               {"example", "en, zh"}));
}

static void show(App *app, const char *key, const char *text) {
    app_print(app, text);
    json_put_text(app->arena, app->report.more, key, text_trim(app->arena, text));
}

static bool dispatch(App *app, Strings words, Error *error) {
    const char *name = take_command_name(&words);
    const CommandInfo *command = command_named(name);
    bool parsed =
        arguments_parse(app->arena, words, command ? command->options : "version",
                        command && command->hands_over ? 1 : SIZE_MAX, &app->arguments, error);
    app->json = app_option(app, "json") != NULL;
    Strings operands = app->arguments.operands;
    if (!choose_language(app, error))
        return false;
    if (name && !command && !text_equal(name, "help"))
        return fail(error, MESSAGE("usage.command", {"command", name}));
    if (!parsed)
        return false;
    if (app_option(app, "version"))
        show(app, "version", app->json ? GPUREADY_VERSION : "gpuready " GPUREADY_VERSION "\n");
    else if (!command || app_option(app, "help"))
        show(app, "help",
             help_text(&app->voice,
                       command || !operands.count ? command : command_named(operands.items[0])));
    else if (operands.count < command->least_operands || operands.count > command->most_operands)
        return fail(error,
                    MESSAGE("usage.operands", {"command", name}, {"operands", command->operands}));
    else
        return command->run(app, error);
    return true;
}

static int conclude(App *app, const Error *failure) {
    Report *report = &app->report;
    bool misused = failure && (message_has_cause(failure, "usage") ||
                               message_has_cause(failure, "unreadable-input") ||
                               message_has_cause(failure, "confirmation-needed"));
    if (failure)
        findings_add(app->arena, &report->findings, SEVERITY_ERROR, *failure);
    if (failure && !misused)
        report->verdict = "broken";
    if (app->json) {
        json_t *object = report_json(&app->voice, report);
        os_print(STANDARD_OUTPUT,
                 json_to_text(app->arena, object,
                              JSON_INDENT(2) | (OS_IS_WINDOWS ? JSON_ENSURE_ASCII : 0)));
        json_decref(object);
    } else {
        os_print(failure ? STANDARD_ERROR : STANDARD_OUTPUT, app_new_findings(app));
        app_print(app, buffer_text(&app->closing));
    }
    if (misused)
        return 2;
    return findings_first_error(report->findings) ? 1 : app->status;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Strings words = os_begin(&arena, argc, argv);
    int status = 0;
    if (words.count == 3 && text_equal(words.items[0], DRIVER_CHILD_COMMAND)) {
        run_driver_child(&arena, words.items[1], words.items[2]);
    } else {
        App app = {
            .arena = &arena, .progress = {.voice = &app.voice}, .report = {.more = json_object()}};
        Error error = {0};
        bool done = dispatch(&app, words, &error);
        progress_end(&app.progress);
        status = app.handed_over ? app.status : conclude(&app, done ? NULL : &error);
        json_decref(app.report.more);
    }
    arena_release(&arena);
    return status;
}
