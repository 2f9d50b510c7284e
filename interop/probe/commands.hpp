#pragma once

#include <string>

#include "probe/protocol.hpp"

namespace tandem::probe {

struct SurveyOptions {
  bool headless = false;
  bool json = false;
  /// As `choose_device` takes it. Empty chooses the device that a Bridge would.
  std::string device;
};

/// Probes every transport afresh, each in a child of its own, and prints what it found.
void survey(const SurveyOptions& options);

/// Makes the calls that may crash or hang, and prints a message before each.
void run_job(const detail::ProbeJob& job);

}  // namespace tandem::probe
