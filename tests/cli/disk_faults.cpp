// Preloaded into the program under test, this makes its writes go wrong.
//
// FAULT_AT=N picks the Nth call that changes the disk. With FAULT=kill the process dies there, in
// the middle of a write; otherwise the call fails as on a full disk. With NO_LOCKS set, the file
// system has neither locks nor a rename that refuses to replace, like some of a cluster.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <string_view>

namespace {

std::string_view setting(const char* name) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return text == nullptr ? "" : text;
}

bool is_faulty_call() {
  static std::atomic<long> calls = 0;
  return ++calls == std::strtol(setting("FAULT_AT").data(), nullptr, 10);
}

int fail(int cause) {
  errno = cause;
  return -1;
}

int fault() {
  if (setting("FAULT") == "kill") raise(SIGKILL);
  return fail(ENOSPC);
}

template <typename... Arguments>
int change_disk(long call, Arguments... arguments) {
  return is_faulty_call() ? fault() : static_cast<int>(syscall(call, arguments...));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the system's are reserved
extern "C" {

ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  if (!is_faulty_call()) return syscall(SYS_pwrite64, file, bytes, size, offset);
  syscall(SYS_pwrite64, file, bytes, size / 2, offset);
  return fault();
}

ssize_t pwrite64(int file, const void* bytes, size_t size, off64_t offset) {
  return pwrite(file, bytes, size, offset);
}

int fsync(int file) { return change_disk(SYS_fsync, file); }

int ftruncate(int file, off_t size) noexcept { return change_disk(SYS_ftruncate, file, size); }

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  if (!setting("NO_LOCKS").empty()) return fail(EINVAL);
  return change_disk(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int fcntl(int file, int command, ...) {
  if (command == F_OFD_SETLK && !setting("NO_LOCKS").empty()) return fail(ENOSYS);
  va_list rest;
  va_start(rest, command);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  return static_cast<int>(syscall(SYS_fcntl, file, command, argument));
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
