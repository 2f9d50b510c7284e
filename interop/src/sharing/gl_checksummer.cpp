#include "sharing/gl_checksummer.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>

#include <tandem/core/embedded_file.hpp>

namespace tandem::detail {

std::span<const EmbeddedFile> checksum_shaders();

namespace {

using Sums = std::array<GLuint, 2>;

// Every driver's storage blocks are at least this large.
constexpr Bytes most_stretch_bytes = 128 * mib;
constexpr Bytes most_scratch_bytes = 4 * mib;

// Saves the bindings that a checksum uses, and puts them back.
class SavedBindings {
 public:
  SavedBindings() {
    glGetIntegerv(GL_CURRENT_PROGRAM, &program_);
    glGetIntegerv(GL_SHADER_STORAGE_BUFFER_BINDING, &generic_);
    for (GLuint index = 0; index < blocks_.size(); ++index) {
      glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, index, &blocks_[index].buffer);
      glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, index, &blocks_[index].start);
      glGetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, index, &blocks_[index].size);
    }
  }
  ~SavedBindings() {
    for (GLuint index = 0; index < blocks_.size(); ++index) {
      const auto [buffer, start, size] = blocks_[index];
      buffer != 0 && size != 0 ? glBindBufferRange(GL_SHADER_STORAGE_BUFFER, index, buffer, start, size)
                               : glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, buffer);
    }
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, generic_);
    glUseProgram(program_);
  }
  SavedBindings(const SavedBindings&) = delete;
  SavedBindings& operator=(const SavedBindings&) = delete;

 private:
  struct Block {
    GLint buffer = 0;
    GLint64 start = 0;
    GLint64 size = 0;
  };

  GLint program_ = 0;
  GLint generic_ = 0;
  std::array<Block, 2> blocks_;
};

// Transform feedback forbids a change of program, and a deleted program could not be put to use again.
bool can_change_program() {
  GLint program = 0;
  GLint is_deleted = GL_FALSE;
  GLboolean is_capturing = GL_FALSE;
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  if (program != 0) glGetProgramiv(program, GL_DELETE_STATUS, &is_deleted);
  glGetBooleanv(GL_TRANSFORM_FEEDBACK_ACTIVE, &is_capturing);
  return is_deleted == GL_FALSE && is_capturing == GL_FALSE;
}

Sums read_sums(const gl::Buffer& buffer) {
  Sums sums{};
  glGetNamedBufferSubData(buffer.get(), 0, sizeof sums, sums.data());
  return sums;
}

}  // namespace

GlChecksummer::GlChecksummer()
    : program_(gl::build_program(
          "checksum.comp",
          {.compute = {.text = std::string(find_embedded(checksum_shaders(), "checksum.comp").value())}})) {}

gl::Buffer GlChecksummer::start(const GlObject& object, Bytes bytes) {
  if (!can_change_program()) return {};
  const SavedBindings saved;
  gl::Buffer sums = gl::create_buffer();
  glNamedBufferStorage(sums.get(), sizeof(Sums), Sums{}.data(), 0);
  glUseProgram(program_.get());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, sums.get());
  glMemoryBarrier(GL_ALL_BARRIER_BITS);

  stretches_ = 0;
  const Bytes in_words = object.layout ? 0 : bytes - bytes % sizeof(GLuint);
  for (const Part& piece : cut_into_pieces(object, {0, in_words}, most_stretch_bytes))
    add_stretch(object.name, piece.range);
  for (const Part& piece : cut_into_pieces(object, {in_words, bytes - in_words}, most_scratch_bytes))
    add_through_scratch(object, piece);
  // What the program writes next must not overtake these reads.
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  return sums;
}

void GlChecksummer::add_stretch(gl::Name buffer, ByteRange words) {
  constexpr Bytes bytes_per_group = 16 * kib;
  constexpr Bytes most_groups = 2048;
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffer, static_cast<GLintptr>(words.offset),
                    static_cast<GLsizeiptr>(words.size));
  glUniform1ui(0, static_cast<GLuint>(words.size / sizeof(GLuint)));
  glUniform1ui(1, stretches_++);
  glDispatchCompute(static_cast<GLuint>(std::min(words.size / bytes_per_group + 1, most_groups)), 1, 1);
}

void GlChecksummer::add_through_scratch(const GlObject& object, const Part& piece) {
  const Bytes padded = (piece.range.size + sizeof(GLuint) - 1) / sizeof(GLuint) * sizeof(GLuint);
  if (padded > scratch_bytes_) {
    glNamedBufferData(scratch_.get(), static_cast<GLsizeiptr>(padded), nullptr, GL_DYNAMIC_COPY);
    scratch_bytes_ = padded;
  }
  glClearNamedBufferSubData(scratch_.get(), GL_R32UI, static_cast<GLintptr>(padded - sizeof(GLuint)),
                            sizeof(GLuint), GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
  copy_to_gl_buffer(object, piece, scratch_.get());
  add_stretch(scratch_.get(), {0, padded});
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT | GL_PIXEL_BUFFER_BARRIER_BIT);
}

Comparison GlChecksummer::compare(const gl::Buffer& earlier, const GlObject& object, Bytes bytes) {
  const gl::Buffer now = earlier ? start(object, bytes) : gl::Buffer();
  if (!now) return Comparison::unknown;
  const Sums sums = read_sums(now);
  // Both dispatches leave zeros if the program has conditional rendering discard them.
  if (sums == Sums{}) return Comparison::unknown;
  return read_sums(earlier) == sums ? Comparison::same : Comparison::different;
}

}  // namespace tandem::detail
