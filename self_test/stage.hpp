#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <tandem/engine/app.hpp>

namespace tandem::self_test {

/// What a child process is to check.
struct Job {
  TransportKind transport = TransportKind::host_copy;
  bool headless = false;
  /// The OpenCL device, in the form that `choose_device` takes.
  std::string device;
  /// A folder for the child's files. The parent removes it, even if the child crashes.
  std::filesystem::path folder;
};

/// Checks that share one App, in a child process of their own.
struct Stage {
  std::string name;
  /// The names of the checks, so that the parent can tell which ones a crashed child did not reach.
  std::vector<std::string> checks;
  /// Runs the checks, and sends a result for each.
  std::function<void(const Job&)> run;
};

/// Checks shared buffers and textures in both directions, a resize, and eviction.
Stage data_stage();
/// Checks each kind of view against known pixels.
Stage view_stage();

// The stages use these helpers.

AppOptions app_options(const Job& job);

/// Runs one check and sends its result. `check` returns the detail of a pass, and throws for a failure.
bool perform(const std::string& name, const std::function<std::string()>& check);

/// Throws if the App has fallen back from the job's transport to another.
void require_transport(App& app, const Job& job);

}  // namespace tandem::self_test
