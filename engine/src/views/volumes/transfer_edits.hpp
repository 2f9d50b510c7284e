#pragma once

#include <map>
#include <string>

namespace tandem::engine {

/// What the user has made of transfer functions, as `AppOptions::transfer_functions` has it.
using TransferEdits = std::map<std::string, std::string>;

}  // namespace tandem::engine
