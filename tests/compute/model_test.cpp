// Random operations and failures against a plain in-memory model.

#include <rapidcheck.h>

#include <support/test_driver.hpp>
#include <tandem/compute/detail/cl_handle.hpp>

#include "layer_mixer.hpp"

namespace tandem::test {

// An operation and the numbers that it draws on. Any list of them is valid, so a failing one shrinks well.
using ModelStep = std::array<std::uint16_t, 4>;

class ModelRun {
 public:
  /// A buffer has one to three blocks of this many cells.
  ModelRun(TestDriver& driver, std::size_t block) : driver_(driver), block_(block) {
    for (std::uint16_t i = 0; i < 10; ++i) create(i, i);
  }

  void apply(const ModelStep& step) {
    const auto [kind, a, b, c] = step;
    Modelled& one = buffers_[a % buffers_.size()];
    Modelled& other = buffers_[b % buffers_.size()];
    const std::size_t size = one.cells.size();
    const std::size_t first = c % 2 == 0 ? 0 : b % size;
    const std::size_t count = c % 2 == 0 ? size : c % (size - first);
    const std::size_t common = std::min(size, other.cells.size());
    switch (kind % 22) {
      case 0: create(a, b); break;
      case 1:
        if (buffers_.size() > 1) buffers_.erase(buffers_.begin() + a % buffers_.size());
        break;
      case 2:
        one.buffer.write(counting(count, b), first);
        std::ranges::copy(counting(count, b), one.cells.data() + first);
        break;
      case 3:
        one.buffer.fill(b % 3, {first, count});
        std::fill_n(one.cells.data() + first, count, b % 3);
        break;
      case 4: add(one, b); break;
      case 5:
        rig_.program["count_from"].run(size, overwrite(one.buffer), b);
        one.cells = counting(size, b);
        break;
      case 6:
        rig_.program["mix_in"].run(common, other.buffer, one.buffer);
        for (std::size_t i = 0; i < common; ++i) one.cells[i] = one.cells[i] * 3 + other.cells[i];
        break;
      case 7:
        if (&one == &other) break;
        one.buffer.copy_from(other.buffer, {0, common});
        std::copy_n(other.cells.begin(), common, one.cells.begin());
        break;
      case 8: RC_ASSERT(one.buffer.read() == one.cells); break;
      case 9: reserve(b % 5 * block_bytes_); break;
      case 10:
        rig_.device.set_budget(b % 17 * block_bytes_);
        require_budget_to_hold();
        driver_.counters().peak_device_bytes = 0;
        highest_budget_ = 0;
        break;
      case 11: rig_.device.set_host_budget(b % 12 * block_bytes_); break;
      case 12: inject(a, b, c); break;
      case 13: frames(1 + a % 4, c % 2 == 0); break;
      case 14: c % 2 == 0 ? one.buffer.evict() : static_cast<void>(one.buffer.prefetch()); break;
      case 15: pin(one, c % 2 == 0); break;
      case 16: read_later(one); break;
      case 17:
        one.buffer.discard();
        one.cells = Cells(size);
        break;
      case 18:
      case 19:
        if (&one == &other) break;
        rig_.program["add_from"].run(common, kind % 22 == 18 ? consume(other.buffer) : other.buffer,
                                     one.buffer);
        std::transform(other.cells.data(), other.cells.data() + common, one.cells.data(), one.cells.data(),
                       std::plus());
        if (kind % 22 == 18) other.cells = Cells(other.cells.size());
        break;
      case 20:
        mixer_.grid.advance(1 + a % 3, [&](const Slab& slab) {
          mixer_.step(slab);
          note_budget();
        });
        break;
      default:
        one.buffer.set_priority(static_cast<Priority>(c % 3));
        rig_.device.set_policy(b % 4 == 0 ? Policy::lru : Policy::forecast);
    }
    require_budget_to_hold();
  }

  void require_all_contents() {
    for (const Modelled& one : buffers_) RC_ASSERT(one.buffer.read() == one.cells);
    RC_ASSERT(static_cast<bool>(mixer_.is_right()));
  }

 private:
  struct Modelled {
    Buffer<Cell> buffer;
    Cells cells;
  };

  void create(std::uint16_t a, std::uint16_t b) {
    const std::size_t size = (1 + a % 3) * block_;
    if (b % 3 != 0) {
      buffers_.push_back({rig_.device.buffer<Cell>("plain", size), Cells(size)});
      return;
    }
    const Source<Cell> source = [b](std::span<Cell> out) { std::iota(out.begin(), out.end(), Cell{b}); };
    buffers_.push_back({rig_.device.buffer<Cell>("sourced", size, source), counting(size, b)});
    if (b % 2 == 0) buffers_.back().buffer.mark_source_thread_safe();
  }

