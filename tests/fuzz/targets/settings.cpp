// Settings files, with the sizes, counts and colours in them. An input is the file.

#include "saved_settings.hpp"

namespace tandem::fuzz {
namespace {

std::vector<std::string> settings_seeds() {
  return {
      // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): a seed takes several lines.
      "[machine]\nbudget = \"60%\"\nhost_budget = \"1.5 GiB\"\nspill_dir = 'a b'\npolicy = \"lru\"\ndevice = "
      "0\n"
      "transport = \"host-copy\"\n",
      "\xEF\xBB\xBF[view]\r\nsize = \"64x48\"\r\nmode = \"flat\"\r\ntarget = [0, 1.5, -2e20]\r\ndistance = "
      "3\r\n"
      "[view.cameras.\"side view\"]\r\nyaw = 10\r\npitch = -5.5\r\nfield_of_view = 30 # narrow\r\n",
      "[view.transfer_functions]\n\"0:#000000:0,1:#ffffff:1\" = \"-2:#ff0000:0.5, 3e4:#0000ff:1\"\n",
      "[buffers.\"tile[*]\"]\npinned = true\npriority = \"low\"\n",
      "[parameters]\ndrag = 2.5e-1\nsteps = -3\non = true\nmap = \"Two words\"\ntint = \"#ff800040\"\ngo = "
      "\"yes\"\n"
      "count = \"64k\"\ndata = 1_000_000\n"};
}

void consume_settings(std::string_view input) {
  static const test::Scratch scratch;
  const InputFile file(scratch / "input.toml", input);
  AppOptions options;
  engine::read_settings(file.path(), true, options);
  require_saved_alike(options, file.path());
}

}  // namespace

Target settings() { return {settings_seeds, consume_settings}; }

}  // namespace tandem::fuzz
