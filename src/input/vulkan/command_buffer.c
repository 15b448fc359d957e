#include "input/vulkan/command_buffer.h"

#include <pthread.h>
#include <stdlib.h>

#include "input/vulkan/submissions.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST(layer_command_buffer *) all;

layer_command_buffer *command_buffer_of(VkCommandBuffer handle) {
    return objects_find(VK_OBJECT_TYPE_COMMAND_BUFFER, handle);
}

static recorded_pass *new_pass(layer_command_buffer *commands) {
    commands->open_pass = ARENA_NEW(&commands->pool, recorded_pass, 1);
    LIST_ADD(commands->own_passes, commands->open_pass);
    return commands->open_pass;
}

recorded_pass *command_buffer_start_pass(layer_command_buffer *commands) {
    LIST_ADD(commands->passes, new_pass(commands));
    return commands->open_pass;
}

/* The most particular name that the program has given: the mesh's, the pass's, or the pipeline's. */
static const char *present_label(const layer_command_buffer *commands) {
    const command_state *state = &commands->state;
    const char *mesh =
        state->vertices->buffer ? objects_name(VK_OBJECT_TYPE_BUFFER, state->vertices->buffer->handle) : "";
    if (*mesh)
        return mesh;
    if (commands->labels.count)
        return commands->labels.items[commands->labels.count - 1];
    return state->pipeline ? objects_name(VK_OBJECT_TYPE_PIPELINE, state->pipeline->handle) : "";
}

recorded_draw *command_buffer_add_draw(layer_command_buffer *commands) {
    recorded_draw *added = ARENA_NEW(&commands->pool, recorded_draw, 1);
    added->label = present_label(commands);
    recorded_pass *pass = commands->open_pass ? commands->open_pass : command_buffer_start_pass(commands);
    LIST_ADD(pass->draws, added);
    return added;
}

static void drop_recording(layer_command_buffer *commands) {
    submissions_store_up_to(commands->submission);
    for (size_t i = 0; i < commands->own_passes.count; i++) {
        recorded_pass *pass = commands->own_passes.items[i];
        free(pass->attachments.items);
        free(pass->draws.items);
        free(pass->buffers.items);
        free(pass->images.items);
    }
    descriptor_set_free(&commands->pushed);
    free(commands->labels.items);
    free(commands->own_passes.items);
    free(commands->passes.items);
    free(commands->executed.items);
    staging_free(&commands->memory, commands->device);
    arena_free(&commands->pool);
    *commands = (layer_command_buffer){.handle = commands->handle,
                                       .pool_handle = commands->pool_handle,
                                       .device = commands->device,
                                       .is_secondary = commands->is_secondary};
}

static VkResult allocate(VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *made) {
    const VkResult result = NEXT(device, AllocateCommandBuffers)(device, info, made);
    pthread_mutex_lock(&lock);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        layer_command_buffer *commands = command_buffer_of(made[i]);
        if (!commands) {
            commands = objects_add(VK_OBJECT_TYPE_COMMAND_BUFFER, made[i], sizeof *commands);
            LIST_ADD(all, commands);
        }
        *commands = (layer_command_buffer){.handle = made[i],
                                           .pool_handle = info->commandPool,
                                           .device = device,
                                           .is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY};
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static VkResult begin(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info) {
    layer_command_buffer *commands = command_buffer_of(handle);
    drop_recording(commands);
    if (commands->is_secondary && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
        new_pass(commands);
    return NEXT(handle, BeginCommandBuffer)(handle, info);
}

static void execute(VkCommandBuffer handle, uint32_t count, const VkCommandBuffer *secondaries) {
    layer_command_buffer *commands = command_buffer_of(handle);
    for (uint32_t i = 0; i < count; i++) {
        layer_command_buffer *inner = command_buffer_of(secondaries[i]);
        LIST_ADD(commands->executed, inner);
        for (size_t k = 0; k < inner->passes.count; k++)
            LIST_ADD(commands->passes, inner->passes.items[k]);
        const bool continues_pass = commands->open_pass && inner->open_pass && !inner->passes.count;
        for (size_t k = 0; continues_pass && k < inner->open_pass->draws.count; k++)
            LIST_ADD(commands->open_pass->draws, inner->open_pass->draws.items[k]);
    }
    NEXT(handle, CmdExecuteCommands)(handle, count, secondaries);
}

static void free_buffers(VkDevice device, VkCommandPool pool, uint32_t count, const VkCommandBuffer *handles) {
    for (uint32_t i = 0; i < count; i++)
        if (handles[i])
            drop_recording(command_buffer_of(handles[i]));
    NEXT(device, FreeCommandBuffers)(device, pool, count, handles);
}

/* Those of one pool, or with a null handle those of all the device's. */
static void drop_recordings(VkDevice device, VkCommandPool pool) {
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i]->device == device && (!pool || all.items[i]->pool_handle == pool))
            drop_recording(all.items[i]);
    pthread_mutex_unlock(&lock);
}

static void destroy_pool(VkDevice device, VkCommandPool pool, const VkAllocationCallbacks *allocator) {
    if (pool)
        drop_recordings(device, pool);
    NEXT(device, DestroyCommandPool)(device, pool, allocator);
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator) {
    if (!device)
        return;
    submissions_finish();
    drop_recordings(device, VK_NULL_HANDLE);
    NEXT(device, DestroyDevice)(device, allocator);
}

const hook command_buffer_hooks[] = {{"vkAllocateCommandBuffers", allocate},
                                     {"vkBeginCommandBuffer", begin},
                                     {"vkCmdExecuteCommands", execute},
                                     {"vkFreeCommandBuffers", free_buffers},
                                     {"vkDestroyCommandPool", destroy_pool},
                                     {"vkDestroyDevice", destroy_device},
                                     {0}};
