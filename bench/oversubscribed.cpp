// Runs a frame loop that uses more buffers than the budget holds, with Tandem and with two plain OpenCL
// schedules.

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "plain_opencl.hpp"

namespace tandem::bench {
namespace {

constexpr std::size_t resident_buffers = 32;
constexpr cl_uint first_value = 7;

struct Sweep {
  std::size_t buffers;
  Bytes bytes;
  bool writes;

  std::size_t words() const { return bytes / sizeof(cl_uint); }
  std::size_t items() const { return bytes / sizeof(cl_uint4); }
  void verify(std::span<const cl_uint> contents, Repeats repeats) const {
    const cl_uint expected = first_value + (writes ? repeats.warm_up + repeats.measured : 0);
    require(std::ranges::all_of(contents, [&](cl_uint word) { return word == expected; }),
            "every word is right");
  }
};

Milliseconds sweep_by_tandem(const Settings& settings, const Sweep& sweep, Repeats repeats) {
  Device device({.device = settings.device,
                 .memory = {.budget = resident_buffers * sweep.bytes + sizeof(cl_uint),
                            .host_budget = 2 * sweep.buffers * sweep.bytes,
                            .packing = Packing::off}});
  const Program program = device.program("stream.cl", {.embedded = kernel_files()});
  const auto others = device.buffer<cl_uint>("others", 1);
  const auto data = device.chunked_buffer<cl_uint>("data", sweep.buffers * sweep.words(), sweep.words());
  data.fill(first_value);
  const Milliseconds time = median_time(repeats, [&] {
    for (const auto& chunk : data) {
      sweep.writes ? program["add_one"].run(sweep.items(), chunk)
                   : program["count_others"].run(sweep.items(), chunk, first_value, others);
    }
    device.end_frame();
    device.finish();
  });
  for (const auto& chunk : data) sweep.verify(chunk.read(), repeats);
  require(others.read()[0] == 0, "the kernels read the right words");
  require(device.stats().peak <= device.stats().budget, "the budget held");
  return time;
}

// Holds what both baselines need: the sweep's kernel, a queue for it, and plain transfers.
class PlainSweep : public PlainOpenCl {
 public:
  PlainSweep(const Device& device, const Sweep& sweep) : PlainOpenCl(device, "stream.cl"), sweep_(sweep) {
    queue.enqueueFillBuffer(others_, cl_uint{0}, 0, sizeof(cl_uint));
  }

  cl::Event launch(const cl::Buffer& memory, const cl::Event& after = {}) {
    sweep_.writes ? set_arguments(kernel_, memory) : set_arguments(kernel_, memory, first_value, others_);
    return enqueue(queue, after, [&](auto... waiting) {
      queue.enqueueNDRangeKernel(kernel_, cl::NullRange, sweep_.items(), cl::NullRange, waiting...);
    });
  }
  cl::Event upload(const cl::CommandQueue& on, const cl::Buffer& to, const cl_uint* from,
                   const cl::Event& after = {}) const {
    return enqueue(on, after, [&](auto... waiting) {
      on.enqueueWriteBuffer(to, CL_FALSE, 0, sweep_.bytes, from, waiting...);
    });
  }
  cl::Event download(const cl::CommandQueue& on, const cl::Buffer& from, cl_uint* to,
                     const cl::Event& after = {}) const {
    return enqueue(on, after, [&](auto... waiting) {
      on.enqueueReadBuffer(from, CL_FALSE, 0, sweep_.bytes, to, waiting...);
    });
  }

  void verify_reads() const {
    cl_uint others = 1;
    queue.enqueueReadBuffer(others_, CL_TRUE, 0, sizeof others, &others);
    require(others == 0, "the baseline's kernels read the right words");
  }

  cl::CommandQueue queue{context};

 private:
  template <class Call>
  static cl::Event enqueue(const cl::CommandQueue& on, const cl::Event& after, Call call) {
    cl::Event done;
    const std::vector<cl::Event> before(after() != nullptr ? 1 : 0, after);
    call(&before, &done);
    on.flush();
    return done;
  }

