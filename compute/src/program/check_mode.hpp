#pragma once

#include "memory/residency.hpp"

namespace tandem::detail {

/// Check mode's watch over one launch: it finds a kernel that writes what it declared `const`, or leaves
/// unwritten what it promised to overwrite. Both go unnoticed until the buffer is evicted.
class AccessCheck {
 public:
  explicit AccessCheck(Driver& driver) : driver_(driver) {}

  /// Before the launch: hashes what is only to be read, and poisons what is to be overwritten.
  void watch(const std::string& name, cl_mem memory, const Part& part, Access access);
  /// After it: waits, and throws `access_violation`.
  void verify(const std::string& kernel) const;

 private:
  struct Watched {
    std::string name;
    cl_mem memory = nullptr;
    Part part;
    Access access = Access::read;
    std::uint64_t hash = 0;
  };

  std::vector<std::byte> fetch(const Watched& watched) const;

  Driver& driver_;
  std::vector<Watched> watched_;
};

}  // namespace tandem::detail
