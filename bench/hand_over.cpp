// Measures the cost of passing objects between the APIs, with each transport that works on this machine.

#include <fmt/format.h>

#include <algorithm>

#include "sharing_rig.hpp"

namespace tandem::bench {
namespace {

constexpr std::size_t small_count = 4096;

// GL buffers that are imported with plain OpenCL calls, as a program without Tandem would do it.
struct RawImports {
  RawImports(SharingRig& rig, std::size_t objects) {
    for (std::size_t i = 0; i < objects; ++i) {
      buffers.push_back(gl::create_buffer());
      glNamedBufferStorage(buffers.back().get(), small_count * sizeof(SharingRig::Element), nullptr,
                           GL_DYNAMIC_STORAGE_BIT);
      glFinish();
      imports.emplace_back(rig.plain().context, CL_MEM_READ_WRITE, buffers.back().get());
    }
  }

  std::vector<gl::Buffer> buffers;
  std::vector<cl::BufferGL> imports;
};

// Times a frame that runs one kernel on each object, through the Bridge and by hand with an acquire for each.
// The two alternate, so that a change of clock speed affects both equally.
Result compare_with_raw_calls(SharingRig& rig, std::size_t objects, int rounds) {
  const RawImports raw(rig, objects);
  std::vector<SharedBuffer<SharingRig::Element>> shared(objects);
  for (auto& buffer : shared) buffer = rig.bridge().shared_buffer<SharingRig::Element>("object", small_count);

  const auto through_bridge = [&] {
    for (const auto& buffer : shared) rig.stamp(buffer);
    GlScope gl = rig.bridge().gl();
    for (const auto& buffer : shared) rig.consume(gl.read(buffer), small_count);
  };
  const auto by_hand = [&] {
    glFinish();
    for (const cl::BufferGL& import : raw.imports) {
      const std::vector<cl::Memory> one{import};
      rig.queue().enqueueAcquireGLObjects(&one);
      rig.stamp_raw(import, small_count);
      rig.queue().enqueueReleaseGLObjects(&one);
    }
    rig.queue().finish();
    for (const gl::Buffer& buffer : raw.buffers) rig.consume(buffer.get(), small_count);
  };

  std::vector<Milliseconds> ours;
  std::vector<Milliseconds> theirs;
  const auto sample = [&](std::vector<Milliseconds>& times, const std::function<void()>& frame) {
    std::ranges::copy(time_each({2, 10}, frame), std::back_inserter(times));
    rig.verify();
  };
  for (int round = 0; round < rounds; ++round) {
    sample(ours, through_bridge);
    sample(theirs, by_hand);
  }
  return {objects == 1 ? "gl-sharing: one hand-over"
                       : fmt::format("gl-sharing: {0} objects, {0} kernels", objects),
          "ms", percentile(ours, 0.5).count(), objects == 1 ? "hand-written calls" : "acquiring each",
          percentile(theirs, 0.5).count()};
}

std::vector<Result> run_hand_over(const Settings& settings) {
  const probe::ProbeContext context = open_gl(settings);
  const Bytes large = settings.quick ? 8 * mib : 256 * mib;
  const Repeats repeats{3, settings.quick ? 5 : 21};
  std::vector<Result> results;
  for (const TransportKind transport : all_transports) {
    std::optional<SharingRig> rig;
    try {
      rig.emplace(settings, transport);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::transport) throw;
      continue;
    }
    if (transport == TransportKind::gl_sharing) {
      results.push_back(compare_with_raw_calls(*rig, 1, settings.quick ? 1 : 30));
      results.push_back(compare_with_raw_calls(*rig, 64, settings.quick ? 1 : 4));
    }
    // The benchmark "host-copy" measures large frames for that transport.
    for (const Bytes bytes : {small_count * sizeof(SharingRig::Element), large}) {
      if (bytes == large && transport == TransportKind::host_copy) continue;
      results.push_back({fmt::format("{}: {} a frame", to_string(transport), format_bytes(bytes)), "ms",
                         rig->time_frame(repeats, bytes).count(), read_and_upload,
                         rig->time_read_and_upload(repeats, bytes).count()});
    }
  }
  return results;
}

const Registration hand_over_registration({"hand-over", run_hand_over});

}  // namespace
}  // namespace tandem::bench
