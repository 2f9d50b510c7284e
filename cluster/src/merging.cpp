// shaders/team/fragments.glsl has the bits of each kind of fragment.

#include "merging.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace tandem::cluster {
namespace {

using Fragment = std::uint64_t;
using Light = std::array<float, 3>;

constexpr std::uint32_t field(Fragment fragment, int first_bit, int bits) {
  return static_cast<std::uint32_t>(fragment >> first_bit) & ((1U << bits) - 1);
}

// NOLINTNEXTLINE(bugprone-incorrect-roundings): no code is negative, and std::lround is a call.
Fragment nearest_code(float code) { return static_cast<std::uint32_t>(code + 0.5f); }

/// What each code stands for.
struct Decoding {
  constexpr Decoding() {
    for (std::size_t code = 0; code < squares.size(); ++code) {
      const float root = static_cast<float>(code) / 1023.0f;
      squares[code] = static_cast<float>(code * code);
      passing[code] = root < 0.5f ? 1.0f - 2.0f * root * root : 2.0f * (1.0f - root) * (1.0f - root);
    }
  }

  std::array<float, 1024> squares{};
  /// The share of light that passes each opacity.
  std::array<float, 1024> passing{};
};
constexpr Decoding decoding;

/// Light is added up in units in which it is the square of its code.
void add_light(Light& sum, Fragment fragment, int bits, float weight) {
  for (int channel = 0; channel < 3; ++channel)
    sum[channel] += weight * decoding.squares[field(fragment, channel * bits, bits)];
}

Fragment codes_of(const Light& sum, int bits, float weight) {
  Fragment codes = 0;
  for (int channel = 0; channel < 3; ++channel)
    codes |= std::min(nearest_code(std::sqrt(weight * sum[channel])), (Fragment{1} << bits) - 1)
             << channel * bits;
  return codes;
}

/// Most pixels have so few fragments that the call of a general sort would cost the most.
void sort_fragments(std::span<Fragment> fragments) {
  if (fragments.size() > 8) return std::sort(fragments.begin(), fragments.end());
  for (std::size_t i = 1; i < fragments.size(); ++i) {
    const Fragment next = fragments[i];
    std::size_t place = i;
    for (; place > 0 && next < fragments[place - 1]; --place) fragments[place] = fragments[place - 1];
    fragments[place] = next;
  }
}

Fragment merge_opaque(std::span<Fragment> fragments) {
  constexpr std::uint32_t all_samples = 15;
  constexpr Fragment depth_and_marks = ~Fragment{0} << 31;
  const auto count_of = [](std::uint32_t samples) { return static_cast<float>(std::popcount(samples)); };
  const Fragment nearest = std::ranges::min(fragments);
  if (field(nearest, 27, 4) == all_samples) return nearest;

  sort_fragments(fragments);
  Light sum{};
  std::uint32_t covered = 0;
  Fragment of_first_sample = nearest;
  for (const Fragment fragment : fragments) {
    const std::uint32_t shown = field(fragment, 27, 4) & ~covered;
    add_light(sum, fragment, 9, count_of(shown));
    if ((shown & 1U) != 0) of_first_sample = fragment;
    covered |= shown;
  }
  return codes_of(sum, 9, 1.0f / count_of(covered)) | Fragment{covered} << 27 |
         (of_first_sample & depth_and_marks);
}

Fragment merge_translucent(std::span<Fragment> fragments) {
  sort_fragments(fragments);
  Light sum{};
  float passing = 1.0f;
  Fragment surfaces = 0;
  for (const Fragment fragment : fragments) {
    add_light(sum, fragment, 10, passing);
    passing *= decoding.passing[field(fragment, 34, 10)];
    surfaces += field(fragment, 30, 4);
  }
  const float half_root = std::sqrt(0.5f * std::min(passing, 1.0f - passing));
  const Fragment opacity = nearest_code((passing > 0.5f ? half_root : 1.0f - half_root) * 1023.0f);
  return codes_of(sum, 10, 1.0f) | surfaces % 16 << 30 | opacity << 34;
}

Fragment merge_glow(std::span<Fragment> fragments) {
  sort_fragments(fragments);
  Fragment codes = 0;
  for (int first_bit = 0; first_bit < 63; first_bit += 21) {
    float sum = 0.0f;
    for (const Fragment fragment : fragments)
      sum += std::bit_cast<float>(field(fragment, first_bit, 21) << 10);
    codes |= Fragment{(std::bit_cast<std::uint32_t>(sum) + 512) >> 10} << first_bit;
  }
  return codes;
}

}  // namespace

std::uint64_t merge_fragments(engine::PackedLayer::Kind kind, std::span<std::uint64_t> fragments) {
  using enum engine::PackedLayer::Kind;
  if (fragments.size() == 1) return fragments.front();
  switch (kind) {
    case opaque: return merge_opaque(fragments);
    case translucent: return merge_translucent(fragments);
    case glow: return merge_glow(fragments);
    default: return std::ranges::min(fragments);
  }
}

}  // namespace tandem::cluster
