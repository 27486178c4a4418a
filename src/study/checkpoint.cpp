#include "study/checkpoint.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/input_error.hpp"
#include "core/wording.hpp"
#include "rsa/study.hpp"

namespace rsa {
namespace {

constexpr std::string_view kDeviceFact = "the kind of device";

// A header is the program's version and then the facts, a line each.
std::string header_of(const Facts& run) {
  std::string header(version());
  for (const std::string& line : run) header += '\n' + line;
  return header;
}

Facts facts_in(std::string_view header) {
  Facts facts;
  for (std::size_t at = header.find('\n'); at != header.npos;) {
    const std::size_t start = at + 1;
    at = header.find('\n', start);
    facts.emplace_back(header.substr(start, at - start));
  }
  return facts;
}

template <typename Number>
void put(std::string& record, Number number) {
  record.append(reinterpret_cast<const char*>(&number), sizeof number);
}

template <typename Number>
Number take(std::string_view& record) {
  Number number{};
  std::memcpy(&number, record.data(), sizeof number);
  record.remove_prefix(sizeof number);
  return number;
}

}  // namespace

std::filesystem::path journal_path(const OutputFile& out) {
  return out.target().string() + ".journal";
}

Checkpoint::Checkpoint(const OutputFile& out, Journal::Access access, std::size_t models,
                       Observer& observer)
    : journal_(journal_path(out), access), access_(access), models_(models), observer_(observer) {
  if (!journal_.is_unguarded()) return;
  observer_.note(fmt::format("{} has no file locks, so a second run on this output goes unnoticed",
                             out.folder().string()));
}

void Checkpoint::resume(Facts run, std::string_view device, IfExists if_other,
                        const std::function<void(const Outcome&)>& visit) {
  run.push_back(fact(kDeviceFact, device_kind(device)));
  bool resumes = false;
  try {
    resumes = is_of(run);
  } catch (const InputError&) {
    if (if_other != IfExists::replace) throw;
    observer_.note(fmt::format("Starting afresh: {} is not this run's, and --force replaces it",
                               journal_.path().string()));
  }
  if (resumes) {
    const std::size_t unsound =
        journal_.read_records(record_bytes(), [&](auto record) { visit(decode(record)); });
    if (unsound == 0) return;
    observer_.note(fmt::format("{}: passed over {}", journal_.path().string(),
                               counted(unsound, "torn or damaged record")));
  } else if (access_ == Journal::Access::write) {
    journal_.restart(header_of(run));
  }
}

bool Checkpoint::is_covered_by(const Facts& run) {
  const std::optional<std::string> header = journal_.read_header();
  if (!header || !journal_.has_records()) return true;
  Facts facts = facts_in(*header);
  std::erase_if(facts, [](const std::string& line) { return line.starts_with(kDeviceFact); });
  return facts == run;
}

void Checkpoint::save(const Outcome& outcome) {
  std::string record;
  record.reserve(record_bytes());
  put<std::uint64_t>(record, outcome.sample);
  for (std::size_t a = 0; a < models_; ++a) {
    put<std::uint32_t>(record, outcome.rows[a].zero_rows);
    put<std::uint32_t>(record, outcome.rows[a].repeated_rows);
    for (std::size_t b = a; b < models_; ++b) put(record, outcome.spearman[a * models_ + b]);
  }
  journal_.append(record);
}

// False for a journal that holds nothing of use. Throws InputError for another run's.
bool Checkpoint::is_of(const Facts& run) {
  const std::optional<std::string> header = journal_.read_header();
  if (!header || !journal_.has_records()) return false;
  const std::string changes = differences(facts_in(*header), "then", run, "now");
  if (!changes.empty()) {
    throw input_error(journal_.path(), "this holds the unfinished work of a run that differs",
                      changes +
                          "to resume that run, undo the change; to start afresh, add --force or "
                          "choose another --out");
  }
  const std::string begun_by = header->substr(0, header->find('\n'));
  if (begun_by != version()) {
    observer_.warning(fmt::format(
        "release {} began this run, so its last digits may differ from an unbroken run's",
        in_quotes(begun_by)));
  }
  return true;
}

std::size_t Checkpoint::record_bytes() const {
  return sizeof(std::uint64_t) + models_ * 2 * sizeof(std::uint32_t) +
         models_ * (models_ + 1) / 2 * sizeof(double);
}

Outcome Checkpoint::decode(std::string_view record) const {
  Outcome outcome = {take<std::uint64_t>(record), std::vector<double>(models_ * models_), {}};
  for (std::size_t a = 0; a < models_; ++a) {
    outcome.rows.push_back({take<std::uint32_t>(record), take<std::uint32_t>(record)});
    for (std::size_t b = a; b < models_; ++b) {
      outcome.spearman[a * models_ + b] = outcome.spearman[b * models_ + a] = take<double>(record);
    }
  }
  return outcome;
}

}  // namespace rsa
