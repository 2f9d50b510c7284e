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
  /// As `choose_device` takes it.
  std::string device;
  /// For the child's files. The parent removes it, however the child ends.
  std::filesystem::path folder;
};

/// Checks that share one App, in a child process of their own.
struct Stage {
  std::string name;
  /// The names of the checks, so that the parent can tell which a dead child has left out.
  std::vector<std::string> checks;
  /// Sends a result for each.
  std::function<void(const Job&)> run;
};

/// Shared buffers and textures in both directions, a resize, and eviction.
Stage data_stage();
/// Each kind of view, against known pixels.
Stage view_stage();

// For the stages themselves.

AppOptions app_options(const Job& job);

/// Runs one check and sends its result. `check` returns the detail of a pass, and throws for a failure.
bool perform(const std::string& name, const std::function<std::string()>& check);

/// Throws if the App has had to leave the job's transport.
void require_transport(App& app, const Job& job);

}  // namespace tandem::self_test
