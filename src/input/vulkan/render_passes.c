#include "input/vulkan/render_passes.h"

#include "input/vulkan/command_buffer.h"
#include "input/vulkan/copies.h"
#include "input/vulkan/formats.h"

typedef struct {
    LIST(subpass_layout) subpasses;
    uint32_t target; /* the attachment that shows the result, or VK_ATTACHMENT_UNUSED */
    VkImageLayout final_layout;
    bool loads;
} layer_render_pass;

typedef LIST(VkImageView) layer_framebuffer;

subpass_layout subpass_of_pipeline(const VkGraphicsPipelineCreateInfo *info) {
    const layer_render_pass *pass = objects_find(VK_OBJECT_TYPE_RENDER_PASS, info->renderPass);
    if (pass)
        return pass->subpasses.items[info->subpass];
    const VkPipelineRenderingCreateInfo *formats =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    subpass_layout layout = {.has_views = formats && formats->viewMask};
    for (uint32_t i = 0; formats && i < formats->colorAttachmentCount; i++) {
        layout.has_color |= formats->pColorAttachmentFormats[i] != VK_FORMAT_UNDEFINED;
        layout.unsigned_targets |= (uint32_t)format_is_unsigned(formats->pColorAttachmentFormats[i]) << i;
    }
    return layout;
}

/* The two forms of vkCreateRenderPass have the same members, in structures of different types. */
#define DESCRIBE_RENDER_PASS(pass, info)                                                                               \
    (pass)->target = VK_ATTACHMENT_UNUSED;                                                                             \
    for (uint32_t i = 0; i < (info)->subpassCount; i++) {                                                              \
        const __typeof__(*(info)->pSubpasses) *subpass = &(info)->pSubpasses[i];                                       \
        LIST_ADD((pass)->subpasses, (subpass_layout){0});                                                              \
        for (uint32_t k = subpass->colorAttachmentCount; k--;) {                                                       \
            const uint32_t color = subpass->pColorAttachments[k].attachment;                                           \
            if (color == VK_ATTACHMENT_UNUSED)                                                                         \
                continue;                                                                                              \
            const bool is_resolved =                                                                                   \
                subpass->pResolveAttachments && subpass->pResolveAttachments[k].attachment != VK_ATTACHMENT_UNUSED;    \
            (pass)->subpasses.items[i].has_color = true;                                                               \
            (pass)->subpasses.items[i].unsigned_targets |=                                                             \
                (uint32_t)format_is_unsigned((info)->pAttachments[color].format) << k;                                 \
            (pass)->target = is_resolved ? subpass->pResolveAttachments[k].attachment : color;                         \
            (pass)->final_layout = (info)->pAttachments[(pass)->target].finalLayout;                                   \
            (pass)->loads = (info)->pAttachments[color].loadOp == VK_ATTACHMENT_LOAD_OP_LOAD;                          \
        }                                                                                                              \
    }

