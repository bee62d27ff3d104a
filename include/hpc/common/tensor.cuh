#pragma once

#include <cstddef>
#include <limits>
#include <stdexcept>
#include <utility>
#include <vector>

#include "common/cuda_check.cuh"
#include "common/types.cuh"

namespace hpc {

// Owns `size` uninitialised elements on the current device. An empty tensor owns nothing, and its transfers
// do nothing.
template <CudaNumeric T>
class Tensor {
 public:
  explicit Tensor(size_t size) : size_(size) {
    if (size > std::numeric_limits<size_t>::max() / sizeof(T)) {
      throw std::invalid_argument("Tensor: size is too large");
    }
    if (size != 0) CUDA_CHECK(cudaMalloc(&data_, bytes()));
  }
  ~Tensor() {
    if (data_ != nullptr) cudaFree(data_);
  }

  // A move leaves `other` empty.
  Tensor(Tensor&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Tensor& operator=(Tensor&& other) noexcept {
    Tensor taken(std::move(other));
    std::swap(data_, taken.data_);
    std::swap(size_, taken.size_);
    return *this;
  }

  T* data() noexcept { return data_; }
  const T* data() const noexcept { return data_; }
  size_t size() const noexcept { return size_; }
  size_t bytes() const noexcept { return size_ * sizeof(T); }
  bool empty() const noexcept { return size_ == 0; }

  // These follow the default stream's work, and are complete when they return.
  void copy_from_host(const T* host_data) {
    copy_from_host_async(host_data, nullptr);
    wait();
  }
  void copy_from_host(const std::vector<T>& host_vec) {
    if (host_vec.size() != size_) throw std::invalid_argument("Tensor: host_vec has another size");
    copy_from_host(host_vec.data());
  }
  void copy_to_host(T* host_data) const {
    copy_to_host_async(host_data, nullptr);
    wait();
  }
  std::vector<T> to_host() const {
    std::vector<T> values(size_);
    copy_to_host(values.data());
    return values;
  }
  void zero() {
    if (!empty()) CUDA_CHECK(cudaMemsetAsync(data_, 0, bytes(), nullptr));
    wait();
  }

  // `host_data` must stay valid until the stream has run the copy.
  void copy_from_host_async(const T* host_data, cudaStream_t stream) {
    copy(data_, host_data, cudaMemcpyHostToDevice, stream);
  }
  void copy_to_host_async(T* host_data, cudaStream_t stream) const {
    copy(host_data, data_, cudaMemcpyDeviceToHost, stream);
  }

 private:
  void copy(T* to, const T* from, cudaMemcpyKind kind, cudaStream_t stream) const {
    if (empty()) return;
    if (to == nullptr || from == nullptr) throw std::invalid_argument("Tensor: host_data is null");
    CUDA_CHECK(cudaMemcpyAsync(to, from, bytes(), kind, stream));
  }

  void wait() const {
    if (!empty()) CUDA_CHECK(cudaStreamSynchronize(nullptr));
  }

  T* data_ = nullptr;
  size_t size_;
};

}  // namespace hpc
