#include "views/toolkit.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>

namespace tandem::engine {
namespace {

std::vector<std::uint32_t> colormap_table(Colormap map) {
  std::vector<std::uint32_t> table(Toolkit::colormap_size);
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = sample(map, static_cast<float>(i) / static_cast<float>(table.size() - 1)).packed();
  }
  return table;
}

}  // namespace

Kernel Toolkit::kernel(std::string_view file, std::string_view name, const Defines& defines) {
  Program& program = programs_[{std::string(file), defines}];
  if (!program) {
    // From text, so that a file of the same name in the working directory is not taken for it.
    program = device_.program_from_text(
        {std::string(file), std::string(find_embedded(shader_files(), file).value())},
        {.defines = defines, .embedded = shader_files()});
  }
  return program[name];
}

ShaderProgram& Toolkit::shader(std::string_view file, const Switches& switches) {
  std::string macros;
  for (const auto& [name, value] : switches) macros += fmt::format("#define {} {}\n", name, value);
  std::pair key(std::string(file), macros);
  if (const auto found = shaders_.find(key); found != shaders_.end()) return found->second;
  const GlslFile source{.path = file, .embedded = shader_files()};
  return shaders_.try_emplace(std::move(key), source, source, std::move(macros)).first->second;
}

Extremes Toolkit::extremes(const Array& array, const Count& count, ExtremesSearch::Of subject) {
  search_.start(*this, array, count, subject);
  return search_.finish();
}

std::optional<Bounds> Toolkit::bounds_of(const Array& positions, const Count& count) {
  return extremes(positions, count, ExtremesSearch::Of::positions).finite;
}

Buffer<std::uint32_t> Toolkit::colormap_buffer(Colormap map) {
  Buffer<std::uint32_t>& buffer = colormap_buffers_[map];
  if (!buffer) {
    buffer = device_.buffer<std::uint32_t>(
        "colour map", colormap_size,
        [map](std::span<std::uint32_t> colors) { std::ranges::copy(colormap_table(map), colors.begin()); });
  }
  return buffer;
}

gl::Name Toolkit::colormap_texture() {
  if (!colormap_texture_) {
    const auto rows = static_cast<GLsizei>(colormap_names().size());
    colormap_charge_ = bridge_.reserve("colour maps", colormap_size * sizeof(std::uint32_t) * rows);
    colormap_texture_ = gl::create_texture(GL_TEXTURE_2D);
    const gl::Name name = colormap_texture_.get();
    glTextureStorage2D(name, 1, GL_SRGB8_ALPHA8, colormap_size, rows);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (GLsizei row = 0; row < rows; ++row) {
      glTextureSubImage2D(name, 0, 0, row, colormap_size, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                          colormap_table(static_cast<Colormap>(row)).data());
    }
  }
  return colormap_texture_.get();
}

gl::Name Toolkit::empty_vertex_array() {
  if (!empty_vertex_array_) empty_vertex_array_ = gl::create_vertex_array();
  return empty_vertex_array_.get();
}

}  // namespace tandem::engine
