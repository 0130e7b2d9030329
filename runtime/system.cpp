// The primitives behind Sys and Gc.print_stat: the environment, the clock and the file system.
#include <dirent.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "runtime/channels.h"
#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

Word check(int status, Word path) {
  if (status < 0) raise_system_error(path);
  return unit;
}

}  // namespace

extern "C" {

Word miser_collection_count(Word);
Word miser_heap_bytes(Word);

Word miser_getenv(Word name) {
  const char* value = has_nul_inside(name) ? nullptr : std::getenv(bytes(name));
  if (!value) miser_raise(word(&miser_exception_Not_found));
  return copy_string(value);
}

double miser_time(Word) {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return double(time.tv_sec) + double(time.tv_nsec) / 1e9;
}

Word miser_entropy(Word) {
  int64_t entropy;
  if (getrandom(&entropy, sizeof entropy, GRND_NONBLOCK) != sizeof entropy) {
    entropy = std::time(nullptr) ^ (int64_t(getpid()) << 32);
  }
  return from_int(entropy);
}

Word miser_file_exists(Word path) {
  struct stat status;
  return from_bool(!has_nul_inside(path) && stat(bytes(path), &status) == 0);
}

Word miser_is_directory(Word path) {
  struct stat status;
  check(stat(checked_path(path), &status), path);
  return from_bool(S_ISDIR(status.st_mode));
}

Word miser_remove(Word path) { return check(unlink(checked_path(path)), path); }
Word miser_rename(Word from, Word to) { return check(std::rename(checked_path(from), checked_path(to)), 0); }
Word miser_remove_directory(Word path) { return check(rmdir(checked_path(path)), path); }
Word miser_change_directory(Word path) { return check(chdir(checked_path(path)), path); }
Word miser_make_directory(Word path, Word permissions) {
  return check(mkdir(checked_path(path), mode_t(to_int(permissions))), path);
}

Word miser_current_directory(Word) {
  char path[PATH_MAX];
  if (!getcwd(path, sizeof path)) raise_system_error();
  return copy_string(path);
}

Word miser_read_directory(Word path) {
  const auto is_child = [](const dirent* entry) {
    return int(std::strcmp(entry->d_name, ".") != 0 && std::strcmp(entry->d_name, "..") != 0);
  };
  dirent** entries;
  const int count = scandir(checked_path(path), &entries, is_child, nullptr);
  check(count, path);
  const Word names = new_array(count, Contents::scanned);
  for (int i = 0; i < count; ++i) {
    store(elements(names)[i], copy_string(entries[i]->d_name));
    std::free(entries[i]);
  }
  std::free(entries);
  return names;
}

Word miser_command(Word command) {
  errno = EINVAL;
  const int status = has_nul_inside(command) ? -1 : std::system(bytes(command));
  check(status, command);
  return from_int(WIFEXITED(status) ? WEXITSTATUS(status) : 255);
}

Word miser_print_statistics(Channel* channel) {
  char text[256];
  const int size = std::snprintf(
      text, sizeof text, "collections: %ld\nallocations: %lu\nallocated_bytes: %lu\nheap_bytes: %ld\n",
      to_int(miser_collection_count(unit)), miser_allocations, miser_allocated_bytes,
      to_int(miser_heap_bytes(unit)));
  output(channel, text, size);
  return unit;
}
}

}  // namespace miser::runtime
