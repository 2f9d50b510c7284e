#pragma once

#include "transports/transport.hpp"

namespace tandem::detail {

/// What the two transports that share in place have in common: an extension's pair of hand-over calls.
class AcquiringTransport : public Transport {
 public:
  using HandOver = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*,
                                        cl_event*);

  AcquiringTransport(ClSide cl, WorkaroundSet workarounds, HandOver acquire_call, HandOver release_call)
      : cl_(std::move(cl)),
        workarounds_(std::move(workarounds)),
        acquire_(acquire_call),
        release_(release_call) {}

  void acquire(std::span<const cl_mem> objects) final {
    const ClEvent done = enqueue("acquire", acquire_, objects);
    if (uses(WorkaroundId::await_acquire)) check_stage("acquire", wait_for_status(done.get()));
  }

  void release(std::span<const cl_mem> objects) final {
    check_stage("release", wait_for_status(enqueue("release", release_, objects).get()));
  }

  const ClSide& cl() const { return cl_; }

 protected:
  bool uses(WorkaroundId workaround) const { return workarounds_.has(workaround); }

 private:
  ClEvent enqueue(const char* stage, HandOver call, std::span<const cl_mem> objects) const {
    ClEvent done;
    check_stage(
        stage, call(cl_.queue, static_cast<cl_uint>(objects.size()), objects.data(), 0, nullptr, done.put()));
    return done;
  }

  ClSide cl_;
  WorkaroundSet workarounds_;
  HandOver acquire_;
  HandOver release_;
};

}  // namespace tandem::detail
