#include "overlay/interface.hpp"

#include <GLFW/glfw3.h>
#include <glad/gl.h>
#include <imgui.h>
#if __has_include(<imgui_impl_glfw.h>)
#include <imgui_impl_glfw.h>
#else
#include <backends/imgui_impl_glfw.h>
#endif

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

#include "app/window.hpp"
#include "overlay/theme.hpp"
#include "render/gl_state.hpp"
#include "views/toolkit.hpp"

namespace tandem::engine {

/// The one font file, compiled in so that text looks the same on any machine.
std::span<const EmbeddedFile> font_files();

namespace {

void move_pointer_to(glm::vec2 pixel) {
#if IMGUI_VERSION_NUM >= 18700
  ImGui::GetIO().AddMousePosEvent(pixel.x, pixel.y);
#else
  ImGui::GetIO().MousePos = {pixel.x, pixel.y};
#endif
}

}  // namespace

void Interface::ContextDeleter::operator()(ImGuiContext* context) const { ImGui::DestroyContext(context); }

Interface::Interface(Bridge& bridge, Toolkit& toolkit, Window* window)
    : toolkit_(toolkit),
      window_(window),
      context_(ImGui::CreateContext()),
      font_charge_(bridge.reserve("font", 0)),
      vertex_charge_(bridge.reserve("overlay vertices", 0)),
      vertices_(gl::create_buffer()),
      indices_(gl::create_buffer()),
      vertex_array_(gl::create_vertex_array()) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;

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
  if (window_ != nullptr) connect_to_window();
}

// The back end gives the pointer in the desktop's units, which may be larger than pixels. So the moves bypass
// it, and a press lands where the move before it ended.
void Interface::connect_to_window() {
  const GLFWcursorposfun on_move = glfwSetCursorPosCallback(window_->handle(), nullptr);
  ImGui_ImplGlfw_InitForOpenGL(window_->handle(), true);
  glfwSetCursorPosCallback(window_->handle(), on_move);
  window_->on_pointer_move(move_pointer_to);
}

Interface::~Interface() {
  if (window_ == nullptr) return;
  window_->on_pointer_move(nullptr);
  ImGui_ImplGlfw_Shutdown();
}

void Interface::build_font(float scale) {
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
  constexpr std::array<GLint, 4> white_with_alpha{GL_ONE, GL_ONE, GL_ONE, GL_RED};
  reset_gl_state();
  glTextureStorage2D(font_.get(), 1, GL_R8, size.x, size.y);
  glTextureSubImage2D(font_.get(), 0, 0, 0, size.x, size.y, GL_RED, GL_UNSIGNED_BYTE, coverage);
  glTextureParameteri(font_.get(), GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteriv(font_.get(), GL_TEXTURE_SWIZZLE_RGBA, white_with_alpha.data());
  atlas.SetTexID(std::bit_cast<ImTextureID>(std::uintptr_t{font_.get()}));
}

void Interface::begin_frame(glm::ivec2 size, float scale) {
  if (scale != scale_) {
    build_font(scale);
    apply_theme(scale);
    scale_ = scale;
  }
  size_ = size;
  ImGuiIO& io = ImGui::GetIO();
  if (window_ != nullptr) {
    ImGui_ImplGlfw_NewFrame();
    // The back end may also have asked GLFW for the pointer itself.
    if (io.DisplayFramebufferScale.x != 1.0f) move_pointer_to(window_->pointer_position());
  }
  io.DisplaySize = {static_cast<float>(size.x), static_cast<float>(size.y)};
  io.DisplayFramebufferScale = {1.0f, 1.0f};
  ImGui::NewFrame();
}

ImDrawList& Interface::annotations() { return *ImGui::GetBackgroundDrawList(); }

void Interface::end_frame() {
  annotations_ = &annotations();
  ImGui::Render();
}

void Interface::draw(Part part, glm::ivec2 corner) {
  const ImDrawData& data = *ImGui::GetDrawData();
  const Bytes bytes = data.TotalVtxCount * sizeof(ImDrawVert) + data.TotalIdxCount * sizeof(ImDrawIdx);
  if (bytes == 0) return;
  if (bytes > vertex_charge_.bytes()) vertex_charge_.resize(std::bit_ceil(bytes));

  reset_gl_state();
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glEnable(GL_SCISSOR_TEST);
  const ShaderProgram& shader = toolkit_.shader("interface.glsl");
  shader.use();
  shader.set("display_size", glm::vec2(size_));
  glBindVertexArray(vertex_array_.get());
  for (int i = 0; i < data.CmdListsCount; ++i) {
    if ((data.CmdLists[i] == annotations_) == (part == Part::annotations))
      draw_list(*data.CmdLists[i], corner);
  }
  glDisable(GL_SCISSOR_TEST);
}

void Interface::draw_list(const ImDrawList& list, glm::ivec2 corner) {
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
