# The tests' oracles for linux-aarch64. tools/aarch64_libraries.sh adds the other libraries.
channels: [conda-forge, nodefaults]
dependencies:
  - libsodium=1.0.20
  - openssl=3.6.5
