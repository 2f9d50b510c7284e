#pragma once

#include <span>
#include <string_view>

namespace tandem {

/// Something that Tandem does only because of a driver's fault. Each applies to every driver, since a fault
/// outlives the list of versions known to have it.
///
/// To switch some off, name them in `BridgeOptions::disabled_workarounds`, or in the environment variable
/// `TANDEM_DISABLE_WORKAROUNDS`, separated by spaces or commas.
struct Workaround {
  std::string_view name;
  std::string_view driver;
  std::string_view symptom;
};

std::span<const Workaround> workarounds();

}  // namespace tandem
