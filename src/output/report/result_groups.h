/* Results in the order in which people want to read them. Draws of one input that share a material and a fault have one
 * thing wrong with them, so they are told of once. */
#pragma once

#include "output/report/outcome.h"

typedef struct {
    outcome verdict;
    const json_t *leader; /* the first, which is the one to have been given a patch and pictures */
    LIST(const json_t *) others;
} result_group;

typedef LIST(result_group) result_groups;

/* A draw that passes is in a group with all others of its input that do. */
result_groups result_groups_of(const json_t *report);
void result_groups_free(result_groups *groups);

/* The leader is at 0, and the others follow. */
const json_t *result_group_member(const result_group *group, size_t index);

/* "38 more with this material and fault, up to 41°: sea/a, sea/b, sea/c…"; "" if it has no others. */
const char *result_group_others(arena *pool, const result_group *group);

/* Whether it is of so many draws that pass that only their number is given. */
bool result_group_is_counted(const result_group *group);

/* For such a group: "50 meshes, max 0.01°, resolution up to 5.5°", and their commonest notes. free(list.items). */
const char *result_group_count(arena *pool, const result_group *group);
remark_list result_group_notes(arena *pool, const result_group *group);
