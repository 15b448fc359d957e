/* vulkan_sheet VERTEX.spv FRAGMENT.spv [WORD...] draws a sheet of 4 x 4 units, under the validation layer, and aborts
 * at any complaint. Each word chooses another way of doing part of it. The file `map` has its texture's bytes.
 *
 * Set 0 has the camera at binding 0, the map at 1, a sampler at 2, the vertices at 3, and at 4 two combined samplers of
 * the map. The push constants are the model matrix, and specialisation constant 7 is 0.2. */
#define GLFW_INCLUDE_VULKAN
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INFO(type, name, ...) (&(Vk##type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})
#define EXTENSION(name) ((PFN_vk##name)vkGetDeviceProcAddr(device, "vk" #name))

enum { WIDTH = 160, HEIGHT = 120, SEGMENTS = 32, MAP_SIDE = 64, VERTEX_BYTES = 48, CAMERA_OFFSET = 256, FRAMES = 4 };

static char **words;
static VkInstance instance;
static VkPhysicalDevice physical;
static VkDevice device;
static VkQueue queue;
static VkSwapchainKHR swapchain;
static VkImage targets[8];
static VkImageView target_views[8];
static VkRenderPass render_pass;
static VkPipelineLayout layout;
static VkPipeline pipeline;
static VkDescriptorSet set;
static VkDescriptorUpdateTemplate update_template;
static VkBuffer vertices, indices, camera, arguments;
static uint32_t index_count;
static const VkFormat target_format = VK_FORMAT_B8G8R8A8_UNORM;
static const VkRect2D whole = {{0, 0}, {WIDTH, HEIGHT}};

typedef struct {
    VkDescriptorBufferInfo camera, vertices;
    VkDescriptorImageInfo maps[2];
} descriptor_data;
static descriptor_data descriptors;

static const char *value_of(const char *word) {
    for (char **each = words; *each; each++)
        if (!strncmp(*each, word, strlen(word)))
            return *each + strlen(word);
    return NULL;
}

static bool has(const char *word) { return value_of(word); }

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "vulkan_sheet: %s\n", what);
        abort();
    }
}

static VkBool32 complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
                         const VkDebugUtilsMessengerCallbackDataEXT *data, void *context) {
    (void)severity, (void)type, (void)context;
    require(false, data->pMessage);
    return VK_FALSE;
}

static void create_device(void) {
    const char *extensions[4] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME}, *layer = "VK_LAYER_KHRONOS_validation";
    uint32_t count = 0;
    if (has("window") && glfwInit()) {
        const char **needed = glfwGetRequiredInstanceExtensions(&count);
        memcpy((void *)(extensions + 1), (void *)needed, count * sizeof *needed);
    }
    if (vkCreateInstance(
            INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO,
                 .pApplicationInfo = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3),
                 .enabledLayerCount = 1, .ppEnabledLayerNames = &layer, .enabledExtensionCount = count + 1,
                 .ppEnabledExtensionNames = extensions),
            NULL, &instance))
        exit(EXIT_FAILURE);
    VkDebugUtilsMessengerEXT messenger;
    ((PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(
        instance,
        INFO(DebugUtilsMessengerCreateInfoEXT, DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
             .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
             .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, .pfnUserCallback = complain),
        NULL, &messenger);
    vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical);
    void *features = INFO(PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                          .dynamicRendering = VK_TRUE, .synchronization2 = VK_TRUE);
    features = INFO(PhysicalDeviceVulkan12Features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = features,
                    .drawIndirectCount = VK_TRUE, .shaderFloat16 = VK_TRUE);
    const char *more[] = {VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, VK_KHR_SWAPCHAIN_EXTENSION_NAME};
    vkCreateDevice(physical,
                   INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = features, .queueCreateInfoCount = 1,
                        .pQueueCreateInfos = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                                  .pQueuePriorities = &(float){1}),
                        .enabledExtensionCount = 1 + has("window"), .ppEnabledExtensionNames = more,
                        .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.multiDrawIndirect = VK_TRUE,
                                                                        .geometryShader = VK_TRUE,
                                                                        .textureCompressionBC = VK_TRUE}),
                   NULL, &device);
    vkGetDeviceQueue(device, 0, 0, &queue);
}

/* Lavapipe has one type of memory. */
static VkDeviceMemory allocate(VkMemoryRequirements needs) {
    VkDeviceMemory memory;
    vkAllocateMemory(device, INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size), NULL,
                     &memory);
    return memory;
}

