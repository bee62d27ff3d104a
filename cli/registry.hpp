#pragma once

#include <vector>

namespace lux::cli {

// Collects the items that each family's file offers, so that the build's choice of families is the only list.
// A file offers its items with:  const Registered<Item> registered{[](std::vector<Item>& items) { ... }};
template <class Item>
class Registered {
 public:
  using Source = void (*)(std::vector<Item>&);

  explicit Registered(Source source) { sources().push_back(source); }

  static std::vector<Item> all() {
    std::vector<Item> items;
    for (const Source source : sources()) source(items);
    return items;
  }

 private:
  static std::vector<Source>& sources() {
    static std::vector<Source> list;
    return list;
  }
};

}  // namespace lux::cli
