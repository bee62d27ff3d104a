// Everything that `recover` prints: senders on standard output; causes, progress and the rate on standard
// error.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "recover/batch.hpp"
#include "recover/reader.hpp"
#include "stopwatch.hpp"

namespace lux::cli {

class Printer {
 public:
  Printer(const Reader& input, bool stats);
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;
  ~Printer() { erase_progress(); }

  // The blocks come in order.
  void print(const Answers& answers);
  void print_summary();

  uint64_t invalid() const { return invalid_; }

 private:
  void print_fault(const Fault& fault) const;
  void show_progress();
  void erase_progress();
  std::string rate() const;

  const std::optional<uint64_t> input_size_;
  const bool wants_progress_, wants_summary_, output_on_terminal_;
  const Stopwatch since_start_;
  double last_progress_ = 0;
  bool progress_shown_ = false;
  uint64_t bytes_ = 0, lines_ = 0, transactions_ = 0, invalid_ = 0;
  std::set<LuxBackend> backends_;
};

}  // namespace lux::cli
