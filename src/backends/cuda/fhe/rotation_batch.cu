// The blind rotation of a large batch. A crew keeps two ciphertexts on its SM for all n steps.
#include "backends/cuda/fhe/rotation_accumulator.cuh"

namespace lux::cuda::rotation {
namespace {

// One level and one limb of a step's key, at a thread's frequencies. Its first points can be asked for early.
template <int M, int Early>
class KeyTile {
 public:
  // `first` is the thread's first point in the row of column 0, and the row of column 1 is `levels` further.
  __device__ void start(const Point* first, int levels) {
    rows_[0] = first, rows_[1] = first + levels * kSliceRow;
#pragma unroll
    for (int i = 0; i < Early; ++i) early_[i] = load(i);
  }

  // sums = (sums +) spectrum times the tile.
  template <bool Adds, class Spectrum>
  __device__ void multiply(Points& sums, const Spectrum& spectrum) const {
#pragma unroll
    for (int r = 0; r < kHeld; r += kPolys) {
      Point key[kPolys], digits[kPolys];
#pragma unroll
      for (int p = 0; p < kPolys; ++p)
        key[p] = r + p < Early ? early_[r + p] : load(r + p), digits[p] = spectrum(r + p);
#pragma unroll
      for (int p = 0; p < kPolys; ++p) {
        const int column = p % kColumns, mask = p - column;
        const Point part =
            Adds ? sums[r + p].plus_product(digits[mask], key[column]) : digits[mask] * key[column];
        sums[r + p] = part.plus_product(digits[mask + 1], key[kColumns + column]);
      }
    }
  }

 private:
  __device__ Point load(int i) const {
    Point point;
    asm volatile("ld.global.nc.L1::no_allocate.v2.f64 {%0, %1}, [%2];"
                 : "=d"(point.re), "=d"(point.im)
                 : "l"(rows_[i / kColumns % kColumns] + i % kColumns * kSlicePoints +
                       i / kPolys * Crew<M>::kKeyStride));
    return point;
  }

  const Point* rows_[kColumns];
  Point early_[Early];
};

// One level in FFT mode. The crew's memory is a buffer for the transforms, and then the accumulators.
template <int M>
struct NarrowStep {
  using Word = uint32_t;
  static constexpr int kMostThreads = 512;
  __device__ static int slice_size(const Job&) { return kColumns * kSliceRow; }

  Point* memory;
  int buffers;

  __device__ void operator()(const Job& job, const Crew<M>& crew, Accumulator<M, Word>& acc, const Point* key,
                             uint32_t a) {
    Point* words = memory + buffer_points(M);
    Points x;
    KeyTile<M, kPolys> tile;
    // These words are coarse, so ties are common. Rounded one way, they would add up across the secret key.
    acc.digits(x, a, {1, job.base_log}, 0, Crew<M>::coefficient(0) % 2, words);
    crew.forward(x, memory, [&] { tile.start(key, 1); });
    tile.template multiply<false>(x, [&](int r) { return x[r]; });
    crew.inverse(x, memory, [] {});
    acc.reload(words);
    acc.add(x, [](double units) { return static_cast<Word>(__double2ll_rn(units)) << (kFftUnitBits - 32); });
  }
};

// Any levels. The crew's memory is one or two buffers, and then the spectra of all levels but the last.
template <int M, bool Exact>
struct WideStep {
  using Word = uint64_t;
  static constexpr int kMostThreads = 256;
  __device__ static int slice_size(const Job& job) { return job.slice_size(); }

  Point* memory;
  int buffers, turn = 0;

  // Each use of a buffer has a sync() in it, after which the other buffer is free.
  __device__ Point* free_buffer() {
    if (buffers == 1) Crew<M>::sync();
    turn ^= buffers - 1;
    return memory + turn * buffer_points(M);
  }

