rsa_test(count SOURCES count_test.cpp LIBRARIES rsa_count)
