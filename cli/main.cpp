// The command line. It keeps CLI11, which is slow to compile, to one file.
#include <lux/gpu/runtime.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "backends.hpp"
#include "output.hpp"

namespace lux::cli {
namespace {

void add_backend_option(CLI::App& app, BackendOption& backend) {
  std::vector<std::string> names{lux_backend_name(LUX_BACKEND_AUTO)};
  for (const LuxBackend each : kBackends) names.emplace_back(lux_backend_name(each));
  const auto choose = [&backend](const std::string& name) {
    const auto* match = std::ranges::find(kBackends, name, lux_backend_name);
    backend = match != std::end(kBackends) ? *match : LUX_BACKEND_AUTO;
  };
  app.add_option_function<std::string>("--backend", choose, "Use this backend alone")
      ->check(CLI::IsMember(names));
}

int run(int argc, char** argv) {
  BackendOption backend;
  CLI::App app("Blockchain cryptography and tensors on the CPU and on GPUs.", "luxgpu");
  app.footer("LUX_GPU_CPU_LEVEL (portable, avx2 or avx512) and LUX_GPU_THREADS cap the use of the CPU.");
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // A path may start with a slash.
  const auto add_common_options = [&](CLI::App* command) {
    command->set_version_flag("--version", std::string("luxgpu ") + lux_gpu_version());
    add_backend_option(*command, backend);
    return command;
  };
  add_common_options(&app);

  std::function<int()> chosen;
  const auto add_command = [&](const char* name, const char* summary, const std::function<int()>& command) {
    return add_common_options(
        app.add_subcommand(name, summary)->callback([&chosen, command] { chosen = command; }));
  };

  add_command("info", "List the backends and devices, and why any is missing", [&] { return info(backend); });

  std::vector<std::string> skipped;
  add_command("selftest", "Check known answers on every backend and CPU level", [&] {
    return selftest(backend, skipped);
  })->add_option("--skip", skipped, "Leave out the checks of these names");

  std::string filter;
  bool json = false;
  CLI::App* command =
      add_command("bench", "Time the library on every backend", [&] { return bench(backend, filter, json); });
  command->add_option("--filter", filter, "Time only the ops whose name contains this");
  command->add_flag("--json", json, "Print JSON instead of a table");

#ifdef LUX_CLI_RECOVER
  std::string path;
  bool stats = false;
  command = add_command("recover", "Print the senders of signed Ethereum transactions",
                        [&] { return recover(backend, path, stats); });
  command->add_option("FILE", path, "One raw transaction per line, in hex; - for standard input")->required();
  command->add_flag("--stats", stats, "Report the rate, also when standard error is not a terminal");
  command->footer("Exit status: 0; 1 if any transaction is invalid; 2 if the command could not finish.");
#endif

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kSuccess : kTrouble;
  }
  if (chosen) return chosen();
  std::fputs(app.help().c_str(), stderr);
  return kTrouble;
}

}  // namespace
}  // namespace lux::cli

int main(int argc, char** argv) {
  try {
    const int status = lux::cli::run(argc, argv);
    lux::cli::flush_output();
    return status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "luxgpu: %s\n", error.what());
    return lux::cli::kTrouble;
  }
}
