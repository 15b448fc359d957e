#include "input/capture/saved_capture.h"

#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>

#include "base/digest.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/text.h"
#include "input/capture/recorder_request.h"

/* The manifest's own checksum is that of its text with this in the checksum's place. */
#define BLANK_CHECKSUM "0000000000000000"
#define CHECKSUM_KEY "\"checksum\": \""

static const size_t manifest_layout = JSON_INDENT(2) | JSON_SORT_KEYS;

bool saved_capture_write_manifest(const char *folder, json_t *manifest, error *err) {
    arena pool = {0};
    json_t *digests = json_object();
    EACH (number, manifest, "frames") {
        const char *file = arena_format(&pool, "frame-%.0f.json", json_number_value(number));
        json_object_set_new(digests, file, json_string(file_digest(arena_format(&pool, "%s/%s", folder, file)).hex));
    }
    json_object_update_new(
        manifest, json_pack("{si so ss}", "format", CAPTURE_FORMAT, "digests", digests, "checksum", BLANK_CHECKSUM));
    char *written = json_dumps(manifest, manifest_layout);
    const digest checksum = digest_of(written, strlen(written));
    memcpy(strstr(written, CHECKSUM_KEY) + strlen(CHECKSUM_KEY), checksum.hex, sizeof checksum.hex - 1);
    const bool ok = file_write(arena_format(&pool, "%s/capture.json", folder), written, strlen(written), err);
    free(written);
    arena_free(&pool);
    return ok;
}

/* It changes `written`. A manifest with no checksum must at least be laid out as a recorder lays it out. */
static bool is_unchanged_manifest(char *written, const json_t *manifest) {
    char *key = strstr(written, CHECKSUM_KEY);
    const char *checksum = json_get_text(manifest, "checksum");
    if (key && strlen(key) > strlen(CHECKSUM_KEY BLANK_CHECKSUM)) {
        memset(key + strlen(CHECKSUM_KEY), '0', strlen(BLANK_CHECKSUM));
        return !strcmp(digest_of(written, strlen(written)).hex, checksum);
    }
    char *again = json_dumps(manifest, manifest_layout);
    const bool is_same = again && !*checksum && json_object_get(manifest, "name") && !strcmp(again, written);
    free(again);
    return is_same;
}

static bool lists_frame(const json_t *manifest, const char *file) {
    EACH (number, manifest, "frames")
        if (json_number_value(number) == strtod(file + strlen("frame-"), NULL))
            return true;
    return false;
}

/* `file` is its path from the capture's folder. */
static bool is_recorders(const FTSENT *entry, const char *file, const json_t *manifest) {
    if (entry->fts_info != FTS_F)
        return (entry->fts_info == FTS_D || entry->fts_info == FTS_DP) && (!*file || !strcmp(file, "data"));
    if (!manifest || !strcmp(file, "capture.json"))
        return manifest;
    if (string_starts_with(file, "data/"))
        return !strcmp(entry->fts_name, file_digest(entry->fts_path).hex);
    const json_t *digests = json_object_get(manifest, "digests");
    return !fnmatch("frame-+([0-9]).json", file, FNM_EXTMATCH) && lists_frame(manifest, file) &&
           (!digests || !strcmp(json_get_text(digests, file), file_digest(entry->fts_path).hex));
}

/* NULL if there is none, or it has been changed. */
static json_t *read_unchanged_manifest(const char *folder) {
    char *path = string_format("%s/capture.json", folder);
    char *written = file_read(path, LIMIT_SCENE_BYTES, (location){0}, NULL, &(error){0});
    json_t *manifest = written ? json_loads(written, 0, NULL) : NULL;
    if (manifest && !is_unchanged_manifest(written, manifest)) {
        json_decref(manifest);
        manifest = NULL;
    }
    free(written);
    free(path);
    return manifest;
}

bool saved_capture_may_replace(const char *folder, error *err) {
    if (!file_exists(folder))
        return true;
    json_t *manifest = read_unchanged_manifest(folder);
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    bool ok = true;
    for (const FTSENT *entry; ok && walk && (entry = fts_read(walk));) {
        const char *below = entry->fts_path + strlen(folder);
        if (!is_recorders(entry, below + strspn(below, "/"), manifest))
            ok = error_in(err, "--save",
                          "'%s' holds something other than a capture as norma wrote it%s%s; name a new folder", folder,
                          manifest ? ": " : "", manifest ? entry->fts_path : "");
    }
    if (walk)
        fts_close(walk);
    json_decref(manifest);
    return ok;
}
