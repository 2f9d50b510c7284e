#pragma once

#include "anchor.hpp"

namespace tandem::detail {

/// The state behind a Reservation.
class Reserved final : public Resource {
 public:
  Reserved(std::string name, Charge charge) : name_(std::move(name)), charge_(charge) {}

  void resize(Runtime& runtime, Bytes bytes);
  void retire(Runtime& runtime) override;
  std::optional<BufferInfo> describe() const override;

 private:
  std::string name_;
  Charge charge_;
  Bytes bytes_ = 0;
};

}  // namespace tandem::detail
