#include <stdint.h>
#include <stdlib.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/output_folder.h"
#include "cli/output_guard.h"
#include "cli/owned_files.h"
#include "cli/publish.h"
#include "output/report/report.h"
#include "output/report/shard.h"

enum { MOST_PICTURE_BYTES = 1 << 30 };

static bool copy_file(const char *from_folder, const char *to_folder, const char *path, error *err) {
    char *from = string_format("%s/%s", from_folder, path), *to = string_format("%s/%s", to_folder, path);
    size_t size;
    char *bytes = file_read(from, MOST_PICTURE_BYTES, (location){0}, &size, err);
    sigset_t held = interrupt_hold();
    bool ok = bytes && file_write(to, bytes, size, err);
    interrupt_release(&held);
    free(bytes);
    free(to);
    free(from);
    return ok;
}

static bool copy_pictures(const json_t *report, const char *from, const char *to, error *err) {
    string_list paths = report_pictures(report);
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = copy_file(from, to, paths.items[i], err);
    free(paths.items);
    return ok;
}

static json_t *read_part(const char *folder, error *err) {
    if (!output_is_out_of_date(folder))
        return report_read(folder, err);
    error_write_at(err, (location){.file = folder},
                   "the last run in this folder did not finish, so its report is an older one; run it again");
    return NULL;
}

static int run(const options *opts, error *err) {
    const string_list *folders = &opts->operands;
    json_t *parts = json_array(), *owned_files = owned_files_read(opts->out);
    bool ok = true;
    for (size_t i = 0; ok && i < folders->count; i++)
        ok = !json_array_append_new(parts, read_part(folders->items[i], err));
    json_t *report = ok ? shard_merge(parts, folders->items, err) : NULL;
    ok = report && output_begin(opts, err) && output_claim(opts->out, err);
    output_guard(opts, "", owned_files);
    for (size_t i = 0; ok && i < folders->count; i++)
        ok = copy_pictures(json_array_get(parts, i), folders->items[i], opts->out, err);
    output_release();
    if (!ok)
        json_decref(report);
    json_decref(owned_files);
    json_decref(parts);
    return publish(ok ? report : NULL, opts, err);
}

const command command_merge = {
    .name = "merge",
    .operands = "DIR...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_OUT | OPTIONS_JSON,
    .summary = "join the output folders of several shards into one",
    .details = "Joins the output folders of runs made with --shard into the one that a single run would have written,\n"
               "and exits as that run would have. A missing or repeated shard is an error.",
    .example = "norma merge part1 part2 part3 -o out",
    .run = run,
};
