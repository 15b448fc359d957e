#include "output/report/shard.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/string_map.h"
#include "output/report/report.h"
#include "output/report/required.h"

size_t shard_size(shard part, size_t input_count) { return (input_count + part.count - part.index) / part.count; }

size_t shard_input(shard part, size_t job) { return job * part.count + part.index - 1; }

/* A report's lists, each with the key under which a shard says how many entries each of its inputs gave. That key is
 * left out when they all gave the usual number. */
static const struct {
    const char *name, *sizes;
    size_t usual;
} lists[] = {{"results", "result_counts", 1}, {"skipped", "skipped_counts", 0}, {"excluded", "excluded_counts", 0}};

static void describe_sizes(json_t *description, size_t list, json_t *const *answers, size_t count) {
    json_t *sizes = json_array();
    for (size_t job = 0; job < count; job++) {
        size_t size = json_array_size(json_object_get(answers[job], lists[list].name));
        json_array_append_new(sizes, json_integer((json_int_t)size));
        if (size != lists[list].usual)
            json_object_set(description, lists[list].sizes, sizes);
    }
    json_decref(sizes);
}

void shard_count_entries(json_t *description, json_t *const *answers, size_t count) {
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        describe_sizes(description, list, answers, count);
}

json_t *shard_describe(shard part, const string_list *names) {
    uint64_t digest = HASH_START;
    for (size_t i = 0; i < names->count; i++)
        digest = hash_add(digest, names->items[i], strlen(names->items[i]) + 1);
    return json_pack("{sI sI sI so}", "index", (json_int_t)part.index, "count", (json_int_t)part.count, "inputs",
                     (json_int_t)names->count, "digest", json_format("%016" PRIx64, digest));
}

/* 0 for anything but a plausible count. */
static size_t count_in(const json_t *number) {
    json_int_t value = json_integer_value(number);
    return value > 0 && value < 1 << 24 ? (size_t)value : 0;
}

static size_t shard_field(const json_t *report, const char *key) {
    return count_in(json_object_get(json_object_get(report, "shard"), key));
}

static size_t entries_of_job(const json_t *report, size_t list, size_t job) {
    const json_t *sizes = json_object_get(json_object_get(report, "shard"), lists[list].sizes);
    return sizes ? count_in(json_array_get(sizes, job)) : lists[list].usual;
}

static bool holds_its_jobs(const json_t *report, size_t jobs) {
    bool ok = true;
    for (size_t list = 0; ok && list < COUNT_OF(lists); list++) {
        size_t total = 0;
        for (size_t job = 0; job < jobs; job++)
            total += entries_of_job(report, list, job);
        ok = total == json_array_size(json_object_get(report, lists[list].name));
    }
    return ok;
}

static const char *digest_of(const json_t *report) { return json_get_text(json_object_get(report, "shard"), "digest"); }

static bool check_belongs(const json_t *report, const char *folder, const json_t *first, const char *first_folder,
                          error *err) {
    if (json_object_get(report, "sweep"))
        return error_in(err, folder, "this is a sweep, which cannot be merged; leave it out");
    if (!json_object_get(report, "shard") != !json_object_get(first, "shard"))
        return error_in(err, folder, "of this and '%s', only one was made with --shard; leave the other out",
                        first_folder);
    if (strcmp(json_get_text(report, "command"), json_get_text(first, "command")) != 0 ||
        json_is_true(json_object_get(report, "strict")) != json_is_true(json_object_get(first, "strict")))
        return error_in(err, folder, "this and '%s' come from different commands; merge them apart", first_folder);
    if (shard_field(report, "count") != shard_field(first, "count"))
        return error_in(err, folder, "this is one of %zu shards, but '%s' is one of %zu; give every shard the same N",
                        shard_field(report, "count"), first_folder, shard_field(first, "count"));
    if (shard_field(report, "inputs") != shard_field(first, "inputs") ||
        strcmp(digest_of(report), digest_of(first)) != 0)
        return error_in(err, folder,
                        "this and '%s' were given different inputs, or an input changed between them; run every shard "
                        "on the same ones",
                        first_folder);
    return true;
}

/* Sets `order[k]` to one more than the position of shard k + 1 among the reports. */
static bool order_shards(const json_t *reports, const char *const *folders, size_t *order, size_t count, error *err) {
    for (size_t i = 0; i < json_array_size(reports); i++) {
        const json_t *report = json_array_get(reports, i);
        shard part = {shard_field(report, "index"), count};
        size_t inputs = shard_field(report, "inputs");
        if (!part.index || part.index > count || !inputs || !holds_its_jobs(report, shard_size(part, inputs)))
            return error_in(err, folders[i], "its report does not hold the shard that it claims to; run it again");
        if (order[part.index - 1])
            return error_in(err, folders[i], "shard %zu/%zu is repeated: '%s' is that shard too; give each once",
                            part.index, count, folders[order[part.index - 1] - 1]);
        order[part.index - 1] = i + 1;
    }
    for (size_t k = 0; k < count; k++)
        if (!order[k])
            return error_set(err, ERR_INPUT, "shard %zu/%zu is missing (%zu given); give the folders of all %zu", k + 1,
                             count, json_array_size(reports), count);
    return true;
}

