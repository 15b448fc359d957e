/* A submission is not waited for at once, since it may itself wait for something that the program has yet to do. It is
 * stored when its frame ends, or before one of its command buffers is used again.
 *
 * With a window, frames end as they are presented. With none, a frame ends when a submission starts afresh on an image
 * that the frame has drawn on. */
#include "input/vulkan/submissions.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "input/preload/frames.h"
#include "input/vulkan/command_buffer.h"
#include "input/vulkan/write_pass.h"

/* For a program with no window that never starts afresh on an image. */
enum { MOST_SUBMISSIONS_IN_FRAME = 16 };

typedef LIST(layer_command_buffer *) command_buffers;

typedef struct {
    VkDevice device;
    VkFence fence;
    LIST(submitted_pass) passes;
} submission;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Those of wanted frames. Their numbers count from 1. */
static LIST(submission) recorded;
static size_t stored_count;

static bool has_window;
static pid_t submitter;
static struct {
    size_t submissions; /* that draw */
    LIST(const layer_image *) targets;
} frame;

static void store_up_to(size_t number) {
    for (; stored_count < number; stored_count++) {
        submission *next = &recorded.items[stored_count];
        NEXT(next->device, WaitForFences)(next->device, 1, &next->fence, VK_TRUE, UINT64_MAX);
        NEXT(next->device, DestroyFence)(next->device, next->fence, NULL);
        for (size_t i = 0; i < next->passes.count; i++) {
            write_pass(&next->passes.items[i], has_window);
            free(next->passes.items[i].has_changed);
        }
        free(next->passes.items);
    }
}

void submissions_store_up_to(size_t number) {
    if (!number)
        return;
    pthread_mutex_lock(&lock);
    store_up_to(number);
    pthread_mutex_unlock(&lock);
}

static void present(VkSwapchainKHR swapchain) {
    store_up_to(recorded.count);
    frame.submissions = frame.targets.count = 0;
    frames_present((uintptr_t)swapchain);
}

void submissions_finish(void) {
    if (submitter != getpid())
        return;
    pthread_mutex_lock(&lock);
    store_up_to(recorded.count);
    if (!has_window && frame.submissions)
        present(VK_NULL_HANDLE);
    pthread_mutex_unlock(&lock);
}

static bool starts_afresh(const recorded_pass *pass) {
    for (size_t i = 0; pass->target.view && !pass->target.loads && i < frame.targets.count; i++)
        if (frame.targets.items[i] == pass->target.view->image)
            return true;
    return false;
}

/* Descriptors may be updated after they are bound. To free(). */
static bool *find_changed_draws(const recorded_pass *pass) {
    bool *has_changed = NEW(bool, pass->draws.count);
    for (size_t i = 0; i < pass->draws.count; i++) {
        const recorded_draw *draw = pass->draws.items[i];
        for (const bound_descriptors *bound = draw->bound; bound < draw->bound + draw->bound_count; bound++)
            for (uint32_t k = 0; bound->live && k < bound->count; k++)
                has_changed[i] |= !descriptors_equal(&bound->live[k], &bound->elements[k]);
    }
    return has_changed;
}

/* Before the submission. Returns whether it draws in a frame that is wanted. */
static bool place_in_frame(const command_buffers *buffers, submission *next) {
    bool is_new_frame = frame.submissions >= MOST_SUBMISSIONS_IN_FRAME;
    for (size_t i = 0; i < buffers->count; i++) {
        const layer_command_buffer *commands = buffers->items[i];
        store_up_to(commands->submission);
        for (size_t k = 0; k < commands->passes.count; k++) {
            recorded_pass *pass = commands->passes.items[k];
            is_new_frame |= starts_afresh(pass);
            if (pass->draws.count)
                LIST_ADD(next->passes, (submitted_pass){pass, NULL});
        }
    }
    if (!next->passes.count)
        return false;
    if (is_new_frame && !has_window)
        present(VK_NULL_HANDLE);
    frame.submissions++;
    for (size_t i = 0; i < next->passes.count; i++)
        if (next->passes.items[i].pass->target.view)
            LIST_ADD(frame.targets, next->passes.items[i].pass->target.view->image);
    /* It then runs before the driver's own handlers. */
    if (!submitter)
        atexit(submissions_finish);
    submitter = getpid();
    return frames_note_submission();
}

/* After the submission. An empty one's fence waits for all before it. */
static void keep(VkQueue queue, const command_buffers *buffers, submission next) {
    next.device = device_of(queue)->handle;
    NEXT(queue, CreateFence)
    (next.device, &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, NULL, &next.fence);
    NEXT(queue, QueueSubmit)(queue, 0, NULL, next.fence);
    LIST_ADD(recorded, next);
    for (size_t i = 0; i < buffers->count; i++) {
        buffers->items[i]->submission = recorded.count;
        for (size_t k = 0; k < buffers->items[i]->executed.count; k++)
            buffers->items[i]->executed.items[k]->submission = recorded.count;
    }
}

/* It takes over `buffers`. One of `batches` and `batches_2` is NULL. */
static VkResult submit_either(VkQueue queue, command_buffers buffers, uint32_t count, const VkSubmitInfo *batches,
                              const VkSubmitInfo2 *batches_2, VkFence fence) {
    submission next = {0};
    pthread_mutex_lock(&lock);
    const bool is_wanted = place_in_frame(&buffers, &next);
    for (size_t i = 0; is_wanted && i < next.passes.count; i++)
        next.passes.items[i].has_changed = find_changed_draws(next.passes.items[i].pass);
    const VkResult result = batches_2 ? NEXT(queue, QueueSubmit2)(queue, count, batches_2, fence)
                                      : NEXT(queue, QueueSubmit)(queue, count, batches, fence);
    if (is_wanted && result == VK_SUCCESS)
        keep(queue, &buffers, next);
    else
        free(next.passes.items);
    pthread_mutex_unlock(&lock);
    free(buffers.items);
    return result;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence) {
    command_buffers buffers = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < batches[i].commandBufferCount; k++)
            LIST_ADD(buffers, command_buffer_of(batches[i].pCommandBuffers[k]));
    return submit_either(queue, buffers, count, batches, NULL, fence);
}

static VkResult submit_2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence) {
    command_buffers buffers = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < batches[i].commandBufferInfoCount; k++)
            LIST_ADD(buffers, command_buffer_of(batches[i].pCommandBufferInfos[k].commandBuffer));
    return submit_either(queue, buffers, count, NULL, batches, fence);
}

static VkResult create_swapchain(VkDevice device, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *made) {
    VkSwapchainCreateInfoKHR changed = *info;
    changed.imageUsage = image_usage_with_copy(info->imageUsage);
    const VkResult result = NEXT(device, CreateSwapchainKHR)(device, &changed, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    resources_add_window_images(device, *made, &changed);
    pthread_mutex_lock(&lock);
    has_window = true;
    pthread_mutex_unlock(&lock);
    frames_note_swapchain((uintptr_t)*made, (uintptr_t)info->oldSwapchain);
    return result;
}

static VkResult queue_present(VkQueue queue, const VkPresentInfoKHR *info) {
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; i < info->swapchainCount; i++)
        present(info->pSwapchains[i]);
    pthread_mutex_unlock(&lock);
    return NEXT(queue, QueuePresentKHR)(queue, info);
}

const hook submission_hooks[] = {{"vkQueueSubmit", submit},
                                 {"vkQueueSubmit2", submit_2},
                                 {"vkCreateSwapchain", create_swapchain},
                                 {"vkQueuePresent", queue_present},
                                 {0}};
