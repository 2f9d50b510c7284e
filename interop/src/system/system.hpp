#pragma once

#include <filesystem>
#include <optional>
#include <string>

/// What this module asks of the operating system, window systems apart.
namespace tandem::detail {

/// A function of any library that the program has loaded, or null.
void* find_loaded_function(const char* name);

/// `vkGetInstanceProcAddr`, or null if Vulkan's loader is not installed. The loader stays loaded.
void* find_vulkan_entry();

/// The value of `OPENCL_LAYERS`. The OpenCL loader truncates it in place, and `as_started` asks for the value
/// from before that.
std::optional<std::string> opencl_layers(bool as_started);

/// For a process that expects to crash: it then leaves no core file, and starts no crash reporter.
void forbid_core_dumps();

/// tandem-probe, in the places that ProbeOptions::program lists.
std::optional<std::filesystem::path> find_probe_program();

}  // namespace tandem::detail
