#pragma once

#include <tandem/compute/detail/cl_memory.hpp>

#include "driver/driver.hpp"

namespace tandem::detail {

/// Reads a part of an allocation behind the queued kernels, and waits for it.
std::vector<std::byte> read_for_check(Driver& driver, const std::string& name, cl_mem memory,
                                      const Part& part);

/// Checks one launch in check mode. It finds a kernel that writes what it declared `const`, and one whose
/// result depends on the old contents of a buffer that it promised to overwrite.
///
/// To find the latter, the buffer is filled with a poison value before a trial run. One poison is not enough,
/// since a kernel may rightly write any value. So the trials alternate between two, and every argument is put
/// back before the real launch.
class AccessCheck {
 public:
  AccessCheck(Driver& driver, std::string kernel) : driver_(driver), kernel_(std::move(kernel)) {}

  /// Saves the contents of one argument. Call it for each argument, before the other methods.
  void watch(const std::string& name, cl_mem memory, const Part& part, Access access);
  /// Makes the trial runs, if anything is to be overwritten. `run` queues the kernel.
  void try_overwrites(const std::function<void()>& run);
  /// Follows the real launch. It waits for it, and throws `access_violation` if a declaration was broken.
  void verify() const;

 private:
  struct Watched {
    std::string name;
    cl_mem memory = nullptr;
    Part part;
    Access access = Access::read;
    std::vector<std::byte> before;
    /// For a buffer to be overwritten: the first result under each poison, and which bytes have depended on
    /// the poison in every trial so far.
    std::array<std::vector<std::byte>, 2> results;
    std::vector<bool> follows_poison;
  };

  std::vector<std::byte> fetch(const Watched& watched) const;
  void store(const Watched& watched, std::span<const std::byte> contents) const;
  /// Records one trial's result. Returns whether any byte still seems to depend on the poison.
  bool record_trial(Watched& watched, std::size_t trial) const;

  Driver& driver_;
  std::string kernel_;
  std::vector<Watched> watched_;
};

}  // namespace tandem::detail
