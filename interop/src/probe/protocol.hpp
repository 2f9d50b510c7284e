#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/interop/detail/gl/context.hpp>
#include <tandem/interop/transport.hpp>

/// What a program and tandem-probe say to each other, and what the cache keeps.
namespace tandem::detail {

/// Goes up with any change to what is probed or how it is told, which voids cached verdicts.
inline constexpr int probe_version = 2;

/// One job for a child, which gets it as the value of `--job`.
struct ProbeJob {
  int version = probe_version;
  /// The GL context to imitate.
  gl::WindowSystem window_system = gl::WindowSystem::egl;
  std::optional<DeviceUuid> card;
  std::string renderer;
  /// Nothing asks only which device runs GL.
  std::optional<TransportKind> transport;
  /// A place in `list_devices()`, and the name expected there.
  std::size_t device = 0;
  std::string device_name;
  /// Where to resume in `probed_textures()` after an earlier child died.
  std::size_t first_texture = 0;
  std::vector<std::string> disabled_workarounds;
};

/// One line of a child's output. It tells of each step before taking it, so its last line shows where it
/// died.
struct ProbeMessage {
  enum class Kind {
    setup,    ///< Starts the step `stage`, which may take long.
    call,     ///< Starts the step `stage`, which should return at once.
    texture,  ///< What follows concerns texture `number`; past the last, the transport again.
    failure,  ///< Of `stage`, with the code `number`, for the reason `text`.
    timing,   ///< A hand-over takes `number` microseconds.
    device,   ///< Device `number`, called `text`, runs GL.
    done,
  };

  Kind kind = Kind::done;
  std::string stage;
  long number = 0;
  std::string text;
};

/// The device that another process has listed at `index`, as `name`. Its list may be longer or shorter, if
/// one of the two started OpenCL before Tandem could enable rusticl. Null if there is none of that name.
const DeviceInfo* find_counterpart(std::span<const DeviceInfo> devices, std::size_t index,
                                   std::string_view name);

/// A small texture of each format, 2D and then 3D, with sizes that no alignment fits.
std::vector<ImageLayout> probed_textures();

std::string encode(const ProbeJob& job);
/// Throws `usage` for anything but a job of this version.
ProbeJob decode_job(std::string_view text);

std::string encode(const ProbeMessage& message);
/// Passes over whatever else a driver has printed.
std::vector<ProbeMessage> decode_messages(std::string_view output);

/// What the cache keeps under one key.
struct CacheRecord {
  /// The whole key, since a file is named only by its hash.
  std::string key;
  /// Seconds since 1970.
  std::int64_t written = 0;
  Verdict verdict;
  /// In a record of which device runs GL: that device, if any.
  std::optional<std::size_t> device;
};

std::string encode(const CacheRecord& record);
/// Nothing if the text is damaged.
std::optional<CacheRecord> decode_record(std::string_view text);

/// What `tandem-probe --json` prints.
std::string encode_report(const std::vector<Verdict>& verdicts, const std::string& device,
                          const gl::ContextInfo& gl);

}  // namespace tandem::detail
