#include "gpu/imgui_painter.hpp"

#include <glad/gl.h>
#include <imgui.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

#include "gpu/gl_state.hpp"
#include "gpu/toolkit.hpp"

namespace tandem::engine {

/// The one font file, which is compiled in so that text looks the same on any machine.
std::span<const EmbeddedFile> font_files();

ImguiPainter::Current::Current(const ImguiPainter& context) : before_(ImGui::GetCurrentContext()) {
  ImGui::SetCurrentContext(context.context_);
}

ImguiPainter::Current::~Current() { ImGui::SetCurrentContext(before_); }

ImguiPainter::ImguiPainter(Bridge& bridge, Toolkit& toolkit, std::string name)
    : toolkit_(toolkit),
      name_(std::move(name)),
      font_charge_(bridge.reserve(name_ + " font", 0)),
      vertex_charge_(bridge.reserve(name_ + " vertices", 0)),
      vertices_(gl::create_buffer()),
      indices_(gl::create_buffer()),
      vertex_array_(gl::create_vertex_array()) {
  vertices_.set_label(name_ + " vertices");
  indices_.set_label(name_ + " indices");
  const gl::Name array = vertex_array_.get();
  glVertexArrayAttribFormat(array, 0, 2, GL_FLOAT, GL_FALSE, offsetof(ImDrawVert, pos));
  glVertexArrayAttribFormat(array, 1, 2, GL_FLOAT, GL_FALSE, offsetof(ImDrawVert, uv));
  glVertexArrayAttribFormat(array, 2, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof(ImDrawVert, col));
  for (GLuint location = 0; location < 3; ++location) {
    glEnableVertexArrayAttrib(array, location);
    glVertexArrayAttribBinding(array, location, 0);
  }
  glVertexArrayVertexBuffer(array, 0, vertices_.get(), 0, sizeof(ImDrawVert));
  glVertexArrayElementBuffer(array, indices_.get());

  // With no context current, ImGui makes the new one current.
  const Current none(*this);
  context_ = ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

ImguiPainter::~ImguiPainter() {
  const Current current(*this);
  ImGui::DestroyContext(context_);
}

bool ImguiPainter::set_scale(float scale) {
  if (scale == scale_) return false;
  // Latin, Greek, Cyrillic, punctuation, superscripts, letter-like signs, arrows and common operators.
  static constexpr std::array<ImWchar, 19> ranges{0x20,   0x17F,  0x391,  0x3C9,  0x400,  0x45F,  0x2010,
                                                  0x203A, 0x2070, 0x2089, 0x2126, 0x212B, 0x2190, 0x2195,
                                                  0x2202, 0x222B, 0x2248, 0x2265, 0};
  const std::string_view file = font_files().front().contents;
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = scale < 2.0f ? 2 : 1;
  config.PixelSnapH = scale >= 2.0f;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  atlas.Flags |= ImFontAtlasFlags_NoPowerOfTwoHeight;
  atlas.AddFontFromMemoryTTF(const_cast<char*>(file.data()), static_cast<int>(file.size()),
                             std::round(15.0f * scale), &config, ranges.data());

  unsigned char* coverage = nullptr;
  glm::ivec2 size{};
  atlas.GetTexDataAsAlpha8(&coverage, &size.x, &size.y);
  font_.reset();
  font_charge_.resize(Bytes{1} * size.x * size.y);
  font_ = gl::create_texture(GL_TEXTURE_2D);
  font_.set_label(name_ + " font");
  constexpr std::array<GLint, 4> white_with_alpha{GL_ONE, GL_ONE, GL_ONE, GL_RED};
  reset_gl_state();
  glTextureStorage2D(font_.get(), 1, GL_R8, size.x, size.y);
  glTextureSubImage2D(font_.get(), 0, 0, 0, size.x, size.y, GL_RED, GL_UNSIGNED_BYTE, coverage);
  glTextureParameteri(font_.get(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteriv(font_.get(), GL_TEXTURE_SWIZZLE_RGBA, white_with_alpha.data());
  atlas.SetTexID(std::bit_cast<ImTextureID>(std::uintptr_t{font_.get()}));
  // Since version 1.92, ImGui keeps the size of its first font in the style.
  ImGui::GetStyle() = ImGuiStyle();
  scale_ = scale;
  return true;
}

void ImguiPainter::begin_frame(glm::ivec2 size) {
  size_ = size;
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
  io.DisplayFramebufferScale = {1.0f, 1.0f};
  ImGui::NewFrame();
}

void ImguiPainter::draw(glm::ivec2 corner) {
  const ImDrawData& data = *ImGui::GetDrawData();
  const Bytes bytes = data.TotalVtxCount * sizeof(ImDrawVert) + data.TotalIdxCount * sizeof(ImDrawIdx);
  reset_gl_state();
  if (bytes == 0) return;
  if (bytes > vertex_charge_.bytes()) vertex_charge_.resize(std::bit_ceil(bytes));

  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_SCISSOR_TEST);
  const ShaderProgram& shader = toolkit_.shader("passes/imgui.glsl");
  shader.use();
  shader.set("display_size", glm::vec2(size_));
  glBindVertexArray(vertex_array_.get());
  for (int i = 0; i < data.CmdListsCount; ++i) draw_list(*data.CmdLists[i], corner);
  glDisable(GL_SCISSOR_TEST);
}

void ImguiPainter::draw_list(const ImDrawList& list, glm::ivec2 corner) {
  glNamedBufferData(vertices_.get(), list.VtxBuffer.size_in_bytes(), list.VtxBuffer.Data, GL_STREAM_DRAW);
  glNamedBufferData(indices_.get(), list.IdxBuffer.size_in_bytes(), list.IdxBuffer.Data, GL_STREAM_DRAW);
  for (const ImDrawCmd& command : list.CmdBuffer) {
    const glm::ivec4 clip(command.ClipRect.x, command.ClipRect.y, command.ClipRect.z, command.ClipRect.w);
    if (command.UserCallback != nullptr || clip.z <= clip.x || clip.w <= clip.y) continue;
    glScissor(corner.x + clip.x, corner.y + size_.y - clip.w, clip.z - clip.x, clip.w - clip.y);
    glBindTextureUnit(1, static_cast<GLuint>(std::bit_cast<std::uintptr_t>(command.GetTexID())));
    glDrawElementsBaseVertex(GL_TRIANGLES, static_cast<GLsizei>(command.ElemCount),
                             sizeof(ImDrawIdx) == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                             reinterpret_cast<const void*>(command.IdxOffset * sizeof(ImDrawIdx)),
                             static_cast<GLint>(command.VtxOffset));
  }
}

}  // namespace tandem::engine