static void *create_buffer(size_t size, VkBufferUsageFlags usage, VkBuffer *made) {
    vkCreateBuffer(device, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = size, .usage = usage), NULL, made);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, *made, &needs);
    VkDeviceMemory memory = allocate(needs);
    vkBindBufferMemory(device, *made, memory, 0);
    void *bytes;
    vkMapMemory(device, memory, 0, size, 0, &bytes);
    return memset(bytes, 0, size);
}

static VkImage create_image(uint32_t width, uint32_t height, VkFormat format, VkImageUsageFlags usage) {
    VkImage made;
    vkCreateImage(device,
                  INFO(ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D, .format = format,
                       .extent = {width, height, 1}, .mipLevels = 1, .arrayLayers = 1, .samples = 1, .usage = usage),
                  NULL, &made);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made, &needs);
    vkBindImageMemory(device, made, allocate(needs), 0);
    return made;
}

static VkImageView create_view(VkImage image, VkFormat format, VkComponentMapping components) {
    VkImageView made;
    vkCreateImageView(device,
                      INFO(ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = image,
                           .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format, .components = components,
                           .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}),
                      NULL, &made);
    return made;
}

static void create_targets(void) {
    uint32_t count = 1;
    if (has("window")) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        VkSurfaceKHR surface;
        glfwCreateWindowSurface(instance, glfwCreateWindow(WIDTH, HEIGHT, "sheet", NULL, NULL), NULL, &surface);
        vkCreateSwapchainKHR(device,
                             INFO(SwapchainCreateInfoKHR, SWAPCHAIN_CREATE_INFO_KHR, .surface = surface,
                                  .minImageCount = 3, .imageFormat = target_format, .imageExtent = whole.extent,
                                  .imageArrayLayers = 1, .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                  .preTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR,
                                  .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                  .presentMode = VK_PRESENT_MODE_FIFO_KHR),
                             NULL, &swapchain);
        vkGetSwapchainImagesKHR(device, swapchain, &count, NULL);
        vkGetSwapchainImagesKHR(device, swapchain, &count, targets);
    } else {
        targets[0] = create_image(WIDTH, HEIGHT, target_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
    }
    for (uint32_t i = 0; i < count; i++)
        target_views[i] = create_view(targets[i], target_format, (VkComponentMapping){0});
}

/* Each vertex has a position, a normal and UVs, each padded to four floats. */
static void create_mesh(void) {
    float *vertex = create_buffer((size_t)(SEGMENTS + 1) * (SEGMENTS + 1) * VERTEX_BYTES,
                                  VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &vertices);
    uint16_t *index = create_buffer((size_t)SEGMENTS * SEGMENTS * 12, VK_BUFFER_USAGE_INDEX_BUFFER_BIT, &indices);
    for (int row = 0; row <= SEGMENTS; row++) {
        for (int column = 0; column <= SEGMENTS; column++, vertex += VERTEX_BYTES / sizeof(float)) {
            const float u = (float)column / SEGMENTS, v = (float)row / SEGMENTS;
            memcpy(vertex, (float[]){4 * u - 2, 0, 4 * v - 2, 1, 0, 1, 0, 0, u, v, 0, 0}, VERTEX_BYTES);
            const uint16_t near = (uint16_t)(row * (SEGMENTS + 1) + column), far = near + SEGMENTS + 1;
            const uint16_t corners[] = {near, far, has("strip") ? UINT16_MAX : near + 1, near + 1, far, far + 1};
            const size_t count = row == SEGMENTS     ? 0
                                 : has("strip")      ? 2 + (column == SEGMENTS)
                                 : column < SEGMENTS ? 6
                                                     : 0;
            memcpy(index + index_count, corners, count * sizeof *corners);
            index_count += count;
        }
    }
    const uint32_t half = index_count / 2,
                   calls[] = {2, half, 1, 0, 0, 0, half, 1, 0, SEGMENTS / 2 * (SEGMENTS + 1), 0};
    memcpy(create_buffer(sizeof calls, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, &arguments), calls, sizeof calls);
    EXTENSION(SetDebugUtilsObjectNameEXT)
    (device, INFO(DebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT, .objectType = VK_OBJECT_TYPE_BUFFER,
                  .objectHandle = (uintptr_t)vertices, .pObjectName = "sheet"));
}

