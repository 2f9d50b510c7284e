#include "driver/driver.hpp"

#include <future>
#include <tandem/compute/detail/device_search.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <thread>

namespace tandem::detail {
namespace {

ClContext create_plain_context(const DeviceInfo& info) {
  const std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(info.platform_id), 0};
  cl_int status = CL_SUCCESS;
  ClContext context(clCreateContext(properties.data(), 1, &info.id, nullptr, nullptr, &status));
  check_cl(status, "clCreateContext", info.name);
  return context;
}

ClQueue adopt_queue(cl_command_queue queue, cl_context context, cl_device_id device) {
  const auto properties =
      query_value<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 ||
      query_value<cl_context>(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) != context ||
      query_value<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != device) {
    throw Error(
        ErrorCode::invalid_argument, "queue",
        "the adopted queue must be in-order, and of the adopted context and device. Pass none to have "
        "one made.");
  }
  return ClQueue::retain(queue);
}

// It tries a few times, since a device that is merely full may refuse even a marker once.
bool completes_a_marker(cl_command_queue queue) {
  for (int attempt = 0; attempt < 3; ++attempt) {
    ClEvent marker;
    if (clEnqueueMarkerWithWaitList(queue, 0, nullptr, marker.put()) == CL_SUCCESS &&
        wait_for_status(marker.get()) == CL_COMPLETE) {
      return true;
    }
  }
  return false;
}

bool finish_all(std::span<const cl_command_queue> queues) {
  bool are_idle = true;
  for (cl_command_queue queue : queues) {
    if (clFinish(queue) == CL_SUCCESS) continue;
    // A refusal may be temporary, so it tries once more.
    if (clFinish(queue) != CL_SUCCESS) are_idle = false;
  }
  return are_idle;
}

cl_int status_of(cl_event event, bool was_awaited) {
  cl_int status = CL_QUEUED;
  if (clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr) != CL_SUCCESS)
    return CL_QUEUED;
  // Querying an event's status is not a synchronisation point in OpenCL. A wait is one, and now returns at
  // once.
  if (status == CL_COMPLETE && !was_awaited) clWaitForEvents(1, &event);
  return status;
}

}  // namespace

Driver::Driver(const AdoptedContext& adopted, const DeviceOptions& options)
    : log_(options.log),
      info_(adopted.context != nullptr ? describe_adopted(adopted.context, adopted.device, list_devices())
                                       : choose_device(list_devices(), options.device)),
      watch_(
          info_.name, options.patience,
          options.on_hang ? options.on_hang : [this](const Error& hang) { log_.warning(hang.what()); }),
      context_(adopted.context != nullptr ? ClContext::retain(adopted.context) : create_plain_context(info_)),
      kernel_queue_(adopted.queue != nullptr ? adopt_queue(adopted.queue, context(), info_.id)
                                             : create_queue(options.profile)),
      upload_queue_(create_queue(options.profile)),
      download_queue_(create_queue(options.profile)),
      service_queue_(create_queue(false)),
      pinning_queue_(create_queue(false)),
      can_profile_(options.profile),
      profiling_(options.profile) {}

