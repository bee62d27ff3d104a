// The NTT on any memory.
#include "backends/webgpu/polynomial/ntt_pass.hpp"
#include "backends/webgpu/runtime/stage.hpp"

namespace lux::webgpu::polynomial {

namespace {

template <class F>
struct Corrections {
  using Sum = math::Loose<F>;

  explicit Corrections(Device& device) {
    std::array<typename F::Integer, Sum::kCorrections> all{};
    for (uint32_t i = 0; i < all.size(); ++i) all[i] = Sum::correction(i);
    entries = static_cast<const typename F::Integer*>(upload_table(device, all.data(), sizeof all));
  }

  const typename F::Integer* entries;
};

// An array that is larger than a binding, as windows of one size. They are copies unless the kernels can use
// the array itself.
class Windows {
 public:
  Windows(Device& device, const LuxBuffer& array, size_t bytes)
      : device_(device), array_(array), bytes_(bytes) {
    for (size_t offset = 0; offset < array.size; offset += bytes) {
      starts.push_back(is_usable(array) ? window(device, bytes_of(array) + offset, bytes)
                                        : copies_.emplace_back(device, bytes).data());
    }
  }

  void read() const {
    for (size_t i = 0; i < copies_.size(); ++i) copy(device_, copies_[i].buffer(), part(i));
  }
  void write() const {
    for (size_t i = 0; i < copies_.size(); ++i) copy(device_, part(i), copies_[i].buffer());
  }

  std::vector<uint8_t*> starts;

 private:
  LuxBuffer part(size_t i) const { return slice(array_, i * bytes_, bytes_); }

  Device& device_;
  LuxBuffer array_;
  size_t bytes_;
  std::vector<Scratch<uint8_t>> copies_;
};

template <class Prime>
class Transformer {
  using F = typename NttTables<Prime>::F;
  using Integer = typename F::Integer;

 public:
  Transformer(Device& device, const LuxTransform& transform)
      : device_(device), tables_(tables_of<Prime>(transform)), turn_(tables_.turn(transform)) {}

  // Whole arrays that fit a binding.
  void run(const uint8_t* input, uint8_t* output, size_t size) const {
    const Scratch<uint8_t> moved(device_, input == output && tables_.passes.moves_columns() ? size : 0);
    uint8_t* to = moved.data() != nullptr ? moved.data() : output;
    for (const NttPass& pass : tables_.passes.list()) {
      launch_pass(pass, &pass == &tables_.passes.list().back(), 0, input, to, size / kBytes);
      input = std::exchange(to, output);
    }
  }

  // One array that does not.
  void run_large(const LuxBuffer& input, const LuxBuffer& output) const {
    const size_t bytes = std::bit_floor(device_.most_items(1));
    const bool moves = tables_.passes.moves_columns();
    const Windows from(device_, input, bytes);
    from.read();
    const bool borrows = moves && input.data == output.data && is_usable(input);
    const Windows moved(device_, describe(nullptr, borrows ? input.size : 0, LUX_MEMORY_HOST), bytes);
    const Windows result(device_, output, bytes);
    const Windows *source = &from, *target = borrows ? &moved : &result;
    for (const NttPass& pass : tables_.passes.list()) {
      run_packed(pass, *source, *target, bytes / kBytes);
      source = std::exchange(target, &result);
    }
    result.write();
  }

 private:
  // A column has elements in all windows. So a window's worth of tiles is gathered, transformed and
  // scattered.
  void run_packed(const NttPass& pass, const Windows& from, const Windows& to, uint32_t count) const {
    const Scratch<Integer> packed(device_, count);
    const NttSide side = MoveTiles::packed_side(pass.row_bits);
    for (uint32_t piece = 0; piece < from.starts.size(); ++piece) {
      const uint32_t first_tile = piece * (count / kTileSize);
      const auto move = [&](const NttSide& outer, const Windows& array, bool gathers) {
        for (uint32_t i = 0; i < array.starts.size(); ++i) {
          auto* const start = reinterpret_cast<Integer*>(array.starts[i]);
          for_each(device_, count,
                   MoveTiles{outer, first_tile, i * count, count, gathers, start, packed.data()}, 60);
        }
      };
      move(pass.from, from, true);
      launch_pass({pass.row_bits, side, side, pass.before, pass.after},
                  &pass == &tables_.passes.list().back(), first_tile, packed.data(), packed.data(), count);
      move(pass.to, to, false);
    }
  }

  void launch_pass(const NttPass& pass, bool is_last, uint32_t first_tile, const void* input, void* output,
                   size_t count) const {
    const Pass<F> task{turn_,
                       pass.row_bits,
                       kTileBits - pass.row_bits,
                       pass.before,
                       pass.after,
                       is_last,
                       pass.from,
                       pass.to,
                       first_tile,
                       static_cast<uint32_t>(count),
                       static_cast<const Integer*>(input),
                       static_cast<Integer*>(output),
                       tables_.steps(),
                       tables_.twists(),
                       device_.shared<Corrections<F>>().entries};
    for_groups(device_, divide_up(count, kTileSize), task, (2 * pass.row_bits + 8) * kProductCost);
  }

  Device& device_;
  const NttTables<Prime> tables_;
  const TurnFactor<F> turn_;
};

}  // namespace

void ntt(Device& device, const LuxTransform* transform, LuxBuffer input, LuxBuffer output) {
  constexpr size_t kPieceBytes = size_t{256} << 20;  // It bounds what a batch borrows.
  const size_t array_bytes = kBytes << transform->bits, reach = device.most_items(1);
  const size_t piece_bytes =
      is_usable(input) && is_usable(output) ? std::min(kPieceBytes, reach) : kChunkBytes / 2;
  with_prime(transform->field, [&]<class Prime>(Prime) {
    const Transformer<Prime> transformer(device, *transform);
    run_chunks(device, input.size / array_bytes, std::max<size_t>(piece_bytes / array_bytes, 1),
               [&](size_t first, size_t count, Stage& stage) {
                 const LuxBuffer from = slice(input, first * array_bytes, count * array_bytes),
                                 to = slice(output, first * array_bytes, from.size);
                 if (array_bytes > reach) return transformer.run_large(from, to);
                 const uint8_t* const source = stage.input(from, kAlignment);
                 transformer.run(source, stage.output(to, kAlignment), from.size);
               });
  });
}

}  // namespace lux::webgpu::polynomial