/* y is turned over by the projection, or else by the viewport. */
static void create_camera(void) {
    const float c = cosf(0.8F), s = sinf(0.8F), up = has("negative-viewport") ? 2 : -2;
    const float matrices[] = {1.5F, 0, 0, 0, 0, up, 0, 0,  0, 0, -1.01F, -1, 0,  0, -0.5F, 0, 1, 0,
                              0,    0, 0, c, s, 0,  0, -s, c, 0, 0,      0,  -7, 1, 2,     5, 3, 1};
    char *bytes = create_buffer(CAMERA_OFFSET + sizeof matrices,
                                VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, &camera);
    memcpy(bytes + CAMERA_OFFSET, matrices, sizeof matrices);
    descriptors.camera = (VkDescriptorBufferInfo){camera, has("offsets") ? 0 : CAMERA_OFFSET, sizeof matrices};
}

static void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
    vkCmdPipelineBarrier(
        commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
        INFO(ImageMemoryBarrier, IMAGE_MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
             .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT, .oldLayout = from,
             .newLayout = to, .image = image, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}));
}

static size_t read_file(const char *path, void *bytes, size_t most) {
    FILE *file = fopen(path, "rb");
    require(file, path);
    const size_t size = fread(bytes, 1, most, file);
    fclose(file);
    return size;
}

static void upload_map(VkCommandBuffer commands) {
    enum { MOST_BYTES = MAP_SIDE * MAP_SIDE * 16 };
    const VkFormat format = has("format=") ? (VkFormat)strtol(value_of("format="), NULL, 10) : VK_FORMAT_R8G8B8A8_UNORM;
    VkBuffer upload;
    read_file("map", create_buffer(MOST_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, &upload), MOST_BYTES);
    VkImage map =
        create_image(MAP_SIDE, MAP_SIDE, format, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT);
    change_layout(commands, map, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, upload, map, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1,
                           &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                                .imageExtent = {MAP_SIDE, MAP_SIDE, 1}});
    change_layout(commands, map, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
    VkSampler sampler;
    vkCreateSampler(
        device,
        INFO(SamplerCreateInfo, SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR),
        NULL, &sampler);
    const VkComponentMapping swapped = {.r = VK_COMPONENT_SWIZZLE_G, .g = VK_COMPONENT_SWIZZLE_R};
    descriptors.maps[0] = descriptors.maps[1] =
        (VkDescriptorImageInfo){sampler, create_view(map, format, has("swizzle") ? swapped : (VkComponentMapping){0}),
                                VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
}

enum { BINDINGS = 5 };
static VkDescriptorUpdateTemplateEntry entries[BINDINGS] = {
    {0, 0, 1, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, offsetof(descriptor_data, camera), 0},
    {1, 0, 1, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, offsetof(descriptor_data, maps), 0},
    {2, 0, 1, VK_DESCRIPTOR_TYPE_SAMPLER, offsetof(descriptor_data, maps), 0},
    {3, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, offsetof(descriptor_data, vertices), 0},
    {4, 0, 2, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, offsetof(descriptor_data, maps),
     sizeof(VkDescriptorImageInfo)}};
static VkWriteDescriptorSet writes[BINDINGS];

static void create_descriptors(void) {
    descriptors.vertices = (VkDescriptorBufferInfo){vertices, 0, VK_WHOLE_SIZE};
    if (has("offsets"))
        entries->descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    VkDescriptorSetLayoutBinding bindings[BINDINGS];
    VkDescriptorPoolSize sizes[BINDINGS];
    for (uint32_t i = 0; i < BINDINGS; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){i, entries[i].descriptorType, entries[i].descriptorCount,
                                                     VK_SHADER_STAGE_ALL_GRAPHICS, NULL};
        sizes[i] = (VkDescriptorPoolSize){entries[i].descriptorType, entries[i].descriptorCount};
    }
    VkDescriptorSetLayout set_layout;
    vkCreateDescriptorSetLayout(device,
                                INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                     .flags = has("push") ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR : 0,
                                     .bindingCount = BINDINGS, .pBindings = bindings),
                                NULL, &set_layout);
    vkCreatePipelineLayout(device,
                           INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                .pSetLayouts = &set_layout, .pushConstantRangeCount = 1,
                                .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_VERTEX_BIT, 0, 64}),
                           NULL, &layout);
    vkCreateDescriptorUpdateTemplate(device,
                                     INFO(DescriptorUpdateTemplateCreateInfo, DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
                                          .descriptorUpdateEntryCount = BINDINGS, .pDescriptorUpdateEntries = entries,
                                          .templateType = has("push")
                                                              ? VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR
                                                              : VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_DESCRIPTOR_SET,
                                          .descriptorSetLayout = set_layout, .pipelineLayout = layout),
                                     NULL, &update_template);
    VkDescriptorPool pool;
    vkCreateDescriptorPool(device,
                           INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                .poolSizeCount = BINDINGS, .pPoolSizes = sizes),
                           NULL, &pool);
    if (!has("push"))
        vkAllocateDescriptorSets(device,
                                 INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                      .descriptorSetCount = 1, .pSetLayouts = &set_layout),
                                 &set);
    for (uint32_t i = 0; i < BINDINGS; i++) {
        const void *info = (char *)&descriptors + entries[i].offset;
        writes[i] = *INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set, .dstBinding = i,
                          .descriptorCount = entries[i].descriptorCount, .descriptorType = entries[i].descriptorType,
                          .pImageInfo = info, .pBufferInfo = info);
    }
    if (set && has("template"))
        vkUpdateDescriptorSetWithTemplate(device, set, update_template, &descriptors);
    else if (set)
        vkUpdateDescriptorSets(device, BINDINGS, writes, 0, NULL);
}

