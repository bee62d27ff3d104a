// cuBLASLt, loaded on first use. It is too large to ship, and most programs never multiply matrices.
#pragma once

#include <cublasLt.h>

#include "common/shared_library.hpp"

namespace hpc::detail {

class CublasLibrary {
  lux::SharedLibrary library_;

  CublasLibrary();
  void* find(const char* name) const;

 public:
  // Throws std::runtime_error if it cannot be loaded; the next call then tries again.
  static const CublasLibrary& get();

  // `action` completes "could not ...".
  void check(cublasStatus_t status, const char* action) const;

  // NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define HPC_IMPORT(name) \
  decltype(&cublasLt##name) name = reinterpret_cast<decltype(&cublasLt##name)>(find("cublasLt" #name))
  // NOLINTEND(bugprone-macro-parentheses)
  HPC_IMPORT(Create);
  HPC_IMPORT(GetStatusString);
  HPC_IMPORT(Matmul);
  HPC_IMPORT(MatmulAlgoGetHeuristic);
  HPC_IMPORT(MatmulDescCreate);
  HPC_IMPORT(MatmulDescDestroy);
  HPC_IMPORT(MatmulPreferenceCreate);
  HPC_IMPORT(MatmulPreferenceDestroy);
  HPC_IMPORT(MatmulPreferenceSetAttribute);
  HPC_IMPORT(MatrixLayoutCreate);
  HPC_IMPORT(MatrixLayoutDestroy);
  HPC_IMPORT(MatrixLayoutSetAttribute);
#undef HPC_IMPORT
};

}  // namespace hpc::detail
