#include <lux/gpu/fhe/client.h>

#include "api/fhe/params.hpp"
#include "api/fhe/sampler.hpp"
#include "api/ring/products.hpp"

using namespace lux;
using namespace lux::core;

struct LuxFheSecret {
  explicit LuxFheSecret(const LuxFheParams* set)
      : params(set), small_key(params.n), large_key(size_t{params.k} * params.N) {}

  const Wiped<uint64_t>& key(LuxFheForm form) const { return form == LUX_FHE_LARGE ? large_key : small_key; }

  FheParams params;
  Wiped<uint64_t> small_key, large_key;
};

namespace {

// The items of `words` words that are worth a thread's wake-up.
size_t grain(size_t words) { return divide_up(size_t{1} << 14, words); }

uint64_t word_at(const LuxBuffer& words, size_t index) {
  uint64_t word = 0;
  std::memcpy(&word, bytes_of(words) + index * kWordBytes, kWordBytes);
  return word;
}

void write_row(const LuxBuffer& rows, size_t index, std::span<const uint64_t> row) {
  std::memcpy(bytes_of(rows) + index * row.size_bytes(), row.data(), row.size_bytes());
}

// Looks at every word, whatever it finds.
bool all_below(const LuxBuffer& words, uint64_t power_of_two) {
  uint64_t bits = 0;
  for (size_t i = 0; i < words.size / kWordBytes; ++i) bits |= word_at(words, i);
  return bits < power_of_two;
}

uint64_t mask_product(const LuxBuffer& words, size_t first, const Wiped<uint64_t>& key) {
  uint64_t sum = 0;
  for (size_t i = 0; i < key.size(); ++i) sum += word_at(words, first + i) * key[i];
  return sum;
}

uint64_t gadget_value(size_t level, uint32_t base_log) { return lux_fhe_gadget_value(level, base_log, 0); }

// Fills `rows` with encryptions of the words plaintext(i).
template <class Plaintext>
void encrypt_rows(const LuxFheSecret& secret, LuxFheForm form, const LuxBuffer& rows,
                  const Plaintext& plaintext) {
  const Wiped<uint64_t>& key = secret.key(form);
  const LuxFheNoise& noise = form == LUX_FHE_LARGE ? secret.params.glwe_noise : secret.params.lwe_noise;
  const size_t words = key.size() + 1;
  secret_ranges(rows.size / kWordBytes / words, grain(words), [&](size_t begin, size_t end) {
    Sampler sampler;
    Wiped<uint64_t> row(words);
    for (size_t i = begin; i < end; ++i) {
      sampler.uniform({row.data(), key.size()});
      row.back() = mask_product(host_array(row), 0, key) + plaintext(i);
      sampler.add_noise(noise, {&row.back(), 1});
      write_row(rows, i, row);
    }
  });
}

void make_bootstrap_key(const LuxFheSecret& secret, const LuxBuffer& rows) {
  const FheParams& params = secret.params;
  const size_t N = params.N, mask_words = secret.large_key.size(), words = mask_words + N;
  const size_t rows_each = (size_t{params.k} + 1) * params.levels;
  const size_t together = 4 * grain(words);  // rows that share a transform of the key
  const Steps cpu({cpu_queue()->backend().table(), cpu_queue()}, {LUX_OP_RING});
  const ProductPlan plan(cpu, {N, 0, params.k, 1});
  secret_ranges(rows.size / kWordBytes / words, together, [&](size_t begin, size_t end) {
    Sampler sampler;
    const Products products(cpu, plan, together, Secrecy::kSecret);
    Wiped<uint64_t> masks(together * mask_words), bodies(together * N), row(words);
    for (size_t i = begin; i < end; ++i) {
      const size_t place = (i - begin) % together;
      if (place == 0) {
        sampler.uniform(masks);
        products.run(host_array(masks), host_array(secret.large_key), host_array(bodies), together, false);
      }
      std::copy_n(&masks[place * mask_words], mask_words, row.data());
      std::copy_n(&bodies[place * N], N, &row[mask_words]);
      sampler.add_noise(params.glwe_noise, {&row[mask_words], N});
      row[i % rows_each / params.levels * N] +=
          secret.small_key[i / rows_each] * gadget_value(i % params.levels, params.base_log);
      write_row(rows, i, row);
    }
  });
}

// Writes result(phase) for each ciphertext.
template <class Result>
void open(const LuxFheSecret& secret, LuxFheForm form, LuxBuffer ciphertexts, size_t count, LuxBuffer output,
          const char* name, const Result& result) {
  const size_t words = secret.params.words(form);
  ciphertexts =
      checked_host_buffer(ciphertexts, byte_size(count, words * kWordBytes, "count"), "ciphertexts");
  output = checked_host_buffer(output, count * kWordBytes, name);
  require(!overlap(output, ciphertexts), name, " overlaps ciphertexts");
  secret_ranges(count, 4 * grain(words), [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const uint64_t value = result(word_at(ciphertexts, (i + 1) * words - 1) -
                                    mask_product(ciphertexts, i * words, secret.key(form)));
      write_row(output, i, {&value, 1});
    }
  });
}

