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

/// Must be raised with any change to what is probed or to these messages. That makes cached verdicts invalid.
inline constexpr int probe_version = 3;

/// One job for a child, which gets it as the value of `--job`.
struct ProbeJob {
  int version = probe_version;
  /// This and the next two describe the GL context that the child must reproduce.
  gl::WindowSystem window_system = gl::WindowSystem::egl;
  std::optional<DeviceUuid> card;
  std::string renderer;
  /// The transport to test. Without one, the child only finds out which device runs GL.
  std::optional<TransportKind> transport;
  /// An index into `list_devices()`, and the name that is expected there.
  std::size_t device = 0;
  std::string device_name;
  /// Where to resume in `probed_textures()` after an earlier child died.
  std::size_t first_texture = 0;
  std::vector<std::string> disabled_workarounds;
};

/// One line of a child's output. The child announces each step before taking it, so its last line shows where
/// it died.
struct ProbeMessage {
  enum class Kind {
    setup,    ///< Starts the step `stage`, which may take long.
    call,     ///< Starts the step `stage`, which should return at once.
    texture,  ///< What follows concerns texture `number`, or the whole transport if that is past the last.
    failure,  ///< The step `stage` has failed with the code `number`, for the reason `text`.
    timing,   ///< A hand-over takes `number` microseconds.
    device,   ///< Device `number`, called `text`, runs GL.
    done,     ///< The job is complete.
  };

  Kind kind = Kind::done;
  std::string stage;
  long number = 0;
  std::string text;
};

/// Finds the device that another process has listed at `index` under `name`, or returns null. That process's
/// list may be longer or shorter, if one of the two started OpenCL before Tandem could enable rusticl.
const DeviceInfo* find_counterpart(std::span<const DeviceInfo> devices, std::size_t index,
                                   std::string_view name);

/// A small texture of each format, 2D and then 3D. Their odd sizes expose faults in row alignment.
std::vector<ImageLayout> probed_textures();

std::string encode(const ProbeJob& job);
/// Throws `usage` for anything but a job of this version.
ProbeJob decode_job(std::string_view text);

std::string encode(const ProbeMessage& message);
/// Finds the messages in a child's output, and skips whatever else a driver has printed.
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
/// Returns nothing if the text is damaged.
std::optional<CacheRecord> decode_record(std::string_view text);

/// What `tandem-probe --json` prints.
std::string encode_report(const std::vector<Verdict>& verdicts, const std::string& device,
                          const gl::ContextInfo& gl);

}  // namespace tandem::detail
