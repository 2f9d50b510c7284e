#include "gpu/toolkit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <tandem/compute/detail/weak_program.hpp>

#include "gpu/image_filter.hpp"

namespace tandem::engine {

std::string macros_of(const Toolkit::Switches& switches) {
  std::string macros;
  for (const auto& [name, value] : switches) macros += fmt::format("#define {} {}\n", name, value);
  return macros;
}

Kernel Toolkit::kernel(std::string_view file, std::string_view name, const Defines& defines) {
  Program& program = programs_[{std::string(file), defines}];
  if (!program) {
    Defines all = defines;
    all.insert(all.end(), workaround_defines_.begin(), workaround_defines_.end());
    // It is built from text, so that a file of the same name in the working directory cannot replace it.
    program = device_.program_from_text(
        {std::string(file), std::string(find_embedded(shader_files(), file).value())},
        {.defines = std::move(all), .embedded = shader_files()});
    detail::WeakProgram(program).trust();
  }
  return program[name];
}

ShaderProgram& Toolkit::shader(std::string_view file, const Switches& switches) {
  auto found = shaders_.find(file);
  if (found == shaders_.end()) found = shaders_.try_emplace(std::string(file)).first;
  std::list<Variant>& variants = found->second;
  const auto is_same = [](const auto& a, const auto& b) {
    return a.second == b.second && a.first == b.first;
  };
  for (Variant& variant : variants) {
    if (std::ranges::equal(variant.switches, switches, is_same)) return variant.program;
  }
  const GlslFile source{.path = file, .embedded = shader_files()};
  variants.push_back(
      {{switches.begin(), switches.end()}, ShaderProgram(source, source, macros_of(switches))});
  return variants.back().program;
}

Extremes Toolkit::extremes(const Array& array, const Count& count, ExtremesSearch::Of subject) {
  search_.start(*this, array, count, subject);
  return search_.finish();
}

std::optional<Bounds> Toolkit::bounds_of(const Array& positions, const Count& count) {
  return extremes(positions, count, ExtremesSearch::Of::positions).finite;
}

bool Toolkit::filters_images(TexelFormat format) {
  if (!filters_images_.contains(format)) filters_images_.emplace(format, try_image_filter(*this, format));
  return filters_images_.at(format);
}

gl::Name Toolkit::empty_vertex_array() {
  if (!empty_vertex_array_) empty_vertex_array_ = gl::create_vertex_array();
  return empty_vertex_array_.get();
}

}  // namespace tandem::engine
