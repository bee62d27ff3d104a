// The primitives of math/flow.hpp, printed as WGSL's own loops, branches, arrays and functions.
#pragma once

#include <bit>
#include <tuple>

#include "math/flow.hpp"
#include "wgsl/word.hpp"

namespace lux::wgsl {

// A u32 expression.
struct Index {
  std::string text;

  Index(uint32_t value) : text(concat(value, 'u')) {}  // NOLINT(google-explicit-constructor)
  Index(const Word& word) : text(concat(word)) {}      // NOLINT(google-explicit-constructor)
  explicit Index(std::string expression) : text(std::move(expression)) {}

  friend Index operator-(const Index& a, const Index& b) {
    return Index(concat('(', a.text, " - ", b.text, ')'));
  }

  // Where the Item with this index starts in an array of u32.
  template <class Item>
  std::string of() const {
    return concat(text, " * ", sizeof(Item) / sizeof(Word), 'u');
  }
};

template <class Item, size_t N>
class Array {
 public:
  Array() { Shader::current().line("var ", name_, ": array<u32, ", N * sizeof(Item) / sizeof(Word), ">;"); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  friend void put(Array& array, const Index& index, const Item& item) {
    store(array.name_, index.of<Item>(), item);
  }
  friend Item look_up(const Array& array, const Index& index) {
    return load<Item>(array.name_, index.of<Item>());
  }

 private:
  std::string name_ = concat('a', Shader::current().fresh_id());
};

template <class T>
struct PrintedFlow {
  using Index = wgsl::Index;

  template <class Item, size_t N>
  using Array = wgsl::Array<Item, N>;

  template <class Body>
  static void repeat(const Index& count, Body&& body) {
    const std::string i = concat('i', Shader::current().fresh_id());
    Shader::current().block(concat("for (var ", i, " = 0u; ", i, " < ", count.text, "; ", i, "++)"),
                            [&] { body(Index(i)); });
  }

  template <class Even, class Odd>
  static void alternate(const Index& trip, Even&& even, Odd&& odd) {
    Shader::current().block(concat("if ", trip.text, " % 2u == 0u"), even);
    Shader::current().block("else", odd);
  }

  template <class Body>
  static void rarely(const Word& mask, Body&& body) {
    Shader::current().block(concat("if ", mask, " != 0u"), body);
  }

  template <const auto& Table>
  static T constant(const Index& at) {
    return load<T>(table_name<Table>(), at.of<T>());
  }

  template <const auto& Table>
  static Index index(const Index& at) {
    return Index(concat(table_name<Table>(), '[', at.text, ']'));
  }

  template <auto Function, class... Args>
  static auto call(const Args&... args) {
    using Result = decltype(Function(args...));
    static char key;
    Shader& shader = Shader::current();
    const std::string name = shader.once(&key, [&](const std::string& fresh) {
      const std::string head = concat("fn ", fresh, "(p: ", type_of<Args...>(), ") -> ", type_of<Result>());
      shader.function(head, [&] {
        size_t end = 0;
        const std::tuple<Args...> copies{
            load<Args>("p", concat(std::exchange(end, end + sizeof(Args) / sizeof(Word)), 'u'))...};
        const Result result = std::apply(Function, copies);
        shader.line("return ", pack(result), ';');
      });
    });
    const std::string result = concat('r', shader.fresh_id());
    shader.line("let ", result, " = ", name, '(', pack(args...), ");");
    return load<Result>(result, "0u");
  }

 private:
  template <class... Items>
  static std::string type_of() {
    return concat("array<u32, ", (sizeof(Items) + ...) / sizeof(Word), '>');
  }

  template <class Values>
  static std::string list(const Values& values) {
    std::string text;
    for (const auto& value : values) text += concat(value, ", ");
    return text;
  }

  template <class... Items>
  static std::string pack(const Items&... items) {
    return concat(type_of<Items...>(), '(', list(words_of(items))..., ')');
  }

  template <const auto& Table>
  static std::string table_name() {
    return Shader::current().once(&Table, [](const std::string& name) {
      const auto words = std::bit_cast<std::array<uint32_t, sizeof Table / sizeof(uint32_t)>>(Table);
      Shader::current().declare(
          concat("const ", name, " = array<u32, ", words.size(), ">(", list(words), ");"));
    });
  }
};

}  // namespace lux::wgsl

template <>
struct lux::math::Flow<lux::wgsl::Word> : wgsl::PrintedFlow<wgsl::Word> {};
template <>
struct lux::math::Flow<lux::wgsl::Word64> : wgsl::PrintedFlow<wgsl::Word64> {};
