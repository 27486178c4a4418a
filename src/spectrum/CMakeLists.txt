find_package(Eigen3 3.3 REQUIRED NO_MODULE)

rsa_library(spectrum eigenvalues.cpp gram.cpp shape.cpp spectrum.cpp)
target_link_libraries(rsa_spectrum PUBLIC rsa_models
  PRIVATE rsa_cpu rsa_eval rsa_plan Eigen3::Eigen)
target_compile_definitions(rsa_spectrum PRIVATE EIGEN_MPL2_ONLY)
