#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/suggest.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/output_folder.h"
#include "cli/owned_files.h"
#include "cli/publish.h"
#include "cli/scene_job.h"

static const char source_folder[] = "scenes/";

/* The sources are there to start from, so someone may have edited them. */
static bool write_sources(const char *out, arena *strings, error *err) {
    sigset_t held = interrupt_hold();
    bool ok = output_claim(out, err);
    for (const embedded_file *source = embedded_files; ok && source->name; source++) {
        const char *path = arena_format(strings, "%s/%s", out, source->name);
        if (string_starts_with(source->name, source_folder) && !file_holds(path, source->bytes, source->size))
            ok = owned_files_set_aside(path, source->bytes, source->size, err) &&
                 file_write(path, source->bytes, source->size, err);
    }
    interrupt_release(&held);
    return ok;
}

/* Inputs are shown by their paths inside the output folder, so that the report does not depend on where that is. */
static bool choose_scenes(input_set *inputs, const options *opts, error *err) {
    string_list known = {0};
    for (const embedded_file *source = embedded_files; source->name; source++) {
        if (!string_starts_with(source->name, source_folder) || !inputs_scenes.accepts(source->name))
            continue;
        const char *file = source->name + strlen(source_folder);
        const char *name = arena_copy(&inputs->strings, file, (size_t)(path_extension(file) - 1 - file));
        const char *path = arena_format(&inputs->strings, "%s/%s", opts->out, source->name);
        LIST_ADD(known, name);
        if (!opts->operands.count || string_list_has(&opts->operands, name))
            LIST_ADD(inputs->list, (input){.path = path, .shown = source->name, .name = name});
    }
    bool ok = true;
    for (size_t i = 0; ok && i < opts->operands.count; i++) {
        const char *name = opts->operands.items[i];
        if (!string_list_has(&known, name))
            ok = error_set(err, ERR_INPUT, "there is no built-in scene '%s'; %s", name,
                           suggest(name, known.items, known.count).text);
    }
    free(known.items);
    return ok;
}

static int run(const options *opts, error *err) {
    input_set inputs = {0};
    bool ready = choose_scenes(&inputs, opts, err) && write_sources(opts->out, &inputs.strings, err);
    json_t *report = ready ? batch_run(opts, &inputs, scene_job_check, NULL, err) : NULL;
    inputs_free(&inputs);
    return publish(report, opts, err);
}

const command command_demo = {
    .name = "demo",
    .operands = "[NAME...]",
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_TO_RUN_SCENES | OPTIONS_SHARD,
    .summary = "check the built-in scenes, and write their sources to start from",
    .details = "Writes the built-in scenes to scenes/ in the output folder, and checks all of them or those named.",
    .example = "norma demo gerstner lion",
    .run = run,
};
