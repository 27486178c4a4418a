rsa_library(report
  axis.cpp
  correlation_plot.cpp
  frequency_plot.cpp
  labels.cpp
  markup.cpp
  model_map.cpp
  page.cpp
  report.cpp
  spread_plot.cpp
  svg.cpp
  word_plot.cpp)
target_link_libraries(rsa_report PUBLIC rsa_analysis)
# Mostly formatting, which takes long to optimise and gains little by it.
target_compile_options(rsa_report PRIVATE $<$<CONFIG:Release>:-O1>)
