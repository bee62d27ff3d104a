// Loading a setup: the forms in which users have the file, and setups that are wrong.
#include <unistd.h>

#include <fstream>
#include <functional>

#include "conformance/blob/fixture.hpp"
#include "support/small_stack.hpp"

namespace lux::test {
namespace {

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& content) { std::ofstream(path, std::ios::binary) << content; }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { std::filesystem::remove(path); }

  const std::string path = testing::TempDir() + "lux_setup_" + std::to_string(getpid()) + ".txt";
};

// The message, or "accepted". The checks show that an accepted setup has the right points.
std::string outcome(LuxGPU* gpu, const std::function<LuxError(LuxEthSetup**)>& make) {
  LuxEthSetup* setup = nullptr;
  const LuxError status = make(&setup);
  lux_eth_setup_destroy(setup);
  EXPECT_EQ(status, setup != nullptr ? LUX_OK : LUX_ERROR_INVALID_ARGUMENT);
  return status == LUX_OK ? "accepted" : lux_gpu_error(gpu);
}

std::string parsed(LuxGPU* gpu, const std::string& text) {
  return outcome(
      gpu, [&](LuxEthSetup** setup) { return lux_eth_setup_parse(gpu, text.data(), text.size(), setup); });
}

std::string changed(const std::function<void(SetupPoints&)>& change) {
  SetupPoints points = SetupPoints::mainnet();
  change(points);
  return points.text();
}

bool contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

TEST_P(Blobs, ASetupLoadsAndWorksOnASmallStack) {
  Random random(9);
  const BlobClaims expected = proved(random_blobs(random, 1));
  PointClaims claims = PointClaims::make(random, 9);
  claims.ys.back() ^= 1;
  const TemporaryFile file(SetupPoints::mainnet().text());
  run_on_small_stack([&] {
    LuxEthSetup* loaded = nullptr;
    ASSERT_OK(lux_eth_setup_load(gpu, file.path.c_str(), &loaded));
    const OwnedSetup owned(loaded, lux_eth_setup_destroy);
    setup = loaded;
    ASSERT_OK(lux_eth_prepare_blobs(gpu, setup));
    EXPECT_EQ(proved(expected.blobs).proofs, expected.proofs);
    EXPECT_EQ(verify(expected), Bytes{1});
    EXPECT_EQ(verify(claims), (Bytes{1, 1, 1, 1, 1, 1, 1, 1, 0}));
  });
}

TEST_P(Blobs, ASetupComesFromBytesInAnyMemory) {
  const SetupPoints& points = SetupPoints::mainnet();
  const Bytes monomial = joined(points.g1_monomial), g2 = joined(points.g2_monomial);
  Bytes lagrange = joined(points.g1_lagrange);
  const auto created = [&](const LuxBuffer& first, const LuxBuffer& second) {
    return outcome(
        gpu, [&](LuxEthSetup** made) { return lux_eth_setup_create(gpu, first, second, view(g2), made); });
  };
  EXPECT_EQ(created(upload(LUX_MEMORY_DEVICE, monomial.data(), monomial.size()), view(lagrange)), "accepted");
  EXPECT_PRED2(contains, created({}, view(lagrange)), "lux_eth_setup_create: g1_monomial is NULL");
  EXPECT_PRED2(contains, created(view(monomial), view(g2)), "g1_lagrange has 6240 bytes");
  std::ranges::copy(malformed_points()[1], item(lagrange, 4000, LUX_ETH_G1_BYTES).begin());
  EXPECT_PRED2(contains, created(view(monomial), view(lagrange)),
               "g1_lagrange[4000] is outside the subgroup");
  lagrange.push_back(0);
  EXPECT_PRED2(contains, created(view(monomial), view(lagrange)), "g1_lagrange has 196609 bytes");
}

// What does not depend on the backend.
class SetupText : public testing::Test {
 protected:
  void SetUp() override { LUX_NEED_VECTORS("kzg4844"); }
  void TearDown() override { lux_gpu_destroy(gpu); }

  LuxGPU* gpu = lux_gpu_create_with_backend(LUX_BACKEND_CPU);
};

