#pragma once

#include "transports/transport.hpp"

namespace tandem::detail {

/// What the two transports that share in place have in common: an extension's pair of hand-over calls.
class AcquiringTransport : public Transport {
 public:
  using HandOverCall = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint,
                                            const cl_event*, cl_event*);

  AcquiringTransport(ClSide cl, WorkaroundSet workarounds, HandOverCall acquire_call,
                     HandOverCall release_call)
      : cl_(std::move(cl)),
        workarounds_(std::move(workarounds)),
        acquire_(acquire_call),
        release_(release_call) {}

  void acquire(std::span<const cl_mem> objects) final {
    // The acquire is not waited for, since that would add a third to the time of a hand-over.
    unconfirmed_ = enqueue("acquire", acquire_, objects);
    cl_int progress = CL_QUEUED;
    clGetEventInfo(unconfirmed_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress,
                   nullptr);
    if (progress <= CL_COMPLETE) confirm_acquire();
  }

  cl_event unconfirmed_acquire() const final { return unconfirmed_.get(); }

  void confirm_acquire() final {
    if (const ClEvent done = std::move(unconfirmed_)) check_stage("acquire", wait_for_status(done.get()));
  }

  void start_release(std::span<const cl_mem> objects) final {
    releasing_ = enqueue("release", release_, objects);
  }

  void await_release() final {
    const ClEvent done = std::move(releasing_);
    check_stage("release", wait_for_status(done.get()));
  }

  const ClSide& cl() const { return cl_; }

 protected:
  bool uses(WorkaroundId workaround) const { return workarounds_.has(workaround); }

 private:
  ClEvent enqueue(const char* stage, HandOverCall call, std::span<const cl_mem> objects) const {
    ClEvent done;
    check_stage(
        stage, call(cl_.queue, static_cast<cl_uint>(objects.size()), objects.data(), 0, nullptr, done.put()));
    return done;
  }

  ClSide cl_;
  WorkaroundSet workarounds_;
  HandOverCall acquire_;
  HandOverCall release_;
  ClEvent unconfirmed_;
  ClEvent releasing_;
};

}  // namespace tandem::detail
