#include "shader/program/spirv_stage.h"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "shader/program/spirv_index.h"

#define ASSEMBLY_START "; SPIR-V"
#define ASSEMBLY_VERSION "; Version: "

static void report(spv_diagnostic fault, location at, error *err) {
    const char *why = fault ? fault->error : "it is cut short";
    error_write_at(err, at, "this is not valid SPIR-V: %.*s", (int)strcspn(why, "\n"), why);
}

static spirv copy_of(const void *words, size_t count) {
    return (spirv){.words = memcpy(NEW(uint32_t, count), words, count * sizeof(uint32_t)), .count = count};
}

/* The assembler takes the version from its caller, and the rules for a valid module differ by version. */
static spirv assemble(const spirv_stage *stage, location at, error *err) {
    spv_target_env version = SPV_ENV_UNIVERSAL_1_6;
    const char *stated = memmem(stage->bytes, stage->size, ASSEMBLY_VERSION, strlen(ASSEMBLY_VERSION));
    char *name = string_format("spv%.3s", stated ? stated + strlen(ASSEMBLY_VERSION) : "1.6");
    spvParseTargetEnv(name, &version);
    free(name);
    spv_context context = spvContextCreate(version);
    spv_binary binary = NULL;
    spv_diagnostic fault = NULL;
    spirv made = {0};
    if (spvTextToBinary(context, stage->bytes, stage->size, &binary, &fault) == SPV_SUCCESS)
        made = copy_of(binary->code, binary->wordCount);
    else
        report(fault, at, err);
    spvBinaryDestroy(binary);
    spvDiagnosticDestroy(fault);
    spvContextDestroy(context);
    return made;
}

/* SPIRV-Cross trusts its input. */
static bool validate(spirv binary, location at, error *err) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetSkipBlockLayout(options, true);
    spvValidatorOptionsSetBeforeHlslLegalization(options, true);
    spv_diagnostic fault = NULL;
    /* The validator takes words in either order of bytes, and nothing after it does. */
    const bool valid = binary.count && binary.words[0] == SpvMagicNumber &&
                       spvValidateWithOptions(context, options, &(spv_const_binary_t){binary.words, binary.count},
                                              &fault) == SPV_SUCCESS;
    if (!valid && binary.count && binary.words[0] != SpvMagicNumber)
        error_write_at(err, at, "this is not valid SPIR-V: it does not start with the magic number");
    else if (!valid)
        report(fault, at, err);
    spvDiagnosticDestroy(fault);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return valid;
}

static void specialise(spirv binary, const spirv_stage *stage) {
    spirv_index index = spirv_index_create(binary.words, binary.count);
    EACH_INSTRUCTION (in, binary.words, binary.count) {
        if (in.opcode != SpvOpDecorate || instruction_word(in, 2) != SpvDecorationSpecId)
            continue;
        const instruction constant = spirv_definition(&index, in.words[1]);
        for (size_t i = 0; constant.length && i < stage->constant_count; i++) {
            const specialisation *given = &stage->constants[i];
            uint32_t *words = binary.words + (constant.words - binary.words);
            if (given->id == instruction_word(in, 3) && constant.opcode == SpvOpSpecConstant)
                words[3] = given->bits;
            else if (given->id == instruction_word(in, 3))
                words[0] = constant.length << 16 | (given->bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        }
    }
    spirv_index_free(&index);
}

spirv spirv_stage_read(const spirv_stage *stage, location at, error *err) {
    if (stage->size > LIMIT_SCRIPT_BYTES) {
        error_write_at(err, at, "this SPIR-V is larger than the limit of %d MiB", LIMIT_SCRIPT_BYTES >> 20);
        return (spirv){0};
    }
    const spirv binary = string_starts_with(stage->bytes, ASSEMBLY_START)
                             ? assemble(stage, at, err)
                             : copy_of(stage->bytes, stage->size / sizeof(uint32_t));
    if (binary.words && validate(binary, at, err)) {
        specialise(binary, stage);
        return binary;
    }
    free(binary.words);
    return (spirv){0};
}
