// Takes one block of lines from hex to senders.
#pragma once

#include <lux/gpu.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "recover/invalid.hpp"

namespace lux::cli {

struct Fault {
  uint32_t line;    // counted from 0 at the start of the block
  uint32_t column;  // counted from 1; 0 if the cause has no one place
  Invalid cause;
};

struct Answers {
  std::string text;           // a sender or "invalid" for each transaction
  std::vector<Fault> faults;  // in order
  size_t bytes = 0, lines = 0, transactions = 0;
  LuxBackend backend = LUX_BACKEND_AUTO;  // the one that recovered the senders, if there were any
};

// Keeps its working memory from one block to the next.
class Batch {
 public:
  Answers answer(std::string_view block, LuxGPU* gpu);

 private:
  void add_line(std::string_view line, uint32_t number);
  void recover_senders(LuxGPU* gpu);
  void write_text();

  std::vector<uint8_t> raw_;
  // One item in each for every well-formed transaction.
  std::vector<uint32_t> line_numbers_;
  std::vector<uint8_t> messages_, digests_;
  std::vector<uint64_t> offsets_;
  std::vector<LuxEcrecoverInput> signatures_;
  std::vector<LuxEcrecoverOutput> senders_;
  Answers answers_;
};

}  // namespace lux::cli
