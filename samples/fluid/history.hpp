#pragma once

#include <deque>
#include <glm/gtc/type_precision.hpp>

#include <tandem/compute/device.hpp>

namespace fluid {

/// All that is needed to draw one moment again, in the form that tunnel.cl records.
struct Moment {
  std::uint64_t step = 0;
  tandem::Buffer<glm::u8vec2> field;
  tandem::Buffer<glm::u16vec4> smoke;
  /// The obstacle's triangles, shared by the moments between two changes to it.
  tandem::Buffer<glm::vec4> obstacle;
};

/// Keeps the latest moments. They are ordinary managed buffers, so the history can be larger than the device
/// with no further code: old moments are evicted, and are restored when they are drawn.
class History {
 public:
  History(tandem::Device& device, std::size_t cells, std::size_t motes, tandem::Bytes bytes);

  /// Adds a moment, whose buffers the caller must overwrite. Once the history is full, it reuses those of the
  /// oldest moment.
  Moment& add();
  bool is_full() const { return moments_.size() == capacity_; }
  const Moment& latest() const { return moments_.back(); }
  /// Returns the moment at `share`, which runs from 0 for the oldest to 1 for the latest.
  const Moment& at_share(float share) const;
  /// Returns the position, from 0 to 1, of the first moment at or after `step`.
  float share_of(std::uint64_t step) const;

 private:
  tandem::Device& device_;
  std::size_t cells_;
  std::size_t motes_;
  std::size_t capacity_;
  std::deque<Moment> moments_;
};

}  // namespace fluid
