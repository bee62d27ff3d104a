// The WGSL module that Words print into.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "common/error.hpp"

namespace lux::wgsl {

class Shader {
 public:
  // `declarations` are the hand-written part: bindings and the like. It is this thread's shader while it
  // lives.
  explicit Shader(std::string declarations)
      : module_(std::move(declarations)), outer_(std::exchange(current_, this)) {}
  Shader(const Shader&) = delete;
  Shader& operator=(const Shader&) = delete;
  ~Shader() { current_ = outer_; }

  static Shader& current() { return *current_; }

  const std::string& text() const { return module_; }
  uint32_t fresh_id() { return next_id_++; }

  template <class... Parts>
  void line(const Parts&... parts) {
    body_ += concat(parts..., '\n');
  }

  template <class Body>
  void block(const std::string& head, Body&& body) {
    line(head, " {");
    body();
    line('}');
  }

  // Adds a function to the module. It may be called while another one is being printed.
  template <class Body>
  void function(const std::string& head, Body&& body) {
    std::string caller = std::exchange(body_, {});
    block(head, body);
    module_ += std::exchange(body_, std::move(caller));
  }

  void declare(const std::string& text) { module_ += text + '\n'; }

  // The name of the module-level item `key`, which define(name) prints on first use.
  template <class Define>
  std::string once(const void* key, Define&& define) {
    const auto [entry, fresh] = names_.try_emplace(key, concat('g', fresh_id()));
    if (fresh) define(entry->second);
    return entry->second;
  }

 private:
  static inline thread_local Shader* current_ = nullptr;

  std::string module_, body_;
  Shader* outer_;
  std::map<const void*, std::string> names_;
  uint32_t next_id_ = 0;
};

}  // namespace lux::wgsl
