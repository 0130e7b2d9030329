(* Integers of the machine's 64 bits. They are never boxed. *)

type t = nativeint

let size = 64
let zero = 0n
let one = 1n
let minus_one = -1n
let max_int = 0x7FFF_FFFF_FFFF_FFFFn
let min_int = 0x8000_0000_0000_0000n
external neg : nativeint -> nativeint = "%int64_neg"
external add : nativeint -> nativeint -> nativeint = "%int64_add"
external sub : nativeint -> nativeint -> nativeint = "%int64_sub"
external mul : nativeint -> nativeint -> nativeint = "%int64_mul"
external div : nativeint -> nativeint -> nativeint = "%int64_div"
external rem : nativeint -> nativeint -> nativeint = "%int64_mod"
external logand : nativeint -> nativeint -> nativeint = "%int64_and"
external logor : nativeint -> nativeint -> nativeint = "%int64_or"
external logxor : nativeint -> nativeint -> nativeint = "%int64_xor"
external shift_left : nativeint -> int -> nativeint = "%int64_lsl"
external shift_right : nativeint -> int -> nativeint = "%int64_asr"
external shift_right_logical : nativeint -> int -> nativeint = "%int64_lsr"
external of_int : int -> nativeint = "%int64_of_int"
external to_int : nativeint -> int = "%int_of_int64"
external of_float : float -> nativeint = "%int64_of_float"
external to_float : nativeint -> float = "%float_of_int64"
external of_int32 : int32 -> nativeint = "%identity"
external to_int32 : nativeint -> int32 = "%int32_wrap"
external equal : nativeint -> nativeint -> bool = "%eq"
external compare : nativeint -> nativeint -> int = "%word_compare"
external hash : nativeint -> int = "%hash"
let seeded_hash seed (n : nativeint) = Miser_hash.seeded seed n
let succ n = add n 1n
let pred n = sub n 1n
let abs n = if n >= 0n then n else neg n
let lognot n = logxor n (-1n)
let min (a : nativeint) b = min a b
let max (a : nativeint) b = max a b

open struct
  let wide = Int64.of_nativeint
  let native = Int64.to_nativeint
end

let to_string n = Int64.to_string (wide n)
let of_string text = try native (Int64.of_string text) with Failure _ -> raise (Failure "Nativeint.of_string")
let of_string_opt text = try Some (of_string text) with Failure _ -> None
let unsigned_compare a b = Int64.unsigned_compare (wide a) (wide b)
let unsigned_to_int n = Int64.unsigned_to_int (wide n)
let unsigned_div n divisor = native (Int64.unsigned_div (wide n) (wide divisor))
let unsigned_rem n divisor = native (Int64.unsigned_rem (wide n) (wide divisor))
