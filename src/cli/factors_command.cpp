#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/factor_options.hpp"
#include "report/analysis/factor_json.hpp"
#include "report/analysis/factor_output.hpp"
#include "report/report.hpp"

namespace rsa::cli {
namespace {

class FactorsCommand final : public Command {
 public:
  Usage usage() override {
    std::vector<Option> options = factor_options(options_);
    options.insert(options.begin(), {"scores", "SCORES...", into(options_.scores),
                                     "The CSV files of eval and of extrinsic"});
    options.push_back({"--json", "", into(json_), "Print all figures as JSON"});
    return {.name = "factors",
            .summary = "Test which properties of models go with better scores, and fit a tree",
            .options = std::move(options),
            .footer =
                "Example:\n  rsa-gpu factors scores.csv extrinsic.csv --factors factors.csv --out "
                "page"};
  }

  void run(const std::string& /*command_line*/) override {
    Console console(Console::Notes::dropped);
    const FactorStudy study = run_factors(options_, console);
    print(json_ ? factors_json(study) : factor_tables(study));
    if (!json_ && !options_.out.empty())
      print(fmt::format("Wrote {}\n", (options_.out / report::kPageName).string()));
  }

 private:
  FactorOptions options_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> factors_command() { return std::make_unique<FactorsCommand>(); }

}  // namespace rsa::cli
