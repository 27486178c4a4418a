rsa_test(engine SOURCES cpu_stages_test.cpp LIBRARIES rsa_cpu rsa_run)
