// OpenSSL's big integers, as the independent reference for field and scalar arithmetic.
#pragma once

#include <openssl/bn.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <ostream>
#include <span>

#include "support/bytes.hpp"

namespace lux::test {

class Number {
 public:
  Number(uint64_t small = 0) { BN_set_word(get(), small); }  // NOLINT(google-explicit-constructor)

  static Number from_big_endian(std::span<const uint8_t> bytes) {
    Number number;
    BN_bin2bn(bytes.data(), static_cast<int>(bytes.size()), number.get());
    return number;
  }

  static Number hex(std::string_view digits) { return from_big_endian(from_hex(digits)); }
  static Number random(Random& random) { return from_big_endian(random_bytes(random, 32)); }
  static Number power_of_two(int exponent) { return apply(BN_lshift, Number(1).get(), exponent); }

  // From and to any array of little-endian limbs.
  template <class Limbs>
  static Number from_limbs(const Limbs& limbs) {
    Number number;
    BN_lebin2bn(reinterpret_cast<const uint8_t*>(&limbs), sizeof limbs, number.get());
    return number;
  }

  template <class Limbs>
  Limbs limbs() const {
    Limbs result;
    BN_bn2lebinpad(get(), reinterpret_cast<uint8_t*>(&result), sizeof result);
    return result;
  }

  void to_big_endian(std::span<uint8_t> bytes) const {
    BN_bn2binpad(get(), bytes.data(), static_cast<int>(bytes.size()));
  }

  friend Number operator+(const Number& a, const Number& b) { return apply(BN_add, a.get(), b.get()); }
  friend Number operator-(const Number& a, const Number& b) { return apply(BN_sub, a.get(), b.get()); }
  friend Number operator*(const Number& a, const Number& b) {
    return apply(BN_mul, a.get(), b.get(), scratch());
  }
  // Rounded towards zero.
  friend Number operator/(const Number& a, const Number& b) {
    return apply(BN_div, nullptr, a.get(), b.get(), scratch());
  }
  // Never negative.
  friend Number operator%(const Number& a, const Number& m) {
    return apply(BN_nnmod, a.get(), m.get(), scratch());
  }
  friend bool operator==(const Number& a, const Number& b) { return BN_cmp(a.get(), b.get()) == 0; }

  // 0 for 0. `prime` is the modulus.
  Number inverse(const Number& prime) const {
    return *this % prime == 0 ? Number() : apply(BN_mod_inverse, get(), prime.get(), scratch());
  }

  // A square root mod `prime`, if there is one.
  std::optional<Number> root(const Number& prime) const {
    if (BN_kronecker(get(), prime.get(), scratch()) < 0) return std::nullopt;
    return apply(BN_mod_sqrt, get(), prime.get(), scratch());
  }

  bool is_negative() const { return BN_is_negative(get()) != 0; }
  // Of the magnitude.
  int bit_length() const { return BN_num_bits(get()); }
  bool bit(int index) const { return BN_is_bit_set(get(), index) != 0; }

  friend std::ostream& operator<<(std::ostream& out, const Number& number) {
    Bytes bytes(BN_num_bytes(number.get()));
    number.to_big_endian(bytes);
    return out << "0x" << to_hex(bytes);
  }

 private:
  BIGNUM* get() const { return value_.get(); }

  static BN_CTX* scratch() {
    thread_local const std::unique_ptr<BN_CTX, decltype(&BN_CTX_free)> context(BN_CTX_new(), BN_CTX_free);
    return context.get();
  }

  template <class Function, class... Args>
  static Number apply(Function function, Args... args) {
    Number result;
    function(result.get(), args...);
    return result;
  }

  std::shared_ptr<BIGNUM> value_{BN_new(), BN_free};
};

namespace secp256k1 {

inline const Number kPrime = Number::hex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");
inline const Number kOrder = Number::hex("fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141");
inline const Number kLambda = Number::hex("5363ad4cc05c30e0a5261c028812645a122e22ea20816678df02967c1b23bd72");

}  // namespace secp256k1
}  // namespace lux::test