LuxBuffer checked_key(const LuxBuffer& buffer, const Wiped<uint64_t>& key, const char* name) {
  return checked_host_buffer(buffer, key.size() * kWordBytes, name);
}

}  // namespace

LuxError lux_fhe_secret_create(const LuxFheParams* params, LuxFheSecret** secret) {
  return guard_contextless(__func__, [&] {
    not_null(secret, "secret");
    auto made = std::make_unique<LuxFheSecret>(params);
    secret_ranges(1, 1, [&](size_t, size_t) {
      Sampler sampler;
      for (Wiped<uint64_t>* key : {&made->small_key, &made->large_key}) {
        sampler.uniform(*key);
        for (uint64_t& word : *key) word &= 1;
      }
    });
    *secret = made.release();
  });
}

LuxError lux_fhe_secret_import(const LuxFheParams* params, LuxBuffer small_key, LuxBuffer large_key,
                               LuxFheSecret** secret) {
  return guard_contextless(__func__, [&] {
    not_null(secret, "secret");
    auto made = std::make_unique<LuxFheSecret>(params);
    const auto read = [](LuxBuffer words, Wiped<uint64_t>& key, const char* name) {
      words = checked_key(words, key, name);
      require(all_below(words, 2), name, " has a word that is neither 0 nor 1");
      std::memcpy(key.data(), words.data, words.size);
    };
    read(small_key, made->small_key, "small_key");
    read(large_key, made->large_key, "large_key");
    *secret = made.release();
  });
}

LuxError lux_fhe_secret_export(const LuxFheSecret* secret, LuxBuffer small_key, LuxBuffer large_key) {
  return guard_contextless(__func__, [&] {
    small_key = checked_key(small_key, not_null(secret, "secret").small_key, "small_key");
    large_key = checked_key(large_key, secret->large_key, "large_key");
    require(!overlap(small_key, large_key), "small_key overlaps large_key");
    write_row(small_key, 0, secret->small_key);
    write_row(large_key, 0, secret->large_key);
  });
}

void lux_fhe_secret_destroy(LuxFheSecret* secret) { delete secret; }

LuxError lux_fhe_keys_generate(const LuxFheSecret* secret, LuxBuffer bootstrap_key, LuxBuffer switch_key) {
  return guard_contextless(__func__, [&] {
    const FheParams& params = not_null(secret, "secret").params;
    bootstrap_key = checked_host_buffer(
        bootstrap_key, left_out(bootstrap_key) ? 0 : params.sizes.bootstrap_key, "bootstrap_key");
    switch_key =
        checked_host_buffer(switch_key, left_out(switch_key) ? 0 : params.sizes.switch_key, "switch_key");
    require(!overlap(bootstrap_key, switch_key), "bootstrap_key overlaps switch_key");
    make_bootstrap_key(*secret, bootstrap_key);
    encrypt_rows(*secret, LUX_FHE_SMALL, switch_key, [&](size_t row) {
      return secret->large_key[row / params.switch_levels] *
             gadget_value(row % params.switch_levels, params.switch_base_log);
    });
  });
}

LuxError lux_fhe_encrypt(const LuxFheSecret* secret, LuxFheForm form, LuxBuffer messages, size_t count,
                         LuxBuffer ciphertexts) {
  return guard_contextless(__func__, [&] {
    const FheParams& params = not_null(secret, "secret").params;
    const size_t size = byte_size(count, params.words(form) * kWordBytes, "count");
    messages = checked_host_buffer(messages, count * kWordBytes, "messages");
    ciphertexts = checked_host_buffer(ciphertexts, size, "ciphertexts");
    require(!overlap(ciphertexts, messages), "ciphertexts overlaps messages");
    require(all_below(messages, params.messages()), "messages has a word that is not below ",
            params.messages());
    encrypt_rows(*secret, form, ciphertexts, [&](size_t i) { return word_at(messages, i) * params.delta(); });
  });
}

LuxError lux_fhe_decrypt(const LuxFheSecret* secret, LuxFheForm form, LuxBuffer ciphertexts, size_t count,
                         LuxBuffer messages) {
  return guard_contextless(__func__, [&] {
    const FheParams& params = not_null(secret, "secret").params;
    open(*secret, form, ciphertexts, count, messages, "messages",
         [&](uint64_t phase) { return (phase + params.delta() / 2) >> (63 - params.message_bits); });
  });
}

LuxError lux_fhe_phases(const LuxFheSecret* secret, LuxFheForm form, LuxBuffer ciphertexts, size_t count,
                        LuxBuffer phases) {
  return guard_contextless(__func__, [&] {
    open(not_null(secret, "secret"), form, ciphertexts, count, phases, "phases",
         [](uint64_t phase) { return phase; });
  });
}
