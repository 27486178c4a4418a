#include <fmt/format.h>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/count_options.hpp"
#include "cli/version.hpp"
#include "compare/stage_times.hpp"
#include "tasks/count/run_count.hpp"

namespace rsa::cli {
namespace {

class CountCommand final : public Command {
 public:
  Usage usage() override {
    return {
        .name = "count",
        .summary = "Count the contexts of a corpus's words into a sparse matrix",
        .options = count_options(options_, quiet_),
        .footer =
            "Example:\n  rsa-gpu count *.conllu.gz --context window:2 --weight ppmi --out m.npz",
        .terms = {"window:N", "The N words on either side, within the sentence",   //
                  "filtered", "A word's head and its dependents",                  //
                  "typed", "Those with their relation: nsubj/dog, nsubj-1/barks",  //
                  "document", "The documents that a word is in"}};
  }

  void run(const std::string& command_line) override {
    if (options_.corpus.files.empty() || options_.out.empty()) {
      throw input_error(options_.corpus.files.empty() ? "no corpus is given" : "--out is missing",
                        "use: rsa-gpu count CORPUS... --context window:2 --out NAME.npz");
    }
    Stopwatch stopwatch;
    options_.made_by = fmt::format("{}\n{}", version_line(), command_line);
    Console console(quiet_ ? Console::Notes::dropped : Console::Notes::logged);
    const auto counts = count::run_count(options_, console);
    if (quiet_) return;
    const count::CountMatrix& matrix = counts->matrix();
    print(fmt::format("Wrote {} of {} by {} to {} after {}\n", counted(matrix.cells(), "cell"),
                      counted(matrix.rows(), "word"), counted(matrix.contexts.size(), "context"),
                      options_.out.string(), duration(stopwatch.lap())));
  }

 private:
  count::Options options_;
  bool quiet_ = false;
};

}  // namespace

std::unique_ptr<Command> count_command() { return std::make_unique<CountCommand>(); }

}  // namespace rsa::cli
