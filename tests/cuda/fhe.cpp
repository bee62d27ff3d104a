// TFHE under graph capture and behind queued work, AUTO's choice, and CUDA against the CPU at full size.
#include <cuda_runtime.h>

#include <thread>

#include "conformance/fhe/fixture.hpp"

namespace lux::test::tfhe {
namespace {

class CudaTfhe : public Tfhe {
 protected:
  std::unique_ptr<LuxGPU, decltype(&lux_gpu_destroy)> cpu{lux_gpu_create_with_backend(LUX_BACKEND_CPU),
                                                          lux_gpu_destroy};
};
LUX_ON_CUDA(CudaTfhe);

TEST_P(CudaTfhe, AGraphWorksOnWhatIsThereAtEachLaunch) {
  LuxStream* stream = lux_stream_create(gpu);
  auto* native = static_cast<cudaStream_t>(lux_stream_native(gpu, stream));
  Random random(1);
  // The last shape goes the general way.
  for (const auto& [s, count] : {std::pair{Shape{8, 2048, 1, 1, 23, 0}, 3U},
                                 {{8, 1024, 1, 3, 7, 0}, 300U},
                                 {{5, 64, 2, 1, 40, 0}, 7U}}) {
    const LuxFheParams params = params_of(s);
    const Words bsk = random_words(random, s.bsk_words()), ksk = random_words(random, s.ksk_words());
    const Words tables = random_words(random, size_t{2} * s.N), scratch(size_t{count} * (s.k * s.N + 1));
    std::vector<uint32_t> indices;
    std::vector<LuxFheTerm> terms;
    for (uint32_t i = 0; i < count; ++i) {
      indices.push_back(i % 2);
      terms.push_back({count - 1 - i, 3});
    }
    const auto chain = [&, count = count](LuxGPU* on, LuxFheKeys* keys,
                                          const std::array<LuxBuffer, 5>& buffers, LuxStream* queue) {
      const auto& [data, other, rows, picks, sums] = buffers;
      succeed(lux_fhe_combine(on, &params, LUX_FHE_LARGE, data, count, sums, 1, count, other, queue), on);
      succeed(lux_fhe_apply(on, keys, other, count, {rows, 2, picks}, other, queue), on);
      succeed(lux_fhe_linear(on, &params, LUX_FHE_LARGE, data, 2, other, -1, 1, count, data, queue), on);
    };
    std::array<LuxBuffer, 5> on_host{host(scratch), host(scratch), host(tables), host(indices), host(terms)},
        on_device{};
    for (size_t i = 0; i < on_host.size(); ++i)
      on_device[i] = place(LUX_MEMORY_DEVICE, count == 7 ? 1 : 0, on_host[i]);
    const Keys keys = load(params, LUX_FHE_EXACT, bsk, ksk);
    LuxFheKeys* made = nullptr;
    ASSERT_OK(lux_fhe_keys_load(cpu.get(), &params, LUX_FHE_EXACT, host(bsk), host(ksk), &made));
    const Keys cpu_keys(made, lux_fhe_keys_destroy);

    cudaGraph_t graph = nullptr;
    cudaGraphExec_t runnable = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(native, cudaStreamCaptureModeGlobal), cudaSuccess);
    chain(gpu, keys.get(), on_device, stream);
    ASSERT_EQ(cudaStreamEndCapture(native, &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&runnable, graph), cudaSuccess);
    for (int launch = 0; launch < 2; ++launch) {
      const Words expected = random_words(random, scratch.size());
      on_host[0] = host(expected);
      ASSERT_OK(lux_buffer_copy(gpu, on_device[0], on_host[0], stream));
      ASSERT_EQ(cudaGraphLaunch(runnable, native), cudaSuccess);
      chain(cpu.get(), made, on_host, nullptr);
      EXPECT_TRUE(same(read(on_device[0], stream), expected)) << s;
    }
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
  }
  lux_stream_destroy(stream);
}

TEST_P(CudaTfhe, HostInputIsReadAfterQueuedWork) {
  const Shape s{2, 8, 1, 1, 8, 0};
  const Keys keys = load(params_of(s), LUX_FHE_EXACT, Words(s.bsk_words()), {});
  const Words input(3), table(8, 5), output(9);
  std::vector<uint32_t> indices{9};
  const auto write_late = [](void* index) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    *static_cast<uint32_t*>(index) = 0;
  };
  ASSERT_EQ(cudaLaunchHostFunc(static_cast<cudaStream_t>(lux_stream_native(gpu, nullptr)), write_late,
                               indices.data()),
            cudaSuccess);
  ASSERT_OK(lux_fhe_bootstrap(gpu, keys.get(), host(input), 1, {host(table), 1, host(indices)}, host(output),
                              nullptr));
  EXPECT_EQ(output.back(), 5U);
}

