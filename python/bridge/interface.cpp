// All that the library exports. It is private to the package, whose _library.py declares the same.

#include <exception>
#include <mutex>

#include "base/option_name.hpp"
#include "bridge/job.hpp"
#include "bridge/keywords.hpp"
#include "cli/package_commands.hpp"
#include "cli/program.hpp"
#include "devices/cuda/gpu_engine.hpp"
#include "rsa/study.hpp"

using rsa::python::Job;

namespace {

// The first call decides, for the whole process.
void set_up(rsa::OptionSpelling spelling = rsa::python::spell_as_keyword) {
  static std::once_flag first_call;
  std::call_once(first_call, [spelling] {
    rsa::spell_options_by(spelling);
    rsa::gpu::keep_freed_memory();
  });
}

}  // namespace

extern "C" {

/// Null if there is no room for a thread.
RSA_EXPORT Job* rsa_start(const std::uint8_t* request, std::size_t size) try {
  set_up();
  return new Job({request, size});
} catch (const std::exception&) {
  return nullptr;
}

/// Null if there is no room for the news.
RSA_EXPORT const std::uint8_t* rsa_wait(Job* job, int milliseconds, std::size_t* size) try {
  const auto news = job->wait(std::chrono::milliseconds(milliseconds));
  *size = news.size();
  return news.data();
} catch (const std::exception&) {
  return nullptr;
}

RSA_EXPORT void rsa_stop(Job* job) { job->stop(); }

RSA_EXPORT void rsa_free(Job* job) { delete job; }

RSA_EXPORT const char* rsa_version() { return rsa::version().data(); }

/// The option as a message names it, until the thread's next call.
RSA_EXPORT const char* rsa_option(const char* name, const char* value) {
  set_up();
  thread_local std::string spelled;
  return (spelled = rsa::option(name, value)).c_str();
}

/// The command's summary if the package is to run it, and then messages spell options as flags.
/// Otherwise null.
RSA_EXPORT const char* rsa_claim_command(const char* name) {
  for (const rsa::cli::PackageCommand& command : rsa::cli::kPackageCommands) {
    if (command.name != name) continue;
    set_up(rsa::spell_as_flag);
    return command.summary.data();  // NOLINT(*-stringview-data-usage): of a literal
  }
  return nullptr;
}

RSA_EXPORT int rsa_main(int argc, char** argv) { return rsa::cli::run_program(argc, argv); }
}
