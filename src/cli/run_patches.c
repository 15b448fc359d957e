/* A worker proves a patch on one draw, but the file that it changes may serve other inputs, and other workers may have
 * patches for the same fault. So no worker changes a file. When all have ended, the patches are taken in the order of
 * their results. Each is added to those accepted so far, and every input that read one of its files is checked again
 * with all of them made in memory. It is accepted if its own result is the better for it, and no other the worse.
 *
 * Say two shaders share an include with a wrong sign. The first one's patch mends both. The second one's, which might
 * turn the sign back somewhere else, is then withdrawn.
 *
 * A capture holds its shaders' text, so it cannot be checked again from files. Its worker has proved its patches on
 * all its draws, and against each other. */
#include "cli/run_patches.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "analysis/diagnose/cause.h"
#include "analysis/mend/patch_file.h"
#include "cli/interrupt.h"
#include "output/report/report.h"

typedef struct {
    const finished_batch *run;
    json_t *edits;   /* of the accepted patches */
    json_t *mended;  /* the results that those mend */
    json_t **faults; /* of each job, with those edits made */
    json_t *harmful; /* for each list of edits that did another input harm, as JSON, the note that says so */
    json_t *editors; /* for each edited file's identity, the last job whose patch changes it */
} accepted_patches;

static json_t *results_of(const finished_batch *run, size_t job) {
    return json_object_get(run->answers[job], "results");
}

static bool is_capture(const finished_batch *run, size_t job) {
    return json_object_get(json_array_get(results_of(run, job), 0), "draw");
}

static void add_note(json_t *result, json_t *note) {
    if (!json_object_get(result, "notes"))
        json_object_set_new(result, "notes", json_array());
    json_array_append_new(json_object_get(result, "notes"), note);
}

/* The edit was not accepted, so nothing may go on advising it. */
static void withdraw_advice(json_t *result) {
    EACH (suspect, result, "suspects") {
        json_object_del(suspect, "was");
        json_object_del(suspect, "now");
        json_object_del(suspect, "residual");
    }
    EACH (variant, result, "variants")
        EACH (named, variant, "causes")
            for (cause_id id = 0; id < CAUSE_COUNT; id++)
                if (!strcmp(cause_ids[id], json_get_text(named, "id")))
                    json_object_set_new(named, "fix", json_text(cause_of(id).fix));
}

static void withdraw(const finished_batch *run, json_t *result, json_t *note) {
    patch_file_remove(run->opts->out, json_get_text(result, "name"));
    json_object_del(result, "patch");
    json_object_del(result, "diff");
    withdraw_advice(result);
    add_note(result, note);
}

static void make_error(json_t *result, const error *err) {
    json_t *failed = report_error_result(json_get_text(result, "input"), json_get_text(result, "name"), err);
    json_object_clear(result);
    json_object_update_new(result, failed);
}

/* The identities of the files that the edits change, as an object's keys, each with the value `job`. */
static json_t *files_of(const json_t *edits, size_t job) {
    json_t *files = json_object();
    for (size_t i = 0; i < json_array_size(edits); i++) {
        char *identity = file_identity(json_get_text(json_array_get(edits, i), "file"));
        json_object_set_new(files, identity, json_integer((json_int_t)job));
        free(identity);
    }
    return files;
}

/* The value that `among` has for one of the keys of `files`, or NULL. */
static const json_t *find_any(const json_t *among, json_t *files) {
    const char *identity;
    json_t *value;
    json_object_foreach(files, identity, value) {
        if (json_object_get(among, identity))
            return json_object_get(among, identity);
    }
    return NULL;
}

/* Whether the worker's own proof has covered all that the patch touches. It leaves out a fragment shader that was found
 * beside the file. Before writing, it is made sure of. */
static bool needs_no_trial(const finished_batch *run, size_t job, size_t reader_count) {
    const json_t *assumed = json_object_get(json_array_get(results_of(run, job), 0), "assumed");
    return reader_count == 1 && !is_capture(run, job) && json_array_size(results_of(run, job)) == 1 &&
           !json_object_get(assumed, "fragment") && !inputs_scenes.accepts(run->jobs[job].source->path) &&
           !run->opts->fix;
}

