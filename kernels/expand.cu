#include "kernels/expand.hpp"

namespace rsa::kernels {
namespace {

// One block per row.
template <class T>
__global__ void expand_sparse_row(SparseRows<T> rows, T* __restrict__ dense) {
  T* const row = dense + std::size_t{blockIdx.x} * rows.dim;
  for (std::uint32_t k = threadIdx.x; k < rows.dim; k += kThreads) row[k] = 0;
  __syncthreads();
  const std::uint64_t end = rows.starts[blockIdx.x + 1];
  for (std::uint64_t at = rows.starts[blockIdx.x] + threadIdx.x; at < end; at += kThreads) {
    row[rows.columns[at]] = rows.values[at];
  }
}

}  // namespace

template <class T>
cudaError_t expand_rows(const SparseRows<T>& rows, T* dense, cudaStream_t stream) {
  expand_sparse_row<<<rows.size, kThreads, 0, stream>>>(rows, dense);
  return cudaGetLastError();
}

template cudaError_t expand_rows(const SparseRows<float>&, float*, cudaStream_t);
template cudaError_t expand_rows(const SparseRows<double>&, double*, cudaStream_t);

}  // namespace rsa::kernels