  Sweep sweep_;
  cl::Kernel kernel_{program, sweep_.writes ? "add_one" : "count_others"};
  cl::Buffer others_ = buffer(sizeof(cl_uint));
};

// Most buffers stay on the device. The rest stream from pinned memory through three slots, on separate
// queues.
Milliseconds sweep_by_hand(const Device& device, const Sweep& sweep, Repeats repeats) {
  constexpr std::size_t slots = 3;
  constexpr std::size_t staying = resident_buffers - slots;
  PlainSweep plain(device, sweep);
  const cl::CommandQueue up(plain.context);
  const cl::CommandQueue down(plain.context);

  std::vector<cl_uint> words(sweep.words(), first_value);
  std::vector<cl::Buffer> on_device;
  for (std::size_t i = 0; i < resident_buffers; ++i) {
    plain.upload(up, on_device.emplace_back(plain.buffer(sweep.bytes)), words.data()).wait();
  }
  std::vector<cl::Buffer> pinned;
  std::vector<cl_uint*> on_host;
  for (std::size_t i = staying; i < sweep.buffers; ++i) {
    pinned.push_back(plain.buffer(sweep.bytes, CL_MEM_ALLOC_HOST_PTR));
    on_host.push_back(static_cast<cl_uint*>(
        up.enqueueMapBuffer(pinned.back(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, sweep.bytes)));
    std::ranges::copy(words, on_host.back());
  }

  const Milliseconds time = median_time(repeats, [&] {
    // The kernels on resident buffers are spread between the streamed ones, so that they overlap with the
    // transfers.
    std::array<cl::Event, slots> freed;
    std::size_t resident = 0;
    for (std::size_t i = 0; i < on_host.size(); ++i) {
      const cl::Buffer& slot = on_device[staying + i % slots];
      const cl::Event arrived = plain.upload(up, slot, on_host[i], freed[i % slots]);
      for (; resident < staying * (i + 1) / on_host.size(); ++resident) plain.launch(on_device[resident]);
      cl::Event used = plain.launch(slot, arrived);
      freed[i % slots] = sweep.writes ? plain.download(down, slot, on_host[i], used) : std::move(used);
    }
    for (const cl::Event& event : freed) event.wait();
  });

  plain.verify_reads();
  for (std::size_t i = 0; i < staying; ++i) {
    plain.download(down, on_device[i], words.data()).wait();
    sweep.verify(words, repeats);
  }
  for (std::size_t i = 0; i < on_host.size(); ++i) {
    sweep.verify({on_host[i], sweep.words()}, repeats);
    up.enqueueUnmapMemObject(pinned[i], on_host[i]);
  }
  up.finish();
  return time;
}

// The naive approach: it evicts the least recently used buffer, copies from pageable memory with blocking
// calls, and allocates anew each time.
Milliseconds sweep_by_blocking_lru(const Device& device, const Sweep& sweep, Repeats repeats) {
  PlainSweep plain(device, sweep);
  std::vector<std::vector<cl_uint>> on_host(sweep.buffers, std::vector<cl_uint>(sweep.words(), first_value));
  std::deque<std::pair<std::size_t, cl::Buffer>> resident;
  const auto evict_oldest = [&] {
    const auto& [index, memory] = resident.front();
    if (sweep.writes) plain.download(plain.queue, memory, on_host[index].data()).wait();
    resident.pop_front();
  };
  // The loop is longer than the budget, so under this policy no use ever finds its buffer resident.
  const Milliseconds time = median_time(repeats, [&] {
    for (std::size_t i = 0; i < sweep.buffers; ++i) {
      if (resident.size() == resident_buffers) evict_oldest();
      const cl::Buffer& memory = resident.emplace_back(i, plain.buffer(sweep.bytes)).second;
      plain.upload(plain.queue, memory, on_host[i].data()).wait();
      plain.launch(memory);
    }
    plain.queue.finish();
  });
  while (!resident.empty()) evict_oldest();
  plain.verify_reads();
  for (const auto& words : on_host) sweep.verify(words, repeats);
  return time;
}

std::vector<Result> run_oversubscribed(const Settings& settings) {
  const Device device({.device = settings.device});
  const Repeats repeats = settings.quick ? Repeats{3, 3} : Repeats{12, 25};
  std::vector<Result> results;
  for (const std::size_t buffers : {36, 64}) {
    for (const bool writes : {false, true}) {
      const Sweep sweep{buffers, settings.quick ? 256 * kib : 64 * mib, writes};
      const std::string name =
          fmt::format("{} buffers of {} {}, room for {}", buffers, format_bytes(sweep.bytes),
                      writes ? "written" : "read", resident_buffers);
      const double managed = sweep_by_tandem(settings, sweep, repeats).count();
      results.push_back({name, "ms", managed, "by hand", sweep_by_hand(device, sweep, repeats).count()});
      results.push_back(
          {name, "ms", managed, "blocking LRU", sweep_by_blocking_lru(device, sweep, {1, 3}).count()});
    }
  }
  return results;
}

const Registration oversubscribed({"oversubscribed", run_oversubscribed});

}  // namespace
}  // namespace tandem::bench
