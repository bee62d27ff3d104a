// Right senders, whatever the spelling of the file.
#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/transactions.hpp"

namespace lux::test {
namespace {

void expect_senders(const Outcome& outcome, const Lines& senders) {
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, join_lines(senders));
  EXPECT_EQ(outcome.err, "");
}

class Recover : public OnTarget {};
LUX_ON_EVERY_TARGET(Recover);

TEST_P(Recover, Mainnet) {
  LUX_NEED_VECTORS("ethereum_mainnet");
  Sample mainnet;
  for (const auto& file : std::filesystem::directory_iterator(vector_path("ethereum_mainnet"))) {
    const auto block = nlohmann::json::parse(std::ifstream(file.path()));
    for (const auto& transaction : block.at("transactions")) {
      mainnet.transactions.push_back(transaction.at("raw"));
      mainnet.senders.push_back(transaction.at("from"));
    }
  }
  ASSERT_EQ(mainnet.senders.size(), 351U);
  expect_senders(run(luxgpu_on(GetParam()) + " recover -", join_lines(mainnet.transactions)),
                 mainnet.senders);
}

TEST_P(Recover, TheSample) {
  const Outcome outcome = run(luxgpu_on(GetParam()) + " recover --stats examples/transactions.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out, join_lines(sample().senders));
  EXPECT_TRUE(outcome.err.starts_with("256 transactions, 0 invalid, in ")) << outcome.err;
  EXPECT_TRUE(outcome.err.ends_with(GetParam().name + std::string("\n"))) << outcome.err;
}

TEST_P(Recover, ManyBlocksKeepTheirOrderAndLineNumbers) {
  const size_t count = backend() == LUX_BACKEND_CPU ? 8'000 : 300'000;
  Random random(1);
  std::string input, senders, causes;
  for (size_t line = 1; line <= count; ++line) {
    const size_t pick = random() % sample().senders.size(), kind = random() % 50;
    if (kind == 0) {
      input += "0x1";
      senders += "invalid\n";
      causes += "luxgpu: line " + std::to_string(line) + ": the line has an odd number of hex digits\n";
    } else if (kind > 1) {
      input += sample().transactions[pick];
      senders += sample().senders[pick] + "\n";
    }
    input += '\n';
  }
  for (const char* source : {"", "cat | ", "LUX_GPU_THREADS=1 "}) {
    const Outcome outcome = run(source + luxgpu_on(GetParam()) + " recover -", input);
    EXPECT_EQ(outcome.status, 1) << source;
    EXPECT_TRUE(outcome.out == senders) << source;
    EXPECT_TRUE(outcome.err == causes) << source;
  }
}

TEST(RecoverAuto, AShortInputStaysOnTheCpu) {
  EXPECT_TRUE(contains(run("luxgpu recover --stats examples/transactions.txt").err, " on cpu/"));
}

TEST(RecoverAuto, ALongInputMovesToTheGpu) {
  if (!lux_backend_available(LUX_BACKEND_CUDA)) LUX_SKIP_WITHOUT("cuda", "the backend is absent");
  constexpr size_t kCopies = 1024;
  const Outcome outcome = run("LUX_GPU_CPU_LEVEL=portable LUX_GPU_THREADS=2 luxgpu recover --stats -",
                              repeated(join_lines(sample().transactions), kCopies));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(outcome.out == repeated(join_lines(sample().senders), kCopies));
  EXPECT_TRUE(outcome.err.ends_with(" on cpu/portable and cuda\n")) << outcome.err;
}

TEST(RecoverForms, SpellingChangesNothing) {
  const Lines& lines = sample().transactions;
  const std::string plain = join_lines(lines), mark = "\xef\xbb\xbf";
  std::string upper = plain, bare;
  std::ranges::transform(upper, upper.begin(), [](char c) { return std::toupper(c); });
  for (const std::string& line : lines) bare += line.substr(2) + "\n";
  const std::pair<const char*, std::string> forms[] = {
      {"BOM", mark + plain},
      {"BOM on a blank line", mark + "\r\n" + plain},
      {"BOM on every line", mark + join_lines(lines, "\n" + mark)},
      {"CRLF", join_lines(lines, "\r\n")},
      {"blank lines", "\n\n" + join_lines(lines, "\n \t\r\n\n")},
      {"spaces", " " + join_lines(lines, " \t\n\t ")},
      {"upper case", upper},
      {"no 0x", bare},
      {"no last newline", plain.substr(0, plain.size() - 1)},
  };
  for (const auto& [name, text] : forms) {
    SCOPED_TRACE(name);
    expect_senders(run("luxgpu recover -", text), sample().senders);
  }
}

TEST(RecoverForms, NoTransactionsIsNoError) {
  for (const char* text : {"", "\n", "\xef\xbb\xbf", " \r\n\r\n"})
    expect_senders(run("luxgpu recover -", text), {});
}

TEST(RecoverForms, TypedTransactionsMayBeRlpStrings) {
  Lines lines = sample().transactions;
  for (std::string& line : lines) {
    if (line.starts_with("0x0")) line = rlp_string(line.substr(2));
  }
  expect_senders(run("luxgpu recover -", join_lines(lines)), sample().senders);
}

TEST(RecoverForms, BlobTransactionsMayBeInNetworkForm) {
  constexpr size_t kBlobTransaction = 4, kItsBlobs = 1;
  for (const bool cell_proofs : {false, true}) {
    Lines items = blob_sidecar(kItsBlobs, cell_proofs);
    items.insert(items.begin(), sample().transactions[kBlobTransaction].substr(4));
    expect_senders(run("luxgpu recover -", "03" + rlp_list(items)), {sample().senders[kBlobTransaction]});
  }
}

TEST(RecoverForms, Utf16IsNamed) {
  std::string little;
  for (const char c : join_lines(sample().transactions)) little += {c, '\0'};
  const std::string big = '\0' + little.substr(0, little.size() - 1);
  for (const std::string& text : {little, big, "\xff\xfe" + little, "\xfe\xff" + big}) {
    expect_trouble("luxgpu recover -", "UTF-16", text);
  }
}

TEST(RecoverTrouble, GivesStatusTwoAndItsCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"luxgpu recover", "FILE"},
      {"luxgpu recover - extra", "extra"},
      {"luxgpu recover examples/absent", "cannot read examples/absent: No such file"},
      {"luxgpu recover examples", "cannot read examples: Is a directory"},
      {"luxgpu recover - <&-", "cannot read standard input"},
      {"luxgpu recover - >/dev/full", "cannot write to standard output: No space"},
      {"luxgpu recover - --backend metal", "the metal backend is not available"},
      {"LUX_GPU_BACKEND=metal luxgpu recover -", "the metal backend is not available"},
      {"LUX_GPU_THREADS=many luxgpu recover -", "LUX_GPU_THREADS"},
  };
  for (const auto& [command, cause] : cases)
    expect_trouble(command, cause, join_lines(sample().transactions));
}

}  // namespace
}  // namespace lux::test
