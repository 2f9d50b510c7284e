#include "driver/timeline.hpp"

#include <algorithm>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

Timeline::Timeline(Driver& driver) : driver_(driver) {
  driver.watch().set_running_reader([this] { return oldest_running(); });
}

Ticket Timeline::issue(Command command, std::function<void(cl_int)> on_end, std::string kernel) {
  const HangWatch::Pause pause(driver_.watch());
  marks_.push_back({issue(), std::move(command), std::move(on_end), std::move(kernel)});
  return issued_;
}

std::optional<HangWatch::Running> Timeline::oldest_running() const {
  const auto running = std::ranges::partition_point(
      marks_, [](const Mark& mark) { return !mark.command.event || Driver::has_ended(mark.command); });
  if (running == marks_.end()) return std::nullopt;
  return HangWatch::Running{running->ticket, running->kernel};
}

cl_event Timeline::event_for(Ticket ticket) {
  if (ticket <= passed_) return nullptr;
  driver_.require_alive();
  const HangWatch::Call call(driver_.watch());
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
  while (passed_ < ticket) await_front();
}

bool Timeline::completes(Ticket ticket) {
  cl_event event = event_for(ticket);
  if (event == nullptr) return false;
  const Journal::Span span(driver_.journal(), Activity::wait);
  const HangWatch::Call call(driver_.watch());
  return wait_for_status(event) == CL_COMPLETE;
}

void Timeline::await_front() {
  const cl_int status = [&] {
    const std::string& kernel = marks_.front().kernel;
    const HangWatch::Call call(driver_.watch(), kernel.empty() ? "" : "wait for the kernel", kernel);
    return driver_.await(marks_.front().command);
  }();
  retire_front(status);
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
  const cl_int last_status = driver_.peek(marks_[batch - 1].command);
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
  Mark mark;
  {
    const HangWatch::Pause pause(driver_.watch());
    mark = std::move(marks_.front());
    marks_.pop_front();
  }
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
  while (!marks_.empty()) await_front();
  if (guard_) guard_();
  passed_ = flushed_ = issued_;
}

}  // namespace tandem::detail
