// Buffered input and output over file descriptors. Reading or writing allocates nothing on the counted heap
// unless it fails, or returns a string.
#include "runtime/channels.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "runtime/exceptions.h"
#include "runtime/numbers.h"
#include "runtime/strings.h"

namespace miser::runtime {

struct alignas(layout::object_alignment) Channel {
  int descriptor;  // -1 once it is closed.
  bool is_output;
  // Input: [next, end) is unread. Output: [buffer, next) is unwritten, and [next, end) is free. A new or
  // closed channel has next == end, and so takes the slow path, which gets the buffer from malloc.
  char* buffer = nullptr;
  char* next = nullptr;
  char* end = nullptr;
  int64_t file_position = 0;     // Of the descriptor.
  Channel* next_open = nullptr;  // The output channels that are open form a list, to be flushed at exit.
};

namespace {

constexpr int64_t buffer_bytes = 64 << 10;

Channel standard_channels[3] = {
    {.descriptor = STDIN_FILENO, .is_output = false},
    {.descriptor = STDOUT_FILENO, .is_output = true, .next_open = &standard_channels[2]},
    {.descriptor = STDERR_FILENO, .is_output = true},
};
Channel* open_outputs = &standard_channels[1];

void try_to_get_buffer(Channel* channel) {
  channel->buffer = channel->next = channel->end = static_cast<char*>(std::malloc(buffer_bytes));
}

void prepare_buffer(Channel* channel) {
  if (channel->descriptor < 0) {
    errno = EBADF;
    raise_system_error();
  }
  if (!channel->buffer) try_to_get_buffer(channel);
  if (!channel->buffer) raise_out_of_memory();
}

// On failure, sets errno and keeps what is still unwritten.
bool try_flush(Channel* channel) {
  while (channel->next != channel->buffer) {
    const int64_t size = channel->next - channel->buffer;
    const ssize_t written = write(channel->descriptor, channel->buffer, size);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return false;
    std::memmove(channel->buffer, channel->buffer + written, size - written);
    channel->next -= written;
    channel->file_position += written;
  }
  return true;
}

[[gnu::noinline]] void make_room(Channel* channel) {
  prepare_buffer(channel);
  if (!try_flush(channel)) raise_system_error();
  channel->end = channel->buffer + buffer_bytes;
}

// Refills an empty buffer. False at the end of the file.
[[gnu::noinline]] bool refill(Channel* channel) {
  prepare_buffer(channel);
  ssize_t size;
  do {
    size = read(channel->descriptor, channel->buffer, buffer_bytes);
  } while (size < 0 && errno == EINTR);
  if (size < 0) raise_system_error();
  channel->next = channel->buffer;
  channel->end = channel->buffer + size;
  channel->file_position += size;
  return size > 0;
}

bool has_input(Channel* channel) { return channel->next != channel->end || refill(channel); }

[[noreturn]] void raise_end_of_file() { miser_raise(word(&miser_exception_End_of_file)); }

// Takes the buffered part of the current line, and its newline if that is there too.
Word take_line_part(Channel* channel, bool& line_ended) {
  auto* newline = static_cast<char*>(std::memchr(channel->next, '\n', channel->end - channel->next));
  line_ended = newline != nullptr;
  const Word part = copy_string(channel->next, (newline ? newline : channel->end) - channel->next);
  channel->next = newline ? newline + 1 : channel->end;
  return part;
}

// Copies `part` into `line` after its first `size` bytes. The string doubles if need be, and is returned.
Word extend_line(Word line, int64_t size, Word part) {
  if (size + length(part) > length(line)) {
    const Word longer = new_string(2 * size + length(part));
    std::memcpy(bytes(longer), bytes(line), size);
    line = longer;
  }
  std::memcpy(bytes(line) + size, bytes(part), length(part));
  return line;
}

void forget_output(Channel* channel) {
  Channel** link = &open_outputs;
  while (*link != channel) link = &(*link)->next_open;
  *link = channel->next_open;
}

int64_t seek(Channel* channel, int64_t offset, int origin) {
  const int64_t position = lseek(channel->descriptor, offset, origin);
  if (position < 0) raise_system_error();
  return position;
}

}  // namespace

void prepare_standard_channels() {
  for (Channel& channel : standard_channels) try_to_get_buffer(&channel);
}

void output(Channel* channel, const char* text, int64_t size) {
  while (size > 0) {
    if (channel->next == channel->end) make_room(channel);
    const int64_t part = std::min(size, channel->end - channel->next);
    channel->next = std::copy_n(text, part, channel->next);
    text += part;
    size -= part;
  }
}

const char* checked_path(Word path) {
  if (!has_nul_inside(path)) return bytes(path);
  errno = ENOENT;
  raise_system_error(path);
}

extern "C" {

Channel* miser_standard_channel(Word descriptor) { return &standard_channels[to_int(descriptor)]; }

// Bit n of `request` is the nth constructor of Stdlib.open_flag, and bit 9 asks for an output channel.
Channel* miser_open_channel(Word path, Word request, Word permissions) {
  constexpr int flag_bits[] = {O_RDONLY, O_WRONLY, O_APPEND | O_WRONLY, O_CREAT, O_TRUNC, O_EXCL,
                               0,        0,        O_NONBLOCK};
  int flags = O_CLOEXEC;
  int64_t bits = to_int(request);
  for (const int flag : flag_bits) {
    if (bits & 1) flags |= flag;
    bits >>= 1;
  }
  auto* channel = reinterpret_cast<Channel*>(allocate(sizeof(Channel) / sizeof(Word), Contents::scanned));
  *channel = {.descriptor = open(checked_path(path), flags, mode_t(to_int(permissions))),
              .is_output = bits != 0};
  if (channel->descriptor < 0) raise_system_error(path);
  if (channel->is_output) {
    channel->next_open = open_outputs;
    open_outputs = channel;
  }
  return channel;
}

// Does not flush. Closing twice does nothing.
Word miser_close_channel(Channel* channel) {
  const int descriptor = channel->descriptor;
  if (descriptor < 0) return unit;
  if (channel->is_output) forget_output(channel);
  std::free(channel->buffer);
  *channel = {.descriptor = -1, .is_output = channel->is_output};
  if (close(descriptor) < 0) raise_system_error();
  return unit;
}

Word miser_flush(Channel* channel) {
  if (!try_flush(channel)) raise_system_error();
  return unit;
}

Word miser_flush_all(Word) {
  for (Channel* channel = open_outputs; channel; channel = channel->next_open) try_flush(channel);
  return unit;
}

Word miser_output_char(Channel* channel, Word character) {
  if (channel->next == channel->end) make_room(channel);
  *channel->next++ = char(to_int(character));
  return unit;
}

Word miser_output_string(Channel* channel, Word string) {
  output(channel, bytes(string), length(string));
  return unit;
}

Word miser_output_substring(Channel* channel, Word string, Word start, Word size) {
  output(channel, bytes(string) + to_int(start), to_int(size));
  return unit;
}

Word miser_output_int(Channel* channel, Word value) {
  const Decimal decimal(to_int(value));
  output(channel, decimal.text(), decimal.size());
  return unit;
}

Word miser_input_char(Channel* channel) {
  if (!has_input(channel)) raise_end_of_file();
  return from_int(static_cast<unsigned char>(*channel->next++));
}

Word miser_input(Channel* channel, Word string, Word start, Word wanted) {
  if (wanted == 0 || !has_input(channel)) return from_int(0);
  const int64_t size = std::min(to_int(wanted), channel->end - channel->next);
  std::memcpy(bytes(string) + to_int(start), channel->next, size);
  channel->next += size;
  return from_int(size);
}

Word miser_input_line(Channel* channel) {
  if (!has_input(channel)) raise_end_of_file();
  bool ended;
  Word line = take_line_part(channel, ended);
  int64_t size = length(line);
  while (!ended && has_input(channel)) {
    const Word part = take_line_part(channel, ended);
    line = extend_line(line, size, part);
    size += length(part);
  }
  return size == length(line) ? line : copy_string(bytes(line), size);
}

Word miser_channel_length(Channel* channel) {
  const int64_t position = seek(channel, 0, SEEK_CUR);
  const int64_t size = seek(channel, 0, SEEK_END);
  seek(channel, position, SEEK_SET);
  return from_int(size);
}

Word miser_channel_position(Channel* channel) {
  return from_int(channel->file_position +
                  (channel->next - (channel->is_output ? channel->buffer : channel->end)));
}

Word miser_channel_seek(Channel* channel, Word position) {
  if (channel->is_output) miser_flush(channel);
  channel->file_position = seek(channel, to_int(position), SEEK_SET);
  if (!channel->is_output) channel->next = channel->end;
  return unit;
}
}

}  // namespace miser::runtime
