#pragma once

#include <string>

#include <support/scoped_variable.hpp>
#include <support/scratch.hpp>
#include <tandem/core/detail/child_process.hpp>

namespace tandem::test {

/// This takes the place of the header for Linux. On Windows, every test's windows open on the one desktop.
class VirtualDisplay {
 public:
  static bool is_available() { return true; }

  explicit VirtualDisplay(const std::string& /*screen*/ = {}) {}
};

}  // namespace tandem::test
