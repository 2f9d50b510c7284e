#include "patterns.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <stdexcept>

namespace tandem::self_test {
namespace {

// This is more rounds than the probe runs, because some drivers move data only for the first few hand-overs.
constexpr int rounds = 6;

bool holds_integers(const SharedTexture& texture) { return holds_integers(texture.layout().format); }
bool is_signed(const SharedTexture& texture) { return texture.layout().format == TexelFormat::r16i; }
bool is_3d(const SharedTexture& texture) { return texture.extent().depth > 1; }

// Returns the bits of a word that a texel of this format can hold.
std::uint32_t mask_of(const SharedTexture& texture) {
  const TexelFormat format = texture.layout().format;
  if (format == TexelFormat::r16ui || format == TexelFormat::r16i) return 0xFFFF;
  return format == TexelFormat::r8 || format == TexelFormat::r16 || format == TexelFormat::r32f ? 0xFF : ~0U;
}

std::string kernel_for(std::string_view verb, const SharedTexture& texture) {
  return fmt::format("{}_{}{}", verb, is_3d(texture) ? "3d" : "2d",
                     is_signed(texture)        ? "_signed"
                     : holds_integers(texture) ? "_integers"
                                               : "");
}

// The pixel format with which GL converts each byte of a word to a channel, and back.
struct PixelType {
  explicit PixelType(const SharedTexture& texture)
      : channels(holds_integers(texture) ? GL_RED_INTEGER : GL_RGBA),
        type(is_signed(texture)        ? GL_INT
             : holds_integers(texture) ? GL_UNSIGNED_INT
                                       : GL_UNSIGNED_BYTE) {}

  GLenum channels;
  GLenum type;
};

void write_in_gl(Bridge& bridge, const SharedTexture& texture, Words words) {
  // GL would clamp an integer that the format cannot hold.
  for (std::uint32_t& word : words)
    word = is_signed(texture) ? static_cast<std::int16_t>(word) : word & mask_of(texture);
  GlScope gl = bridge.gl();
  const PixelType pixel(texture);
  const auto width = static_cast<GLsizei>(texture.extent().width);
  const auto height = static_cast<GLsizei>(texture.extent().height);
  if (is_3d(texture)) {
    glTextureSubImage3D(gl.overwrite(texture), 0, 0, 0, 0, width, height,
                        static_cast<GLsizei>(texture.extent().depth), pixel.channels, pixel.type,
                        words.data());
  } else {
    glTextureSubImage2D(gl.overwrite(texture), 0, 0, 0, width, height, pixel.channels, pixel.type,
                        words.data());
  }
}

std::string subject_of(const SharedMemory& object, std::string_view direction, int round) {
  return fmt::format("'{}' {}, in round {}", object.name(), direction, round + 1);
}

}  // namespace

Program build_patterns(App& app) {
  ProgramOptions options;
  if (app.device().info().has_extension("cl_khr_3d_image_writes"))
    options.defines = {{"WRITES_3D_IMAGES", "1"}};
  return app.program("patterns.cl", options);
}

Words pattern(std::size_t count, std::uint32_t seed) {
  Words words(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::uint32_t word = (index + seed * 0x9E3779B9U) * 0x85EBCA6BU;
    words[index] = word ^ (word >> 15);
  }
  return words;
}

void require_words(const std::string& subject, std::span<const std::uint32_t> found,
                   std::span<const std::uint32_t> wanted, std::uint32_t mask) {
  std::size_t wrong = 0;
  std::size_t first = 0;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (((found[index] ^ wanted[index]) & mask) != 0 && wrong++ == 0) first = index;
  }
  if (wrong == 0) return;
  throw std::runtime_error(fmt::format("{}: {} of {} elements are wrong; element {} is {:#x}, not {:#x}",
                                       subject, wrong, wanted.size(), first, found[first] & mask,
                                       wanted[first] & mask));
}

void PatternSender::to_gl(const SharedBuffer<std::uint32_t>& buffer) {
  const auto bytes = static_cast<GLsizeiptr>(buffer.bytes());
  Words found(buffer.size());
  for (int round = 0; round < rounds; ++round) {
    kernels_["write_words"].run(buffer.size(), overwrite(buffer), ++seed_);
    GlScope gl = app_.bridge().gl();
    glGetNamedBufferSubData(gl.read(buffer), 0, bytes, found.data());
    require_words(subject_of(buffer, "to GL", round), found, pattern(found.size(), seed_));
  }
}

void PatternSender::from_gl(const SharedBuffer<std::uint32_t>& buffer) {
  const auto found = app_.buffer<std::uint32_t>("found", buffer.size());
  for (int round = 0; round < rounds; ++round) {
    const Words sent = pattern(buffer.size(), ++seed_);
    {
      GlScope gl = app_.bridge().gl();
      glNamedBufferSubData(gl.overwrite(buffer), 0, static_cast<GLsizeiptr>(buffer.bytes()), sent.data());
    }
    kernels_["copy_words"].run(buffer.size(), buffer, overwrite(found));
    require_words(subject_of(buffer, "from GL", round), found.read(), sent);
  }
}

void PatternSender::write_in_opencl(const SharedTexture& texture, std::uint32_t seed) {
  const auto [width, height, depth] = texture.extent();
  if (!is_3d(texture) || app_.device().info().has_extension("cl_khr_3d_image_writes")) {
    kernels_[kernel_for("write", texture)].run({width, height, depth}, overwrite(texture), seed,
                                               mask_of(texture));
    return;
  }
  // Kernels cannot write 3D images on this device, so GL converts the texels and OpenCL copies them in.
  const SharedTexture model = app_.shared_texture("model", texture.layout());
  write_in_gl(app_.bridge(), model, pattern(texture.extent().count(), seed));
  std::vector<std::byte> texels(texture.bytes());
  model.read(texels);
  texture.write(texels);
}

void PatternSender::to_gl(const SharedTexture& texture) {
  const PixelType pixel(texture);
  Words found(texture.extent().count());
  for (int round = 0; round < rounds; ++round) {
    write_in_opencl(texture, ++seed_);
    GlScope gl = app_.bridge().gl();
    glGetTextureImage(gl.read(texture), 0, pixel.channels, pixel.type,
                      static_cast<GLsizei>(std::span(found).size_bytes()), found.data());
    require_words(subject_of(texture, "to GL", round), found, pattern(found.size(), seed_), mask_of(texture));
  }
}

void PatternSender::from_gl(const SharedTexture& texture) {
  const auto [width, height, depth] = texture.extent();
  const auto found = app_.buffer<std::uint32_t>("found", texture.extent().count());
  for (int round = 0; round < rounds; ++round) {
    // A driver may record a clear in metadata without writing the texels, and OpenCL must still see it.
    const bool clears = round == rounds - 1;
    const Words sent = clears ? Words(found.size()) : pattern(found.size(), ++seed_);
    if (clears) {
      const PixelType pixel(texture);
      GlScope gl = app_.bridge().gl();
      glClearTexImage(gl.overwrite(texture), 0, pixel.channels, pixel.type, nullptr);
    } else {
      write_in_gl(app_.bridge(), texture, sent);
    }
    kernels_[kernel_for("read", texture)].run({width, height, depth}, texture, overwrite(found));
    require_words(subject_of(texture, "from GL", round), found.read(), sent, mask_of(texture));
  }
}

}  // namespace tandem::self_test
