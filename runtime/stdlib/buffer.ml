(* A string that grows at its end, by doubling. The fields are OCaml's, which `compare` and `Hashtbl.hash` see. *)

type space = { bytes : bytes; capacity : int }
type t = { mutable space : space; mutable used : int; initial : bytes }

external bytes_length : bytes -> int = "%length"
external string_length : string -> int = "%length"
external create_bytes : int -> bytes = "miser_bytes_create"
external as_string : bytes -> string = "%identity"
external as_bytes : string -> bytes = "%identity"
external unsafe_get : bytes -> int -> char = "%string_unsafe_get"
external unsafe_set : bytes -> int -> char -> unit = "%string_unsafe_set"
external unsafe_sub : bytes -> int -> int -> string = "miser_bytes_sub"
external unsafe_blit : string -> int -> bytes -> int -> int -> unit = "miser_bytes_blit"
external unsafe_chr : int -> char = "%identity"

let is_outside size start count = start < 0 || count < 0 || start > size - count
let max_string_length = 0x1FF_FFFF_FFFF_FFF7
let space_of bytes = { bytes; capacity = bytes_length bytes }

let create size =
  let initial = create_bytes (min (max 1 size) max_string_length) in
  { space = space_of initial; used = 0; initial }

let length buffer = buffer.used
let contents buffer = unsafe_sub buffer.space.bytes 0 buffer.used
let to_bytes buffer = as_bytes (contents buffer)
let clear buffer = buffer.used <- 0
let reset buffer = buffer.used <- 0; buffer.space <- space_of buffer.initial
let output_buffer channel buffer = output channel buffer.space.bytes 0 buffer.used

let sub buffer start count =
  if is_outside buffer.used start count then raise (Invalid_argument "Buffer.sub");
  unsafe_sub buffer.space.bytes start count

let blit buffer start target target_start count =
  if is_outside buffer.used start count || is_outside (bytes_length target) target_start count then
    raise (Invalid_argument "Buffer.blit");
  unsafe_blit (as_string buffer.space.bytes) start target target_start count

let nth buffer i =
  if i < 0 || i >= buffer.used then raise (Invalid_argument "Buffer.nth");
  unsafe_get buffer.space.bytes i

let truncate buffer size =
  if size < 0 || size > buffer.used then raise (Invalid_argument "Buffer.truncate");
  buffer.used <- size

(* ---- Adding ---- *)

let[@inline never] grow buffer more =
  let rec doubled capacity = if buffer.used + more > capacity then doubled (2 * capacity) else capacity in
  let bytes = create_bytes (min (doubled buffer.space.capacity) max_string_length) in
  unsafe_blit (as_string buffer.space.bytes) 0 bytes 0 buffer.used;
  buffer.space <- space_of bytes

let reserve buffer more = if buffer.used + more > buffer.space.capacity then grow buffer more

let[@inline] add_char buffer c =
  if buffer.used = buffer.space.capacity then grow buffer 1;
  let used = buffer.used in
  unsafe_set buffer.space.bytes used c;
  buffer.used <- used + 1

let unsafe_add buffer text start count =
  reserve buffer count;
  unsafe_blit text start buffer.space.bytes buffer.used count;
  buffer.used <- buffer.used + count

let add_substring buffer text start count =
  if is_outside (string_length text) start count then
    raise (Invalid_argument "Buffer.add_substring");
  unsafe_add buffer text start count

let add_subbytes buffer bytes start count =
  if is_outside (bytes_length bytes) start count then raise (Invalid_argument "Buffer.add_subbytes");
  unsafe_add buffer (as_string bytes) start count

let add_string buffer text = unsafe_add buffer text 0 (string_length text)
let add_bytes buffer bytes = add_string buffer (as_string bytes)
let add_buffer buffer other = unsafe_add buffer (as_string other.space.bytes) 0 other.used

let rec add_channel buffer channel count =
  if count < 0 || count > max_string_length then raise (Invalid_argument "Buffer.add_channel");
  if count > 0 then begin
    reserve buffer count;
    let got = input channel buffer.space.bytes buffer.used count in
    if got = 0 then raise End_of_file;
    buffer.used <- buffer.used + got;
    add_channel buffer channel (count - got)
  end

(* ---- Sequences ---- *)

let add_seq buffer items = Seq.iter (fun c -> add_char buffer c) items

let of_seq items =
  let buffer = create 32 in
  add_seq buffer items;
  buffer

let to_seqi buffer = Seq.unfold (fun i -> if i < buffer.used then Some ((i, nth buffer i), i + 1) else None) 0
let to_seq buffer = Seq.map snd (to_seqi buffer)

(* ---- Binary integers ---- *)

external int_of_int32 : int32 -> int = "%int_of_int64"
external int_of_int64 : int64 -> int = "%int_of_int64"
external shift_right : int64 -> int -> int64 = "%int64_asr"

let add_int8 buffer n = add_char buffer (unsafe_chr (n land 255))
let add_little_endian size buffer n = for byte = 0 to size - 1 do add_int8 buffer (n asr (8 * byte)) done
let add_big_endian size buffer n = for byte = size - 1 downto 0 do add_int8 buffer (n asr (8 * byte)) done
let add_int16_le buffer n = add_little_endian 2 buffer n
let add_int16_be buffer n = add_big_endian 2 buffer n
let add_int32_le buffer n = add_little_endian 4 buffer (int_of_int32 n)
let add_int32_be buffer n = add_big_endian 4 buffer (int_of_int32 n)

let add_int64_le buffer n =
  add_little_endian 4 buffer (int_of_int64 n);
  add_little_endian 4 buffer (int_of_int64 (shift_right n 32))

let add_int64_be buffer n =
  add_big_endian 4 buffer (int_of_int64 (shift_right n 32));
  add_big_endian 4 buffer (int_of_int64 n)

let add_int16_ne buffer n = add_int16_le buffer n
let add_int32_ne buffer n = add_int32_le buffer n
let add_int64_ne buffer n = add_int64_le buffer n
let add_uint8 buffer n = add_int8 buffer n
let add_uint16_le buffer n = add_int16_le buffer n
let add_uint16_be buffer n = add_int16_be buffer n
let add_uint16_ne buffer n = add_int16_le buffer n

(* ---- Unicode ---- *)

let add_uchar encoding buffer u =
  reserve buffer (Miser_utf.size_of encoding u);
  buffer.used <- buffer.used + Miser_utf.encode encoding buffer.space.bytes buffer.used u

let add_utf_8_uchar buffer u = add_uchar Utf_8 buffer u
let add_utf_16be_uchar buffer u = add_uchar Utf_16be buffer u
let add_utf_16le_uchar buffer u = add_uchar Utf_16le buffer u

(* ---- Substitution of `$name`, `$(name)` and `${name}` ---- *)

let add_substitute buffer value_of text =
  let size = string_length text in
  let holds_at i c = i < size && unsafe_get (as_bytes text) i = c in
  let rec name_end i =
    match if i < size then unsafe_get (as_bytes text) i else ' ' with
    | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> name_end (i + 1)
    | _ -> i
  in
  let rec bracket_end opening closing depth i =
    if i = size then None
    else if holds_at i closing then if depth = 0 then Some i else bracket_end opening closing (depth - 1) (i + 1)
    else bracket_end opening closing (if holds_at i opening then depth + 1 else depth) (i + 1)
  in
  let rec copy i =
    if holds_at i '\\' && holds_at (i + 1) '$' then (add_char buffer '$'; copy (i + 2))
    else if holds_at i '$' && holds_at (i + 1) '(' then bracketed '(' ')' i
    else if holds_at i '$' && holds_at (i + 1) '{' then bracketed '{' '}' i
    else if holds_at i '$' && name_end (i + 1) > i + 1 then substitute (i + 1) (name_end (i + 1)) 0
    else if i < size then keep i
  and keep i = unsafe_add buffer text i 1; copy (i + 1)
  and bracketed opening closing i =
    match bracket_end opening closing 0 (i + 2) with Some stop -> substitute (i + 2) stop 1 | None -> keep i
  and substitute start stop closers =
    add_string buffer (value_of (unsafe_sub (as_bytes text) start (stop - start)));
    copy (stop + closers)
  in
  copy 0
