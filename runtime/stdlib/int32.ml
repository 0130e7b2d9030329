(* Integers of 32 bits. One is held sign-extended in a word: an operation works on all 64 bits, then wraps. *)

type t = int32

open struct
  external wide : int32 -> int64 = "%identity"
  external wrap : int64 -> int32 = "%int32_wrap"
  external format : int -> int -> int -> int32 -> string = "miser_format_int32"
  let unsigned n = Int64.logand (wide n) 0xFFFF_FFFFL
end

let zero = 0l
let one = 1l
let minus_one = -1l
let max_int = 0x7FFF_FFFFl
let min_int = 0x8000_0000l
external div : int32 -> int32 -> int32 = "%int32_div"
external rem : int32 -> int32 -> int32 = "%int32_mod"
external logand : int32 -> int32 -> int32 = "%int64_and"
external logor : int32 -> int32 -> int32 = "%int64_or"
external logxor : int32 -> int32 -> int32 = "%int64_xor"
external shift_right : int32 -> int -> int32 = "%int64_asr"
external to_int : int32 -> int = "%int_of_int64"
external to_float : int32 -> float = "%float_of_int64"
external of_string : string -> int32 = "miser_int32_of_string"
external equal : int32 -> int32 -> bool = "%eq"
external compare : int32 -> int32 -> int = "%word_compare"
external hash : int32 -> int = "%hash"
let seeded_hash seed (x : int32) = Miser_hash.seeded seed x
external bits_of_float : float -> int32 = "miser_single_bits"
external float_of_bits : int32 -> float = "miser_single_of_bits"

let neg n = wrap (Int64.neg (wide n))
let add a b = wrap (Int64.add (wide a) (wide b))
let sub a b = wrap (Int64.sub (wide a) (wide b))
let mul a b = wrap (Int64.mul (wide a) (wide b))
let shift_left n count = wrap (Int64.shift_left (wide n) count)
let shift_right_logical n count = wrap (Int64.shift_right_logical (unsigned n) count)
let of_int n = wrap (Int64.of_int n)
let of_float x = if abs_float x < 0x1p31 then wrap (Int64.of_float x) else min_int
let to_string n = format (int_of_char 'd') 0 0 n
let of_string_opt text = try Some (of_string text) with Failure _ -> None
let succ n = add n 1l
let pred n = sub n 1l
let abs n = if n >= 0l then n else neg n
let lognot n = logxor n (-1l)
let min (a : int32) b = min a b
let max (a : int32) b = max a b
let unsigned_compare a b = Int64.compare (unsigned a) (unsigned b)
let unsigned_to_int n = Some (Int64.to_int (unsigned n))
let unsigned_div a b = wrap (Int64.div (unsigned a) (unsigned b))
let unsigned_rem a b = wrap (Int64.rem (unsigned a) (unsigned b))
