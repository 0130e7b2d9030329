(* Integers of 64 bits. They are never boxed. *)

type t = int64

let zero = 0L
let one = 1L
let minus_one = -1L
let max_int = 0x7FFF_FFFF_FFFF_FFFFL
let min_int = 0x8000_0000_0000_0000L
external neg : int64 -> int64 = "%int64_neg"
external add : int64 -> int64 -> int64 = "%int64_add"
external sub : int64 -> int64 -> int64 = "%int64_sub"
external mul : int64 -> int64 -> int64 = "%int64_mul"
external div : int64 -> int64 -> int64 = "%int64_div"
external rem : int64 -> int64 -> int64 = "%int64_mod"
external logand : int64 -> int64 -> int64 = "%int64_and"
external logor : int64 -> int64 -> int64 = "%int64_or"
external logxor : int64 -> int64 -> int64 = "%int64_xor"
external shift_left : int64 -> int -> int64 = "%int64_lsl"
external shift_right : int64 -> int -> int64 = "%int64_asr"
external shift_right_logical : int64 -> int -> int64 = "%int64_lsr"
external of_int : int -> int64 = "%int64_of_int"
external to_int : int64 -> int = "%int_of_int64"
external of_float : float -> int64 = "%int64_of_float"
external to_float : int64 -> float = "%float_of_int64"
external of_int32 : int32 -> int64 = "%identity"
external to_int32 : int64 -> int32 = "%int32_wrap"
external of_nativeint : nativeint -> int64 = "%identity"
external to_nativeint : int64 -> nativeint = "%identity"
external bits_of_float : float -> int64 = "%bits_of_float"
external float_of_bits : int64 -> float = "%float_of_bits"
external of_string : string -> int64 = "miser_int64_of_string"
external equal : int64 -> int64 -> bool = "%eq"
external compare : int64 -> int64 -> int = "%word_compare"
external hash : int64 -> int = "%hash"
let seeded_hash seed (x : int64) = Miser_hash.seeded seed x

open struct
  external format : int -> int -> int -> int64 -> string = "miser_format_int64"
end

let to_string n = format (int_of_char 'd') 0 0 n
let of_string_opt text = try Some (of_string text) with Failure _ -> None
let succ n = add n 1L
let pred n = sub n 1L
let abs n = if n >= 0L then n else neg n
let lognot n = logxor n (-1L)
let min (a : int64) b = min a b
let max (a : int64) b = max a b
let unsigned_compare a b = compare (sub a min_int) (sub b min_int)
let unsigned_to_int n = if n >= 0L && n <= 0x3FFF_FFFF_FFFF_FFFFL then Some (to_int n) else None

(* Halving the dividend makes it positive, and leaves the quotient short by at most one. *)
let unsigned_div n divisor =
  let quotient = if divisor < 0L then 0L else shift_left (div (shift_right_logical n 1) divisor) 1 in
  if unsigned_compare (sub n (mul quotient divisor)) divisor >= 0 then succ quotient else quotient

let unsigned_rem n divisor = sub n (mul (unsigned_div n divisor) divisor)
