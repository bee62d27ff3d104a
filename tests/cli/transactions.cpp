#include "cli/transactions.hpp"

#include <fstream>
#include <sstream>

namespace lux::test {
namespace {

Lines read_lines(const std::string& path) {
  const std::ifstream file(path);
  if (!file) throw std::runtime_error(path + " is not in the working directory");
  return split_lines((std::ostringstream() << file.rdbuf()).str());
}

std::string with_header(size_t base, const std::string& payload) {
  const size_t size = payload.size() / 2;
  Bytes header;
  for (size_t rest = size > 55 ? size : 0; rest != 0; rest >>= 8) header.insert(header.begin(), rest & 0xff);
  header.insert(header.begin(), base + (header.empty() ? size : 55 + header.size()));
  return to_hex(header) + payload;
}

}  // namespace

const Sample& sample() {
  static const Sample loaded{read_lines("examples/transactions.txt"), read_lines("examples/senders.txt")};
  return loaded;
}

std::string repeated(const std::string& text, size_t times) {
  std::string all;
  for (size_t i = 0; i < times; ++i) all += text;
  return all;
}

std::string rlp_string(const std::string& bytes) {
  return bytes.size() == 2 && bytes[0] < '8' ? bytes : with_header(0x80, bytes);
}

std::string rlp_list(const Lines& items) { return with_header(0xc0, join_lines(items, "")); }

Lines blob_sidecar(size_t blobs, bool cell_proofs) {
  Lines items{rlp_list(Lines(blobs, rlp_filler(131072))), rlp_list(Lines(blobs, rlp_filler(48))),
              rlp_list(Lines(cell_proofs ? 128 * blobs : blobs, rlp_filler(48)))};
  if (cell_proofs) items.insert(items.begin(), "01");
  return items;
}

}  // namespace lux::test