static VkImageLayout final_layout(void) {
    return swapchain ? VK_IMAGE_LAYOUT_PRESENT_SRC_KHR : VK_IMAGE_LAYOUT_GENERAL;
}

static void create_render_pass(void) {
    if (has("two"))
        vkCreateRenderPass2(
            device,
            INFO(RenderPassCreateInfo2, RENDER_PASS_CREATE_INFO_2, .attachmentCount = 1,
                 .pAttachments =
                     INFO(AttachmentDescription2, ATTACHMENT_DESCRIPTION_2, .format = target_format, .samples = 1,
                          .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .finalLayout = final_layout()),
                 .subpassCount = 1,
                 .pSubpasses = INFO(SubpassDescription2, SUBPASS_DESCRIPTION_2, .colorAttachmentCount = 1,
                                    .pColorAttachments = INFO(AttachmentReference2, ATTACHMENT_REFERENCE_2,
                                                              .layout = VK_IMAGE_LAYOUT_GENERAL))),
            NULL, &render_pass);
    else if (!has("rendering"))
        vkCreateRenderPass(
            device,
            INFO(RenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .attachmentCount = 1,
                 .pAttachments = &(VkAttachmentDescription){.format = target_format,
                                                            .samples = 1,
                                                            .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                            .finalLayout = final_layout()},
                 .subpassCount = 1,
                 .pSubpasses = &(VkSubpassDescription){.colorAttachmentCount = 1,
                                                       .pColorAttachments =
                                                           &(VkAttachmentReference){0, VK_IMAGE_LAYOUT_GENERAL}}),
            NULL, &render_pass);
}

static VkPipelineShaderStageCreateInfo load_stage(const char *path, VkShaderStageFlagBits stage) {
    static uint32_t code[1 << 14];
    static const float height = 0.2F;
    static const VkSpecializationMapEntry entry = {7, 0, sizeof height};
    static const VkSpecializationInfo constants = {1, &entry, sizeof height, &height};
    VkShaderModule module;
    vkCreateShaderModule(device,
                         INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                              .codeSize = read_file(path, code, sizeof code), .pCode = code),
                         NULL, &module);
    return *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .module = module,
                 .pName = "main", .pSpecializationInfo = &constants);
}

static VkViewport viewport(void) {
    return has("negative-viewport") ? (VkViewport){0, HEIGHT, WIDTH, -HEIGHT, 0, 1}
                                    : (VkViewport){0, 0, WIDTH, HEIGHT, 0, 1};
}

