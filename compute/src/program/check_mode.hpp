#pragma once

#include "memory/residency.hpp"

namespace tandem::detail {

/// Reads a part of an allocation behind the queued kernels, and waits for it.
std::vector<std::byte> read_for_check(Driver& driver, const std::string& name, cl_mem memory,
                                      const Part& part);

/// Check mode's watch over one launch. It finds a kernel that writes what it declared `const`, and one whose
/// result depends on the old contents of what it promised to overwrite.
///
/// No single poison value can show the latter, since a kernel may rightly write any value. So the kernel is
/// tried with two poisons in turn, and every argument is put back before the launch that counts.
class AccessCheck {
 public:
  AccessCheck(Driver& driver, std::string kernel) : driver_(driver), kernel_(std::move(kernel)) {}

  /// Saves the contents of one argument. Call it for each of them, before anything below.
  void watch(const std::string& name, cl_mem memory, const Part& part, Access access);
  /// Makes the trial runs, if anything is to be overwritten. `run` queues the kernel.
  void try_overwrites(const std::function<void()>& run);
  /// After the launch that counts: waits, and throws `access_violation`.
  void verify() const;

 private:
  struct Watched {
    std::string name;
    cl_mem memory = nullptr;
    Part part;
    Access access = Access::read;
    std::vector<std::byte> before;
    /// For an overwrite: the first result with each poison, and the bytes that have followed the poison in
    /// every trial so far.
    std::array<std::vector<std::byte>, 2> results;
    std::vector<bool> follows_poison;
  };

  std::vector<std::byte> fetch(const Watched& watched) const;
  void store(const Watched& watched, std::span<const std::byte> contents) const;
  /// Takes in one trial's result. Returns whether any byte still follows the poison.
  bool record_trial(Watched& watched, std::size_t trial) const;

  Driver& driver_;
  std::string kernel_;
  std::vector<Watched> watched_;
};

}  // namespace tandem::detail
