// Linear operations on ciphertexts.
#include <cstring>

#include "api/fhe/params.hpp"
#include "api/fhe/rotation.hpp"
#include "api/staged.hpp"

using namespace lux;
using namespace lux::core;

namespace {

// A sum costs less than copying its operands, so AUTO weighs only that.
Steps steps_for(LuxGPU* gpu, LuxStream* stream, std::initializer_list<LuxBuffer> buffers) {
  size_t bytes = 0;
  for (const LuxBuffer& buffer : buffers) bytes += buffer.size;
  return fhe_steps(route(gpu, stream, LUX_OP_FHE, buffers, [&](const Route& where) {
    return where.table.ring->seconds(where.handle(), 0, 0, 1, bytes);
  }));
}

// The ciphertexts of `bytes` each to take at a time: all, unless one of `buffers` has to be copied.
size_t piece_size(const Steps& steps, size_t bytes, std::initializer_list<LuxBuffer> buffers) {
  constexpr size_t kPieceBytes = size_t{64} << 20;
  const auto in_place = [&](const LuxBuffer& each) { return each.size == 0 || Staged::usable(steps, each); };
  return std::ranges::all_of(buffers, in_place) ? PTRDIFF_MAX : divide_up(kPieceBytes, bytes);
}

void check_terms(const LuxBuffer& terms, size_t input_count) {
  if (on_device(terms)) return;
  for (size_t i = 0; i < terms.size / sizeof(LuxFheTerm); ++i) {
    LuxFheTerm term{};
    std::memcpy(&term, bytes_of(terms) + i * sizeof term, sizeof term);
    require(term.weight == 0 || term.index == LUX_FHE_ONE || term.index < input_count, "terms[", i,
            "].index is ", term.index, ", and input_count is ", input_count);
  }
}

}  // namespace

LuxError lux_fhe_linear(LuxGPU* gpu, const LuxFheParams* params, LuxFheForm form, LuxBuffer a,
                        int64_t a_weight, LuxBuffer b, int64_t b_weight, int64_t constant, size_t count,
                        LuxBuffer output, LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const FheParams set(params);
    const size_t words = set.words(form), size = byte_size(count, words * kWordBytes, "count");
    a = checked_buffer(queue, a, a_weight != 0 ? size : 0, "a");
    b = checked_buffer(queue, b, b_weight != 0 ? size : 0, "b");
    output = checked_buffer(queue, output, size, "output");
    require(same_range(output, a) || !overlap(output, a), "output overlaps a in part");
    require(same_range(output, b) || !overlap(output, b), "output overlaps b in part");
    if (count == 0) return;

    const Steps steps = steps_for(gpu, stream, {a, b, output});
    in_stream_order(steps, {a, b, output}, [&] {
      for_pieces(count, piece_size(steps, words * kWordBytes, {a, b, output}), [&](const Piece& piece) {
        const Staged first = Staged::input(steps, piece.of(a)), second = Staged::input(steps, piece.of(b));
        Staged::output(steps, piece.of(output), [&](const LuxBuffer& to) {
          const auto word = [](int64_t value) { return static_cast<uint64_t>(value); };
          const LuxLinearTask task{piece.count, words,          first.buffer(), second.buffer(),
                                   to,          word(a_weight), word(b_weight), word(constant) * set.delta()};
          check(steps.table.fhe->linear(steps.handle(), &task));
        });
      });
    });
  });
}

LuxError lux_fhe_combine(LuxGPU* gpu, const LuxFheParams* params, LuxFheForm form, LuxBuffer inputs,
                         size_t input_count, LuxBuffer terms, size_t width, size_t count, LuxBuffer output,
                         LuxStream* stream) {
  return guard(__func__, [&] {
    const Queue& queue = *queue_of(gpu, stream);
    const FheParams set(params);
    const size_t words = set.words(form), bytes = words * kWordBytes;
    const size_t row_bytes = byte_size(width, sizeof(LuxFheTerm), "width");
    if (count == 0) return;
    inputs = checked_buffer(queue, inputs, byte_size(input_count, bytes, "input_count"), "inputs");
    terms = checked_buffer(queue, terms, byte_size(count, row_bytes, "count"), "terms");
    output = checked_buffer(queue, output, byte_size(count, bytes, "count"), "output");
    require(!overlap(output, inputs), "output overlaps inputs");
    require(!overlap(output, terms), "output overlaps terms");

    const Steps steps = steps_for(gpu, stream, {inputs, terms, output});
    in_stream_order(steps, {inputs, terms, output}, [&] {
      check_terms(terms, input_count);
      for_pieces(count, piece_size(steps, bytes + row_bytes, {terms, output}), [&](const Piece& piece) {
        const Staged rows = Staged::input(steps, piece.of(terms), alignof(LuxFheTerm));
        Staged::output(steps, piece.of(output), [&](const LuxBuffer& to) {
          // With no inputs there is one empty piece of them, for the constants.
          for_pieces(std::max<size_t>(input_count, 1), piece_size(steps, bytes, {inputs}),
                     [&](const Piece& some) {
                       const Staged from = Staged::input(steps, some.of(inputs));
                       const LuxCombineTask task{piece.count,   words,         width, some.first,
                                                 from.buffer(), rows.buffer(), to,    set.delta()};
                       check(steps.table.fhe->combine(steps.handle(), &task));
                     });
        });
      });
    });
  });
}
