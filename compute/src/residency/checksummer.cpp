#include "residency/checksummer.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <tandem/compute/detail/cl_memory.hpp>

#include "program/own_kernels.hpp"
#include "program/program_state.hpp"

namespace tandem::detail {

namespace {

constexpr std::size_t most_checksum_groups = 1024;
constexpr Bytes least_bytes_per_group = 32 * kib;
constexpr Bytes most_result_bytes = 64 * mib;

// It is odd, so no stamp comes twice, and large, so that no small change of a sum looks like another stamp.
constexpr std::uint64_t stamp_step = 0x9E3779B97F4A7C15;

}  // namespace

std::uint64_t PartialSums::total() const {
  const std::size_t count = sums.bytes().size() / sizeof(cl_ulong);
  const auto* const first = reinterpret_cast<const cl_ulong*>(sums.bytes().data());
  return std::accumulate(first, first + count, cl_ulong{0}) - count * stamp;
}

Checksummer::Checksummer(Driver& driver, Timeline& timeline)
    : driver_(driver),
      timeline_(timeline),
      results_(driver, driver.info().shares_host_memory ? 0 : most_result_bytes) {}

Checksum Checksummer::of_zeros() {
  static const Checksum zeros = std::make_shared<ChecksumResult>();
  return zeros;
}

void Checksummer::build() {
  cl_int status = CL_SUCCESS;
  sums_ = create_pinned_buffer(driver_.info(), driver_.context(), most_checksum_groups * sizeof(cl_ulong),
                               status);
  check_cl(status, "clCreateBuffer");
  ProgramState program(driver_, std::filesystem::path("checksum.cl"), {.embedded = own_kernels()});
  KernelState& built = program.kernel(0);
  // On a CPU a group of one reads its stretch in order.
  if (driver_.info().kind != DeviceKind::cpu)
    group_size_ = std::bit_floor(std::min<std::size_t>(built.max_group_size, 256));
  kernel_ = std::move(built.kernel);
}

Checksum Checksummer::start(cl_mem buffer, Bytes bytes) {
  driver_.require_alive();
  try {
    if (!kernel_) build();
    const HangWatch::Call call(driver_.watch(), "take a checksum");
    return enqueue(buffer, bytes);
  } catch (const Error& error) {
    const std::string failure = fmt::format("a checksum could not be taken ({})", error.what());
    driver_.confirm_alive(failure);
    driver_.log().debug(failure);
    return nullptr;
  }
}

Checksum Checksummer::enqueue(cl_mem buffer, cl_ulong bytes) {
  const std::size_t groups = std::clamp<std::size_t>(bytes / least_bytes_per_group, 1, most_checksum_groups);
  stamp_ += stamp_step;
  const auto partial = std::make_shared<const PartialSums>(
      PartialSums{results_.try_allocate(groups * sizeof(cl_ulong), most_result_bytes), stamp_});
  if (!partial->sums) check_cl(CL_OUT_OF_HOST_MEMORY, "allocating host memory");
  cl_mem sums = sums_.get();
  check_cl(clSetKernelArg(kernel_.get(), 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  check_cl(clSetKernelArg(kernel_.get(), 1, sizeof bytes, &bytes), "clSetKernelArg");
  check_cl(clSetKernelArg(kernel_.get(), 2, group_size_ * sizeof(cl_ulong), nullptr), "clSetKernelArg");
  check_cl(clSetKernelArg(kernel_.get(), 3, sizeof(cl_mem), &sums), "clSetKernelArg");
  check_cl(clSetKernelArg(kernel_.get(), 4, sizeof stamp_, &stamp_), "clSetKernelArg");

  const auto result = std::make_shared<ChecksumResult>(ChecksumResult{.pending = partial});
  const auto note_status = [result](cl_int status) { result->has_failed |= status != CL_COMPLETE; };
  const std::size_t items = groups * group_size_;
  Command summing;
  check_cl(clEnqueueNDRangeKernel(driver_.kernel_queue(), kernel_.get(), 1, nullptr, &items, &group_size_, 0,
                                  nullptr, summing.event.put()),
           "clEnqueueNDRangeKernel");
  timeline_.issue(std::move(summing), note_status);

  Command reading;
  check_cl(enqueue_read({driver_.kernel_queue(), nullptr, reading.event.put()}, sums,
                        {.range = {0, partial->sums.bytes().size()}}, partial->sums.bytes().data()),
           "clEnqueueReadBuffer");
  result->ticket = timeline_.issue(std::move(reading), [=](cl_int status) {
    note_status(status);
    result->value = partial->total();
  });
  return result;
}

Comparison Checksummer::compare(const Checksum& earlier, cl_mem buffer, Bytes bytes) {
  return compare(earlier, earlier ? start(buffer, bytes) : nullptr);
}

Comparison Checksummer::compare_unconfirmed(const Checksum& earlier, const Checksum& later) {
  if (!earlier || !later) return Comparison::unknown;
  timeline_.wait(earlier->ticket);
  const std::shared_ptr<const PartialSums> partial = later->pending.lock();
  const bool is_same = partial && !earlier->has_failed && timeline_.completes(later->ticket) &&
                       partial->total() == earlier->value;
  return is_same ? Comparison::same : compare(earlier, later);
}

Comparison Checksummer::compare(const Checksum& earlier, const Checksum& later) {
  if (!earlier || !later) return Comparison::unknown;
  timeline_.wait(later->ticket);
  if (earlier->has_failed || later->has_failed) return Comparison::unknown;
  return earlier->value == later->value ? Comparison::same : Comparison::different;
}

}  // namespace tandem::detail