TEST_F(SetupText, ReadsAsUsersSaveIt) {
  const SetupPoints& points = SetupPoints::mainnet();
  std::string windows = "\xEF\xBB\xBF" + points.text("\r\n"), spaced = "\n" + points.text(" \t\n\n  ");
  windows.resize(windows.size() - 2);
  std::ranges::transform(spaced, spaced.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  EXPECT_EQ(parsed(gpu, windows), "accepted");
  EXPECT_EQ(parsed(gpu, spaced), "accepted");
  EXPECT_EQ(parsed(gpu, changed([](SetupPoints& p) { p.g2_monomial[3].insert(0, "0x"); })), "accepted");
}

TEST_F(SetupText, AnotherFormIsNamedWithItsLine) {
  const std::string clean = SetupPoints::mainnet().text();
  std::string wide, mistyped = changed([](SetupPoints& p) { p.g1_lagrange[7][91] = 'O'; });
  for (const char c : clean) wide += {c, '\0'};
  const std::pair<std::string, const char*> cases[] = {
      {"", "ends at line 1, before the number of G1 points"},
      {"\xFF\xFE" + wide, "line 1: the setup is in UTF-16"},
      {wide, "line 1: the setup is in UTF-16"},
      {"{\n  \"g1_monomial\": [", "line 1: the setup is in JSON"},
      {"\r\n\r<!DOCTYPE html>", "line 3: the number of G1 points must be 4096, and is \"<!DOCTYPE\""},
      {"4096\n2\n", "line 2: the number of G2 points must be 65, and is \"2\""},
      {changed([](SetupPoints& p) { p.g1_monomial.clear(); }),
       "ends at line 4163, with 0 of the 4096 points of g1_monomial: it has the old format"},
      {clean.substr(0, clean.size() - 97),
       "ends at line 8258, with 4095 of the 4096 points of g1_monomial: it is truncated"},
      {clean.substr(0, clean.size() - 10),
       "g1_monomial[4095] (line 8259) has 87 hexadecimal digits, and must have 96"},
      {changed([](SetupPoints& p) { p.g1_lagrange.pop_back(); }),
       "g1_lagrange[4095] (line 4098) has 192 hexadecimal digits"},
      {mistyped, "g1_lagrange[7] (line 10) has a character that is no hexadecimal digit, at \"O"},
      {clean + clean, "line 8260: \"4096\" follows the last point"}};
  for (const auto& [text, cause] : cases) EXPECT_PRED2(contains, parsed(gpu, text), cause);
}

TEST_F(SetupText, WrongPointsAreNamedWithTheirLines) {
  const std::pair<void (*)(SetupPoints&), const char*> cases[] = {
      {[](SetupPoints& p) { p.g1_lagrange[5] = to_hex(malformed_points()[0]); },
       "g1_lagrange[5] (line 8) is not a point of the curve"},
      {[](SetupPoints& p) { p.g1_monomial[4095] = to_hex(malformed_points()[1]); },
       "g1_monomial[4095] (line 8259) is outside the subgroup"},
      {[](SetupPoints& p) { p.g2_monomial[1] = "c0" + std::string(190, '0'); },
       "g2_monomial[1] (line 4100) is infinity"},
      {[](SetupPoints& p) { p.g1_lagrange = p.g1_monomial; },
       "g1_lagrange[0] (line 3) is the generator, so monomial points stand in place of the Lagrange ones"},
      {[](SetupPoints& p) { p.g1_monomial = p.g1_lagrange; },
       "g1_monomial[0] (line 4164) is not the generator"},
      {[](SetupPoints& p) { p.g2_monomial[0] = p.g2_monomial[1]; },
       "g2_monomial[0] (line 4099) is not the generator"},
      {[](SetupPoints& p) { p.g1_monomial[4095] = p.g1_monomial[1]; },
       "g1_monomial (lines 4164 to 8259) does not hold the powers of the secret of g2_monomial[1] (line "
       "4100)"},
      {[](SetupPoints& p) { p.g2_monomial[64] = p.g2_monomial[1]; },
       "g2_monomial (lines 4099 to 4163) does not hold the powers of one secret"},
      {[](SetupPoints& p) { std::swap(p.g1_lagrange[1], p.g1_lagrange[2048]); },
       "g1_lagrange (lines 3 to 4098) is not the Lagrange form of g1_monomial"}};
  for (const auto& [change, cause] : cases) EXPECT_PRED2(contains, parsed(gpu, changed(change)), cause);
}

TEST_F(SetupText, APathThatCannotBeReadIsNamed) {
  const auto loaded = [&](const char* path) {
    return outcome(gpu, [&](LuxEthSetup** setup) { return lux_eth_setup_load(gpu, path, setup); });
  };
  EXPECT_EQ(loaded(nullptr), "lux_eth_setup_load: path is NULL");
  EXPECT_PRED2(contains, loaded("no/such.txt"), "path \"no/such.txt\" cannot be read: No such file");
  EXPECT_PRED2(contains, loaded("."), "path \".\" cannot be read: Is a directory");
  EXPECT_PRED2(contains, loaded(TemporaryFile(std::string(17 << 20, ' ')).path.c_str()), "far too large");
  EXPECT_EQ(lux_eth_setup_parse(gpu, "", 0, nullptr), LUX_ERROR_INVALID_ARGUMENT);
  EXPECT_PRED2(contains, lux_gpu_error(gpu), "setup is NULL");
}

}  // namespace
}  // namespace lux::test
