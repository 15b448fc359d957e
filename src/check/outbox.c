#include "check/outbox.h"

#include <stdlib.h>

static bool write_file(const outgoing_file *file, error *err) {
    if (file->angles)
        return measured_angles_write(file->angles, file->path, err);
    if (file->shape)
        return measured_surface_write(file->shape, file->path, err);
    return (file->picture->type == IMAGE_F32 ? image_write_exr : image_write_png)(file->picture, file->path, err);
}

static void write_files(void *context, size_t begin, size_t end) {
    for (outgoing_file *file = (outgoing_file *)context + begin; file < (outgoing_file *)context + end; file++) {
        error problem;
        if (!write_file(file, &problem))
            file->problem = memcpy(NEW(error, 1), &problem, sizeof problem);
        image_destroy(file->picture);
        measured_angles_destroy(file->angles);
        measured_surface_destroy(file->shape);
        free(file->path);
    }
}

static void write_all(void *context) {
    outbox *box = context;
    parallel_for(box->writing.count, 1, write_files, box->writing.items);
    for (size_t i = 0; i < box->writing.count; i++) {
        error *problem = box->writing.items[i].problem;
        if (problem && !box->first_problem.kind)
            box->first_problem = *problem;
        free(problem);
    }
    box->writing.count = 0;
}

void outbox_add(outbox *box, outgoing_file file) { LIST_ADD(box->waiting, file); }

bool outbox_send(outbox *box, error *err) {
    task_wait(&box->writer);
    bool ok = !box->first_problem.kind;
    if (!ok)
        *err = box->first_problem;
    for (size_t i = 0; i < box->waiting.count; i++)
        LIST_ADD(box->writing, box->waiting.items[i]);
    box->waiting.count = 0;
    if (box->writing.count)
        task_start(&box->writer, write_all, box);
    return ok;
}

bool outbox_close(outbox *box, error *err) {
    /* The second sends nothing, but waits for the first. */
    outbox_send(box, err);
    bool ok = outbox_send(box, err);
    free(box->waiting.items);
    free(box->writing.items);
    return ok;
}
