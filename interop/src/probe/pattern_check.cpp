#include "probe/pattern_check.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <cstring>

#include <tandem/core/embedded_file.hpp>

namespace tandem::detail {

std::span<const EmbeddedFile> probe_kernels();

namespace {

// Every word differs from its neighbours and from round to round. Each half of it is a normal half float,
// which makes the whole a normal float, so that no format's conversions may change a bit.
std::vector<std::byte> make_pattern(Bytes bytes, std::uint32_t round) {
  std::vector<std::byte> pattern(bytes);
  for (Bytes at = 0; at < bytes; at += 4) {
    std::uint32_t word = (static_cast<std::uint32_t>(at) + round * 0x9E3779B9U) * 0x85EBCA6BU;
    word = ((word ^ (word >> 15)) & 0x8FFF8FFFU) | 0x30003000U;
    std::memcpy(&pattern[at], &word, std::min<Bytes>(4, bytes - at));
  }
  return pattern;
}

void check_arrival(const char* stage, std::span<const std::byte> found, std::span<const std::byte> sent) {
  if (std::ranges::equal(found, sent)) return;
  const bool is_blank = std::ranges::all_of(found, [](std::byte byte) { return byte == std::byte{}; });
  throw TransportFailure(stage, is_blank ? "arrived as zeros, though every call succeeded"
                                         : "arrived wrong or stale, though every call succeeded");
}

}  // namespace

// One object under test. It is handed over by acquire and release if it is shared in place, and otherwise by
// copies.
class PatternCheck::TestedObject {
 public:
  TestedObject(PatternCheck& check, GlObject planned) : check_(check), object_(std::move(planned)) {
    check.begin("import");
    check.transport_.allocate(object_);
    link_ = check.transport_.link(object_);
  }
  ~TestedObject() {
    if (is_acquired_) check_.transport_.try_to_release(std::array{memory()});
    clFinish(check_.cl_.queue);
  }

  const GlObject& object() const { return object_; }
  cl_mem memory() const { return link_->memory(); }

  void to_cl(bool is_confirmed) {
    if (!link_->is_in_place()) return link_->copy_to_cl(object_.whole());
    check_.transport_.wait_for_gl();
    check_.transport_.acquire(std::array{memory()});
    if (is_confirmed) check_.transport_.confirm_acquire();
    is_acquired_ = true;
  }

  void to_gl() {
    if (!link_->is_in_place()) return link_->copy_to_gl(object_.whole());
    check_.transport_.release(std::array{memory()});
    is_acquired_ = false;
    check_.transport_.confirm_acquire();
    link_->tell_gl_of_change();
  }

 private:
  PatternCheck& check_;
  GlObject object_;
  std::unique_ptr<Link> link_;
  bool is_acquired_ = false;
};

PatternCheck::PatternCheck(Transport& transport, ClSide cl, Progress progress)
    : transport_(transport), cl_(std::move(cl)), progress_(std::move(progress)) {}

void PatternCheck::begin(std::string_view stage, bool is_sharing_call) const {
  if (progress_) progress_(stage, is_sharing_call);
}

void PatternCheck::use_kernels() {
  begin("the kernel build", false);
  const std::string_view source = probe_kernels().front().contents;
  const char* text = source.data();
  const std::size_t length = source.size();
  cl_int status = CL_SUCCESS;
  program_.reset(clCreateProgramWithSource(cl_.context, 1, &text, &length, &status));
  check_stage("the kernel build", status);
  check_stage("the kernel build", clBuildProgram(program_.get(), 1, &cl_.device.id, "", nullptr, nullptr));
}

// Returns null before `use_kernels`, and for a 3D image on a device that cannot write those.
cl_kernel PatternCheck::copy_kernel(const GlObject& object) {
  if (!program_) return nullptr;
  std::string name = !object.layout ? "copy_buffer" : object.is_3d() ? "copy_3d" : "copy_2d";
  if (object.layout && holds_integers(object.layout->format))
    name += object.layout->format == TexelFormat::r16i ? "_signed" : "_integers";
  ClKernel& kernel = kernels_[name];
  if (!kernel) kernel.reset(clCreateKernel(program_.get(), name.c_str(), nullptr));
  return kernel.get();
}

void PatternCheck::copy_by_kernel(const GlObject& object, cl_mem from, cl_mem to) {
  const cl_kernel kernel = copy_kernel(object);
  const Extent extent = object.layout ? object.layout->extent : Extent{object.bytes / 4};
  const std::array items{extent.width, extent.height, extent.depth};
  check_stage("a kernel", clSetKernelArg(kernel, 0, sizeof(cl_mem), &from));
  check_stage("a kernel", clSetKernelArg(kernel, 1, sizeof(cl_mem), &to));
  check_stage("a kernel", clEnqueueNDRangeKernel(cl_.queue, kernel, 3, nullptr, items.data(), nullptr, 0,
                                                 nullptr, nullptr));
}

void PatternCheck::exchange_in_cl(const TestedObject& tested, std::span<std::byte> found,
                                  std::span<const std::byte> reply) {
  const GlObject& object = tested.object();
  const bool by_kernel = copy_kernel(object) != nullptr;
  // Some drivers compile a kernel at its first launch.
  begin(by_kernel ? "a kernel" : "a transfer", !by_kernel);
  const ClMemory scratch =
      by_kernel ? create_unmanaged(cl_.context, object) : ClMemory::retain(tested.memory());
  if (by_kernel) copy_by_kernel(object, tested.memory(), scratch.get());
  check_stage("reading in OpenCL", read_cl(cl_.queue, scratch.get(), whole_piece(object), found));
  check_stage("writing in OpenCL", write_cl(cl_.queue, scratch.get(), whole_piece(object), reply));
  if (by_kernel) copy_by_kernel(object, scratch.get(), tested.memory());
}

void PatternCheck::check(GlObject object, int rounds) {
  const Part whole = whole_piece(object);
  std::vector<std::byte> found(object.bytes);
  TestedObject tested(*this, std::move(object));
  for (int round = 0; round < rounds; ++round) {
    // Mesa may record a clear in a texture's metadata without writing the texels, and not every OpenCL driver
    // sees such a clear.
    const bool clears = tested.object().layout && round == rounds - 1;
    const std::vector<std::byte> sent =
        clears ? std::vector<std::byte>(found.size()) : make_pattern(found.size(), 2 * round);
    const std::vector<std::byte> reply = make_pattern(found.size(), 2 * round + 1);
    clears ? clear_texture(tested.object()) : write_gl(sent, tested.object(), whole);
    begin("acquire");
    tested.to_cl(true);
    exchange_in_cl(tested, found, reply);
    begin("release");
    tested.to_gl();
    check_arrival("data from GL", found, sent);
    read_gl(tested.object(), whole, found);
    check_arrival("data from OpenCL", found, reply);
  }
  begin("freeing an import");
}

Milliseconds PatternCheck::time_hand_over(Bytes bytes) {
  TestedObject tested(*this, plan_buffer("timing", bytes));
  std::array<Milliseconds, 11> times{};
  for (Milliseconds& time : times) {
    begin("repeated hand-overs");
    const auto start = std::chrono::steady_clock::now();
    tested.to_cl(false);
    const cl_uint word = 1;
    check_stage("a fill", clEnqueueFillBuffer(cl_.queue, tested.memory(), &word, sizeof word, 0, bytes, 0,
                                              nullptr, nullptr));
    tested.to_gl();
    glFinish();
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace tandem::detail
