#pragma once

namespace lux::cli {

// Why a line is not a transaction: the two halves of a sentence, both literals. Parsers throw it.
struct Invalid {
  const char* subject;
  const char* problem;
};

}  // namespace lux::cli
