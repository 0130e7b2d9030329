(* Integers of 63 bits. *)

type t = int

let zero = 0
let one = 1
let minus_one = -1
let max_int = 4611686018427387903
let min_int = -4611686018427387904
external neg : int -> int = "%int_neg"
external add : int -> int -> int = "%int_add"
external sub : int -> int -> int = "%int_sub"
external mul : int -> int -> int = "%int_mul"
external div : int -> int -> int = "%int_div"
external rem : int -> int -> int = "%int_mod"
external logand : int -> int -> int = "%int_and"
external logor : int -> int -> int = "%int_or"
external logxor : int -> int -> int = "%int_xor"
external shift_left : int -> int -> int = "%int_lsl"
external shift_right : int -> int -> int = "%int_asr"
external shift_right_logical : int -> int -> int = "%int_lsr"
external equal : int -> int -> bool = "%eq"
external compare : int -> int -> int = "%word_compare"
external to_float : int -> float = "%float_of_int"
external of_float : float -> int = "%int_of_float"
external to_string : int -> string = "miser_string_of_int"
external hash : int -> int = "miser_hash_int"
let seeded_hash seed (x : int) = Miser_hash.seeded seed x
let succ n = succ n
let pred n = pred n
let abs n = abs n
let lognot n = lnot n
let min (a : int) b = min a b
let max (a : int) b = max a b
