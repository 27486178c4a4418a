#include "devices/cuda/rsm_ranker.hpp"

#include <algorithm>
#include <string>

#include "base/option_name.hpp"
#include "devices/cuda/sort_memory.hpp"
#include "devices/cuda/transfer.hpp"
#include "kernels/precision_check.hpp"
#include "kernels/rank_by_sort.hpp"

namespace rsa::gpu {
namespace {

using kernels::Route;

// Keeps a batch within a grid, and the cells of all its chunks below 2^32.
std::size_t most_in_batch(std::size_t words) {
  return std::min<std::size_t>(4096, (std::size_t{1} << 31) / cell_count(words));
}

std::size_t largest_piece(const StudyShape& study) {
  std::size_t numbers = study.max_words;
  for (const ModelShape& model : study.models) {
    // A sparse file's numbers are sent in pieces of any size.
    if (!model.sparse || model.matrix) numbers = std::max(numbers, model.dim);
  }
  return numbers * sizeof(double);
}

std::size_t sort_bytes_for(const StudyShape& study) {
  return bytes_for([&](DeviceArena& memory) {
    return SortMemory<std::uint64_t>(cell_count(study.max_words), memory);
  });
}

std::size_t float64_bytes(const BatchItem& item, std::size_t words) {
  return bytes_for([&](DeviceArena& memory) { return Float64Layout({&item, 1}, words, memory); });
}

std::size_t float64_cell_bytes(std::size_t words) {
  const BatchItem given{.rows = {.geometry = Geometry::precomputed}};
  DeviceArena memory;
  return Float64Layout({&given, 1}, words, memory).lasting_bytes;
}

}  // namespace

RsmRanker::Needs::Needs(BatchItem item, std::size_t words, std::size_t sort_bytes)
    : rows(item.rows.bytes + job_bytes()),
      lasting(bytes_for([&](DeviceArena& memory) {
        return SurveyLayout({&item, 1}, words, memory);
      })),
      first_try(float64_bytes(item, words)),
      one_redo(std::max(first_try, float64_cell_bytes(words) + sort_bytes)) {
  if (!item.may_take_integers(words)) return;
  first_try = bytes_for([&](DeviceArena& memory) {
    return IntegerLayout({&item, 1}, words, memory);
  });
}

RsmRanker::Needs RsmRanker::Needs::operator+(const Needs& other) const {
  Needs both = *this;
  both.rows += other.rows;
  both.lasting += other.lasting;
  both.first_try += other.first_try;
  both.one_redo = std::max(one_redo, other.one_redo);
  return both;
}

RsmRanker::Room RsmRanker::room_for(const StudyShape& study, std::size_t samples,
                                    std::size_t most) {
  const std::size_t sort_bytes = sort_bytes_for(study);
  Room least;
  Needs all;
  for (const ModelShape& model : study.models) {
    const Needs own({RowSender::expected(model, study.max_words)}, study.max_words, sort_bytes);
    least = {std::max(least.rows, own.room().rows), std::max(least.work, own.room().work)};
    for (std::size_t sample = 0; sample < samples; ++sample) all = all + own;
  }
  return {std::max(least.rows, std::min(all.room().rows, most / 3)),
          std::max(least.work, std::min(all.room().work, most - most / 3))};
}

std::size_t RsmRanker::host_memory(const StudyShape& study, std::size_t slots) {
  std::size_t sender = 0;
  for (const ModelShape& model : study.models) {
    sender = std::max(sender, RowSender::memory(model, study.max_words));
  }
  return sender + Uploader::memory(largest_piece(study)) +
         slots * (sizeof(kernels::RsmPlan) + sizeof(BatchItem) + job_bytes());
}

RsmRanker::RsmRanker(const StudyShape& study, const Tables& tables, Room room,
                     CardMatrices& matrices, Workspace& workspace, StageTimes& times)
    : study_(study),
      tables_(tables),
      matrices_(matrices),
      workspace_(workspace),
      times_(times),
      sort_bytes_(sort_bytes_for(study)),
      rows_memory_(workspace.allocate(room.rows)),
      work_memory_(workspace.allocate(room.work)),
      plans_(reinterpret_cast<kernels::RsmPlan*>(
          workspace.pin(tables.slots * sizeof(kernels::RsmPlan)))),
      uploader_(workspace, largest_piece(study)) {}

std::vector<RowFacts> RsmRanker::rank(std::span<const SampleRows* const> samples,
                                      std::span<const std::size_t> models) {
  samples_ = samples;
  models_ = models;
  words_ = samples[0]->words();
  const std::size_t slots = samples.size() * models.size();
  facts_.assign(slots, {});
  roundings_.assign(slots, {});
  items_.clear();
  needs_ = {};
  Stopwatch watch;
  matrices_.prepare(*samples[0], uploader_, workspace_);
  times_.read += watch.lap();
  if (tables_.levels.cells != nullptr)
    clear(tables_.levels.extremes, 2 * slots, workspace_.stream());

  for (std::size_t slot = 0; slot < slots; ++slot) add(slot, Precision::float32);
  finish_batch();
  times_.rsms += slots;
  return facts_;
}

void RsmRanker::rank_again(std::size_t first_slot, std::span<const std::size_t> places) {
  for (const std::size_t place : places) {
    const std::size_t slot = first_slot + place;
    if (tables_.levels.cells != nullptr) {
      clear(tables_.levels.extremes + 2 * slot, 2, workspace_.stream());
    }
    add(slot, Precision::float64);
  }
  finish_batch();
}

kernels::RowSource RsmRanker::send_again(const SampleRows& sample, std::size_t model) {
  Stopwatch watch;
  sender_.prepare(sample, model, study_.models[model], matrices_.find(model));
  uploader_.begin(rows_memory_.data());
  const kernels::RowSource source = sender_.send(uploader_);
  uploader_.flush();
  times_.read += watch.lap();
  return source;
}

void RsmRanker::add(std::size_t slot, Precision least) {
  const SampleRows& sample = *samples_[slot / models_.size()];
  const std::size_t model = models_[slot % models_.size()];
  Stopwatch watch;
  BatchItem item{
      .rows = sender_.prepare(sample, model, study_.models[model], matrices_.find(model)),
      .ranks = tables_.ranks + slot * tables_.stride,
      .slot = static_cast<std::uint32_t>(slot),
      .least = least};
  times_.read += watch.lap();
  const Needs own(item, words_, sort_bytes_);
  const Room together = (needs_ + own).room();
  if (together.rows > rows_memory_.size() || together.work > work_memory_.size() ||
      items_.size() == most_in_batch(words_)) {
    finish_batch();
  }
  if (items_.empty()) {
    // Sparse rows may be fuller than was expected.
    try {
      workspace_.enlarge(rows_memory_, own.room().rows);
      workspace_.enlarge(work_memory_, own.room().work);
    } catch (const OutOfMemory&) {
      throw no_room(workspace_.device(), "one model's rows for a sample", own.room().total(),
                    "lower " + option("sample_size"));
    }
    uploader_.begin(rows_memory_.data());
  }
  watch.lap();
  item.source = sender_.send(uploader_);
  times_.read += watch.lap();
  items_.push_back(item);
  needs_ = needs_ + own;
}

void RsmRanker::finish_batch() {
  if (items_.empty()) return;
  const auto words = static_cast<std::uint32_t>(words_);
  DeviceArena memory(work_memory_.data());
  const SurveyLayout survey(items_, words_, memory);
  const DeviceArena spare = memory;
  IntegerLayout integers(items_, words_, memory);

  const auto send = [&]<class Job>(const std::vector<Job>& jobs) {
    return kernels::Batch<Job>{uploader_.send(std::span(jobs)),
                               static_cast<std::uint32_t>(jobs.size()), words};
  };
  const auto expansions = send(survey.expansions);
  const auto surveys = send(survey.surveys);
  integers.batch.jobs = send(integers.jobs).jobs;
  integers.partition.batch = send(integers.rsms);
  uploader_.flush();
  workspace_.timed().queue(&StageTimes::prepare, [&](cudaStream_t stream) {
    clear(survey.plans, items_.size(), stream);  // Their padding too comes back to the host.
    if (expansions.count > 0) check(kernels::expand_rows(expansions, stream), "recasting rows");
    check(kernels::survey_rows(surveys, stream), "surveying rows");
  });

  std::vector<BatchItem> redone = items_;
  if (!integers.jobs.empty()) {
    rank_with_integers(integers);
    fetch_plans();
    sort_the_rest<float>(integers.rsms, Route::heavy_products, Route::all_products,
                         work_memory_.data() + spare.bytes());
    for (BatchItem& item : redone) {
      const kernels::RsmPlan& plan = plan_of(item);
      item.distinct_rows = plan.distinct_rows;
      if (plan.route == Route::float64) continue;
      roundings_[item.slot] = {.is_float32 = true,
                               .crowding = plan.crowding,
                               .squared_level_error = static_cast<double>(plan.squared_level_error),
                               .has_close_call = plan.has_close_call != 0};
    }
    std::erase_if(redone,
                  [&](const BatchItem& item) { return plan_of(item).route != Route::float64; });
  }
  times_.float64_rsms += redone.size();

  // As many at a time as there is room for, also if one must then be sorted.
  for (auto first = redone.begin(); first != redone.end();) {
    auto end = first + 1;
    std::size_t bytes = float64_bytes(*first, words_);
    for (; end != redone.end(); ++end) {
      bytes += float64_bytes(*end, words_);
      const std::size_t to_sort = (end - first + 1) * float64_cell_bytes(words_) + sort_bytes_;
      if (spare.bytes() + std::max(bytes, to_sort) > work_memory_.size()) break;
    }
    rank_in_float64({first, end}, spare);
    first = end;
  }

  for (const BatchItem& item : items_) {
    const kernels::RsmPlan& plan = plan_of(item);
    const std::size_t repeated_zeros = plan.zero_rows > 0 ? plan.zero_rows - 1 : 0;
    facts_[item.slot] = {plan.zero_rows, words_ - plan.distinct_rows - repeated_zeros};
  }
  items_.clear();
  needs_ = {};
}

void RsmRanker::rank_with_integers(IntegerLayout& layout) {
  TimedStream& timed = workspace_.timed();
  timed.queue(&StageTimes::prepare, [&](cudaStream_t stream) {
    clear(layout.to_clear.data(), layout.to_clear.size(), stream);
    check(kernels::slice_rows(layout.batch, stream), "rounding rows");
  });
  timed.queue(&StageTimes::product, [&](cudaStream_t stream) {
    check(kernels::multiply_slices(layout.batch, stream), "multiplying rows");
  });
  timed.queue(&StageTimes::rank, [&](cudaStream_t stream) {
    check(kernels::sample_cells(layout.partition, stream), "sampling RSMs");
    check(kernels::check_precision(layout.batch, layout.partition, stream),
          "checking RSMs' precision");
  });
  write_levels(layout.partition);
  const auto neighbours = static_cast<std::uint32_t>(neighbours_to_check(study_.wanted));
  if (tables_.levels.cells != nullptr || neighbours > 0) {
    timed.queue(&StageTimes::pairs, [&](cudaStream_t stream) {
      check(kernels::check_cells(layout.batch, tables_.levels, neighbours, stream),
            "checking RSMs' precision");
    });
  }
  rank_cells(layout.partition);
}

void RsmRanker::rank_in_float64(std::span<const BatchItem> items, DeviceArena memory) {
  Float64Layout layout(items, words_, memory);
  uploader_.begin(layout.job_memory);
  layout.batch.jobs = uploader_.send(std::span(std::as_const(layout.jobs)));
  layout.partition.batch.jobs = uploader_.send(std::span(std::as_const(layout.rsms)));
  uploader_.flush();
  workspace_.timed().queue(&StageTimes::product, [&](cudaStream_t stream) {
    check(kernels::write_float64_rsms(layout.batch, stream), "multiplying rows");
  });
  if (layout.partition.shape.parts > 1 && layout.partition.shape.fits()) {
    workspace_.timed().queue(&StageTimes::rank, [&](cudaStream_t stream) {
      check(kernels::sample_cells(layout.partition, stream), "sampling RSMs");
    });
  }
  write_levels(layout.partition);
  rank_cells(layout.partition);
  fetch_plans();
  sort_the_rest<double>(layout.rsms, Route::float64, Route::float64,
                        work_memory_.data() + layout.lasting_bytes);
}

template <class T>
void RsmRanker::write_levels(const kernels::Partition<T>& partition) {
  if (tables_.levels.cells == nullptr) return;
  workspace_.timed().queue(&StageTimes::pairs, [&](cudaStream_t stream) {
    check(kernels::write_levels(partition.batch, tables_.levels, stream), "rounding RSMs");
  });
}

template <class T>
void RsmRanker::rank_cells(const kernels::Partition<T>& partition) {
  if (!partition.shape.fits()) return;
  workspace_.timed().queue(&StageTimes::rank, [&](cudaStream_t stream) {
    check(kernels::rank_by_partition(partition, stream), "ranking RSMs");
  });
}

// Ranks those of the RSMs with a route in that range which the partition could not.
template <class T>
void RsmRanker::sort_the_rest(std::span<const kernels::Rsm<T>> rsms, Route first, Route last,
                              std::byte* spare) {
  const bool all = !kernels::PartitionShape<T>(words_).fits();
  for (const kernels::Rsm<T>& rsm : rsms) {
    const kernels::RsmPlan& plan = fetched(rsm.plan);
    if (plan.route < first || plan.route > last || !(all || plan.defeats_bins != 0)) continue;
    DeviceArena memory(spare);
    const SortMemory<BitsOf<T>> sort(cell_count(words_), memory);
    workspace_.timed().queue(&StageTimes::rank, [&](cudaStream_t stream) {
      check(kernels::rank_by_sort(rsm.cells, static_cast<std::uint32_t>(cell_count(words_)),
                                  sort.buffers, sort.scratch, rsm.ranks, stream),
            "sorting an RSM");
    });
  }
}

void RsmRanker::fetch_plans() {
  download(items_[0].survey.plan, std::span(plans_, items_.size()), workspace_.stream());
  for (const BatchItem& item : items_) {
    if (plan_of(item).route == Route::faulty) report_fault(item);
  }
}

void RsmRanker::report_fault(const BatchItem& item) const {
  const std::size_t slot = item.slot;
  const kernels::RsmPlan& plan = plan_of(item);
  const std::size_t model = models_[slot % models_.size()];
  // The rows' source knows the file, the word and the fault.
  std::vector<double> row(study_.models[model].dim);
  samples_[slot / models_.size()]->read(model, plan.faulty_word, std::span(row));
  throw InputError("a vector of model " + std::to_string(model + 1) +
                   " holds a NaN or an infinity\n  remove that word, or export the model again");
}

}  // namespace rsa::gpu
