// A copy has three steps: from the card to one API's host memory, from there to the other API's, and back to
// the card. An object is cut into pieces so that the three steps overlap, and the whole takes about as long
// as the slowest.

#include <algorithm>
#include <array>
#include <cstring>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/core/stop_scope.hpp>

#include "transports/staging.hpp"
#include "transports/transport.hpp"

namespace tandem::detail {
namespace {

class HostCopy final : public Transport {
 public:
  HostCopy(ClSide cl, const HostCopyOptions& options)
      : cl_(std::move(cl)),
        piece_limit_(std::max<Bytes>(options.piece, 1)),
        copiers_(options.threads != 0 ? options.threads : worker_threads() / 2) {}

  Bytes link_bytes(const GlObject& object) const override { return object.bytes; }
  std::unique_ptr<Link> link(const GlObject& object) override {
    return std::make_unique<Copy>(*this, object);
  }

 private:
  class Copy final : public Link {
   public:
    Copy(HostCopy& transport, const GlObject& object)
        : Link(transport.cl_.allocate(object)), transport_(transport), object_(object) {}

    bool is_in_place() const override { return false; }
    void copy_to_cl(ByteRange range) override {
      transport_.run(*this, range, &HostCopy::start_to_cl, &HostCopy::end_to_cl);
    }
    void copy_to_gl(ByteRange range) override {
      transport_.run(*this, range, &HostCopy::start_to_gl, &HostCopy::end_to_gl);
    }
    const GlObject& object() const { return object_; }

   private:
    HostCopy& transport_;
    const GlObject& object_;
  };

  // The staging memory that one piece passes through. Several lanes are in flight at once.
  struct Lane {
    ClStage pinned;
    GlStage to_gl;
    GlStage from_gl;
    ClEvent transfer;
    bool writes_from_pinned = false;
  };

  // Each returns the driver's status.
  using Step = cl_int (HostCopy::*)(const Copy&, const Part&, Lane&);

  void run(const Copy& copy, ByteRange range, Step start, Step end) {
    const std::vector<Part> pieces = cut_into_pieces(copy.object(), range, piece_limit_);
    cl_.transfer(copy.object(), [&] { return try_to_run(copy, pieces, start, end); });
    // The next copy starts on the next lane, so that a small object need not wait for GL to finish with the
    // one before.
    first_lane_ = (first_lane_ + pieces.size()) % lanes_.size();
  }

  // Starts a piece on each free lane, then finishes the oldest piece, until all are done.
  cl_int try_to_run(const Copy& copy, std::span<const Part> pieces, Step start, Step end) {
    const auto lane = [&](std::size_t piece) -> Lane& {
      return lanes_[(first_lane_ + piece) % lanes_.size()];
    };
    // A failed attempt leaves its other lanes in flight, since waiting could hang until the device is known
    // to answer. So the next attempt waits for them here.
    for (Lane& each : lanes_) await_transfer(each);
    for (std::size_t started = 0, ended = 0; ended < pieces.size(); ++ended) {
      for (; started < std::min(pieces.size(), ended + lanes_.size()); ++started) {
        if (const cl_int status = (this->*start)(copy, pieces[started], lane(started))) return status;
      }
      if (const cl_int status = (this->*end)(copy, pieces[ended], lane(ended))) return status;
    }
    // The copy counts as made only when it is known to have succeeded.
    for (Lane& each : lanes_) {
      if (const cl_int status = await_transfer(each)) return status;
    }
    return CL_SUCCESS;
  }

  // Pinned memory is faster only on a card with its own memory, and only for larger pieces.
  bool pins(const Part& piece) const { return !cl_.device.shares_host_memory && piece.range.size > 64 * kib; }

  static cl_int await_transfer(Lane& lane) {
    const ClEvent transfer = std::move(lane.transfer);
    return transfer ? wait_for_status(transfer.get()) : CL_SUCCESS;
  }

  cl_int flushed(cl_int status) const {
    if (status == CL_SUCCESS) clFlush(cl_.queue);
    return status;
  }

  // One thread copies far more slowly than a card transfers, so several share the work. Blocks are small, so
  // that a thread that wakes late delays little.
  void copy_across(std::span<const std::byte> from, std::byte* to) {
    constexpr std::size_t block = 256 * kib;
    const std::size_t blocks = (from.size() + block - 1) / block;
    const auto copy_block = [&](std::size_t index) {
      const std::size_t offset = index * block;
      std::memcpy(to + offset, from.data() + offset, std::min(block, from.size() - offset));
    };
    const StopScope only_readers_stop(nullptr);
    run_in_parallel(blocks, copy_block, blocks < 4 ? 1 : copiers_);
  }

  cl_int start_to_gl(const Copy& copy, const Part& piece, Lane& lane) {
    if (pins(piece)) {
      lane.pinned.prepare(cl_, piece.range.size);
    } else {
      lane.to_gl.prepare(piece.range.size, GlStage::Direction::to_gl);
    }
    std::byte* const destination = pins(piece) ? lane.pinned.data() : lane.to_gl.data();
    return flushed(
        enqueue_read({.queue = cl_.queue, .done = lane.transfer.put()}, copy.memory(), piece, destination));
  }

  cl_int end_to_gl(const Copy& copy, const Part& piece, Lane& lane) {
    if (const cl_int status = await_transfer(lane)) return status;
    if (pins(piece)) {
      lane.to_gl.prepare(piece.range.size, GlStage::Direction::to_gl);
      copy_across({lane.pinned.data(), piece.range.size}, lane.to_gl.data());
    }
    copy_from_gl_buffer(lane.to_gl.name(), copy.object(), piece);
    lane.to_gl.mark_used();
    return CL_SUCCESS;
  }

  cl_int start_to_cl(const Copy& copy, const Part& piece, Lane& lane) {
    // Without pinned staging memory, OpenCL may still be reading the lane's last piece from this buffer.
    if (const cl_int status = lane.writes_from_pinned ? CL_SUCCESS : await_transfer(lane)) return status;
    lane.from_gl.prepare(piece.range.size, GlStage::Direction::from_gl);
    copy_to_gl_buffer(copy.object(), piece, lane.from_gl.name());
    lane.from_gl.mark_used();
    return CL_SUCCESS;
  }

  cl_int end_to_cl(const Copy& copy, const Part& piece, Lane& lane) {
    lane.from_gl.wait();
    if (const cl_int status = await_transfer(lane)) return status;
    const std::byte* source = lane.from_gl.data();
    lane.writes_from_pinned = pins(piece);
    if (lane.writes_from_pinned) {
      lane.pinned.prepare(cl_, piece.range.size);
      copy_across({source, piece.range.size}, lane.pinned.data());
      source = lane.pinned.data();
    }
    return flushed(
        enqueue_write({.queue = cl_.queue, .done = lane.transfer.put()}, copy.memory(), piece, source));
  }

  ClSide cl_;
  Bytes piece_limit_;
  std::size_t copiers_;
  std::array<Lane, 3> lanes_;
  std::size_t first_lane_ = 0;
};

}  // namespace

std::unique_ptr<Transport> make_host_copy(const ClSide& cl, const HostCopyOptions& options) {
  return std::make_unique<HostCopy>(cl, options);
}

}  // namespace tandem::detail
