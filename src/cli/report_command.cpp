#include <fmt/format.h>

#include "base/input_error.hpp"
#include "base/wording.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/report_options.hpp"

namespace rsa::cli {
namespace {

class ReportCommand final : public Command {
 public:
  Usage usage() override {
    return {.name = "report",
            .summary = "Write a result's tables and figures as a web page and SVG files",
            .options = report_options(options_),
            .footer =
                "Examples:\n  rsa-gpu report rsa.h5 --out report\n  rsa-gpu report rsa.h5 --out "
                "report --order list --layers bert,gpt2 --against glove"};
  }

  void run(const std::string& /*command_line*/) override {
    if (options_.result.empty() || options_.out.empty()) {
      throw input_error(options_.result.empty() ? "no result is given" : "no folder is given",
                        "use: rsa-gpu report RESULT --out DIR");
    }
    Console console(Console::Notes::dropped);
    const std::vector<report::File> files = report_result(options_, console);
    print(fmt::format("Wrote {} and {} beside it\n", (options_.out / report::kPageName).string(),
                      counted(files.size() - 1, "file")));
  }

 private:
  ReportOptions options_;
};

}  // namespace

std::unique_ptr<Command> report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace rsa::cli
