# Tests, their oracles and the linters.
channels: [conda-forge, nodefaults]
dependencies:
  - clang-22=22.1.0 # for the headers that clang-tidy needs
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - gtest=1.14.0
  - libblst=0.3.16
  - libsecp256k1=0.7.1
  - libsodium=1.0.22
  - libvulkan-loader=1.4.357.0
  - mesa-lavapipe=26.2.3
  - mypy=2.3.0
  - openssl=3.6.5
  - ruff=0.16.9
