// `recover` on an input that stays open, and on a terminal.
#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <thread>

#include "cli/transactions.hpp"

namespace lux::test {
namespace {

TEST(Streaming, EachLineIsAnsweredWhileTheInputStaysOpen) {
  Conversation command("exec luxgpu recover - 2>&1");
  std::string unsent = sample().transactions[0];
  for (size_t i = 0; i < 10; ++i) {
    const std::string& next = sample().transactions[i + 1];
    command.send(unsent + "\n" + next.substr(0, i));
    unsent = next.substr(i);
    ASSERT_EQ(command.receive_line(), sample().senders[i]);
  }
  command.send("\n");
  EXPECT_EQ(command.receive_line(), "invalid");
  EXPECT_EQ(command.receive_line(), "luxgpu: line 11: the line has an odd number of hex digits");
  EXPECT_EQ(command.finish(), 1);
}

TEST(Streaming, AFailedWriteEndsItWhileTheInputStaysOpen) {
  Conversation command("exec luxgpu recover - 2>&1 >/dev/full");
  command.send(sample().transactions[0] + "\n");
  EXPECT_TRUE(contains(command.receive_line(), "cannot write"));
  EXPECT_EQ(command.finish(), 2);
}

TEST(Streaming, AnEndlessLineTakesBoundedMemory) {
  constexpr size_t kMebibytes = 1024;
  Conversation command("LUX_GPU_THREADS=2 exec luxgpu recover - 2>&1");
  const std::string mebibyte(1 << 20, 'a');
  for (size_t i = 0; i < kMebibytes; ++i) command.send(mebibyte);
  EXPECT_EQ(command.receive_line(), "invalid");
  EXPECT_EQ(command.receive_line(), "luxgpu: line 1: the line is longer than 32 MiB");
  command.send("\n" + sample().transactions[0] + "\n0x\n");
  EXPECT_EQ(command.receive_line(), sample().senders[0]);
  EXPECT_EQ(command.receive_line(), "invalid");
  EXPECT_EQ(command.receive_line(), "luxgpu: line 3: the transaction is empty");
  EXPECT_LT(command.peak_memory(), kMebibytes / 2 << 20);
  EXPECT_EQ(command.finish(), 1);
}

TEST(Streaming, TheLongestLineIsExactly32MiB) {
  std::string line = sample().transactions[0];
  line.resize(32 << 20, ' ');
  const Outcome outcome = run("luxgpu recover -", line + "\n" + line + " \n" + line);
  EXPECT_EQ(outcome.out, join_lines({sample().senders[0], "invalid", sample().senders[0]}));
  EXPECT_EQ(outcome.err, "luxgpu: line 2: the line is longer than 32 MiB\n");
}

TEST(Streaming, ATerminalShowsProgressAndTheRate) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
    LUX_SKIP_WITHOUT("terminal", "no pseudo-terminal can be opened");
  }
  Conversation command(std::string("exec luxgpu recover - 2>") + ptsname(terminal));
  for (size_t i = 0; i < 2; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(300 * i));  // Progress starts after 0.2 s.
    command.send(sample().transactions[i] + "\n");
    EXPECT_EQ(command.receive_line(), sample().senders[i]);
  }
  EXPECT_EQ(command.finish(), 0);

  std::string screen;
  for (char c = 0; read(terminal, &c, 1) == 1;) screen += c;
  close(terminal);
  const size_t summary = screen.find("\r\033[K2 transactions, 0 invalid, in ");
  ASSERT_NE(summary, std::string::npos) << screen;
  EXPECT_TRUE(contains(screen.substr(0, summary), "2 transactions, ")) << screen;
}

}  // namespace
}  // namespace lux::test
