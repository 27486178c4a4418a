#include "devices/cuda/card_matrices.hpp"

#include <algorithm>
#include <string>

#include "base/constants.hpp"
#include "compare/cells.hpp"
#include "devices/cuda/gpu_engine.hpp"
#include "devices/cuda/row_sender.hpp"
#include "devices/cuda/transfer.hpp"
#include "kernels/expand.hpp"

namespace rsa::gpu {
namespace {

void require_on_card(const void* array, int device) {
  cudaPointerAttributes found{};
  check(cudaPointerGetAttributes(&found, array), "looking for a matrix");
  if (found.type == cudaMemoryTypeManaged) return;
  if (found.type == cudaMemoryTypeDevice && found.device == device) return;
  const bool is_on_a_card = found.type == cudaMemoryTypeDevice;
  throw InputError("a matrix is said to be on GPU " + std::to_string(device) + ", but is " +
                   (is_on_a_card ? "on GPU " + std::to_string(found.device) : "in host memory") +
                   "\n  set its `gpu` to the card that holds it, or leave that unset for the host");
}

template <class Index>
std::vector<std::int64_t> fetch_starts(const MatrixView& matrix, cudaStream_t stream) {
  const std::vector<Index> starts = download(
      static_cast<const Index*>(matrix.sparse.value().row_starts), matrix.rows + 1, stream);
  if (starts[0] < 0 || !std::ranges::is_sorted(starts)) {
    throw InputError(
        "the `row_starts` of a sparse matrix on a GPU fall\n"
        "  check that the index has the type that it is said to have");
  }
  return {starts.begin(), starts.end()};
}

}  // namespace

CardMatrix::CardMatrix(const MatrixView& matrix)
    : source{.values = matrix.values,
             .type = matrix.type,
             .dim = static_cast<std::uint32_t>(matrix.columns),
             .row_stride = matrix.row_stride.value_or(static_cast<std::ptrdiff_t>(matrix.columns)),
             .column_stride = matrix.column_stride,
             .sparse = matrix.sparse.value_or(SparseIndex{})} {
  const int device = select(matrix.gpu.value().device);
  auto* const stream = static_cast<cudaStream_t>(matrix.gpu.value().stream);
  if (!is_aligned(matrix)) {
    throw InputError("a matrix on a GPU is not aligned to its numbers\n  give a copy of it");
  }
  for (const void* array : {source.values, source.sparse.row_starts, source.sparse.columns}) {
    if (array != nullptr) require_on_card(array, device);
  }
  check(cudaStreamSynchronize(stream), "writing a matrix");
  if (!matrix.sparse) return;
  row_starts = matrix.sparse->type == NumberType::int64
                   ? fetch_starts<std::int64_t>(matrix, stream)
                   : fetch_starts<std::int32_t>(matrix, stream);
}

void fetch_rows(const MatrixView& matrix, std::span<const std::uint32_t> rows,
                std::span<double> out) {
  if (rows.empty()) return;
  kernels::Expansion job{.rows = CardMatrix(matrix).source};
  Workspace workspace(matrix.gpu.value().device);
  const auto [picks, on_card] = workspace.place([&](DeviceArena& memory) {
    job.dense = memory.take<double>(out.size());
    job.faulty_rows = memory.take<std::uint32_t>(1);
    return std::pair{memory.take<std::uint32_t>(rows.size()), memory.take<kernels::Expansion>(1)};
  });
  job.rows.picks = picks;
  clear(job.faulty_rows, 1, workspace.stream());
  upload(rows.data(), rows.size(), picks, workspace.stream());
  upload(&job, 1, on_card, workspace.stream());
  check(kernels::expand_rows({on_card, 1, static_cast<std::uint32_t>(rows.size())},
                             workspace.stream()),
        "gathering rows");
  if (download(job.faulty_rows, 1, workspace.stream())[0] > 0) {
    throw InputError(
        "the columns of a row of a sparse matrix do not ascend, or lie outside it\n"
        "  on a GPU, sort each row's columns and add up those that repeat");
  }
  download(job.dense, out, workspace.stream());
}

CardMatrices::CardMatrices(const StudyShape& study, int device, std::size_t cards)
    : models_(study.models), cards_(cards), matrices_(models_.size()), pools_(device) {
  for (std::size_t model = 0; model < models_.size(); ++model) {
    const std::optional<MatrixView>& matrix = models_[model].matrix;
    if (matrix && matrix->gpu) matrices_[model].emplace(*matrix);
  }
}

void CardMatrices::prepare(const SampleRows& sample, Uploader& uploader, Workspace& own) {
  const SampleRows::Pool pool = sample.pool();
  if (pool.rows == nullptr || is_ready_) return;
  if (const std::scoped_lock lock(planning_); !is_planned_) plan(pool);

  const auto send = [&](std::size_t number) {
    const std::scoped_lock lock(sending_[number]);
    if (is_sent_[number] != 0) return;
    const auto [model, first, words, destination] = pieces_[number];
    uploader.begin(destination);
    RowSender::send_dense(*pool.rows, model, models_[model], first, words, uploader);
    uploader.flush();
    own.wait("receiving rows");
    is_sent_[number] = 1;
  };
  for (std::size_t number = 0; (number = next_piece_++) < pieces_.size();) send(number);
  for (std::size_t number = 0; number < pieces_.size(); ++number) send(number);
  is_ready_ = true;
}

void CardMatrices::plan(const SampleRows::Pool& pool) {
  constexpr std::size_t kPieceBytes = 8 * kMiB;
  const double uses =
      static_cast<double>(pool.draws) / static_cast<double>(cards_ * pool.rows->words());
  // Engines may yet need more, for rows that they could not foresee.
  std::size_t room = room_on(pools_.device()) / 2;
  RowSender sender;
  for (std::size_t model = 0; model < models_.size(); ++model) {
    // A file is read far faster in order than row by row. Rows in memory gain nothing by that, and
    // with their samples they would travel while the card works.
    const ModelShape& shape = models_[model];
    if (matrices_[model] || shape.sparse || is_given(shape.geometry) ||
        uses < (shape.matrix ? 1.5 : 1)) {
      continue;
    }
    const std::size_t words = pool.rows->words_in(model);
    const std::size_t bytes = words * shape.row_bytes();
    if (bytes > room || words < kFewestSampleWords ||
        sender.looks_sparse(*pool.rows, model, shape)) {
      continue;
    }
    std::byte* values = nullptr;
    try {
      values = pools_.allocate(bytes).data();
    } catch (const OutOfMemory&) {
      break;
    }
    room -= bytes;
    CardMatrix& matrix = matrices_[model].emplace();
    matrix.source = RowSender::dense_source(shape, values);
    matrix.is_pool = true;
    const std::size_t at_once = divide_up(kPieceBytes, shape.row_bytes());
    for (std::size_t first = 0; first < words; first += at_once) {
      pieces_.push_back(
          {model, first, std::min(at_once, words - first), values + first * shape.row_bytes()});
    }
  }
  sending_ = std::vector<std::mutex>(pieces_.size());
  is_sent_.resize(pieces_.size());
  is_planned_ = true;
}

}  // namespace rsa::gpu
