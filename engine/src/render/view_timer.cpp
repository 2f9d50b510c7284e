#include "render/view_timer.hpp"

#include <fmt/format.h>
#include <glad/gl.h>
#include <boost/core/demangle.hpp>

#include <algorithm>
#include <utility>

#include <tandem/compute/detail/device_calls.hpp>

namespace tandem::engine {
namespace {

/// The name that the view was drawn with, or else its class and its first array, as in "Mesh 'corners'".
std::string view_name(const ViewportState::PlacedView& placed) {
  if (!placed.options.name.empty()) return placed.options.name;
  const View& view = *placed.view;
  const std::string type = boost::core::demangle(typeid(view).name());
  std::string_view kind = type;
  kind = kind.substr(0, kind.find('<'));
  kind.remove_prefix(kind.find_last_of(": ") + 1);
  if (placed.is_built_in && kind.ends_with("View")) kind.remove_suffix(4);
  for (const Array& array : view.arrays()) {
    if (array) return fmt::format("{} '{}'", kind, array.name());
  }
  return std::string(kind);
}

/// The time that the host has waited for OpenCL in this frame. A view's first read of a shared object may.
Milliseconds time_given_to_opencl(const Journal& journal) {
  Milliseconds sum{};
  for (const Activity activity : {Activity::hand_over, Activity::wait})
    sum += journal.current().host.at(static_cast<std::size_t>(activity));
  return sum;
}

}  // namespace

/// Charges the work of its lifetime to one view.
class ViewTimer::Scope {
 public:
  Scope(ViewTimer& timer, const std::string& view, bool is_gl)
      : timer_(timer), journal_(detail::journal_of(timer.bridge_.device())), interval_{view}, is_gl_(is_gl) {
    journal_.set_view(view);
    if (!is_gl_) return;
    if (timer_.method_ == Method::finishing) {
      glFinish();
    } else {
      glCreateQueries(GL_TIMESTAMP, 2, interval_.queries.data());
      glQueryCounter(interval_.queries[0], GL_TIMESTAMP);
      glFlush();
    }
    start_ = journal_.now();
    interval_.idle = -time_given_to_opencl(journal_);
  }

  ~Scope() {
    journal_.set_view({});
    if (!is_gl_) return;
    interval_.idle += time_given_to_opencl(journal_);
    if (timer_.method_ == Method::finishing) {
      glFinish();
      timer_.draw_totals_[interval_.view].add(journal_.now() - start_ - interval_.idle);
    } else {
      glQueryCounter(interval_.queries[1], GL_TIMESTAMP);
      timer_.intervals_.push_back(std::move(interval_));
    }
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

 private:
  ViewTimer& timer_;
  Journal& journal_;
  Interval interval_;
  bool is_gl_;
  Milliseconds start_{};
};

ViewTimer::~ViewTimer() {
  for (const Interval& interval : intervals_) glDeleteQueries(2, interval.queries.data());
}

template <class Callback>
void ViewTimer::wrap(Callback& callback, const std::string& view, bool is_gl) {
  callback = [this, view, is_gl, inner = std::move(callback)](auto&&... arguments) {
    const Scope scope(*this, view, is_gl);
    return inner(std::forward<decltype(arguments)>(arguments)...);
  };
}

void ViewTimer::add_items(const ViewportState::PlacedView& view, Items& items,
                          const std::function<void()>& add) {
  if (frame_ != detail::journal_of(bridge_.device()).frame()) return add();
  const std::string name = view_name(view);
  // Returns a function that wraps the items which have been added to the list by the time that it is called.
  const auto watch = [&](auto& list, auto callback, bool is_gl) {
    return [this, &name, &list, callback, is_gl, first = list.size()] {
      for (std::size_t i = first; i < list.size(); ++i) wrap(list[i].*callback, name, is_gl);
    };
  };
  const std::array<std::function<void()>, 8> wrappers{watch(items.preparations, &Preparation::launch, false),
                                                      watch(items.kernel_drawn, &KernelDraw::draw, false),
                                                      watch(items.sampled, &SampleDraw::draw, false),
                                                      watch(items.opaque, &OpaqueDraw::draw, true),
                                                      watch(items.lines, &LineDraw::draw, true),
                                                      watch(items.blended, &BlendedDraw::draw, true),
                                                      watch(items.translucent, &TranslucentDraw::draw, true),
                                                      watch(items.glowing, &GlowDraw::draw, true)};
  const bool had_volumes = items.volumes.has_value();
  {
    const Scope scope(*this, name, false);
    add();
  }
  for (const std::function<void()>& wrap_new_items : wrappers) wrap_new_items();
  if (items.volumes && !had_volumes) first_volume_ = name;
}

void ViewTimer::end_items(Items& items) {
  if (const std::optional<std::string> name = std::exchange(first_volume_, std::nullopt);
      name && items.volumes)
    wrap(items.volumes->draw, *name, false);
}

Totals ViewTimer::take_draw_totals() {
  for (const Interval& interval : std::exchange(intervals_, {})) {
    std::array<GLuint64, 2> times{};
    for (std::size_t i = 0; i < 2; ++i)
      glGetQueryObjectui64v(interval.queries.at(i), GL_QUERY_RESULT, &times.at(i));
    glDeleteQueries(2, interval.queries.data());
    const Milliseconds between = std::chrono::nanoseconds(static_cast<std::int64_t>(times[1] - times[0]));
    draw_totals_[interval.view].add(std::max(between - interval.idle, Milliseconds{}));
  }
  return std::exchange(draw_totals_, {});
}

}  // namespace tandem::engine
