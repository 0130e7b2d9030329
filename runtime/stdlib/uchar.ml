(* Unicode's scalar values: the code points but for the surrogates. *)

type t = int

external format : int -> int -> int -> int -> string = "miser_format_int"
external unsafe_to_char : t -> char = "%identity"
external hash : t -> int = "miser_hash_int"

let min = 0
let max = 0x10FFFF
let bom = 0xFEFF
let rep = 0xFFFD
let before_surrogates = 0xD7FF
let after_surrogates = 0xE000
let hexadecimal digits n = format (int_of_char 'X' + 0x200) digits 0 n

let is_valid n = (n >= min && n <= before_surrogates) || (n >= after_surrogates && n <= max)
let of_int n = if is_valid n then n else invalid_arg (hexadecimal 0 n ^ " is not a Unicode scalar value")
let unsafe_of_int n = n
let to_int u = u
let is_char u = u < 256
let of_char c = int_of_char c
let to_char u = if is_char u then unsafe_to_char u else invalid_arg ("U+" ^ hexadecimal 4 u ^ " is not a latin1 character")
let equal (a : t) b = a = b
let compare (a : t) b = compare a b
let seeded_hash seed (u : t) = Miser_hash.seeded seed u

let succ u =
  if u = max then raise (Invalid_argument "U+10FFFF has no successor")
  else if u = before_surrogates then after_surrogates
  else u + 1

let pred u =
  if u = min then raise (Invalid_argument "U+0000 has no predecessor")
  else if u = after_surrogates then before_surrogates
  else u - 1

let utf_8_byte_length u = if u < 0x80 then 1 else if u < 0x800 then 2 else if u < 0x10000 then 3 else 4
let utf_16_byte_length u = if u < 0x10000 then 2 else 4

(* From the high end: a bit for validity, three for the number of bytes read, and 24 for the character. *)
type utf_decode = int

let utf_decode length u = ((8 lor length) lsl 24) lor u
let utf_decode_invalid length = (length lsl 24) lor rep
let utf_decode_is_valid decode = decode lsr 27 = 1
let utf_decode_length decode = (decode lsr 24) land 7
let utf_decode_uchar decode = decode land 0xFFFFFF