/* State that is dynamic has a wrong value here. */
static void create_pipeline(const char *vertex, const char *fragment) {
    const bool is_dynamic = has("dynamic");
    VkPipelineShaderStageCreateInfo stages[3] = {load_stage(vertex, VK_SHADER_STAGE_VERTEX_BIT),
                                                 load_stage(fragment, VK_SHADER_STAGE_FRAGMENT_BIT)};
    if (has("geometry="))
        stages[2] = load_stage(value_of("geometry="), VK_SHADER_STAGE_GEOMETRY_BIT);
    const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_CULL_MODE, VK_DYNAMIC_STATE_FRONT_FACE,
                                     VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE};
    const VkViewport box = is_dynamic ? (VkViewport){0, 9, 9, -9, 0, 1} : viewport();
    const VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0},
                                                            {1, 0, VK_FORMAT_R32G32B32_SFLOAT, 16},
                                                            {2, 0, VK_FORMAT_R32G32_SFLOAT, 32}};
    vkCreateGraphicsPipelines(
        device, VK_NULL_HANDLE, 1,
        INFO(
            GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
            .pNext = render_pass ? NULL
                                 : INFO(PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO,
                                        .colorAttachmentCount = 1, .pColorAttachmentFormats = &target_format),
            .stageCount = 2 + has("geometry="), .pStages = stages,
            .pVertexInputState = INFO(PipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                      .vertexBindingDescriptionCount = 1,
                                      .pVertexBindingDescriptions =
                                          &(VkVertexInputBindingDescription){.stride = is_dynamic ? 64 : VERTEX_BYTES},
                                      .vertexAttributeDescriptionCount = 3, .pVertexAttributeDescriptions = attributes),
            .pInputAssemblyState = INFO(PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                        .topology = has("strip") || is_dynamic ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP
                                                                               : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                        .primitiveRestartEnable = has("strip")),
            .pViewportState = INFO(PipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                   .viewportCount = 1, .pViewports = &box, .scissorCount = 1, .pScissors = &whole),
            .pRasterizationState = INFO(
                PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                .cullMode = is_dynamic ? VK_CULL_MODE_FRONT_AND_BACK : VK_CULL_MODE_BACK_BIT,
                .frontFace = is_dynamic ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE, .lineWidth = 1),
            .pMultisampleState = INFO(PipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                      .rasterizationSamples = 1),
            .pColorBlendState =
                INFO(PipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
                     .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 15}),
            .pDynamicState = INFO(PipelineDynamicStateCreateInfo, PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                  .dynamicStateCount = is_dynamic ? 5 : 0, .pDynamicStates = states),
            .layout = layout, .renderPass = render_pass),
        NULL, &pipeline);
}

static void bind_all(VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    if (set)
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, has("offsets"),
                                &(uint32_t){CAMERA_OFFSET});
    else if (has("template"))
        EXTENSION(CmdPushDescriptorSetWithTemplateKHR)(commands, update_template, layout, 0, &descriptors);
    else
        EXTENSION(CmdPushDescriptorSetKHR)(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, BINDINGS, writes);
    const float c = cosf(0.3F), s = sinf(0.3F), model[] = {c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, 0.2F, 0, 0, 1};
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof model, model);
    vkCmdBindIndexBuffer(commands, indices, 0, VK_INDEX_TYPE_UINT16);
    if (!has("dynamic")) {
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices, &(VkDeviceSize){0});
        return;
    }
    const VkViewport box = viewport();
    vkCmdSetViewport(commands, 0, 1, &box);
    vkCmdSetCullMode(commands, VK_CULL_MODE_BACK_BIT);
    vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
    vkCmdSetPrimitiveTopology(commands, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    vkCmdBindVertexBuffers2(commands, 0, 1, &vertices, &(VkDeviceSize){0}, NULL, &(VkDeviceSize){VERTEX_BYTES});
}

static void draw(VkCommandBuffer commands) {
    bind_all(commands);
    if (has("counted"))
        vkCmdDrawIndexedIndirectCount(commands, arguments, 4, arguments, 0, 2, sizeof(VkDrawIndexedIndirectCommand));
    else if (has("indirect"))
        vkCmdDrawIndexedIndirect(commands, arguments, 4, 2, sizeof(VkDrawIndexedIndirectCommand));
    else
        vkCmdDrawIndexed(commands, index_count, has("instances") ? 3 : 1, 0, 0, has("instances") ? 5 : 0);
}

static VkCommandBuffer begin_commands(VkCommandBufferLevel level) {
    static VkCommandPool pool;
    if (!pool)
        vkCreateCommandPool(device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), NULL, &pool);
    VkCommandBuffer made;
    vkAllocateCommandBuffers(device,
                             INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool,
                                  .level = level, .commandBufferCount = 1),
                             &made);
    vkBeginCommandBuffer(
        made,
        INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO,
             .flags = level == VK_COMMAND_BUFFER_LEVEL_SECONDARY ? VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT : 0,
             .pInheritanceInfo =
                 INFO(CommandBufferInheritanceInfo, COMMAND_BUFFER_INHERITANCE_INFO, .renderPass = render_pass)));
    return made;
}

