// The arguments that the signature schemes share.
#pragma once

#include "bench/claims.hpp"
#include "safety/example.hpp"

namespace lux::test {

// The distinct items of a batch.
inline constexpr size_t kDistinct = 13;

// function(gpu, leading..., keys, key_count, messages, signatures, count, verdicts, stream)
template <class Function, class... Leading>
void verify(Call& c, Function function, const cli::ClaimBatch& claims, Leading... leading) {
  const auto all = claims.tiled(c.n);
  c(function, c.gpu(), leading..., c.in(all->keys), c.count(), c.strings(all->messages, c.n),
    c.in(all->signatures), c.count(), c.verdicts(), c.stream());
}

template <class Function>
void verify_items(Call& c, Function function, const cli::ClaimBatch& claims) {
  const auto all = claims.tiled(c.n);
  c(function, c.gpu(), c.read_items(all->keys), c.read_items(all->messages), c.read_items(all->signatures),
    c.results(c.n), c.length(c.n, sizeof(void*)));
}

}  // namespace lux::test
