// libarchive's zip writer names arc4random_buf, for encryption. That would tie a wheel to
// glibc 2.36, which Ubuntu 22.04 lacks, so the linker's --wrap sends it here.

#include <algorithm>
#include <cstddef>
#include <random>

void fill_with_random_bytes(unsigned char* bytes, std::size_t size) asm("__wrap_arc4random_buf");

void fill_with_random_bytes(unsigned char* bytes, std::size_t size) {
  std::random_device source;
  std::generate_n(bytes, size, [&] { return static_cast<unsigned char>(source()); });
}
