rsa_test(plan SOURCES plan_test.cpp LIBRARIES rsa_plan)
