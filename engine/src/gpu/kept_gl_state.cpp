#include "gpu/kept_gl_state.hpp"

#include <glad/gl.h>

#include <array>

#include "gpu/gl_state.hpp"

namespace tandem::engine {
namespace {

/// The engine binds no more units of any kind than this.
constexpr GLuint units_in_use = 8;

GLint gl_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

std::array<GLint, 4> gl_integers(GLenum name) {
  std::array<GLint, 4> values{};
  glGetIntegerv(name, values.data());
  return values;
}

std::array<GLfloat, 2> gl_floats(GLenum name) {
  std::array<GLfloat, 2> values{};
  glGetFloatv(name, values.data());
  return values;
}

// What was bound may be the engine's own, and have been deleted since, as the targets are when a picture has
// another size. These return the name to bind in its place.

GLuint if_alive(GLint64 name, PFNGLISBUFFERPROC exists) {
  return exists(static_cast<GLuint>(name)) == GL_TRUE ? static_cast<GLuint>(name) : 0;
}

GLuint texture_if_alive(GLint name, GLenum target) {
  GLint its_target = 0;
  if (if_alive(name, glIsTexture) != 0) glGetTextureParameteriv(name, GL_TEXTURE_TARGET, &its_target);
  return static_cast<GLenum>(its_target) == target ? name : 0;
}

std::function<void()> keep_texture_unit(GLuint unit) {
  glActiveTexture(GL_TEXTURE0 + unit);
  constexpr std::array<std::array<GLenum, 2>, 11> kinds{
      {{GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
       {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
       {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
       {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
       {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
       {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
       {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
       {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
       {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
       {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
       {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER}}};
  std::array<GLint, kinds.size()> textures{};
  for (std::size_t i = 0; i < kinds.size(); ++i) textures.at(i) = gl_integer(kinds.at(i)[1]);
  return [=, sampler = gl_integer(GL_SAMPLER_BINDING)] {
    glActiveTexture(GL_TEXTURE0 + unit);
    for (std::size_t i = 0; i < kinds.size(); ++i)
      glBindTexture(kinds.at(i)[0], texture_if_alive(textures.at(i), kinds.at(i)[0]));
    glBindSampler(unit, sampler);
  };
}

/// `names` are those of the queries for the buffer, its start and its size.
std::function<void()> keep_block(GLenum target, std::array<GLenum, 3> names, GLuint index) {
  std::array<GLint64, 3> bound{};
  for (std::size_t i = 0; i < names.size(); ++i) glGetInteger64i_v(names.at(i), index, &bound.at(i));
  return [=] {
    const GLuint buffer = if_alive(bound[0], glIsBuffer);
    // A size of zero stands for the whole buffer.
    if (buffer == 0 || bound[2] == 0) return glBindBufferBase(target, index, buffer);
    glBindBufferRange(target, index, buffer, bound[1], bound[2]);
  };
}

}  // namespace

// The restorers run in reverse, so a piece of state that others disturb is saved before them.
KeptGlState::KeptGlState() {
  const auto keep = [&](auto restore) { restorers_.emplace_back(std::move(restore)); };
  for (const GLenum capability : gl_capabilities()) {
    keep([capability, is_on = glIsEnabled(capability) == GL_TRUE] {
      is_on ? glEnable(capability) : glDisable(capability);
    });
  }
  for (const GLenum setting : gl_pixel_settings())
    keep([setting, value = gl_integer(setting)] { glPixelStorei(setting, value); });
  for (const auto& [target, binding] :
       {std::array<GLenum, 2>{GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
        {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
        {GL_DRAW_INDIRECT_BUFFER, GL_DRAW_INDIRECT_BUFFER_BINDING},
        {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
        {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING}}) {
    keep([bound = target, buffer = gl_integer(binding)] {
      glBindBuffer(bound, if_alive(buffer, glIsBuffer));
    });
  }
  keep([unit = gl_integer(GL_ACTIVE_TEXTURE)] { glActiveTexture(unit); });
  for (GLuint unit = 0; unit < units_in_use; ++unit) {
    keep(keep_texture_unit(unit));
    keep(keep_block(GL_UNIFORM_BUFFER,
                    {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE}, unit));
    keep(keep_block(
        GL_SHADER_STORAGE_BUFFER,
        {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE},
        unit));
  }
  keep([name = gl_integer(GL_DRAW_FRAMEBUFFER_BINDING)] {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, if_alive(name, glIsFramebuffer));
  });
  keep([name = gl_integer(GL_READ_FRAMEBUFFER_BINDING)] {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, if_alive(name, glIsFramebuffer));
  });
  keep([name = gl_integer(GL_CURRENT_PROGRAM)] { glUseProgram(if_alive(name, glIsProgram)); });
  keep([name = gl_integer(GL_VERTEX_ARRAY_BINDING)] { glBindVertexArray(if_alive(name, glIsVertexArray)); });
  keep([box = gl_integers(GL_VIEWPORT)] { glViewport(box[0], box[1], box[2], box[3]); });
  keep([box = gl_integers(GL_SCISSOR_BOX)] { glScissor(box[0], box[1], box[2], box[3]); });
  keep([mask = gl_integers(GL_COLOR_WRITEMASK)] {
    const auto is_on = [&](std::size_t channel) { return static_cast<GLboolean>(mask.at(channel)); };
    glColorMask(is_on(0), is_on(1), is_on(2), is_on(3));
  });
  keep([mask = gl_integer(GL_DEPTH_WRITEMASK)] { glDepthMask(static_cast<GLboolean>(mask)); });
  keep([function = gl_integer(GL_DEPTH_FUNC)] { glDepthFunc(function); });
  keep([range = gl_floats(GL_DEPTH_RANGE)] { glDepthRangef(range[0], range[1]); });
  keep([origin = gl_integer(GL_CLIP_ORIGIN), depth = gl_integer(GL_CLIP_DEPTH_MODE)] {
    glClipControl(origin, depth);
  });
  keep([mode = gl_integer(GL_CULL_FACE_MODE)] { glCullFace(mode); });
  keep([winding = gl_integer(GL_FRONT_FACE)] { glFrontFace(winding); });
  keep([modes = gl_integers(GL_POLYGON_MODE)] { glPolygonMode(GL_FRONT_AND_BACK, modes[0]); });
  keep([factor = gl_floats(GL_POLYGON_OFFSET_FACTOR), units = gl_floats(GL_POLYGON_OFFSET_UNITS)] {
    glPolygonOffset(factor[0], units[0]);
  });
  keep([color = gl_integer(GL_BLEND_EQUATION_RGB), alpha = gl_integer(GL_BLEND_EQUATION_ALPHA)] {
    glBlendEquationSeparate(color, alpha);
  });
  keep([factors = std::array{gl_integer(GL_BLEND_SRC_RGB), gl_integer(GL_BLEND_DST_RGB),
                             gl_integer(GL_BLEND_SRC_ALPHA), gl_integer(GL_BLEND_DST_ALPHA)}] {
    glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
  });
}

KeptGlState::~KeptGlState() {
  while (!restorers_.empty()) {
    restorers_.back()();
    restorers_.pop_back();
  }
}

}  // namespace tandem::engine
