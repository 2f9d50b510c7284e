#include "sharing_rig.hpp"

namespace tandem::bench {

probe::ProbeContext open_gl(const Settings& settings) {
  return probe::ProbeContext::any(choose_device(list_devices(), settings.device).uuid);
}

SharingRig::SharingRig(const Settings& settings, TransportKind transport)
    : bridge_({.device = {.device = settings.device}, .transport = transport}) {
  glNamedBufferStorage(sink_.get(), sizeof(Element), nullptr, 0);
}

void SharingRig::stamp(const SharedBuffer<Element>& buffer) {
  kernel_.run(buffer.size(), overwrite(buffer), ++frame_);
}

void SharingRig::stamp_raw(const cl::Buffer& buffer, std::size_t count) {
  set_arguments(raw_kernel_, buffer, ++frame_);
  queue_.enqueueNDRangeKernel(raw_kernel_, cl::NullRange, count);
}

void SharingRig::consume(gl::Name buffer, std::size_t count) {
  glCopyNamedBufferSubData(buffer, sink_.get(), static_cast<GLintptr>((count - 1) * sizeof(Element)), 0,
                           sizeof(Element));
  expected_ = frame_ + static_cast<std::uint32_t>(count - 1);
}

void SharingRig::verify() {
  Element found{};
  glGetNamedBufferSubData(sink_.get(), 0, sizeof found, found.data());
  require(found[3] == expected_, "GL saw what the last kernel wrote");
  require(bridge_.status().downgrades == 0, "the transport held");
}

Milliseconds SharingRig::time_frame(Repeats repeats, Bytes bytes) {
  const auto buffer = bridge_.shared_buffer<Element>("frame", bytes / sizeof(Element));
  const Milliseconds time = median_time(repeats, [&] {
    stamp(buffer);
    consume(bridge_.gl().read(buffer), buffer.size());
    glFinish();
  });
  verify();
  return time;
}

Milliseconds SharingRig::time_read_and_upload(Repeats repeats, Bytes bytes) {
  const cl::Buffer memory = plain_.buffer(bytes);
  const gl::Buffer buffer = gl::create_buffer();
  glNamedBufferStorage(buffer.get(), static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_STORAGE_BIT);
  std::vector<Element> host(bytes / sizeof(Element));
  const Milliseconds time = median_time(repeats, [&] {
    stamp_raw(memory, host.size());
    queue_.enqueueReadBuffer(memory, CL_TRUE, 0, bytes, host.data());
    glNamedBufferSubData(buffer.get(), 0, static_cast<GLsizeiptr>(bytes), host.data());
    consume(buffer.get(), host.size());
    glFinish();
  });
  verify();
  return time;
}

}  // namespace tandem::bench
