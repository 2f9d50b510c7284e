// A frame loop that touches more buffers than the budget holds, by Tandem and by two plain OpenCL schedules.

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "benchmark.hpp"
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
                            .host_budget = 2 * sweep.buffers * sweep.bytes}});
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

// What both baselines need: the sweep's kernel on a queue, and plain transfers.
class PlainSweep {
 public:
  PlainSweep(const Device& device, const Sweep& sweep)
      : cl(device, "stream.cl"),
        queue(cl.queue()),
        sweep_(sweep),
        kernel_(cl.kernel(sweep.writes ? "add_one" : "count_others")),
        others_(cl.buffer(sizeof(cl_uint))) {
    const cl_uint none = 0;
    check_cl(
        clEnqueueWriteBuffer(queue.get(), others_.get(), CL_TRUE, 0, sizeof none, &none, 0, nullptr, nullptr),
        "write");
  }

  ClEvent launch(const ClMemory& memory, const ClEvent& after = {}) const {
    sweep_.writes ? PlainOpenCl::set_arguments(kernel_, memory.get())
                  : PlainOpenCl::set_arguments(kernel_, memory.get(), first_value, others_.get());
    const std::size_t items = sweep_.items();
    return enqueue(queue, after, [&](auto... waiting) {
      return clEnqueueNDRangeKernel(queue.get(), kernel_.get(), 1, nullptr, &items, nullptr, waiting...);
    });
  }
  ClEvent upload(const ClQueue& on, const ClMemory& to, const cl_uint* from,
                 const ClEvent& after = {}) const {
    return enqueue(on, after, [&](auto... waiting) {
      return clEnqueueWriteBuffer(on.get(), to.get(), CL_FALSE, 0, sweep_.bytes, from, waiting...);
    });
  }
  ClEvent download(const ClQueue& on, const ClMemory& from, cl_uint* to, const ClEvent& after = {}) const {
    return enqueue(on, after, [&](auto... waiting) {
      return clEnqueueReadBuffer(on.get(), from.get(), CL_FALSE, 0, sweep_.bytes, to, waiting...);
    });
  }
  static void wait(const ClEvent& event) { check_cl(wait_for_status(event.get()), "a baseline's command"); }

  void verify_reads() const {
    cl_uint others = 1;
    check_cl(clEnqueueReadBuffer(queue.get(), others_.get(), CL_TRUE, 0, sizeof others, &others, 0, nullptr,
                                 nullptr),
             "read");
    require(others == 0, "the baseline's kernels read the right words");
  }

  PlainOpenCl cl;
  ClQueue queue;

 private:
  template <class Call>
  static ClEvent enqueue(const ClQueue& on, const ClEvent& after, Call call) {
    ClEvent done;
    cl_event before = after.get();
    check_cl(call(after ? 1U : 0U, after ? &before : nullptr, done.put()), "a baseline's command");
    check_cl(clFlush(on.get()), "clFlush");
    return done;
  }

  Sweep sweep_;
  ClKernel kernel_;
  ClMemory others_;
};

// Most buffers stay put; the rest stream from pinned memory through three slots, on separate queues.
Milliseconds sweep_by_hand(const Device& device, const Sweep& sweep, Repeats repeats) {
  constexpr std::size_t slots = 3;
  constexpr std::size_t staying = resident_buffers - slots;
  const PlainSweep plain(device, sweep);
  const ClQueue up = plain.cl.queue();
  const ClQueue down = plain.cl.queue();

  std::vector<cl_uint> words(sweep.words(), first_value);
  std::vector<ClMemory> on_device;
  for (std::size_t i = 0; i < resident_buffers; ++i) {
    PlainSweep::wait(plain.upload(up, on_device.emplace_back(plain.cl.buffer(sweep.bytes)), words.data()));
  }
  std::vector<ClMemory> pinned;
  std::vector<cl_uint*> on_host;
  for (std::size_t i = staying; i < sweep.buffers; ++i) {
    cl_int status = CL_SUCCESS;
    pinned.push_back(plain.cl.buffer(sweep.bytes, CL_MEM_ALLOC_HOST_PTR));
    on_host.push_back(static_cast<cl_uint*>(clEnqueueMapBuffer(up.get(), pinned.back().get(), CL_TRUE,
                                                               CL_MAP_READ | CL_MAP_WRITE, 0, sweep.bytes, 0,
                                                               nullptr, nullptr, &status)));
    check_cl(status, "clEnqueueMapBuffer");
    std::ranges::copy(words, on_host.back());
  }

  const Milliseconds time = median_time(repeats, [&] {
    // The kernels on resident buffers are spread between the streamed ones, so that they hide behind the
    // link.
    std::array<ClEvent, slots> freed;
    std::size_t resident = 0;
    for (std::size_t i = 0; i < on_host.size(); ++i) {
      const ClMemory& slot = on_device[staying + i % slots];
      const ClEvent arrived = plain.upload(up, slot, on_host[i], freed[i % slots]);
      for (; resident < staying * (i + 1) / on_host.size(); ++resident) plain.launch(on_device[resident]);
      ClEvent used = plain.launch(slot, arrived);
      freed[i % slots] = sweep.writes ? plain.download(down, slot, on_host[i], used) : std::move(used);
    }
    for (const ClEvent& event : freed) PlainSweep::wait(event);
  });

  plain.verify_reads();
  for (std::size_t i = 0; i < staying; ++i) {
    PlainSweep::wait(plain.download(down, on_device[i], words.data()));
    sweep.verify(words, repeats);
  }
  for (std::size_t i = 0; i < on_host.size(); ++i) {
    sweep.verify({on_host[i], sweep.words()}, repeats);
    clEnqueueUnmapMemObject(up.get(), pinned[i].get(), on_host[i], 0, nullptr, nullptr);
  }
  clFinish(up.get());
  return time;
}

// What a first attempt looks like: least recently used, blocking pageable copies, a fresh allocation each
// time.
Milliseconds sweep_by_blocking_lru(const Device& device, const Sweep& sweep, Repeats repeats) {
  const PlainSweep plain(device, sweep);
  std::vector<std::vector<cl_uint>> on_host(sweep.buffers, std::vector<cl_uint>(sweep.words(), first_value));
  std::deque<std::pair<std::size_t, ClMemory>> resident;
  const auto evict_oldest = [&] {
    const auto& [index, memory] = resident.front();
    if (sweep.writes) PlainSweep::wait(plain.download(plain.queue, memory, on_host[index].data()));
    resident.pop_front();
  };
  // The loop is longer than the budget, so under this policy no use ever finds its buffer resident.
  const Milliseconds time = median_time(repeats, [&] {
    for (std::size_t i = 0; i < sweep.buffers; ++i) {
      if (resident.size() == resident_buffers) evict_oldest();
      const ClMemory& memory = resident.emplace_back(i, plain.cl.buffer(sweep.bytes)).second;
      PlainSweep::wait(plain.upload(plain.queue, memory, on_host[i].data()));
      plain.launch(memory);
    }
    check_cl(clFinish(plain.queue.get()), "clFinish");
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