static VkResult create_render_pass(VkDevice device, const VkRenderPassCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    const VkResult result = NEXT(device, CreateRenderPass)(device, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    layer_render_pass *pass = objects_add(VK_OBJECT_TYPE_RENDER_PASS, *made, sizeof *pass);
    DESCRIBE_RENDER_PASS(pass, info)
    const VkRenderPassMultiviewCreateInfo *views =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    for (uint32_t i = 0; views && i < views->subpassCount; i++)
        pass->subpasses.items[i].has_views = views->pViewMasks[i];
    return result;
}

static VkResult create_render_pass_2(VkDevice device, const VkRenderPassCreateInfo2 *info,
                                     const VkAllocationCallbacks *allocator, VkRenderPass *made) {
    const VkResult result = NEXT(device, CreateRenderPass2)(device, info, allocator, made);
    if (result != VK_SUCCESS)
        return result;
    layer_render_pass *pass = objects_add(VK_OBJECT_TYPE_RENDER_PASS, *made, sizeof *pass);
    DESCRIBE_RENDER_PASS(pass, info)
    for (uint32_t i = 0; i < info->subpassCount; i++)
        pass->subpasses.items[i].has_views = info->pSubpasses[i].viewMask;
    return result;
}

/* A framebuffer with no images states their usage, which the layer has added to. */
static const void *with_added_usage(const void *chain, arena *pool) {
    if (!chain || chain != chain_find(chain, VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO))
        return chain;
    VkFramebufferAttachmentsCreateInfo *changed = ARENA_NEW(pool, VkFramebufferAttachmentsCreateInfo, 1);
    *changed = *(const VkFramebufferAttachmentsCreateInfo *)chain;
    VkFramebufferAttachmentImageInfo *images =
        ARENA_NEW(pool, VkFramebufferAttachmentImageInfo, changed->attachmentImageInfoCount);
    for (uint32_t i = 0; i < changed->attachmentImageInfoCount; i++) {
        images[i] = changed->pAttachmentImageInfos[i];
        images[i].usage = image_usage_with_copy(images[i].usage);
    }
    changed->pAttachmentImageInfos = images;
    return changed;
}

static VkResult create_framebuffer(VkDevice device, const VkFramebufferCreateInfo *info,
                                   const VkAllocationCallbacks *allocator, VkFramebuffer *made) {
    arena pool = {0};
    VkFramebufferCreateInfo changed = *info;
    changed.pNext = with_added_usage(info->pNext, &pool);
    const VkResult result = NEXT(device, CreateFramebuffer)(device, &changed, allocator, made);
    arena_free(&pool);
    if (result != VK_SUCCESS)
        return result;
    layer_framebuffer *views = objects_add(VK_OBJECT_TYPE_FRAMEBUFFER, *made, sizeof *views);
    for (uint32_t i = 0; !(info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT) && i < info->attachmentCount; i++)
        LIST_ADD(*views, info->pAttachments[i]);
    return result;
}

static const layer_view *add_attachment(recorded_pass *pass, VkImageView handle) {
    const layer_view *view = objects_find(VK_OBJECT_TYPE_IMAGE_VIEW, handle);
    if (!view || !view->image)
        return NULL;
    LIST_ADD(pass->attachments, view->image);
    return view;
}

static void note_start(VkCommandBuffer handle, const VkRenderPassBeginInfo *info) {
    recorded_pass *pass = command_buffer_start_pass(command_buffer_of(handle));
    const layer_render_pass *known = objects_find(VK_OBJECT_TYPE_RENDER_PASS, info->renderPass);
    const layer_framebuffer *own = objects_find(VK_OBJECT_TYPE_FRAMEBUFFER, info->framebuffer);
    const VkRenderPassAttachmentBeginInfo *given =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const size_t count = own->count || !given ? own->count : given->attachmentCount;
    for (size_t i = 0; i < count; i++) {
        const layer_view *view = add_attachment(pass, own->count ? own->items[i] : given->pAttachments[i]);
        if (i == known->target)
            pass->target = (pass_target){view, known->final_layout, known->loads};
    }
}

static void note_rendering(layer_command_buffer *commands, const VkRenderingInfo *info) {
    recorded_pass *pass = commands->open_pass ? commands->open_pass : command_buffer_start_pass(commands);
    pass->is_suspended = info->flags & VK_RENDERING_SUSPENDING_BIT;
    if (info->pDepthAttachment)
        add_attachment(pass, info->pDepthAttachment->imageView);
    for (uint32_t i = info->colorAttachmentCount; i--;) {
        const VkRenderingAttachmentInfo *color = &info->pColorAttachments[i];
        const bool loads = color->loadOp == VK_ATTACHMENT_LOAD_OP_LOAD;
        const layer_view *view = add_attachment(pass, color->imageView);
        if (view && color->resolveMode)
            pass->target =
                (pass_target){add_attachment(pass, color->resolveImageView), color->resolveImageLayout, loads};
        else if (view)
            pass->target = (pass_target){view, color->imageLayout, loads};
    }
}

/* No command may stand between a suspended pass and the one that resumes it. */
static void note_end(VkCommandBuffer handle) {
    layer_command_buffer *commands = command_buffer_of(handle);
    if (commands->open_pass->is_suspended)
        return;
    copies_add(commands, commands->open_pass);
    commands->open_pass = NULL;
}

static void begin_render_pass(VkCommandBuffer handle, const VkRenderPassBeginInfo *info, VkSubpassContents contents) {
    note_start(handle, info);
    NEXT(handle, CmdBeginRenderPass)(handle, info, contents);
}

static void begin_render_pass_2(VkCommandBuffer handle, const VkRenderPassBeginInfo *info,
                                const VkSubpassBeginInfo *subpass) {
    note_start(handle, info);
    NEXT(handle, CmdBeginRenderPass2)(handle, info, subpass);
}

static void begin_rendering(VkCommandBuffer handle, const VkRenderingInfo *info) {
    note_rendering(command_buffer_of(handle), info);
    NEXT(handle, CmdBeginRendering)(handle, info);
}

static void end_render_pass(VkCommandBuffer handle) {
    NEXT(handle, CmdEndRenderPass)(handle);
    note_end(handle);
}

static void end_render_pass_2(VkCommandBuffer handle, const VkSubpassEndInfo *info) {
    NEXT(handle, CmdEndRenderPass2)(handle, info);
    note_end(handle);
}

static void end_rendering(VkCommandBuffer handle) {
    NEXT(handle, CmdEndRendering)(handle);
    note_end(handle);
}

const hook render_pass_hooks[] = {
    {"vkCreateRenderPass", create_render_pass},     {"vkCreateRenderPass2", create_render_pass_2},
    {"vkCreateFramebuffer", create_framebuffer},    {"vkCmdBeginRenderPass", begin_render_pass},
    {"vkCmdBeginRenderPass2", begin_render_pass_2}, {"vkCmdBeginRendering", begin_rendering},
    {"vkCmdEndRenderPass", end_render_pass},        {"vkCmdEndRenderPass2", end_render_pass_2},
    {"vkCmdEndRendering", end_rendering},           {0}};
