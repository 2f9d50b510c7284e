#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

#include "render/target_spec.hpp"

namespace tandem::engine {

/// The memory of one TargetSpec. It is charged to the ledger before it is allocated.
class Target {
 public:
  Target(Bridge& bridge, const TargetSpec& spec);

  const TargetSpec& spec() const { return spec_; }
  gl::Name texture() const { return texture_.get(); }
  /// A shared target has the one of these that suits its format, and no texture.
  const SharedBuffer<float>& floats() const { return floats_; }
  const SharedBuffer<glm::uvec2>& pairs() const { return pairs_; }

  /// The memory of a packed target, for the host.
  std::uint64_t* words() const { return words_; }

  /// Lets a compute shader read and write it as the image at `unit`.
  void bind_image(unsigned unit) const;

 private:
  void allocate_packed();

  TargetSpec spec_;
  Reservation charge_;
  gl::Buffer packed_;
  std::uint64_t* words_ = nullptr;
  gl::Texture texture_;
  SharedBuffer<float> floats_;
  SharedBuffer<glm::uvec2> pairs_;
};

/// The targets that the rasterizer draws into.
struct Attachments {
  std::optional<TargetId> color;
  std::optional<TargetId> depth;

  auto operator<=>(const Attachments&) const = default;
};

/// The targets of the present plan. One that the next plan also has keeps its memory and its contents.
class Targets {
 public:
  /// Frees the targets that are not among `specs`, and then allocates those that are missing.
  void provide(Bridge& bridge, std::span<const TargetSpec> specs);

  /// The levels of a target, largest first. Only the halo has more than one.
  std::span<const Target> levels(TargetId id) const;
  /// Makes the framebuffer when it is first asked for.
  gl::Name framebuffer(Attachments attachments);

 private:
  std::vector<Target> targets_;
  std::map<Attachments, gl::Framebuffer> framebuffers_;
};

}  // namespace tandem::engine
