// Compares host-copy, in both directions, with the copies that a program would write itself.

#include <fmt/format.h>

#include "sharing_rig.hpp"

namespace tandem::bench {
namespace {

Result compare_copy_to_opencl(SharingRig& rig, Repeats repeats, Bytes bytes) {
  const auto shared = rig.bridge().shared_buffer<std::uint32_t>("from GL", bytes / 4);
  std::uint32_t frame = 0;
  const auto draw_into = [&](gl::Name buffer) {
    ++frame;
    glClearNamedBufferData(buffer, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &frame);
    return buffer;
  };
  const auto verify = [&](const cl::Buffer& memory) {
    std::uint32_t last = 0;
    rig.queue().enqueueReadBuffer(memory, CL_TRUE, bytes - 4, 4, &last);
    require(last == frame, "OpenCL saw what GL wrote last");
  };

  const Milliseconds ours = median_time(repeats, [&] {
    draw_into(rig.bridge().gl().overwrite(shared));
    shared.for_opencl(Access::read);
    rig.queue().finish();
  });
  verify(cl::Buffer(shared.for_opencl(Access::read), true));

  const cl::Buffer memory = rig.plain().buffer(bytes);
  const gl::Buffer buffer = gl::create_buffer();
  glNamedBufferStorage(buffer.get(), static_cast<GLsizeiptr>(bytes), nullptr, 0);
  std::vector<std::byte> host(bytes);
  const Milliseconds theirs = median_time(repeats, [&] {
    glGetNamedBufferSubData(draw_into(buffer.get()), 0, static_cast<GLsizeiptr>(bytes), host.data());
    rig.queue().enqueueWriteBuffer(memory, CL_TRUE, 0, bytes, host.data());
  });
  verify(memory);
  return {fmt::format("{} a frame, GL to OpenCL", format_bytes(bytes)), "ms", ours.count(),
          "glGetBufferSubData plus write", theirs.count()};
}

std::vector<Result> run_host_copy(const Settings& settings) {
  const probe::ProbeContext context = open_gl(settings);
  SharingRig rig(settings, TransportKind::host_copy);
  const Bytes large = settings.quick ? 32 * mib : 256 * mib;
  const Repeats repeats{3, settings.quick ? 5 : 21};
  std::vector<Result> results;
  for (const Bytes bytes : {mib, 16 * mib, large}) {
    results.push_back({fmt::format("{} a frame, OpenCL to GL", format_bytes(bytes)), "ms",
                       rig.time_frame(repeats, bytes).count(), read_and_upload,
                       rig.time_read_and_upload(repeats, bytes).count()});
  }
  results.push_back(compare_copy_to_opencl(rig, repeats, large));
  return results;
}

const Registration host_copy_registration({"host-copy", run_host_copy});

}  // namespace
}  // namespace tandem::bench