  void add(Modelled& one, Cell amount) {
    rig_.program["add"].run(one.cells.size(), one.buffer, amount);
    for (Cell& cell : one.cells) cell += amount;
  }

  void frames(int count, bool writes) {
    for (int frame = 0; frame < count; ++frame) {
      for (Modelled& one : buffers_) {
        writes ? add(one, 1) : rig_.program["look"].run(1, one.buffer);
        note_budget();
      }
      rig_.device.end_frame();
    }
  }

  // Render memory is really allocated, so that the driver sees it too.
  void reserve(Bytes bytes) {
    target_.reset();
    charge_.resize(bytes);
    note_budget();
    if (bytes != 0) target_.reset(detail::allocate_reserved(rig_.device, "target", bytes));
  }

  void pin(Modelled& one, bool pinned) {
    for (const Modelled& any : buffers_) any.buffer.unpin();
    if (pinned) one.buffer.pin();
  }

  // A readback is the one transfer whose failure reaches the caller.
  void read_later(Modelled& one) {
    const Cells expected = one.cells;
    const std::uint64_t faults = driver_.counters().faults;
    const Readback<Cell> readback = one.buffer.read_async();
    add(one, 1);
    try {
      RC_ASSERT(std::ranges::equal(readback.get(), expected));
    } catch (const Error& error) {
      RC_ASSERT(error.code() == ErrorCode::driver && driver_.counters().faults > faults);
    }
  }

  void inject(std::uint16_t a, std::uint16_t b, std::uint16_t c) {
    constexpr std::array calls = {
        "transfer",  "transfer", "clCreateBuffer", "clEnqueueNDRangeKernel", "clEnqueueFillBuffer",
        "clEnqueue", "cl"};
    const std::size_t call = a % calls.size();
    // Three failures of any call in a row make the device count as lost.
    driver_.inject({.call = calls[call],
                    .nth = 1U + b % 9U,
                    .times = call < 5 ? 1U + c % 4U : 1U,
                    .code = -4 - c % 3,
                    .mishap = call == 0 ? Mishap::fail_event : Mishap::refuse});
  }

  void note_budget() { highest_budget_ = std::max(highest_budget_, rig_.device.stats().budget); }

  void require_budget_to_hold() {
    note_budget();
    const MemoryStats stats = rig_.device.stats();
    RC_ASSERT(driver_.counters().peak_device_bytes <= highest_budget_);
    RC_ASSERT(stats.peak <= hard_budget_);
    RC_ASSERT(stats.host <= stats.host_budget);
    Bytes resident = 0;
    for (const Modelled& one : buffers_)
      resident += one.buffer.place() == Place::device ? one.buffer.bytes() : 0;
    RC_ASSERT(resident <= stats.compute);
  }

  TestDriver& driver_;
  std::size_t block_;
  Bytes block_bytes_ = block_ * sizeof(Cell);
  Bytes hard_budget_ = 16 * block_bytes_;
  Rig rig_{{.memory = {.budget = hard_budget_, .host_budget = 6 * block_bytes_, .packing = Packing::on}}};
  LayerMixer mixer_{rig_.device, {.size = {block_ / 16, 48}, .edges = GridEdges::periodic}};
  Reservation charge_ = rig_.device.reserve("target", 0);
  ClMemory target_;
  std::vector<Modelled> buffers_;
  Bytes highest_budget_ = hard_budget_;
};

namespace {

// RC_PARAMS="seed=N max_success=M" explores further.
bool model_holds(std::size_t block, const char* parameters) {
  setenv("RC_PARAMS", parameters, 0);
  const auto steps =
      rc::gen::resize(250, rc::gen::container<std::vector<ModelStep>>(rc::gen::arbitrary<ModelStep>()));
  return rc::check([&] {
    const std::vector<ModelStep> chosen = *steps;
    TestDriver driver({.discrete = true, .memory = {.events_hold_memory = true}});
    ModelRun run(driver, block);
    for (const ModelStep& step : chosen) run.apply(step);
    run.require_all_contents();
    driver.inject({});
  });
}

}  // namespace

TEST(Model, ContentsAlwaysAgreeAndTheDriverNeverSeesMoreThanTheBudget) {
  EXPECT_TRUE(model_holds(1024, "seed=1 max_success=60"));
}

TEST(Model, TheSameHoldsForBuffersLargeEnoughToBePackedAndMovedInTheBackground) {
  EXPECT_TRUE(model_holds(65536, "seed=1 max_success=10"));
}

}  // namespace tandem::test