  __device__ void operator()(const Job& job, const Crew<M>& crew, Accumulator<M, Word>& acc, const Point* key,
                             uint32_t a) {
    const int last = job.levels - 1;
    const auto stored = [&](int level) {
      return memory + buffers * buffer_points(M) + level * M * kPolys + Crew<M>::thread();
    };
    Points spectrum;
    KeyTile<M, 2 * kPolys> tile;
#pragma unroll 1
    for (int level = 0;; ++level) {
      acc.digits(spectrum, opaque(a), {job.levels, job.base_log}, level, 0, free_buffer());
      crew.forward(spectrum, free_buffer(), [&] {
        if (level == last) tile.start(key + last * kSliceRow, job.levels);
      });
      if (level == last) break;
#pragma unroll
      for (int r = 0; r < kHeld; ++r) stored(level)[r * Crew<M>::kThreads] = spectrum[r];
    }
    const int limbs = Exact ? job.limbs.count : 1;
#pragma unroll 1
    for (int limb = 0; limb < limbs; ++limb) {
      Points x;
      tile.template multiply<false>(x, [&](int r) { return spectrum[r]; });
#pragma unroll 1
      for (int level = 0; level < last; ++level) {
        tile.start(key + level * kSliceRow, job.levels);
        tile.template multiply<true>(x, [&](int r) { return stored(level)[r * Crew<M>::kThreads]; });
      }
      if (limb + 1 < limbs) key += job.rows() * kSliceRow;
      crew.inverse(x, free_buffer(), [&] {
        if (Exact) tile.start(key + last * kSliceRow, job.levels);
      });
      acc.add(x, [&](double value) { return job.word<Exact>(value, limb); });
    }
  }
};

template <int M, class Step>
__global__ void __launch_bounds__(Step::kMostThreads, 1)
    rotate(const __grid_constant__ Job job, const BatchPlan plan) {
  using Team = Crew<M>;
  extern __shared__ Point memory[];
  const Team crew(job.roots, memory);
  const uint32_t pair = blockIdx.x + gridDim.x * Team::index(), first = pair * kCrewCiphertexts;
  if (first >= job.count) return;
  // A crew that lacks a second ciphertext does the first twice.
  const uint32_t wanted = first + Team::poly() / kColumns, item = min(wanted, job.count - 1);
  const auto poly = [&] {
    return job.accumulators + (size_t{item} * kColumns + Team::poly() % kColumns) * 2 * M;
  };
  Accumulator<M, typename Step::Word> acc(poly());
  Step step{memory + twiddle_points(M) + Team::index() * plan.crew_points, plan.buffers};
  const uint32_t step_size = Team::kSlices * Step::slice_size(job),
                 key_start = Team::key_start(Step::slice_size(job));
  uint32_t next = job.rotations[size_t{item} * job.n];
  // Out of step, one crew computes while another uses shared memory.
  constexpr unsigned kStaggerNanoseconds = 1500;
  if (Team::index() % 2 != 0) __nanosleep(kStaggerNanoseconds);
#pragma unroll 1
  for (uint32_t i = 0; i < job.n; ++i) {
    const uint32_t a = next;
    next = job.rotations[size_t{item} * job.n + min(i + 1, job.n - 1)];
    const Point* key = job.key + size_t{i} * step_size;
    // Between them, the crews bring the key into L2 two steps ahead.
    if (Team::thread() < 32 && i + 2 < job.n) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(key + 2 * step_size +
                                                    (pair * 32 + Team::thread()) * 8 % step_size));
    }
    step(job, crew, acc, key + key_start, a);
  }
  if (wanted == item) acc.write_back(poly());
}

template <int M>
auto kernel_of(const Job& job, const BatchPlan& plan) {
  return plan.narrow           ? rotate<M, NarrowStep<M>>
         : job.limbs.count > 1 ? rotate<M, WideStep<M, true>>
                               : rotate<M, WideStep<M, false>>;
}

}  // namespace

BatchPlan::BatchPlan(const Device& device, const Job& job) {
  const int M = job.N / 2,
            room = device.properties().sharedMemPerBlockOptin / sizeof(Point) - twiddle_points(M);
  const auto consider = [&](bool is_narrow, int buffer_count, int other_points, int most_threads) {
    const int points = buffer_count * buffer_points(M) + other_points;
    const int fitting = std::min(room / points, most_threads / crew_threads(M));
    if (fitting > crews) narrow = is_narrow, crews = fitting, buffers = buffer_count, crew_points = points;
  };
  if (job.limbs.count == 1 && job.levels == 1 && job.base_log <= 24)
    consider(true, 1, M * kPolys / 2, NarrowStep<512>::kMostThreads);
  for (const int count : {2, 1})
    consider(false, count, (job.levels - 1) * M * kPolys, WideStep<512, false>::kMostThreads);
}

void rotate_batch(LuxQueue& queue, const Job& job, const BatchPlan& plan) {
  const cudaDeviceProp& gpu = queue.device.properties();
  const size_t M = job.N / 2, pairs = divide_up(job.count, kCrewCiphertexts);
  const size_t crews = std::min<size_t>(plan.crews, divide_up(pairs, gpu.multiProcessorCount));
  const auto kernel = M == 512 ? kernel_of<512>(job, plan) : kernel_of<1024>(job, plan);
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, gpu.sharedMemPerBlockOptin),
        "reserve shared memory");
  kernel<<<divide_up(pairs, crews), crews * crew_threads(M),
           (twiddle_points(M) + crews * plan.crew_points) * sizeof(Point), queue.stream>>>(job, plan);
  check_launch();
}

}  // namespace lux::cuda::rotation
