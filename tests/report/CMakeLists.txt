rsa_test(analysis SOURCES analysis_test.cpp factors_test.cpp manners_test.cpp report_test.cpp
  factor_study_test.cpp group_figures_test.cpp
  LIBRARIES rsa_cli rsa_report nlohmann_json::nlohmann_json)
