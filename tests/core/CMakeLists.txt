rsa_test(core SOURCES core_test.cpp LIBRARIES rsa_core)
