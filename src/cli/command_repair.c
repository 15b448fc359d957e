/* Models are repaired first, each into a staging folder of its own. Two of them may have changed a shared map in
 * different ways; those are repaired again, with the changed files under names of their own. Then come the images that
 * no model has brought along. Only at the end is anything moved into the output. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "assets/repair/repair.h"
#include "assets/repair/staging.h"
#include "base/file.h"
#include "cli/batch.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "geometry/image/image.h"
#include "output/report/audit_json.h"
#include "output/report/repair_json.h"
#include "output/report/report.h"

typedef struct {
    const options *opts;
    const input_set *inputs;
    const char *staging; /* each input's copy is made in a folder of its own below this */
    bool apart;
    staged_copy *copies; /* by input */
    json_t *results;     /* by name */
    json_t *skipped;
    arena pool;
} repair_batch;

static const char *staging_folder(arena *pool, const repair_batch *run, const input *source) {
    return arena_format(pool, "%s/%s", run->staging, source->name);
}

static json_t *repair(const batch_job *job, json_t **gl, error *err) {
    (void)gl;
    const options *opts = job->opts;
    const repair_batch *run = job->context;
    arena pool = {0};
    repair_request request = {{.input = job->source->path,
                               .name = job->source->name,
                               .out = staging_folder(&pool, run, job->source),
                               .strict = opts->strict,
                               .green = opts->green,
                               .ignored = opts->ignored,
                               .found_in_folder = job->source->in_folder},
                              run->apart,
                              opts->figures};
    repair_result result;
    json_t *answer = NULL;
    if (repair_run(&request, &result, err))
        answer = result.audit.status == AUDIT_LEFT_OUT ? batch_several(NULL, audit_json_skipped(&result.audit))
                                                       : repair_json_result(&result);
    repair_result_free(&result);
    arena_free(&pool);
    return answer;
}

static void list_copies(repair_batch *run) {
    for (size_t i = 0; i < run->inputs->list.count; i++) {
        const input *source = &run->inputs->list.items[i];
        free(run->copies[i].files.items);
        run->copies[i] = (staged_copy){staging_folder(&run->pool, run, source),
                                       repair_json_read_files(json_object_get(run->results, source->name), &run->pool)};
    }
}

typedef bool input_filter(const repair_batch *run, size_t index);

static bool repair_some(repair_batch *run, input_filter *wanted, error *err) {
    input_set some = {0};
    for (size_t i = 0; i < run->inputs->list.count; i++)
        if (wanted(run, i))
            LIST_ADD(some.list, run->inputs->list.items[i]);
    json_t *report = some.list.count ? batch_run(run->opts, &some, repair, run, err) : json_object();
    EACH (result, report, "results")
        json_object_set(run->results, json_get_text(result, "name"), result);
    json_array_extend(run->skipped, json_object_get(report, "skipped"));
    list_copies(run);
    json_decref(report);
    inputs_free(&some);
    return report != NULL;
}

static bool is_model(const repair_batch *run, size_t index) {
    return !image_accepts(run->inputs->list.items[index].path);
}

static bool clashes(const repair_batch *run, size_t index) {
    for (size_t other = 0; other < run->inputs->list.count; other++)
        if (other != index && staging_clashes(&run->copies[index], &run->copies[other]))
            return true;
    return false;
}

/* A model knows better than the image itself which way its green should point. */
static bool is_lone_image(const repair_batch *run, size_t index) {
    if (is_model(run, index))
        return false;
    for (const staged_copy *copy = run->copies; copy < run->copies + run->inputs->list.count; copy++)
        for (size_t i = 0; i < copy->files.count; i++)
            if (!strcmp(copy->files.items[i].name, run->inputs->list.items[index].name))
                return false;
    return true;
}

/* Returns the report's results. */
static json_t *move_to_output(const repair_batch *run) {
    const input *sources = run->inputs->list.items;
    staging_target target = staging_target_create(run->opts->out);
    for (size_t i = 0; i < run->inputs->list.count; i++) {
        staging_protect(&target, sources[i].path);
        for (size_t k = 0; k < run->copies[i].files.count; k++)
            staging_protect(&target, run->copies[i].files.items[k].from);
    }
    json_t *results = json_array();
    for (size_t i = 0; i < run->inputs->list.count; i++) {
        const staged_copy *copy = &run->copies[i];
        json_t *result = json_object_get(run->results, sources[i].name);
        error fault;
        if (!staging_move(copy, &target, &fault)) {
            json_array_append_new(results, report_error_result(sources[i].shown, sources[i].name, &fault));
        } else if (result) {
            if (copy->files.count)
                repair_json_set_output(result, &copy->files, target.folder);
            json_array_append(results, result);
        }
    }
    staging_target_free(&target);
    return results;
}

static json_t *make_report(const repair_batch *run, json_t *results) {
    json_t *report = report_create(run->opts->command, NULL, results, NULL);
    if (run->opts->strict)
        json_object_set_new(report, "strict", json_true());
    report_set_list(report, "skipped", json_incref(run->skipped));
    report_update_status(report);
    return report;
}

static int run(const options *opts, error *err) {
    static const input_kind assets = {.accepts = audit_accepts, .wanted = "model or image", .keeps_extension = true};
    input_set inputs = {0};
    repair_batch batch = {opts, &inputs, .results = json_object(), json_array()};
    batch.staging = arena_format(&batch.pool, "%s/.norma-repair-%d", opts->out, getpid());
    bool ok = inputs_find(&inputs, opts, &assets, err);
    batch.copies = NEW(staged_copy, inputs.list.count);
    ok = ok && repair_some(&batch, is_model, err);
    batch.apart = true;
    ok = ok && repair_some(&batch, clashes, err) && repair_some(&batch, is_lone_image, err);
    json_t *report = ok ? make_report(&batch, move_to_output(&batch)) : NULL;
    staging_clear(batch.staging);
    for (size_t i = 0; i < inputs.list.count; i++)
        free(batch.copies[i].files.items);
    free(batch.copies);
    json_decref(batch.results);
    json_decref(batch.skipped);
    arena_free(&batch.pool);
    inputs_free(&inputs);
    return publish_to_console(report, opts, err);
}

const command command_repair = {
    .name = "repair",
    .operands = "INPUT...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .option_groups = OPTIONS_OUT | OPTIONS_JSON | OPTIONS_JOBS | OPTIONS_TIMEOUT | OPTIONS_STRICT | OPTIONS_GREEN |
                     OPTIONS_EXCLUDE | OPTIONS_REPAIR,
    .summary = "write copies of assets with their winding, normals, tangents and normal maps mended",
    .details =
        "Mends glTF, GLB, OBJ, PLY, STL and normal-map images where it can show that the lighting gets better, and\n"
        "writes each copy under its own name, with the files that it needs. It never writes over an input. Errors\n"
        "that are left fail the run.",
    .example = "norma repair assets -o mended",
    .run = run,
};
