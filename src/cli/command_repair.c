#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/batch.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "image/image.h"
#include "repair/delivery.h"
#include "repair/repair.h"
#include "report/report.h"

typedef struct {
    const options *opts;
    const input_set *inputs;
    const char *workshop; /* each input's copy is made in a folder of its own below this */
    bool apart;
    json_t *results; /* by name */
    json_t *skipped;
    arena pool;
} repair_batch;

static const char *copy_of(arena *pool, const repair_batch *run, const char *name) {
    return arena_format(pool, "%s/%s", run->workshop, name);
}

static json_t *repair(const batch_job *job, json_t **gl, error *err) {
    (void)gl;
    const options *opts = job->opts;
    const repair_batch *run = job->context;
    arena pool = {0};
    repair_request request = {{.input = job->source->path,
                               .name = job->source->name,
                               .out = copy_of(&pool, run, job->source->name),
                               .strict = opts->strict,
                               .green = opts->green,
                               .ignored = opts->ignored,
                               .found_in_folder = job->source->in_folder},
                              run->apart};
    bool skipped;
    json_t *result = repair_run(&request, &skipped, err);
    arena_free(&pool);
    if (skipped)
        return batch_several(NULL,
                             json_pack("[{so ss}]", "name", json_text(job->source->name), "reason", "it has no mesh"));
    return result;
}

typedef bool input_filter(repair_batch *run, const input *source);

static bool repair_some(repair_batch *run, input_filter *wanted, error *err) {
    input_set some = {0};
    for (const input *each = run->inputs->list.items; each < run->inputs->list.items + run->inputs->list.count; each++)
        if (wanted(run, each))
            LIST_ADD(some.list, *each);
    json_t *report = some.list.count ? batch_run(run->opts, &some, repair, run, err) : json_object();
    EACH (result, report, "results")
        json_object_set(run->results, json_get_text(result, "name"), result);
    json_array_extend(run->skipped, json_object_get(report, "skipped"));
    json_decref(report);
    inputs_free(&some);
    return report != NULL;
}

static bool is_model(repair_batch *run, const input *source) {
    (void)run;
    return !image_accepts(source->path);
}

static bool clashes(repair_batch *run, const input *source) {
    const json_t *result = json_object_get(run->results, source->name);
    bool found = false;
    for (void *each = json_object_iter(run->results); !found && each;
         each = json_object_iter_next(run->results, each)) {
        arena pool = {0};
        found = json_object_iter_value(each) != result &&
                delivery_clashes(result, copy_of(&pool, run, source->name), json_object_iter_value(each),
                                 copy_of(&pool, run, json_object_iter_key(each)));
        arena_free(&pool);
    }
    return found;
}

/* A model knows better than the image itself which way its green should point. */
static bool is_lone_image(repair_batch *run, const input *source) {
    if (!image_accepts(source->path))
        return false;
    for (void *each = json_object_iter(run->results); each; each = json_object_iter_next(run->results, each))
        EACH (file, json_object_iter_value(each), "files")
            if (!strcmp(json_get_text(file, "name"), source->name))
                return false;
    return true;
}

static json_t *list_sources(const repair_batch *run) {
    json_t *sources = json_object();
    for (const input *each = run->inputs->list.items; each < run->inputs->list.items + run->inputs->list.count;
         each++) {
        delivery_add_source(sources, each->path);
        EACH (file, json_object_get(run->results, each->name), "files")
            delivery_add_source(sources, json_get_text(file, "from"));
    }
    return sources;
}

static json_t *deliver(repair_batch *run) {
    json_t *sources = list_sources(run), *delivered = json_object(), *results = json_array();
    for (const input *each = run->inputs->list.items; each < run->inputs->list.items + run->inputs->list.count;
         each++) {
        json_t *result = json_object_get(run->results, each->name);
        error fault;
        if (!json_object_get(result, "files") ||
            delivery_move(result, copy_of(&run->pool, run, each->name), run->opts->out, sources, delivered, &fault))
            json_array_append(results, result);
        else
            json_array_append_new(results, report_error_result(each->shown, each->name, &fault));
    }
    json_t *report = report_create(run->opts->command, NULL, results);
    if (run->opts->strict)
        json_object_set_new(report, "strict", json_true());
    if (json_array_size(run->skipped))
        json_object_set(report, "skipped", run->skipped);
    json_decref(delivered);
    json_decref(sources);
    return report;
}

static int run(const options *opts, error *err) {
    static const input_kind assets = {.accepts = audit_accepts, .wanted = "model or image", .keeps_extension = true};
    input_set inputs = {0};
    repair_batch batch = {opts, &inputs, .results = json_object(), json_array()};
    batch.workshop = arena_format(&batch.pool, "%s/.norma-repair-%d", opts->out, getpid());
    bool ok = inputs_find(&inputs, opts, &assets, err) && repair_some(&batch, is_model, err);
    batch.apart = true;
    ok = ok && repair_some(&batch, clashes, err) && repair_some(&batch, is_lone_image, err);
    json_t *report = ok ? deliver(&batch) : NULL;
    delivery_clear(batch.workshop);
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
    .option_groups =
        OPTIONS_OUT | OPTIONS_JSON | OPTIONS_JOBS | OPTIONS_TIMEOUT | OPTIONS_STRICT | OPTIONS_GREEN | OPTIONS_EXCLUDE,
    .summary = "write copies of assets with their winding, normals, tangents and green mended",
    .details =
        "Mends what audit is certain of, in glTF, GLB, OBJ and normal-map images, and writes each copy under its\n"
        "own name, with the files that it needs. It never writes over an input. Errors that are left fail the run.",
    .example = "norma repair assets -o mended",
    .run = run,
};
