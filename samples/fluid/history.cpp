#include "history.hpp"

#include <algorithm>
#include <cmath>

namespace fluid {

History::History(tandem::Device& device, std::size_t cells, std::size_t motes, tandem::Bytes bytes)
    : device_(device),
      cells_(cells),
      motes_(motes),
      capacity_(1 + bytes / (cells * sizeof(glm::u8vec2) + motes * sizeof(glm::u16vec4))) {}

Moment& History::add() {
  if (is_full()) {
    moments_.push_back(moments_.front());
    moments_.pop_front();
    return moments_.back();
  }
  const std::string name = "history[" + std::to_string(moments_.size()) + "]";
  return moments_.emplace_back(Moment{.field = device_.buffer<glm::u8vec2>(name + ".field", cells_),
                                      .smoke = device_.buffer<glm::u16vec4>(name + ".smoke", motes_)});
}

const Moment& History::at_share(float share) const {
  return moments_[std::lround(std::clamp(share, 0.0f, 1.0f) * static_cast<float>(moments_.size() - 1))];
}

float History::share_of(std::uint64_t step) const {
  const auto index = std::ranges::lower_bound(moments_, step, {}, &Moment::step) - moments_.begin();
  return std::min(static_cast<float>(index) / std::max(static_cast<float>(moments_.size() - 1), 1.0f), 1.0f);
}

}  // namespace fluid
