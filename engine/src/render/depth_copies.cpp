#include "render/depth_copies.hpp"

#include "render/passes/passes.hpp"

namespace tandem::engine {

std::vector<Pass> DepthCopies::passes_before(const Pass& pass) {
  std::vector<Pass> copies;
  TargetSet written;
  for (const TargetId target : {TargetId::z_buffer, TargetId::depth_map, TargetId::shared_depth}) {
    if (pass.reads.has(target)) bring_up_to_date(target, copies);
    written = written.with(target, pass.writes.has(target));
  }
  if (written != TargetSet()) up_to_date_ = written;
  return copies;
}

// Every copy goes to or from the depth map.
void DepthCopies::bring_up_to_date(TargetId target, std::vector<Pass>& copies) {
  if (up_to_date_.has(target)) return;
  if (target == TargetId::depth_map) {
    copies.push_back(fill_depth_map_pass());
  } else {
    bring_up_to_date(TargetId::depth_map, copies);
    copies.push_back(target == TargetId::z_buffer ? fill_z_buffer_pass() : share_depth_pass());
  }
  up_to_date_ = up_to_date_ | TargetSet{target};
}

}  // namespace tandem::engine
