#include "results/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/input_error.hpp"
#include "core/wording.hpp"

namespace rsa {
namespace {

namespace fs = std::filesystem;

// A new, empty file beside `target`. It is removed with its owner, unless kept.
class TemporaryFile {
 public:
  explicit TemporaryFile(const fs::path& target) {
    for (int attempt = 0; descriptor_ < 0; ++attempt) {
      path_ = target.parent_path() / fmt::format("rsa-gpu-{}-{}.tmp", getpid(), attempt);
      descriptor_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor_ < 0 && errno != EEXIST)
        throw std::system_error(errno, std::system_category());
    }
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() {
    if (!kept_) {
      // Emptied first: a writer that failed may hold it open still, and with it the disk space.
      std::error_code ignored;
      fs::resize_file(path_, 0, ignored);
      fs::remove(path_, ignored);
    }
    close(descriptor_);
  }

  const fs::path& path() const { return path_; }

  // Waits until the disk has the file, which from then on is worth keeping.
  void flush_and_keep() {
    if (fsync(descriptor_) != 0) throw std::system_error(errno, std::system_category());
    kept_ = true;
  }

 private:
  fs::path path_;
  int descriptor_ = -1;
  bool kept_ = false;
};

std::error_code move_file(const fs::path& from, const fs::path& to, IfExists if_exists) {
  std::error_code error;
  if (if_exists == IfExists::refuse) {
    // Unlike a rename, a link never replaces a file. But not every file system has links.
    fs::create_hard_link(from, to, error);
    if (!error) {
      fs::remove(from, error);
      return {};
    }
    if (fs::exists(to, error)) return std::make_error_code(std::errc::file_exists);
  }
  fs::rename(from, to, error);
  return error;
}

// Makes a rename outlast a power cut, where the file system allows it.
void flush_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

// Where writing to `path` leads, even through a link to a file that is not there yet.
fs::path resolve(const fs::path& path) {
  fs::path target = fs::weakly_canonical(fs::absolute(path));
  while (fs::is_symlink(target)) {
    target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target));
  }
  return target;
}

}  // namespace

void refuse_input_as_output(const fs::path& out, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    std::error_code absent;
    if (fs::equivalent(out, input, absent)) {
      throw input_error(out, "this is one of the inputs, so it cannot be the output",
                        "choose another --out");
    }
  }
}

void require_disk_space(const fs::path& folder, std::uint64_t bytes) {
  std::error_code unknown;
  const fs::space_info space = fs::space(folder, unknown);
  // Some network file systems report no size at all.
  if (unknown || space.capacity == 0 || space.available >= bytes) return;
  throw RunError(
      fmt::format("{}: the run needs about {} of disk here, but {} is free\n"
                  "  make room, or choose an --out on another disk",
                  folder.string(), byte_size(bytes), byte_size(space.available)));
}

OutputFile::OutputFile(const fs::path& path, IfExists if_exists)
    : path_(path), if_exists_(if_exists) {
  try {
    const fs::file_status status = fs::status(path);
    if (fs::is_directory(status) || !path.has_filename()) {
      throw input_error(path, "this is a folder",
                        fmt::format("give --out a file, such as {}", (path / "rsa.h5").string()));
    }
    if (fs::exists(status) && !fs::is_regular_file(status)) {
      throw input_error(path, "this is not a regular file", "give --out the name of a file");
    }
    if (fs::exists(status) && if_exists == IfExists::refuse) {
      throw input_error(path, "this file exists already",
                        "choose another --out, or replace it with --force");
    }
    target_ = resolve(path);
    if (!fs::is_directory(folder())) {
      throw input_error(path, fmt::format("there is no folder {}", folder().string()),
                        "create it, or choose another --out");
    }
    const TemporaryFile trial(target_);
  } catch (const std::system_error& error) {
    throw input_error(path, "cannot write here: " + error.code().message(), "choose another --out");
  }
}

void OutputFile::write(const std::function<void(const fs::path&)>& fill) const {
  fs::path whole;
  try {
    TemporaryFile temporary(target_);
    fill(temporary.path());
    temporary.flush_and_keep();
    whole = temporary.path();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw RunError(fmt::format(
        "{}: writing failed: {}\n  check the disk's free space and your quota, then run again",
        path_.string(), error.what()));
  }
  if (const std::error_code error = move_file(whole, target_, if_exists_)) {
    throw RunError(fmt::format("{}: cannot take this name any more: {}\n  the output is in {}",
                               path_.string(), error.message(), whole.string()));
  }
  flush_folder(folder());
}

}  // namespace rsa
