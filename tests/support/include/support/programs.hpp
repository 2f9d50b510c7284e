#pragma once

#include <gtest/gtest.h>

#include <support/eventually.hpp>
#include <support/system.hpp>
#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/paths.hpp>

namespace tandem::test {

/// How a program ended, and what it wrote.
struct Outcome {
  int status = 0;
  std::string output;
  std::string errors;
};

inline Outcome finish(ChildProcess& child) {
  const ExitStatus status = child.wait();
  return {status.signal != 0 ? -status.signal : status.code, child.output(), child.errors()};
}

inline Outcome run_to_end(const ChildOptions& options) {
  ChildProcess child(options);
  return finish(child);
}

inline std::filesystem::path sample_path(const std::string& name) {
  return executable_directory() / ("tandem-" + name + program_suffix);
}

}  // namespace tandem::test
