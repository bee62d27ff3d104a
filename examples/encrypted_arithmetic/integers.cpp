#include "integers.hpp"

#include <algorithm>

namespace {

unsigned low_digit(unsigned value) { return value % kBase; }
unsigned high_digit(unsigned value) { return value / kBase; }

// A function of two digits is one look-up, whose weights have the norm sqrt(17).
template <class Function>
Sum look_up_pair(Circuit& circuit, const Sum& a, const Sum& b, const Function& function) {
  return circuit.look_up(kBase * a + b,
                         [&](unsigned both) { return function(high_digit(both), low_digit(both)); });
}

// A run of blocks decides a carry or a comparison, as 0 or 1, or else leaves that to the blocks below it.
constexpr unsigned kUndecided = kEqual;

Sum decide(Circuit& circuit, const Sum& upper, const Sum& lower) {
  return look_up_pair(circuit, upper, lower,
                      [](unsigned above, unsigned below) { return above == kUndecided ? below : above; });
}

// Each column is at most two digits. The carries are prefixes, found in four steps by Sklansky's method.
Integer carry(Circuit& circuit, Integer columns) {
  std::array<Sum, kBlocks - 1> carries;
  for (unsigned i = 0; i < carries.size(); ++i) {
    carries[i] = circuit.look_up(
        columns[i], [&](unsigned sum) { return i != 0 && sum == kBase - 1 ? kUndecided : high_digit(sum); });
  }
  for (unsigned span = 1; span < carries.size(); span *= 2) {
    for (unsigned i = 0; i < carries.size(); ++i) {
      if ((i & span) != 0) carries[i] = decide(circuit, carries[i], carries[i / span * span - 1]);
    }
  }
  for (unsigned i = 0; i < kBlocks; ++i) {
    columns[i] = circuit.look_up(i == 0 ? columns[i] : columns[i] + carries[i - 1], low_digit);
  }
  return columns;
}

// The digits of each weight.
using Columns = std::array<std::vector<Sum>, kBlocks>;

// Adds as many digits as a ciphertext holds, and splits each such sum into two digits.
Columns compress(Circuit& circuit, const Columns& columns) {
  Columns shorter;
  for (unsigned i = 0; i < kBlocks; ++i) {
    for (auto digit = columns[i].begin(); digit != columns[i].end();) {
      Sum sum;
      while (digit != columns[i].end() && sum.most + digit->most < Circuit::kMessages) sum = sum + *digit++;
      shorter[i].push_back(sum.most < kBase ? sum : circuit.look_up(sum, low_digit));
      if (sum.most >= kBase && i + 1 < kBlocks) shorter[i + 1].push_back(circuit.look_up(sum, high_digit));
    }
  }
  return shorter;
}

}  // namespace

Integer add(Circuit& circuit, const Integer& a, const Integer& b) {
  Integer sums;
  for (unsigned i = 0; i < kBlocks; ++i) sums[i] = a[i] + b[i];
  return carry(circuit, sums);
}

Integer multiply(Circuit& circuit, const Integer& a, const Integer& b) {
  Columns columns;
  for (unsigned i = 0; i < kBlocks; ++i) {
    for (unsigned j = 0; i + j < kBlocks; ++j) {
      const auto product = [&](unsigned (*digit)(unsigned)) {
        return look_up_pair(circuit, a[i], b[j], [&](unsigned x, unsigned y) { return digit(x * y); });
      };
      columns[i + j].push_back(product(low_digit));
      if (i + j + 1 < kBlocks) columns[i + j + 1].push_back(product(high_digit));
    }
  }
  while (std::ranges::any_of(columns, [](const auto& column) { return column.size() > 2; })) {
    columns = compress(circuit, columns);
  }
  Integer sums;
  for (unsigned i = 0; i < kBlocks; ++i) {
    for (const Sum& digit : columns[i]) sums[i] = sums[i] + digit;
  }
  return carry(circuit, sums);
}

Sum compare(Circuit& circuit, const Integer& a, const Integer& b) {
  Integer orders;
  for (unsigned i = 0; i < kBlocks; ++i) {
    orders[i] = look_up_pair(circuit, a[i], b[i], [](unsigned x, unsigned y) {
      return x == y ? kEqual : x < y ? kLess : kGreater;
    });
  }
  for (unsigned span = 1; span < kBlocks; span *= 2) {
    for (unsigned i = 0; i < kBlocks; i += 2 * span) orders[i] = decide(circuit, orders[i + span], orders[i]);
  }
  return orders[0];
}