ClQueue Driver::create_queue(bool timed) const {
  cl_int status = CL_SUCCESS;
  ClQueue queue(clCreateCommandQueue(context(), info_.id, timed ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  check_cl(status, "clCreateCommandQueue", info_.name);
  return queue;
}

Command Driver::begin_command(Activity activity, std::string_view text, Bytes bytes) {
  if (!profiling_) return {};
  return {.timing = journal_.begin_command(activity, text, bytes)};
}

cl_int Driver::peek(const Command& command) {
  const HangWatch::Call call(watch_);
  return status_of(command.event.get(), false);
}

bool Driver::has_ended(const Command& command) { return status_of(command.event.get(), true) <= CL_COMPLETE; }

std::optional<cl_int> Driver::take_status(Command& command, bool was_awaited) {
  const HangWatch::Call call(watch_);
  cl_event event = command.event.get();
  const cl_int status = status_of(event, was_awaited);
  if (status > CL_COMPLETE) return std::nullopt;
  if (command.timing && status == CL_COMPLETE) {
    const auto moment = [event](cl_profiling_info key) {
      // If the driver refuses, only this timing is lost.
      cl_ulong time = 0;
      clGetEventProfilingInfo(event, key, sizeof time, &time, nullptr);
      return std::chrono::nanoseconds(time);
    };
    const auto queued = moment(CL_PROFILING_COMMAND_QUEUED);
    const auto start = moment(CL_PROFILING_COMMAND_START);
    const auto end = moment(CL_PROFILING_COMMAND_END);
    if (start.count() != 0 && start <= end) {
      // The device has its own clock. The moment of queueing is known on both, and so relates them.
      if (queued.count() != 0 && queued <= start) command.timing->start += start - queued;
      command.timing->duration = end - start;
      journal_.add(std::move(*command.timing));
    }
  }
  // The event is released after the pause has ended.
  Command ended;
  const HangWatch::Pause pause(watch_);
  std::swap(ended, command);
  return status;
}

std::optional<cl_int> Driver::poll_until_deadline(Command& command) {
  const auto deadline = std::chrono::steady_clock::now() + answer_deadline;
  while (true) {
    if (const std::optional<cl_int> status = poll(command)) return status;
    if (std::chrono::steady_clock::now() > deadline) return std::nullopt;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

cl_int Driver::await(Command& command) {
  require_alive();
  const HangWatch::Call call(watch_);
  // What clWaitForEvents returns is unreliable either way, so only the event's own status is trusted.
  cl_int waited = CL_SUCCESS;
  for (int attempt = 0; attempt < 3; ++attempt) {
    cl_event event = command.event.get();
    waited = clWaitForEvents(1, &event);
    if (const std::optional<cl_int> status = take_status(command, waited == CL_SUCCESS)) return *status;
  }
  confirm_alive(fmt::format("a command did not end, though waiting for it gave {}", cl_status_name(waited)));
  if (const std::optional<cl_int> status = poll_until_deadline(command)) return *status;
  lose(make_error(ErrorCode::device_lost, info_.name,
                  "'{}' no longer completes its commands. Restart the program.", info_.name));
}

void Driver::drain() noexcept {
  const HangWatch::Call call(watch_, "close the device");
  if (!is_lost()) finish_all(queues());
}

void Driver::require_alive() const {
  if (loss_) throw Error(*loss_);
}

bool Driver::succeeds_in_time(std::function<bool()> calls) {
  // The calls run on their own thread, which is detached if the driver never returns.
  std::packaged_task<bool()> ask(std::move(calls));
  std::future<bool> answer = ask.get_future();
  std::thread asker(std::move(ask));
  is_hung_ = answer.wait_for(answer_deadline) == std::future_status::timeout;
  is_hung_ ? asker.detach() : asker.join();
  return !is_hung_ && answer.get();
}

void Driver::confirm_alive(const std::string& failure) {
  require_alive();
  if (succeeds_in_time([queue = service_queue()] { return completes_a_marker(queue); })) return;
  lose(make_error(ErrorCode::device_lost, info_.name,
                  "{}, and '{}' has not answered since: the device is lost, and with it the buffers that had "
                  "no other copy. Restart the program; if it happens again, lower the budget.",
                  failure, info_.name));
}

void Driver::lose(const Error& error) {
  if (!loss_) {
    loss_ = error;
    // Nothing will wait for this device again, and the host memory that its transfers use is about to be
    // freed.
    if (!is_hung_ && !succeeds_in_time([all = queues()] { return finish_all(all); }))
      sleep_for_unconfirmed_commands();
  }
  throw Error(*loss_);
}

}  // namespace tandem::detail