static bool interleave(json_t *joined, const json_t *reports, const char *const *folders, error *err) {
    const json_t *first = json_array_get(reports, 0);
    size_t count = shard_field(first, "count"), *order = NEW(size_t, count);
    bool ok = order_shards(reports, folders, order, count, err);
    for (size_t list = 0; ok && count && list < COUNT_OF(lists); list++) {
        size_t *taken = NEW(size_t, count);
        for (size_t i = 0; i < shard_field(first, "inputs"); i++) {
            const json_t *report = json_array_get(reports, order[i % count] - 1);
            for (size_t left = entries_of_job(report, list, i / count); left; left--)
                json_array_append(json_object_get(joined, lists[list].name),
                                  json_array_get(json_object_get(report, lists[list].name), taken[i % count]++));
        }
        free(taken);
    }
    free(order);
    return ok;
}

static bool concatenate(json_t *joined, const json_t *reports, const char *const *folders, error *err) {
    json_t *seen = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(reports); i++) {
        EACH (result, json_array_get(reports, i), "results") {
            const char *name = json_get_text(result, "name");
            if (ok && json_object_get(seen, name))
                ok = error_in(err, folders[i], "the result '%s' is repeated: '%s' has it too; give each once", name,
                              json_get_text(seen, name));
            json_object_set_new(seen, name, json_text(folders[i]));
        }
        for (size_t list = 0; list < COUNT_OF(lists); list++)
            json_array_extend(json_object_get(joined, lists[list].name),
                              json_object_get(json_array_get(reports, i), lists[list].name));
    }
    json_decref(seen);
    return ok;
}

/* The distinct items of the reports' lists `key`, or of those in each report's `section` if that is not NULL. */
static json_t *union_of(const json_t *reports, const char *section, const char *key) {
    json_t *all = json_array();
    string_map seen = {0};
    for (size_t i = 0; i < json_array_size(reports); i++) {
        const json_t *report = json_array_get(reports, i);
        EACH (item, section ? json_object_get(report, section) : report, key) {
            char *written = json_dumps(item, JSON_ENCODE_ANY);
            if (string_map_count_up(&seen, written) == 1)
                json_array_append(all, item);
            free(written);
        }
    }
    string_map_free(&seen);
    return all;
}

/* NULL if the first report has none. Every shard finds the entries of deleted inputs gone. */
static json_t *merge_baselines(const json_t *reports) {
    static const char *const counts[] = {"known", "new"};
    json_t *merged = json_copy(json_object_get(json_array_get(reports, 0), "baseline"));
    for (size_t k = 0; merged && k < COUNT_OF(counts); k++) {
        size_t sum = 0;
        for (size_t i = 0; i < json_array_size(reports); i++)
            sum += count_in(json_object_get(json_object_get(json_array_get(reports, i), "baseline"), counts[k]));
        json_object_set_new(merged, counts[k], json_integer((json_int_t)sum));
    }
    json_object_set_new(merged, "gone", union_of(reports, "baseline", "gone"));
    return merged;
}

json_t *shard_merge(const json_t *reports, const char *const *folders, error *err) {
    const json_t *first = json_array_get(reports, 0);
    json_t *gl = NULL;
    for (size_t i = 0; i < json_array_size(reports); i++) {
        const json_t *report = json_array_get(reports, i);
        if (!check_belongs(report, folders[i], first, folders[0], err))
            return NULL;
        if (!gl)
            gl = json_object_get(report, "gl");
    }
    json_t *joined = json_pack("{s[] s[] s[]}", "results", "skipped", "excluded");
    if (!(json_object_get(first, "shard") ? interleave : concatenate)(joined, reports, folders, err)) {
        json_decref(joined);
        return NULL;
    }
    json_t *merged = report_create(json_get_text(first, "command"), json_incref(gl),
                                   json_incref(json_object_get(joined, "results")), NULL);
    for (size_t list = 1; list < COUNT_OF(lists); list++)
        report_set_list(merged, lists[list].name, json_incref(json_object_get(joined, lists[list].name)));
    report_update_status(merged);
    json_decref(joined);
    if (json_object_get(first, "shard")) {
        report_set_list(merged, "required", union_of(reports, NULL, "required"));
        required_check(merged);
    }
    if (json_is_true(json_object_get(first, "strict")))
        json_object_set_new(merged, "strict", json_true());
    json_object_set_new(merged, "baseline", merge_baselines(reports));
    return merged;
}
