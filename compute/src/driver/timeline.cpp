#include "driver/timeline.hpp"

#include <algorithm>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

Ticket Timeline::issue(Command command, std::function<void(cl_int)> on_end) {
  marks_.push_back({issue(), std::move(command), std::move(on_end)});
  return issued_;
}

cl_event Timeline::event_for(Ticket ticket) {
  if (ticket <= passed_) return nullptr;
  driver_.require_alive();
  if (marks_.empty() || marks_.back().ticket < ticket) {
    Command marker;
    if (clEnqueueMarkerWithWaitList(driver_.kernel_queue(), 0, nullptr, marker.event.put()) != CL_SUCCESS) {
      finish_queue();
      return nullptr;
    }
    issue(std::move(marker));
  }
  const Mark& mark = *std::ranges::lower_bound(marks_, ticket, {}, &Mark::ticket);
  // An event that another queue waits for, or that is only polled, must have been flushed.
  if (mark.ticket > flushed_) {
    if (clFlush(driver_.kernel_queue()) != CL_SUCCESS) {
      finish_queue();
      return nullptr;
    }
    flushed_ = issued_;
  }
  return mark.command.event.get();
}

bool Timeline::has_passed(Ticket ticket) {
  if (event_for(ticket) != nullptr) poll();
  return ticket <= passed_;
}

void Timeline::wait(Ticket ticket) {
  if (event_for(ticket) == nullptr) return;
  const Journal::Span span(driver_.journal(), Activity::wait);
  while (passed_ < ticket) retire_front(driver_.await(marks_.front().command));
}

void Timeline::poll() {
  while (!marks_.empty() && !driver_.is_lost()) {
    const std::optional<cl_int> status = driver_.poll(marks_.front().command);
    if (!status) return;
    retire_front(*status);
  }
}

void Timeline::poll_in_batches() {
  constexpr std::size_t batch = 16;
  if (marks_.size() < batch || driver_.is_lost()) return;
  const cl_int last_status = Driver::peek(marks_[batch - 1].command);
  if (last_status > CL_COMPLETE) return;
  if (last_status < CL_COMPLETE) return poll();
  for (const Ticket last = marks_[batch - 1].ticket; passed_ < last;) {
    const std::optional<cl_int> status = driver_.poll_passed(marks_.front().command);
    if (!status) return;
    retire_front(*status);
  }
}

bool Timeline::is_idle() { return marks_.empty() || has_passed(marks_.back().ticket); }

void Timeline::retire_front(cl_int status) {
  const Mark mark = std::move(marks_.front());
  marks_.pop_front();
  if (guard_) guard_();
  passed_ = mark.ticket;
  if (mark.on_end) {
    mark.on_end(status);
  } else if (status != CL_COMPLETE) {
    driver_.lose(make_error(ErrorCode::contents_lost, driver_.info().name,
                            "a kernel, fill or copy failed on '{}' with {}, so the buffers that it wrote are "
                            "lost. A kernel may have reached outside a buffer; check its indices.",
                            driver_.info().name, cl_status_name(status)));
  }
}

// If the driver refuses a marker or a flush, this waits for the whole queue instead.
void Timeline::finish_queue() {
  if (const cl_int status = clFinish(driver_.kernel_queue()); status != CL_SUCCESS) {
    driver_.confirm_alive(fmt::format("waiting for kernels gave {}", cl_status_name(status)));
    check_cl(clFinish(driver_.kernel_queue()), "clFinish", driver_.info().name);
  }
  while (!marks_.empty()) retire_front(driver_.await(marks_.front().command));
  if (guard_) guard_();
  passed_ = flushed_ = issued_;
}

}  // namespace tandem::detail
