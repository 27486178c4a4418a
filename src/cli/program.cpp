#include "cli/program.hpp"

#include <array>
#include <csignal>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "rsa/error.hpp"

namespace rsa::cli {
namespace {

enum Status { kDone = 0, kFailed = 1, kWrongInput = 2 };

Status fail(Status status, const char* message) {
  for (const char* part : {"rsa-gpu: error: ", message, "\n"}) log(part);
  return status;
}

}  // namespace

int run_program(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size then fails a write, as a full disk does.
  try {
    const std::array commands = {study_command(),  inspect_command(), lexicon_command(),
                                 count_command(),  merge_command(),   summary_command(),
                                 report_command(), eval_command(),    factors_command()};
    run_command_line(commands, std::vector<std::string>(argv + 1, argv + argc));
    return kDone;
  } catch (const InputError& error) {
    return fail(kWrongInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailed, "out of memory\n  lower --memory, --threads or --sample-size");
  } catch (const std::exception& error) {
    return fail(kFailed, error.what());
  }
}

}  // namespace rsa::cli
