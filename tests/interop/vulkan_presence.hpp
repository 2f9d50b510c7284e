#pragma once

#include <optional>
#include <string>

#include <tandem/interop/detail/gl/context.hpp>

namespace tandem::test {

/// Which is missing of Vulkan in the build, its loader, and its driver for the current GL context's card.
/// It does not go through the exporter, so that a broken one cannot excuse its own tests.
std::optional<std::string> why_no_vulkan();

}  // namespace tandem::test