static void draw_in_render_pass(VkCommandBuffer commands, VkImageView view) {
    VkFramebuffer framebuffer;
    vkCreateFramebuffer(device,
                        INFO(FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = render_pass,
                             .attachmentCount = 1, .pAttachments = &view, .width = WIDTH, .height = HEIGHT,
                             .layers = 1),
                        NULL, &framebuffer);
    const VkRenderPassBeginInfo *start =
        INFO(RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = render_pass, .framebuffer = framebuffer,
             .renderArea = whole, .clearValueCount = 1, .pClearValues = &(VkClearValue){{{0, 0, 1, 1}}});
    if (has("two")) {
        vkCmdBeginRenderPass2(commands, start, INFO(SubpassBeginInfo, SUBPASS_BEGIN_INFO));
        draw(commands);
        vkCmdEndRenderPass2(commands, INFO(SubpassEndInfo, SUBPASS_END_INFO));
        return;
    }
    vkCmdBeginRenderPass(commands, start,
                         has("secondary") ? VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS : VK_SUBPASS_CONTENTS_INLINE);
    VkCommandBuffer inner = has("secondary") ? begin_commands(VK_COMMAND_BUFFER_LEVEL_SECONDARY) : commands;
    draw(inner);
    if (inner != commands) {
        vkEndCommandBuffer(inner);
        vkCmdExecuteCommands(commands, 1, &inner);
    }
    vkCmdEndRenderPass(commands);
}

static VkCommandBuffer record_frame(uint32_t target) {
    VkCommandBuffer commands = begin_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    if (has("overwritten"))
        vkCmdUpdateBuffer(commands, camera, CAMERA_OFFSET, sizeof(float), &(float){1.5F});
    change_layout(commands, targets[target], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    if (render_pass) {
        draw_in_render_pass(commands, target_views[target]);
    } else {
        vkCmdBeginRendering(
            commands,
            INFO(RenderingInfo, RENDERING_INFO, .renderArea = whole, .layerCount = 1, .colorAttachmentCount = 1,
                 .pColorAttachments = INFO(RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO,
                                           .imageView = target_views[target], .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR, .clearValue = {{{0, 0, 1, 1}}})));
        draw(commands);
        vkCmdEndRendering(commands);
    }
    if (has("overwritten"))
        vkCmdUpdateBuffer(commands, camera, CAMERA_OFFSET, sizeof(float), &(float){0});
    vkEndCommandBuffer(commands);
    return commands;
}

static void submit(VkCommandBuffer commands) {
    if (has("two"))
        vkQueueSubmit2(queue, 1,
                       INFO(SubmitInfo2, SUBMIT_INFO_2, .commandBufferInfoCount = 1,
                            .pCommandBufferInfos =
                                INFO(CommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = commands)),
                       VK_NULL_HANDLE);
    else
        vkQueueSubmit(queue, 1, INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                      VK_NULL_HANDLE);
    vkQueueWaitIdle(queue);
}

static void present_frame(void) {
    VkFence fence;
    vkCreateFence(device, INFO(FenceCreateInfo, FENCE_CREATE_INFO), NULL, &fence);
    uint32_t target;
    vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, VK_NULL_HANDLE, fence, &target);
    vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX);
    submit(record_frame(target));
    vkQueuePresentKHR(queue, INFO(PresentInfoKHR, PRESENT_INFO_KHR, .swapchainCount = 1, .pSwapchains = &swapchain,
                                  .pImageIndices = &target));
}

int main(int argc, char **argv) {
    require(argc >= 3, "it needs two shaders");
    words = argv + 3;
    create_device();
    create_targets();
    create_mesh();
    create_camera();
    VkCommandBuffer commands = begin_commands(VK_COMMAND_BUFFER_LEVEL_PRIMARY);
    upload_map(commands);
    vkEndCommandBuffer(commands);
    submit(commands);
    create_descriptors();
    create_render_pass();
    create_pipeline(argv[1], argv[2]);
    commands = swapchain ? VK_NULL_HANDLE : record_frame(0);
    for (int frame = 0; frame < (has("once") ? 1 : FRAMES); frame++)
        swapchain ? present_frame() : submit(commands);
    return EXIT_SUCCESS;
}
