// The folded FFT of four polynomials at once, by a crew of M/4 threads that hold 16 points each.
//
// It has three passes, of radix 16, M/64 and 4. The whole crew meets between the first two, and only a
// half-warp between the last two. After that a thread holds four frequencies of all four polynomials, so it
// multiplies by the key with no further exchange, and two ciphertexts share each read of the key.
#pragma once

#include "backends/cuda/fhe/rotation.cuh"

namespace lux::cuda::rotation {

inline constexpr int kHeld = 16, kPolys = kCrewCiphertexts * kColumns, kFrequencies = kHeld / kPolys;
using Points = Point[kHeld];

constexpr int crew_threads(int M) { return M * kPolys / kHeld; }
// A buffer has a square of 16 x 16 points for each half-warp, padded against bank conflicts.
inline constexpr int kPitch = kHeld + 1;
constexpr int buffer_points(int M) { return crew_threads(M) * kPitch; }
// The roots of the second and third passes, which the crews of a block share.
constexpr int twiddle_points(int M) { return kFrequencies * crew_threads(M); }

template <int M>
class Crew {
 public:
  static constexpr int kThreads = crew_threads(M), kMembers = kThreads / kPolys, kSlices = M / kSlicePoints;

  // The whole block calls it.
  __device__ Crew(const Roots& roots, Point* twiddles) : roots_(roots), twiddles_(twiddles) {
    if (index() == 0) {
      twiddles[thread()] = roots.power<M>((1 + 4 * first_digit()) * kFrequencies * (lane() % kRadix));
      for (int j = 1; j < kFrequencies; ++j)
        twiddles[j * kThreads + thread()] = roots.power<M>((1 + 4 * frequency()) * j);
    }
    __syncthreads();
  }

  __device__ static int index() { return threadIdx.x / kThreads; }
  __device__ static int thread() { return threadIdx.x % kThreads; }
  __device__ static void sync() {
    asm volatile("bar.sync %0, %1;" ::"r"(index() + 1), "n"(kThreads) : "memory");
  }

  // Before forward(), x[r] is coefficient(r) of the thread's poly().
  __device__ static int poly() { return threadIdx.x % kPolys; }
  __device__ static int coefficient(int r) { return thread() / kPolys + kMembers * r; }
  // After it, x[d kPolys + p] belongs to polynomial p. Its frequency lies at key_start() + d kKeyStride in
  // the key.
  static constexpr int kKeyStride = kSlicePoints / kFrequencies;
  __device__ static int key_start(int slice_size) {
    return frequency() % kSlices * slice_size + slice_index<M>(frequency() / kSlices);
  }

  // Each has one sync(), and calls meanwhile() at the last moment when x takes no registers.
  template <class Meanwhile>
  __device__ void forward(Points& x, Point* buffer, const Meanwhile& meanwhile) const {
    first_pass<false>(x);
    put<kAcrossCrew>(x, buffer);
    sync();
    get<kByColumn>(x, buffer);
    second_pass<false>(x);
    put<kByColumn>(x, buffer);
    meanwhile();
    __syncwarp();
    get<kByRow>(x, buffer);
    third_pass<false>(x);
  }

  template <class Meanwhile>
  __device__ void inverse(Points& x, Point* buffer, const Meanwhile& meanwhile) const {
    third_pass<true>(x);
    put<kByRow>(x, buffer);
    __syncwarp();
    get<kByColumn>(x, buffer);
    second_pass<true>(x);
    put<kByColumn>(x, buffer);
    meanwhile();
    sync();
    get<kAcrossCrew>(x, buffer);
    first_pass<true>(x);
  }

 private:
  static constexpr int kRadix = kMembers / kFrequencies, kSquares = kThreads / kHeld;
  enum Way { kAcrossCrew, kByColumn, kByRow };

  __device__ static int square() { return thread() / kHeld; }
  __device__ static int lane() { return threadIdx.x % kHeld; }
  // The lowest of the thread's frequencies, and that mod 16.
  __device__ static int frequency() { return first_digit() + kHeld * (lane() % kRadix); }
  __device__ static int first_digit() { return square() + lane() / kRadix * kSquares; }

  template <Way How>
  __device__ static Point& slot(Point* buffer, int r) {
    if constexpr (How == kAcrossCrew)
      return (buffer + square() * kPitch + lane())[(r % kSquares * kHeld + r / kSquares * kRadix) * kPitch];
    Point* own = buffer + square() * kHeld * kPitch;
    return How == kByColumn ? (own + lane())[r * kPitch] : (own + lane() * kPitch)[r];
  }
  template <Way How>
  __device__ static void put(const Points& x, Point* buffer) {
#pragma unroll
    for (int r = 0; r < kHeld; ++r) slot<How>(buffer, r) = x[r];
  }
  template <Way How>
  __device__ static void get(Points& x, Point* buffer) {
#pragma unroll
    for (int r = 0; r < kHeld; ++r) x[r] = slot<How>(buffer, r);
  }

  // On x[0], x[Stride], ...
  template <bool Inverse, int Size, int Stride, class Power>
  __device__ void pass(Point* x, const Power& power) const {
    const auto unit = [this](int k, int order) { return roots_.first[k * 64 / order]; };
    Point part[Size];
#pragma unroll
    for (int j = 0; j < Size; ++j) part[j] = x[j * Stride];
    Inverse ? math::fhe::interpolate(part, power, unit) : math::fhe::evaluate(part, power, unit);
#pragma unroll
    for (int j = 0; j < Size; ++j) x[j * Stride] = part[j];
  }

  template <bool Inverse>
  __device__ void first_pass(Points& x) const {
    pass<Inverse, kHeld, 1>(x, [this](int j) { return roots_.first[j]; });
  }
  template <bool Inverse>
  __device__ void second_pass(Points& x) const {
#pragma unroll
    for (int r = 0; r < kHeld; r += kRadix) {
      pass<Inverse, kRadix, 1>(x + r, [&](int j) { return (twiddles_ + square() * kHeld)[r + j]; });
    }
  }
  template <bool Inverse>
  __device__ void third_pass(Points& x) const {
    const Point* own = twiddles_ + thread();
    const Point powers[] = {own[kThreads], own[2 * kThreads], own[3 * kThreads]};
#pragma unroll
    for (int p = 0; p < kPolys; ++p)
      pass<Inverse, kFrequencies, kPolys>(x + p, [&](int j) { return powers[j - 1]; });
  }

  const Roots& roots_;
  const Point* twiddles_;
};

}  // namespace lux::cuda::rotation
