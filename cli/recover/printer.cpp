#include "recover/printer.hpp"

#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <utility>

#include "backends.hpp"
#include "output.hpp"
#include "units.hpp"

namespace lux::cli {
namespace {

constexpr double kProgressSeconds = 0.2;

bool is_terminal(FILE* stream) { return isatty(fileno(stream)) != 0; }

}  // namespace

Printer::Printer(const Reader& input, bool stats)
    : input_size_(input.size()),
      wants_progress_(is_terminal(stderr) && !input.is_terminal()),
      wants_summary_(is_terminal(stderr) || stats),
      output_on_terminal_(is_terminal(stdout)) {
  std::setvbuf(stderr, nullptr, _IOFBF, BUFSIZ);  // An input may have millions of faults.
}

void Printer::print(const Answers& answers) {
  if (output_on_terminal_ || !answers.faults.empty()) erase_progress();
  std::fwrite(answers.text.data(), 1, answers.text.size(), stdout);
  flush_output();
  for (const Fault& fault : answers.faults) print_fault(fault);

  bytes_ += answers.bytes;
  lines_ += answers.lines;
  transactions_ += answers.transactions;
  invalid_ += answers.faults.size();
  if (answers.backend != LUX_BACKEND_AUTO) backends_.insert(answers.backend);
  if (wants_progress_ && since_start_.seconds() > last_progress_ + kProgressSeconds) show_progress();
  std::fflush(stderr);
}

void Printer::print_summary() {
  erase_progress();
  if (!wants_summary_) return;
  std::string backends;
  for (const LuxBackend backend : backends_)
    backends += (backends.empty() ? " on " : " and ") + label(backend);
  std::fprintf(stderr, "%" PRIu64 " transaction%s, %" PRIu64 " invalid, in %s: %s%s\n", transactions_,
               transactions_ == 1 ? "" : "s", invalid_, with_prefix(since_start_.seconds(), "s").c_str(),
               rate().c_str(), backends.c_str());
}

void Printer::print_fault(const Fault& fault) const {
  std::fprintf(stderr, "luxgpu: line %" PRIu64, lines_ + fault.line + 1);
  if (fault.column != 0) std::fprintf(stderr, ", column %" PRIu32, fault.column);
  std::fprintf(stderr, ": %s %s\n", fault.cause.subject, fault.cause.problem);
}

void Printer::show_progress() {
  std::fprintf(stderr, "\r\033[K%" PRIu64 " transactions, %s", transactions_, rate().c_str());
  if (input_size_)
    std::fprintf(stderr, ", %" PRIu64 "%%", std::min<uint64_t>(100, 100 * bytes_ / *input_size_));
  last_progress_ = since_start_.seconds();
  progress_shown_ = true;
}

void Printer::erase_progress() {
  if (!std::exchange(progress_shown_, false)) return;
  std::fputs("\r\033[K", stderr);
  std::fflush(stderr);
}

std::string Printer::rate() const {
  return with_prefix(static_cast<double>(transactions_) / since_start_.seconds(), "/s");
}

}  // namespace lux::cli
