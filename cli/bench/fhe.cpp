// A row is tfhe/<call>/<n of the set>, and then the mode or the modulus. Its check decrypts every output.
#include <lux/gpu/fhe.h>

#include <map>
#include <random>
#include <utility>
#include <vector>

#include "bench/case.hpp"

namespace lux::cli {
namespace {

using Words = std::vector<uint64_t>;

template <class Item>
LuxBuffer host(const std::vector<Item>& items) {
  return lux_host_buffer(items.data(), items.size() * sizeof(Item));
}

// A secret and its evaluation keys, with a table for adding each message.
struct Client {
  explicit Client(LuxFheSetName name) : params(lux_fhe_set(name)->params) {
    check(nullptr, lux_fhe_sizes(&params, &sizes));
    LuxFheSecret* made = nullptr;
    check(nullptr, lux_fhe_secret_create(&params, &made));
    secret.reset(made, lux_fhe_secret_destroy);
    bsk.resize(sizes.bootstrap_key / 8);
    ksk.resize(sizes.switch_key / 8);
    check(nullptr, lux_fhe_keys_generate(made, host(bsk), host(ksk)));
    tables.resize(p * params.N);
    for (uint64_t addend = 0; addend < p; ++addend) {
      uint64_t both[] = {addend, p};
      const auto add = [](uint64_t message, void* user) {
        return (message + static_cast<uint64_t*>(user)[0]) % static_cast<uint64_t*>(user)[1];
      };
      check(nullptr,
            lux_fhe_table(&params, add, both, lux_host_buffer(&tables[addend * params.N], sizes.table)));
    }
  }

  static const Client& of(LuxFheSetName name) {
    static std::map<LuxFheSetName, Client> clients;
    return clients.try_emplace(name, name).first->second;
  }

  size_t words(LuxFheForm form) const {
    return (form == LUX_FHE_LARGE ? sizes.large_ciphertext : sizes.small_ciphertext) / 8;
  }

  Words encrypt(LuxFheForm form, const Words& messages) const {
    Words ciphertexts(messages.size() * words(form));
    check(nullptr, lux_fhe_encrypt(secret.get(), form, host(messages), messages.size(), host(ciphertexts)));
    return ciphertexts;
  }

  void expect(LuxFheForm form, const Words& ciphertexts, const Words& expected) const {
    Words messages(expected.size());
    check(nullptr, lux_fhe_decrypt(secret.get(), form, host(ciphertexts), messages.size(), host(messages)));
    if (messages != expected) throw std::runtime_error("a ciphertext decrypts wrongly");
  }

  LuxFheParams params;
  uint64_t p = uint64_t{1} << params.message_bits;
  LuxFheSizes sizes{};
  std::shared_ptr<LuxFheSecret> secret;
  Words bsk, ksk, tables;
};

std::shared_ptr<LuxFheKeys> load(LuxGPU* gpu, const Client& client, LuxFheMode mode, LuxBuffer bsk,
                                 LuxBuffer ksk) {
  LuxFheKeys* keys = nullptr;
  check(gpu, lux_fhe_keys_load(gpu, &client.params, mode, bsk, ksk, &keys));
  return {keys, lux_fhe_keys_destroy};
}

// lux_fhe_apply(), lux_fhe_keyswitch() or lux_fhe_bootstrap(), by its forms.
struct Call {
  const char* name;
  LuxFheForm from, to;
};
constexpr Call kApply{"apply", LUX_FHE_LARGE, LUX_FHE_LARGE},
    kSwitch{"keyswitch", LUX_FHE_LARGE, LUX_FHE_SMALL}, kBootstrap{"bootstrap", LUX_FHE_SMALL, LUX_FHE_LARGE};

class Batch {
 public:
  Batch(LuxGPU* gpu, const Client& client, Call call, size_t count, bool resident)
      : gpu_(gpu),
        client_(client),
        call_(call),
        expected_(count),
        indices_(count),
        output_(count * client.words(call.to)) {
    std::mt19937_64 random(count);
    for (uint64_t& message : expected_) message = random() % client.p;
    input_ = client.encrypt(call.from, expected_);
    for (size_t i = 0; call.to == LUX_FHE_LARGE && i < count; ++i) {
      indices_[i] = random() % client.p;
      expected_[i] = (expected_[i] + indices_[i]) % client.p;
    }
    const auto place = [&](LuxBuffer data) {
      return resident ? *owned_.emplace_back(upload(gpu, data.data, data.size)) : data;
    };
    from_ = place(host(input_));
    to_ = place(host(output_));
    tables_ = {place(host(client.tables)), client.p, place(host(indices_))};
  }