/* NULL if the outcome of the job's trial is no worse than what it had. */
static json_t *describe_harm(const accepted_patches *a, size_t job, const json_t *outcome) {
    const char *worsened = faults_find_worsened(a->faults[job], json_object_get(outcome, "faults"));
    if (json_object_get(outcome, "harm"))
        return json_format("There is no patch of a file that %s uses, since there the edit %s.",
                           a->run->jobs[job].source->shown, json_get_text(outcome, "harm"));
    return worsened ? json_format("There is no patch of a file that %s uses, since the edit would break it.", worsened)
                    : NULL;
}

/* Returns why the patch cannot stand, or else NULL, having noted what each input's faults become. `edits` is its key in
 * `harmful`. */
static json_t *try_on_readers(accepted_patches *a, size_t own, const char *name, const char *edits, json_t *changed,
                              const edited_files *files) {
    const finished_batch *run = a->run;
    size_t *readers = NEW(size_t, run->count), count = 0;
    for (size_t job = 0; job < run->count; job++)
        if (!is_capture(run, job) && (job == own || find_any(json_object_get(run->answers[job], "read"), changed)))
            readers[count++] = job;
    json_t **outcomes = NEW(json_t *, run->count), *objection = NULL;
    if (needs_no_trial(run, own, count))
        outcomes[own] = json_pack("{s{}}", "faults");
    else if (count)
        patch_trial_run(run, readers, count, files, outcomes);
    for (size_t i = 0; i < count && !objection; i++)
        objection = describe_harm(a, readers[i], outcomes[readers[i]]);
    if (objection)
        json_object_set(a->harmful, edits, objection);
    if (!objection && outcomes[own] &&
        faults_count_failures(json_object_get(outcomes[own], "faults"), name) >=
            faults_count_failures(a->faults[own], name))
        objection = json_text("There is no patch, since the edited file still fails.");
    for (size_t i = 0; i < count; i++) {
        if (!objection) {
            json_decref(a->faults[readers[i]]);
            a->faults[readers[i]] = json_incref(json_object_get(outcomes[readers[i]], "faults"));
        }
        json_decref(outcomes[readers[i]]);
    }
    free((void *)outcomes);
    free(readers);
    return objection;
}

/* Two captures may share a shader, and each have an edit that would undo the other's. */
static bool clashes(const accepted_patches *a, size_t job, const json_t *added, json_t *changed) {
    const json_t *editor = find_any(a->editors, changed);
    bool found = is_capture(a->run, job) && editor && json_integer_value(editor) != (json_int_t)job;
    for (size_t i = 0; i < json_array_size(added); i++)
        for (size_t k = 0; k < json_array_size(a->edits); k++)
            found |= edits_collide(json_array_get(added, i), json_array_get(a->edits, k));
    return found;
}

static bool can_be_written(const edited_files *files, error *err) {
    for (size_t i = 0; i < files->count; i++)
        if (access(files->items[i].path, W_OK))
            return error_in(err, files->items[i].path, "this file is read-only, so it is not fixed");
    return true;
}

/* Accepts the edits, or returns why not. It also sets `err` if that is the fault of a file. */
static json_t *try_edits(accepted_patches *a, size_t job, const char *name, json_t *added, error *err) {
    json_t *changed = files_of(added, job), *all = json_copy(a->edits), *objection = NULL;
    json_array_extend(all, added);
    edited_files files = {0};
    char *key = json_dumps(added, JSON_COMPACT);
    if (json_object_get(a->harmful, key)) /* every user of an include may propose the same edit of it */
        objection = json_incref(json_object_get(a->harmful, key));
    else if (clashes(a, job, added, changed))
        objection = json_text("There is no patch, since another result's patch changes the same text. Apply that, and "
                              "run norma again.");
    else if (!edited_files_create(&files, all, err) || (a->run->opts->fix && !can_be_written(&files, err)))
        objection = json_format("There is no patch, since %s changed while norma ran.", err->file);
    else
        objection = try_on_readers(a, job, name, key, changed, &files);
    if (!objection) {
        json_array_extend(a->edits, added);
        json_object_update(a->editors, changed);
    }
    free(key);
    edited_files_free(&files);
    json_decref(all);
    json_decref(changed);
    return objection;
}