TEST_P(CudaTfhe, ExactModeGivesTheCpusWordsForTheNamedSets) {
  for (const LuxFheSetName name : {LUX_FHE_DEFAULT, LUX_FHE_LEGACY_630, LUX_FHE_LEGACY_742}) {
    const Client& client = Client::of(name);
    const Words input = client.encrypt(Words(140, 1)), expected(input.size());
    const Words table = table_of(client.params, Words(16, 1));
    LuxFheKeys* made = nullptr;
    ASSERT_OK(lux_fhe_keys_load(cpu.get(), &client.params, LUX_FHE_EXACT, host(client.bsk), host(client.ksk),
                                &made));
    const Keys cpu_keys(made, lux_fhe_keys_destroy), keys = load(client, LUX_FHE_EXACT);
    ASSERT_OK(
        lux_fhe_apply(cpu.get(), made, host(input), 140, {host(table), 1, {}}, host(expected), nullptr));
    for (const size_t count : {1, 140}) {
      const Words got(count * client.words(LUX_FHE_LARGE));
      ASSERT_OK(lux_fhe_apply(gpu, keys.get(), host(input), count, {host(table), 1, {}}, host(got), nullptr));
      EXPECT_TRUE(same(got, View(expected).first(got.size()))) << lux_fhe_set(name)->name << ", " << count;
    }
  }
}

// The key is larger than the piece that CUDA takes at a time.
TEST_P(CudaTfhe, DestroyingKeysWaitsForAnotherContextsWork) {
  Random random(3);
  const Shape s{900, 2048, 1, 1, 23, 0};
  constexpr size_t kCount = 300;
  Keys keys = load(params_of(s), LUX_FHE_EXACT, random_words(random, s.bsk_words()), {});
  const auto resident = [&](size_t words) {
    return place(LUX_MEMORY_DEVICE, 0, host(random_words(random, words)));
  };
  const LuxBuffer input = resident(kCount * (s.n + 1)), table = resident(s.N),
                  output = resident(kCount * (s.N + 1));
  const decltype(cpu) other{lux_gpu_create_with_backend(LUX_BACKEND_CUDA), lux_gpu_destroy};
  succeed(lux_fhe_bootstrap(other.get(), keys.get(), input, kCount, {table, 1, {}}, output, nullptr),
          other.get());
  keys.reset();
  EXPECT_EQ(cudaStreamQuery(static_cast<cudaStream_t>(lux_stream_native(other.get(), nullptr))), cudaSuccess);
}

TEST_P(CudaTfhe, ALongKeyGivesTheCpusWords) {
  Random random(2);
  const Shape s{1401, 2048, 1, 3, 7, 0};
  const Words bsk = random_words(random, s.bsk_words()), mask = random_words(random, s.n);
  for (const uint64_t q : {uint64_t{1} << 32, uint64_t{134215681}}) {
    Words got = random_words(random, s.acc_words()), expected = got;
    ASSERT_OK(lux_blind_rotate(gpu, got.data(), bsk.data(), mask.data(), s.n, s.N, s.k, s.l, s.base_log, q));
    ASSERT_OK(lux_blind_rotate(cpu.get(), expected.data(), bsk.data(), mask.data(), s.n, s.N, s.k, s.l,
                               s.base_log, q));
    EXPECT_TRUE(same(got, expected)) << q;
  }
}

TEST_P(CudaTfhe, AutoKeepsSmallWorkAndHostSumsOnTheCpu) {
  ASSERT_OK(lux_gpu_set_backend(gpu, LUX_BACKEND_AUTO));
  const auto backend_for = [&](const Shape& s) {
    Words words(s.bsk_words()), acc(s.acc_words());
    EXPECT_EQ(
        lux_blind_rotate(gpu, acc.data(), words.data(), words.data(), s.n, s.N, s.k, s.l, s.base_log, s.q),
        LUX_OK);
    return lux_gpu_last_backend(gpu);
  };
  EXPECT_EQ(backend_for({2, 32, 1, 2, 12, 0}), LUX_BACKEND_CPU);
  EXPECT_EQ(backend_for({918, 2048, 1, 1, 23, 0}), LUX_BACKEND_CUDA);
  const Words data(size_t{100} * 2049);
  ASSERT_OK(lux_fhe_linear(gpu, &lux_fhe_set(LUX_FHE_DEFAULT)->params, LUX_FHE_LARGE, host(data), 2, {}, 0, 0,
                           100, host(data), nullptr));
  EXPECT_EQ(lux_gpu_last_backend(gpu), LUX_BACKEND_CPU);
}

}  // namespace
}  // namespace lux::test::tfhe
