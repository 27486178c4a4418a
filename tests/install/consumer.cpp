#include <iostream>
#include <rsa/study.hpp>

int main(int argc, char** argv) try {
  rsa::StudyOptions options;
  options.models = argc > 1 ? argv[1] : "list.txt";
  options.samples = 1;
  options.sample_size = 100;
  rsa::Observer silent;
  const rsa::Result result = rsa::run_study(options, silent);
  std::cout << result.models[0] << ' ' << result.models[1] << ' ' << result.buckets[0].spearman[1];
} catch (const rsa::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
