#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/compute/image_layout.hpp>

namespace tandem {

/// How shared objects get from one API to the other.
enum class TransportKind {
  gl_sharing,       ///< `cl_khr_gl_sharing`.
  external_memory,  ///< One Vulkan allocation that both APIs import.
  host_copy,        ///< Copies of what changed, which work everywhere.
};

/// Every transport, in the order in which they are tried.
inline constexpr std::array all_transports{TransportKind::gl_sharing, TransportKind::external_memory,
                                           TransportKind::host_copy};

/// "gl-sharing", "external-memory" or "host-copy".
std::string_view to_string(TransportKind transport);
/// Reads those names, and returns nothing for "auto". Throws `usage` for any other.
std::optional<TransportKind> parse_transport(std::string_view name);

/// A kind of texture that goes through the host although its transport works for the rest.
struct CopiedTexture {
  TexelFormat format = TexelFormat::rgba8;  ///< The format of such textures.
  bool is_3d = false;                       ///< Whether it concerns the 3D or the 2D ones.
  std::string reason;                       ///< What went wrong when the probe shared one.
};

/// What trying a transport showed.
struct Verdict {
  /// The transport that was tried.
  TransportKind transport = TransportKind::host_copy;
  /// Whether real data crossed intact in both directions.
  bool works = false;
  /// The step that failed, such as "acquire"; empty if none did, or if the transport was not tried.
  std::string stage;
  /// The driver's status at that step; 0 if it gave none.
  int code = 0;
  /// The outcome in words, such as "acquire returned CL_OUT_OF_HOST_MEMORY".
  std::string reason;
  /// What the user might do about it; may be empty.
  std::string advice;
  /// The time of one hand-over of 1 MiB, there and back, as the probe measured it. It is zero if it did not.
  std::chrono::duration<double, std::milli> hand_over{};
  /// The kinds of texture that this transport fails to share.
  std::vector<CopiedTexture> copied_textures;
  /// Whether the cause may be temporary, such as a time-out or a full device. Such a verdict is never cached.
  bool is_provisional = false;
  /// Whether it came from the cache and not from a new probe.
  bool is_cached = false;
};

/// What a Bridge uses now, and what it has done since it was made.
struct TransportStatus {
  /// The transport in use.
  TransportKind active = TransportKind::host_copy;
  /// Why it is this one: "gl-sharing: acquire returned CL_OUT_OF_HOST_MEMORY".
  std::string reason;
  /// Whether `Bridge::force_host_copy` is the cause.
  bool is_forced = false;
  /// How often a sharing call has failed, and the Bridge has moved to host-copy.
  std::uint64_t downgrades = 0;
  /// How often the shared objects have come back from kernels to GL.
  std::uint64_t hand_overs = 0;
  /// Bytes copied from OpenCL to GL, for objects that are not shared in place.
  Bytes copied_to_gl = 0;
  /// Bytes copied from GL to OpenCL.
  Bytes copied_to_cl = 0;
};

}  // namespace tandem
