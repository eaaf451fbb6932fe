#include "cli/commands.h"
#include "cli/doctoring.h"

bool command_doctor(App *app, Error *error) {
    Strings operands = app->arguments.operands;
    Examination *examination = NEW(app->arena, Examination);
    if (!examine(app, operands.count ? operands.items[0] : NULL, examination, error))
        return false;
    app->report.findings = examination_findings(app->arena, examination,
                                                examination->is_of_one ? examination->main : NULL);
    app->findings_shown = app->report.findings.count;
    if (app->json)
        examination_into_report(&app->voice, examination, &app->report);
    else
        app_print(app, examination_text(&app->voice, examination, app_option(app, "verbose")));
    EACH (patient, examination->environments)
        if (findings_first_error(patient->diagnosis.findings))
            app->status = 1;
    return true;
}
