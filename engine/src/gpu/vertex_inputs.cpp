#include "gpu/vertex_inputs.hpp"

#include <glad/gl.h>

#include <utility>

namespace tandem::engine {

void VertexInputs::bind(std::size_t count, gl::Name indices) {
  if (!array_) array_ = gl::create_vertex_array();
  glBindVertexArray(array_.get());
  if (inputs_.size() < count) inputs_.resize(count);
  for (auto location = static_cast<unsigned>(count); location < inputs_.size(); ++location)
    set(location, {}, {});
  if (std::exchange(indices_, indices) != indices) glVertexArrayElementBuffer(array_.get(), indices);
}

void VertexInputs::set(unsigned location, Source source, Format format) {
  const gl::Name array = array_.get();
  Input& input = inputs_.at(location);
  const Source before = std::exchange(input.source, source);
  if (source.buffer == 0) {
    if (before.buffer != 0) glDisableVertexArrayAttrib(array, location);
    return;
  }
  if (before.buffer == 0) glEnableVertexArrayAttrib(array, location);
  if (before != source)
    glVertexArrayVertexBuffer(array, location, source.buffer, source.offset,
                              static_cast<GLsizei>(source.stride));
  if (std::exchange(input.format, format) == format && before.buffer != 0) return;
  if (format.floats == 0) {
    glVertexArrayAttribFormat(array, location, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0);
  } else {
    glVertexArrayAttribFormat(array, location, static_cast<GLint>(format.floats), GL_FLOAT, GL_FALSE, 0);
  }
  glVertexArrayBindingDivisor(array, location, format.is_per_instance ? 1 : 0);
}

}  // namespace tandem::engine