  void run(const LuxFheKeys* keys) const {
    const auto look_up = call_.from == LUX_FHE_LARGE ? lux_fhe_apply : lux_fhe_bootstrap;
    cli::check(gpu_, call_.to == LUX_FHE_SMALL
                         ? lux_fhe_keyswitch(gpu_, keys, from_, expected_.size(), to_, nullptr)
                         : look_up(gpu_, keys, from_, expected_.size(), tables_, to_, nullptr));
    cli::check(gpu_, lux_gpu_sync(gpu_));
  }

  void check() {
    cli::check(gpu_, lux_buffer_copy(gpu_, host(output_), to_, nullptr));
    client_.expect(call_.to, output_, expected_);
    for (size_t i = 1; i <= expected_.size(); ++i)
      output_[i * client_.words(call_.to) - 1] ^= uint64_t{1} << 63;
    cli::check(gpu_, lux_buffer_copy(gpu_, to_, host(output_), nullptr));
  }

 private:
  LuxGPU* gpu_;
  const Client& client_;
  Call call_;
  Words expected_;
  std::vector<uint32_t> indices_;
  Words input_, output_;
  std::vector<Buffer> owned_;
  LuxBuffer from_{}, to_{};
  LuxFheTables tables_{};
};

Workload batch(LuxGPU* gpu, const Client& client, Call call, LuxFheMode mode, size_t count, bool resident) {
  const auto keys = load(gpu, client, mode, call.to == LUX_FHE_LARGE ? host(client.bsk) : LuxBuffer{},
                         call.from == LUX_FHE_LARGE ? host(client.ksk) : LuxBuffer{});
  const auto work = std::make_shared<Batch>(gpu, client, call, count, resident);
  return {[=] { work->run(keys.get()); }, [=] { work->check(); }};
}

// Times lux_fhe_keys_generate() or lux_fhe_keys_load(). The check uses the keys.
Workload prepare_keys(LuxGPU* gpu, bool generates, LuxFheMode mode) {
  const auto client = std::make_shared<Client>(LUX_FHE_DEFAULT);
  const auto keys = std::make_shared<std::shared_ptr<LuxFheKeys>>();
  const auto reload = [=] { *keys = load(gpu, *client, mode, host(client->bsk), host(client->ksk)); };
  const auto generate = [=] {
    check(nullptr, lux_fhe_keys_generate(client->secret.get(), host(client->bsk), host(client->ksk)));
  };
  return {generates ? std::function(generate) : std::function(reload), [=] {
            if (generates) reload();
            Batch work(gpu, *client, kApply, 4, false);
            work.run(std::exchange(*keys, nullptr).get());
            work.check();
            if (generates) client->ksk.assign(client->ksk.size(), 0);
          }};
}

// lux_tfhe_bootstrap() or lux_tfhe_keyswitch(), with the set's words scaled to the modulus q.
Workload single(LuxGPU* gpu, const Client& client, Call call, uint64_t q) {
  const auto scaled = [=](Words words) {
    for (uint64_t& word : words) word = q == 0 ? word : (__uint128_t{word} * q + (uint64_t{1} << 63)) >> 64;
    return std::make_shared<Words>(std::move(words));
  };
  const bool switches = call.to == LUX_FHE_SMALL;
  const auto key = scaled(switches ? client.ksk : client.bsk), input = scaled(client.encrypt(call.from, {1}));
  const auto table = scaled(client.tables), output = scaled(Words(client.words(call.to)));
  const LuxFheParams p = client.params;
  return {[=] {
            check(gpu, switches ? lux_tfhe_keyswitch(gpu, input->data(), output->data(), key->data(),
                                                     p.k * p.N, p.n, p.switch_levels, p.switch_base_log, q)
                                : lux_tfhe_bootstrap(gpu, input->data(), output->data(), key->data(),
                                                     table->data(), p.n, p.N, p.k, p.levels, p.base_log, q));
          },
          [=, &client] {
            for (uint64_t& word : *output) word = q == 0 ? word : (__uint128_t{word} << 64) / q;
            client.expect(call.to, *output, {1});
            output->assign(output->size(), 0);
          }};
}

const Registered<Case> registered{[](std::vector<Case>& cases) {
  const auto add = [&](const char* call, LuxFheSetName set, const std::string& variant, size_t count,
                       bool resident, Where where, const decltype(Case::prepare)& prepare) {
    cases.push_back({std::string("tfhe/") + call + "/" + std::to_string(lux_fhe_set(set)->params.n) + variant,
                     count, resident ? "general" : "c", static_cast<double>(count), "items", where, prepare});
  };
  const auto variant = [](LuxFheMode mode) { return mode == LUX_FHE_FFT ? "/fft" : "/exact"; };
  const auto add_batch = [&](Call call, LuxFheSetName set, LuxFheMode mode, size_t count, Where where,
                             bool resident = true) {
    add(call.name, set, call.to == LUX_FHE_SMALL ? "" : variant(mode), count, resident, where,
        [=](LuxGPU* gpu) { return batch(gpu, Client::of(set), call, mode, count, resident); });
  };
  for (const LuxFheMode mode : {LUX_FHE_FFT, LUX_FHE_EXACT}) {
    for (const LuxFheSetName set : {LUX_FHE_DEFAULT, LUX_FHE_LEGACY_630, LUX_FHE_LEGACY_742}) {
      add_batch(kBootstrap, set, mode, 1, Where::kAnywhere);
      add_batch(kBootstrap, set, mode, 32, Where::kCpu);
      add_batch(kBootstrap, set, mode, 4096, Where::kGpu);
    }
    add_batch(kApply, LUX_FHE_DEFAULT, mode, 1, Where::kAnywhere);
    for (const size_t count : {16, 100, 256, 1000, 4096})
      add_batch(kApply, LUX_FHE_DEFAULT, mode, count, Where::kGpu);
    add_batch(kApply, LUX_FHE_DEFAULT, mode, 4096, Where::kGpu, false);
    add("load", LUX_FHE_DEFAULT, variant(mode), 1, false, Where::kAnywhere,
        [=](LuxGPU* gpu) { return prepare_keys(gpu, false, mode); });
  }
  for (const Call call : {kBootstrap, kApply})
    add_batch(call, LUX_FHE_DEFAULT, LUX_FHE_FFT, 256, Where::kCpu);
  for (const size_t count : {1, 256}) add_batch(kSwitch, LUX_FHE_DEFAULT, {}, count, Where::kAnywhere);
  add_batch(kSwitch, LUX_FHE_DEFAULT, {}, 4096, Where::kGpu);
  add("generate", LUX_FHE_DEFAULT, "", 1, false, Where::kCpu,
      [](LuxGPU* gpu) { return prepare_keys(gpu, true, LUX_FHE_FFT); });

  const auto add_single = [&](Call call, LuxFheSetName set, const char* modulus, uint64_t q) {
    add(call.name, set, modulus, 1, false, Where::kAnywhere,
        [=](LuxGPU* gpu) { return single(gpu, Client::of(set), call, q); });
  };
  for (const Call call : {kBootstrap, kSwitch}) {
    add_single(call, LUX_FHE_DEFAULT, "/q64", 0);
    add_single(call, LUX_FHE_DEFAULT, "/goldilocks", 0xFFFFFFFF00000001);
  }
  add_single(kBootstrap, LUX_FHE_LEGACY_630, "/q32", uint64_t{1} << 32);
  add_single(kBootstrap, LUX_FHE_LEGACY_630, "/prime27", 134215681);
}};

}  // namespace
}  // namespace lux::cli
