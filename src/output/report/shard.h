/* Dealing inputs out to shards, and putting the shards' reports back together. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

/* Shard `index`, from 1, takes every `count`th input: neighbours tend to cost alike, so the shards do too. */
typedef struct {
    size_t index, count;
} shard;

size_t shard_size(shard part, size_t input_count);

/* Which of all the inputs is the shard's `job`th. Both count from 0. */
size_t shard_input(shard part, size_t job);

/* The report's `shard` object. `names` identify all the inputs. */
json_t *shard_describe(shard part, const string_list *names);

/* Adds to it how many entries each of the shard's inputs gave. `answers` are their {results, skipped, excluded}. */
void shard_count_entries(json_t *description, json_t *const *answers, size_t count);

/* The report that one run would have written, from an array of at least one report that report_parse accepts;
 * `folders` name them in messages. A shard that is missing, repeated or from another run is an error. Reports of runs
 * that were not sharded are joined in the order given, if no two results have one name. */
json_t *shard_merge(const json_t *reports, const char *const *folders, error *err);
