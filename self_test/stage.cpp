#include "stage.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "results.hpp"

namespace tandem::self_test {

AppOptions app_options(const Job& job) {
  return {.name = "self-test",
          .headless = job.headless,
          .vsync = false,
          .background = Color::hex(0x000000),
          .bridge = {.device = {.device = job.device}, .transport = job.transport}};
}

bool perform(const std::string& name, const std::function<std::string()>& check) {
  send({Message::Kind::step, name});
  try {
    send({Message::Kind::passed, name, check()});
    return true;
  } catch (const std::exception& failure) {
    send({Message::Kind::failed, name, failure.what()});
    return false;
  }
}

void require_transport(App& app, const Job& job) {
  const TransportStatus& status = app.bridge().status();
  if (status.active != job.transport)
    throw std::runtime_error(fmt::format("it fell back to {}: {}", to_string(status.active), status.reason));
}

}  // namespace tandem::self_test
