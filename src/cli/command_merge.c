#include <stdint.h>
#include <stdlib.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/publish.h"
#include "report/report.h"
#include "report/shard.h"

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

static int run(const options *opts, error *err) {
    const string_list *folders = &opts->operands;
    json_t *parts = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < folders->count; i++)
        ok = !json_array_append_new(parts, report_read(folders->items[i], err));
    json_t *report = ok ? shard_merge(parts, folders->items, err) : NULL;
    for (size_t i = 0; report && i < folders->count; i++) {
        if (!copy_pictures(json_array_get(parts, i), folders->items[i], opts->out, err)) {
            json_decref(report);
            report = NULL;
        }
    }
    json_decref(parts);
    return publish(report, opts, err);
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
