#include <tandem/compute/detail/journal.hpp>

#include <utility>

namespace tandem {

std::string_view to_string(Activity activity) {
  switch (activity) {
    case Activity::kernel: return "kernel";
    case Activity::restore: return "restore";
    case Activity::eviction: return "eviction";
    case Activity::hand_over: return "hand-over";
    case Activity::wait: return "wait";
    case Activity::draw: return "draw";
  }
  return "unknown";
}

Journal::Span::Span(Journal& journal, Activity activity, std::string text, Bytes bytes)
    : journal_(journal),
      outer_(std::exchange(journal.innermost_, this)),
      entry_{.activity = activity,
             .text = std::move(text),
             .bytes = bytes,
             .frame = journal.frame(),
             .start = journal.now()} {}

Journal::Span::~Span() {
  entry_.duration = journal_.now() - entry_.start;
  journal_.current_.host[static_cast<std::size_t>(entry_.activity)] += entry_.duration - inner_;
  journal_.innermost_ = outer_;
  if (outer_ != nullptr) outer_->inner_ += entry_.duration;
  if (!entry_.text.empty()) journal_.add(std::move(entry_));
}

void Journal::note(Activity activity, std::string text, Bytes bytes) {
  add({.activity = activity, .text = std::move(text), .bytes = bytes, .frame = frame(), .start = now()});
}

JournalEntry Journal::begin_command(Activity activity, std::string_view text, Bytes bytes) {
  JournalEntry entry{
      .activity = activity, .text = std::string(text), .bytes = bytes, .frame = frame(), .on_device = true};
  if (activity == Activity::kernel) {
    ++kernel_totals_[entry.text].count;
    entry.view = view_;
  }
  entry.start = now();
  return entry;
}

void Journal::add(JournalEntry entry) {
  if (entry.on_device && entry.activity == Activity::kernel)
    kernel_totals_[entry.text].time += entry.duration;
  if (!entry.view.empty()) view_totals_[entry.view].add(entry.duration);
  if (entry.on_device && entry.frame <= frame() && frame() - entry.frame <= frames_.size()) {
    const std::size_t age = frame() - entry.frame;
    FrameTimes& times = age == 0 ? current_ : frames_[frames_.size() - age];
    times.device[static_cast<std::size_t>(entry.activity)] += entry.duration;
  }
  if (listener_) listener_(entry);
  if (entries_.size() == max_entries) entries_.pop_front();
  entries_.push_back(std::move(entry));
}

void Journal::end_frame() {
  const Milliseconds end = now();
  current_.total = end - current_.start;
  if (frames_.size() == max_frames) frames_.pop_front();
  frames_.push_back(current_);
  current_ = {.frame = current_.frame + 1, .start = end};
}

}  // namespace tandem
