// Sums, scans and sorts come from Boost.Compute, on leased buffers, as docs/porting.md shows.

#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>

#include "fixture.hpp"

namespace tandem::test {

TEST(BoostCompute, SortsScansAndSumsBuffersThatAreEvictedInBetween) {
  namespace compute = boost::compute;
  constexpr std::size_t count = 5000;
  Rig rig(2, 16);
  const auto others = rig.make(2);
  const auto keys = rig.device.buffer<Cell>("keys", count);
  const auto order = rig.device.buffer<Cell>("order", count);
  const Cells ascending = counting(count);
  keys.write(Cells(ascending.rbegin(), ascending.rend()));
  order.write(ascending);
  const auto with_leases = [&](const auto& work) {
    // The blocks that these leave go to other buffers, so each lease finds its contents in a new place.
    keys.evict();
    order.evict();
    rig.loop(others, 1);
    const std::array leases{keys.lease(), order.lease()};
    const std::array memories{compute::buffer(leases[0].memory()), compute::buffer(leases[1].memory())};
    compute::command_queue queue(leases[0].queue());
    work(compute::make_buffer_iterator<Cell>(memories[0]), compute::make_buffer_iterator<Cell>(memories[1]),
         queue);
  };

  with_leases([&](const auto& key, const auto& index, auto& queue) {
    compute::sort_by_key(key, key + count, index, queue);
  });
  with_leases([&](const auto& key, const auto&, auto& queue) {
    compute::exclusive_scan(key, key + count, key, queue);
  });
  Cell sum = 0;
  with_leases([&](const auto&, const auto& index, auto& queue) {
    compute::reduce(index, index + count, &sum, queue);
  });
  EXPECT_EQ(sum, count * (count - 1) / 2);
  EXPECT_TRUE(order.read() == Cells(ascending.rbegin(), ascending.rend()));
  EXPECT_EQ(keys.read()[100], 99U * 100 / 2);
  // Boost keeps its programs, and with them the context, until the process ends.
  compute::program_cache::get_global_cache(compute::context(rig.device.context()))->clear();
}

}  // namespace tandem::test