/* Looks for a patch in the input's other files, and gives the result what mending then found. False if that is no
 * patch. */
static bool mend_elsewhere(const finished_batch *run, size_t job, json_t *result) {
    string_list kept = {0};
    EACH (edit, result, "edits")
        if (strcmp(json_get_text(edit, "file"), run->jobs[job].source->path) != 0)
            LIST_ADD(kept, json_get_text(edit, "file"));
    const bool may_help = kept.count && !is_capture(run, job) && json_array_size(results_of(run, job)) == 1;
    json_t *again = may_help ? patch_trial_mend_again(run, job, &kept) : NULL;
    const bool found = json_object_get(again, "edits");
    static const char *const keys[] = {"suspects", "patch", "diff", "edits", "notes"};
    for (size_t i = 0; found && i < COUNT_OF(keys); i++)
        json_object_set(result, keys[i], json_object_get(again, keys[i]));
    for (size_t i = 0; found && i < json_array_size(json_object_get(again, "variants")); i++)
        json_object_set(json_array_get(json_object_get(result, "variants"), i), "causes",
                        json_object_get(json_array_get(json_object_get(again, "variants"), i), "causes"));
    json_decref(again);
    free(kept.items);
    return found;
}

static void settle(accepted_patches *a, size_t job, json_t *result, bool may_look_elsewhere) {
    const char *name = json_get_text(result, "name");
    json_t *added = json_array();
    EACH (edit, result, "edits")
        if (!edits_include(a->edits, edit))
            json_array_append(added, edit);
    const bool is_new = json_array_size(added), is_mended = !faults_count_failures(a->faults[job], name);
    error err = {0};
    json_t *objection = is_new && !is_mended ? try_edits(a, job, name, added, &err) : NULL;
    json_decref(added);
    if (!objection)
        json_array_append(a->mended, result);
    if (is_new && is_mended)
        withdraw(a->run, result, json_text("An earlier result's patch mends this too."));
    else if (objection && !err.kind && may_look_elsewhere && mend_elsewhere(a->run, job, result))
        settle(a, job, result, false);
    else if (objection)
        withdraw(a->run, result, json_incref(objection));
    if (err.kind && a->run->opts->fix)
        make_error(result, &err);
    json_decref(objection);
}

static void apply(const accepted_patches *a) {
    edited_files files;
    error err = {0};
    const sigset_t held = interrupt_hold();
    const bool ok = edited_files_create(&files, a->edits, &err) && edited_files_write(&files, a->run->opts->out, &err);
    interrupt_release(&held);
    edited_files_free(&files);
    for (size_t i = 0; i < json_array_size(a->mended); i++) {
        if (ok)
            json_object_set_new(json_array_get(a->mended, i), "fixed", json_true());
        else
            make_error(json_array_get(a->mended, i), &err);
    }
}

void run_patches_settle(const finished_batch *run) {
    accepted_patches a = {run, json_array(), json_array(), NEW(json_t *, run->count), json_object(), json_object()};
    for (size_t job = 0; job < run->count; job++)
        a.faults[job] = faults_of_answer(run->answers[job]);
    for (size_t job = 0; job < run->count; job++) {
        EACH (result, run->answers[job], "results") {
            if (json_object_get(result, "edits"))
                settle(&a, job, result, true);
            json_object_del(result, "edits");
        }
    }
    if (run->opts->fix)
        apply(&a);
    for (size_t job = 0; job < run->count; job++)
        json_decref(a.faults[job]);
    free((void *)a.faults);
    json_decref(a.edits);
    json_decref(a.mended);
    json_decref(a.harmful);
    json_decref(a.editors);
}
