#pragma once

#include <map>
#include <string>

namespace tandem::engine {

/// What the user has made of transfer functions, as `AppOptions::transfer_functions` has it. An edit is found
/// by the function that it replaces, so one that was saved is not applied to other data or over a flag.
using TransferEdits = std::map<std::string, std::string>;

}  // namespace tandem::engine
