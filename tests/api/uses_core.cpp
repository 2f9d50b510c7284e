#include <tandem/core/bytes.hpp>
#include <tandem/core/embedded_file.hpp>
#include <tandem/core/error.hpp>
#include <tandem/core/files.hpp>
#include <tandem/core/log.hpp>
#include <tandem/core/paths.hpp>
#include <tandem/core/text.hpp>

#include "usage.hpp"

namespace tandem::usage {

void sizes() {
  are<Bytes>(kib, mib, gib, parse_bytes("1G"));
  gives<std::string>(format_bytes(1));
  const Budget budget = gib;
  are<Budget>(Budget(), Budget::share_of_whole(0.5), Budget::parse("auto"));
  are<bool>(budget.is_automatic(), budget == Budget());
  gives<std::optional<Bytes>>(budget.resolve(gib));
  gives<std::string>(budget.to_string());
}

void errors() {
  using enum ErrorCode;
  are<ErrorCode>(usage, invalid_argument, closed, wrong_thread, no_driver, no_device, unsupported,
                 build_failed, argument_mismatch, access_violation, too_large, over_budget, out_of_memory,
                 device_lost, contents_lost, driver, graphics, transport, file_missing, file_access,
                 file_format, disk_full, corrupt_spill);
  const Error error(usage, "resource", "message");
  gives<std::runtime_error>(error);
  gives<std::string_view>(to_string(error.code()));
  are<std::string>(error.resource(), error.redacted(), error.marked(), excerpt("row"));
}

void logging() {
  are<LogLevel>(LogLevel::debug, LogLevel::info, LogLevel::warning);
  const Logger log(Logger::Sink([](LogLevel, std::string_view) {}));
  log.debug("text");
  log.info("text");
  Logger().warning("text");
}

void files(const std::filesystem::path& path) {
  are<std::filesystem::path>(executable_directory(), cache_directory(), config_directory());
  are<std::string>(read_file(path), read_text_file(path));
  gives<Error>(file_error("read", path, 2));
  check_writable(path);
  write_file(path, "contents");
  PendingFile pending(path);
  gives<std::filesystem::path>(pending.temporary_path());
  pending.append("more");
  pending.commit();
  gives<std::filesystem::path>(pending.set_aside());
  const EmbeddedFile embedded{.name = "a.cl", .contents = "text"};
  gives<std::optional<std::string_view>>(find_embedded({&embedded, 1}, "a.cl"));
}

void text(std::string_view line) {
  gives<std::string_view>(trim(line));
  gives<std::string>(to_lower(line));
  gives<std::vector<std::string_view>>(split_words(line));
}

}  // namespace tandem::usage
