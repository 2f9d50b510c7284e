#include "views/common/vertex_stream.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <limits>

#include "gpu/launch_memo.hpp"
#include "scene/limit_checks.hpp"

namespace tandem::engine {

VertexStream::VertexStream(Description description) : description_(std::move(description)) {
  if (length() > static_cast<std::size_t>(std::numeric_limits<GLsizei>::max())) {
    throw Error(ErrorCode::too_large, description_.view,
                fmt::format("{} has {} elements, more than GL draws at once. Draw it in parts.",
                            description_.view, length()));
  }
}

void VertexStream::stage_arrays(const ViewContext& context, ValueRange range, Scale scale) {
  const Description& given = description_;
  inputs_ = &context.toolkit.vertex_inputs();
  attributes_.clear();
  attributes_.reserve(given.attributes.size());
  for (const Attribute& attribute : given.attributes) {
    if (!attribute.array) {
      attributes_.emplace_back();
      continue;
    }
    const StageRequest request{attribute.array, attribute.form, range, scale};
    const bool is_copied = !is_read_in_place(request);
    attributes_.push_back(stage(context, request,
                                is_copied ? fmt::format("{} input {}", given.view, attributes_.size()) : "",
                                given.indices ? attribute.array.size() : length()));
  }
  const std::size_t per_element = layout_of(given.indices).components;
  indices_ = stage(context, {given.indices, StageAs::indices}, given.view + " indices",
                   (length() + per_element - 1) / per_element);
}

void VertexStream::prepare(const ViewContext& context, ValueRange range, Scale scale) {
  const Description& given = description_;
  stage_arrays(context, range, scale);
  LimitChecks& checks = context.limit_checks;
  checks.check_count(context, given.view, given.count, given.capacity);
  if (given.indices) {
    checks.check_indices(context, given.view, given.indices, indices_.data, length(), given.count,
                         given.attributes.front().array);
  }
  checks.check_instances(context, given.view, given.instances);
  if (!Internals::device_count(given.count) && !Internals::device_count(given.instances)) return;
  const std::string name = given.view + " draw command";
  command_ = context.memory.shared_buffer<std::uint32_t>(context.bridge, name, 5);
  const KernelCall write{"arrays/staging.cl",
                         "write_draw_command",
                         1,
                         {device_count_arg(given.count), length(), given.instance_vertices,
                          device_count_arg(given.instances), host_instances(), overwrite(command_)}};
  context.memory.get<LaunchMemo>(name).run(context.toolkit, {&write, 1});
}

void VertexStream::draw(GlScope& gl, gl::Enum primitive, Missing missing) const {
  if (length() == 0 || (indices_ && !attributes_.front())) return;
  inputs_->bind(attributes_.size(), indices_ ? gl.read(indices_.data) : 0);
  for (GLuint location = 0; location < attributes_.size(); ++location) {
    const StagedArray& array = attributes_[location];
    inputs_->set(
        location, {array ? gl.read(array.data) : 0, array.layout.offset, array.layout.stride},
        {array.is_packed_color() ? 0 : array.layout.components, description_.instance_vertices != 0});
    if (!array && missing == Missing::read)
      glVertexAttrib4f(location, description_.attributes[location].fallback, 0.0f, 0.0f, 1.0f);
  }

  const auto count = static_cast<GLsizei>(length());
  const auto instances = static_cast<GLsizei>(host_instances());
  if (command_) {
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, gl.read(command_));
    indices_ ? glDrawElementsIndirect(primitive, GL_UNSIGNED_INT, nullptr)
             : glDrawArraysIndirect(primitive, nullptr);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, 0);
  } else if (description_.instance_vertices != 0) {
    glDrawArraysInstanced(primitive, 0, static_cast<GLsizei>(description_.instance_vertices), count);
  } else if (indices_) {
    instances == 1 ? glDrawElements(primitive, count, GL_UNSIGNED_INT, nullptr)
                   : glDrawElementsInstanced(primitive, count, GL_UNSIGNED_INT, nullptr, instances);
  } else {
    instances == 1 ? glDrawArrays(primitive, 0, count)
                   : glDrawArraysInstanced(primitive, 0, count, instances);
  }
}

void VertexStream::dispatch(GlScope& gl, const ShaderProgram& shader, std::size_t per_element) const {
  if (length() == 0) return;
  // These are the least limits that GL allows a driver.
  constexpr std::size_t most_groups = 65535;
  constexpr Bytes largest_block = 128 * mib;
  constexpr Bytes block_alignment = 256;
  std::size_t batch = most_groups * dispatch_group / per_element;
  for (const StagedArray& array : attributes_) {
    if (array) batch = std::min(batch, (largest_block - block_alignment) / array.layout.stride);
  }

  // GL wants a buffer behind each of a shader's blocks, even one that it never reads.
  for (GLuint binding = 0; binding < 4; ++binding)
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, gl.read(attributes_.front().data), 0, 4);
  if (command_) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, gl.read(command_));
  for (std::size_t first = 0; first < length(); first += batch) {
    const std::size_t count = std::min(batch, length() - first);
    for (GLuint location = 0; location < attributes_.size(); ++location) {
      const StagedArray& array = attributes_[location];
      glm::ivec3 form(0, 0, -1);
      if (array) {
        const Bytes floats = array.is_packed_color() ? 0 : array.layout.components;
        const Bytes begin = array.layout.offset + first * array.layout.stride;
        const Bytes lead = begin % block_alignment;
        const Bytes size = lead + (count - 1) * array.layout.stride + 4 * std::max<Bytes>(floats, 1);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, location, gl.read(array.data),
                          static_cast<GLintptr>(begin - lead), static_cast<GLsizeiptr>(size));
        form = {lead / 4, array.layout.stride / 4, floats};
      }
      shader.set(fmt::format("attribute_layout[{}]", location).c_str(), form);
      shader.set(fmt::format("attribute_fallback[{}]", location).c_str(),
                 description_.attributes[location].fallback);
    }
    shader.set("first_element", static_cast<unsigned>(first));
    shader.set("element_count", static_cast<unsigned>(count));
    glDispatchCompute(static_cast<GLuint>((count * per_element + dispatch_group - 1) / dispatch_group), 1, 1);
  }
  glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, 4, nullptr);
}

}  // namespace tandem::engine
