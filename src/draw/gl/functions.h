/* The GL functions that norma calls. They are found at run time; the prototypes only lend their types. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

// clang-format off
#define GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BeginTransformFeedback) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) \
    X(BindTexture) X(BindVertexArray) X(BufferData) X(ClearBufferfv) X(ClearBufferuiv) X(CompileShader) \
    X(CreateProgram) X(CreateShader) X(DeleteBuffers) X(DeleteProgram) X(DeleteShader) X(DeleteTextures) \
    X(DeleteVertexArrays) X(DepthFunc) X(DepthMask) X(Disable) X(DrawArrays) X(DrawBuffers) \
    X(Enable) X(EnableVertexAttribArray) X(EndTransformFeedback) X(FenceSync) X(Flush) \
    X(FramebufferTexture2D) X(GenBuffers) \
    X(GenFramebuffers) X(GenTextures) X(GenVertexArrays) X(GetActiveAttrib) X(GetActiveUniform) \
    X(GetActiveUniformBlockiv) X(GetActiveUniformsiv) X(GetAttribLocation) X(GetError) X(GetProgramInfoLog) \
    X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetString) X(GetTransformFeedbackVarying) \
    X(GetUniformIndices) X(GetUniformLocation) X(LineWidth) X(LinkProgram) X(MapBufferRange) X(PixelStorei) X(ReadBuffer) X(ReadPixels) \
    X(ShaderSource) X(TexBuffer) X(TexImage2D) X(TexParameterfv) X(TexParameteri) X(TexParameteriv) X(TexSubImage2D) \
    X(TransformFeedbackVaryings) X(Uniform1fv) X(Uniform2fv) X(Uniform3fv) X(Uniform4fv) X(Uniform1iv) X(Uniform2iv) \
    X(Uniform3iv) X(Uniform4iv) X(Uniform1uiv) X(Uniform2uiv) X(Uniform3uiv) X(Uniform4uiv) X(UniformBlockBinding) \
    X(UniformMatrix2fv) X(UniformMatrix2x3fv) X(UniformMatrix2x4fv) X(UniformMatrix3fv) X(UniformMatrix3x2fv) \
    X(UniformMatrix3x4fv) X(UniformMatrix4fv) X(UniformMatrix4x2fv) X(UniformMatrix4x3fv) X(UnmapBuffer) \
    X(UseProgram) X(VertexAttrib4fv) X(VertexAttribI4iv) X(VertexAttribPointer) X(VertexAttribIPointer) X(Viewport) \
    X(DrawArraysInstanced) X(DrawElementsInstanced) X(FrontFace) X(TexImage3D) X(TexSubImage3D) X(VertexAttribDivisor) \
    X(CompressedTexImage2D) X(GetTexImage)
// clang-format on
