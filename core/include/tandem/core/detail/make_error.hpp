#pragma once

#include <fmt/format.h>

#include <tandem/core/error.hpp>

namespace tandem {

/// Returns an Error whose message is formatted as by `fmt::format`.
template <class... Args>
Error make_error(ErrorCode code, std::string_view resource, fmt::format_string<Args...> message,
                 Args&&... args) {
  return {code, std::string(resource), fmt::format(message, std::forward<Args>(args)...)};
}

}  // namespace tandem
