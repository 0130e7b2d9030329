(* UTF-8 and UTF-16, for String, Bytes and Buffer. A malformed sequence is as long as its longest start that could
   have gone on well: Unicode's "maximal subpart", section 3.9. *)

external length : string -> int = "%length"
external get : string -> int -> char = "%string_get"
external unsafe_set : bytes -> int -> char -> unit = "%string_unsafe_set"
external bytes_length : bytes -> int = "%length"
external unsafe_chr : int -> char = "%identity"

type encoding = Utf_8 | Utf_16be | Utf_16le

(* ---- Decoding ---- *)

let byte text i = int_of_char (get text i)
let decoded size code = Uchar.utf_decode size (Uchar.unsafe_of_int code)

(* `seen` bytes of `size` have given `code`, and the next must lie from `low` to `high`. *)
let rec continue_8 text start size seen code low high =
  if seen = size then decoded size code
  else
    let next = if start + seen < length text then byte text (start + seen) else 0 in
    if next < low || next > high then Uchar.utf_decode_invalid seen
    else continue_8 text start size (seen + 1) ((code lsl 6) lor (next land 0x3F)) 0x80 0xBF

let decode_8 text i =
  let first = byte text i in
  if first < 0x80 then decoded 1 first
  else if first < 0xC2 || first > 0xF4 then Uchar.utf_decode_invalid 1
  else
    let size = if first < 0xE0 then 2 else if first < 0xF0 then 3 else 4 in
    let low = match first with 0xE0 -> 0xA0 | 0xF0 -> 0x90 | _ -> 0x80 in
    let high = match first with 0xED -> 0x9F | 0xF4 -> 0x8F | _ -> 0xBF in
    continue_8 text i size 1 (first land (0x7F lsr size)) low high

let unit_16 encoding text i =
  if encoding = Utf_16be then (byte text i lsl 8) lor byte text (i + 1) else byte text i lor (byte text (i + 1) lsl 8)

let decode_16 encoding text i =
  if i < 0 || i >= length text then raise (Invalid_argument "index out of bounds");
  let left = length text - i in
  if left = 1 then Uchar.utf_decode_invalid 1
  else
    let first = unit_16 encoding text i in
    if first < 0xD800 || first > 0xDFFF then decoded 2 first
    else if first >= 0xDC00 then Uchar.utf_decode_invalid 2
    else if left < 4 then Uchar.utf_decode_invalid left
    else
      let second = unit_16 encoding text (i + 2) in
      if second < 0xDC00 || second > 0xDFFF then Uchar.utf_decode_invalid 2
      else decoded 4 (0x10000 + ((first - 0xD800) lsl 10) + (second - 0xDC00))

let decode encoding text i = if encoding = Utf_8 then decode_8 text i else decode_16 encoding text i

let rec is_valid_from i encoding text =
  i = length text
  ||
  let next = decode encoding text i in
  Uchar.utf_decode_is_valid next && is_valid_from (i + Uchar.utf_decode_length next) encoding text

(* ---- Encoding ---- *)

let size_of encoding u = if encoding = Utf_8 then Uchar.utf_8_byte_length u else Uchar.utf_16_byte_length u

(* Byte `i` of the `size` that encode `code`. *)
let encoded_byte encoding code size i =
  if encoding = Utf_8 then
    let bits = code lsr (6 * (size - 1 - i)) in
    if size = 1 then code else if i = 0 then (0xFF00 lsr size) lor bits else 0x80 lor (bits land 0x3F)
  else
    let unit = if size = 2 then code else if i < 2 then 0xD800 + ((code - 0x10000) lsr 10) else 0xDC00 + (code land 0x3FF) in
    if i land 1 = 0 = (encoding = Utf_16be) then unit lsr 8 else unit

(* Gives the number of bytes written, which is 0 if they do not all fit. *)
let encode encoding bytes start u =
  let size = size_of encoding u in
  let is_outside = start < 0 || start >= bytes_length bytes and overflows = start + size - 1 >= bytes_length bytes in
  if overflows && ((encoding = Utf_8 && size > 1) || not is_outside) then 0
  else if is_outside then raise (Invalid_argument "index out of bounds")
  else begin
    for i = 0 to size - 1 do
      unsafe_set bytes (start + i) (unsafe_chr (encoded_byte encoding (Uchar.to_int u) size i land 255))
    done;
    size
  end
