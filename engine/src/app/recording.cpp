#include <tandem/engine/recording.hpp>

#include "app/session.hpp"
#include "util/internals.hpp"

namespace tandem {

Recording::Recording(App& app, const std::filesystem::path& path, int frames_per_second)
    : video_(std::make_unique<VideoWriter>(path, frames_per_second)) {
  engine::Internals::session(app).outputs().check_own_video(path, *video_);
}

Recording::~Recording() = default;

void Recording::add(const Picture& picture) { video_->add(picture); }

void Recording::finish() { video_->finish(); }

}  // namespace tandem
