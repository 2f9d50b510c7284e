#pragma once

#include <cstdint>
#include <vector>

#include "dice.hpp"
#include "kernels.hpp"

namespace soak {

/// A buffer and what it must hold: word `i` is `slope * i + base`. Every operation keeps that form, so the
/// host needs no copy to check it against.
struct Specimen {
  tandem::Buffer<std::uint32_t> buffer;
  std::uint32_t slope = 0;
  std::uint32_t base = 0;

  std::uint32_t word(std::size_t index) const { return slope * static_cast<std::uint32_t>(index) + base; }
};

/// Managed buffers that are changed, moved and replaced at random.
class Herd {
 public:
  /// They take about `bytes` together. `verified` grows by the bytes that are compared.
  Herd(tandem::App& app, const Kernels& kernels, Dice& dice, tandem::Bytes bytes, tandem::Bytes& verified);

  const Specimen& any() { return pick(); }
  /// Runs a kernel on most of them, in a fixed order that the planner can learn, and disturbs one.
  void step();
  /// Throws at the first word that is wrong.
  void verify_all();

 private:
  Specimen& pick() { return specimens_[dice_.between<std::size_t>(0, specimens_.size() - 1)]; }
  Specimen create();
  void disturb(Specimen& specimen);
  void verify(const Specimen& specimen);

  tandem::App& app_;
  const Kernels& kernels_;
  Dice& dice_;
  tandem::Bytes& verified_;
  std::size_t mean_words_;
  std::vector<Specimen> specimens_;
};

}  // namespace soak
