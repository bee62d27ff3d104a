// OpenSSL's SHA3-256, which differs from Keccak-256 only in its padding, and its SHA-256.
#include "bench/hash.hpp"

#define OPENSSL_SUPPRESS_DEPRECATED  // SHA256_Init() and its kin are its fastest interface.
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include "peer.hpp"

namespace lux::cli {
namespace {

template <class Hash>
Workload each_message(const char* algorithm, size_t length, size_t count, const Hash& hash) {
  const auto batch =
      std::make_shared<HashBatch>(length, count, [&](const uint8_t* message, size_t size, uint8_t* digest) {
        if (EVP_Q_digest(nullptr, algorithm, nullptr, message, size, digest, nullptr) != 1) {
          throw std::runtime_error(std::string("OpenSSL has no ") + algorithm);
        }
      });
  return {[=] {
            for (size_t i = 0; i < count; ++i)
              hash(&batch->data[i * length], &batch->digests[i * LUX_HASH_BYTES]);
          },
          [=] { batch->check(); }};
}

// The algorithm is fetched and the context allocated only once.
Workload sha3(size_t length, size_t count) {
  const std::shared_ptr<EVP_MD> algorithm(EVP_MD_fetch(nullptr, "SHA3-256", nullptr), EVP_MD_free);
  const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return each_message("SHA3-256", length, count, [=](const uint8_t* message, uint8_t* digest) {
    EVP_DigestInit_ex2(context.get(), algorithm.get(), nullptr);
    EVP_DigestUpdate(context.get(), message, length);
    EVP_DigestFinal_ex(context.get(), digest, nullptr);
  });
}

Workload sha256(size_t length, size_t count) {
  return each_message("SHA256", length, count, [=](const uint8_t* message, uint8_t* digest) {
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, message, length);
    SHA256_Final(digest, &context);
  });
}

const Registered<Peer> registered{[](std::vector<Peer>& peers) {
  const std::string openssl = std::string("OpenSSL ") + OpenSSL_version(OPENSSL_VERSION_STRING);
  for (const HashShape shape : {kShortMessages, kLongMessages}) {
    const std::string suffix = std::string("/") + shape.name;
    for (const size_t count : kPeerHashCounts) {
      peers.push_back(
          {"keccak256" + suffix, count, openssl + " SHA3-256", [=] { return sha3(shape.length, count); }});
      peers.push_back({"sha256" + suffix, count, openssl, [=] { return sha256(shape.length, count); }});
    }
  }
}};

}  // namespace
}  // namespace lux::cli
