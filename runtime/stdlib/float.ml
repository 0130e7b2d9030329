(* IEEE doubles. *)

type t = float
type nonrec fpclass = fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

let zero = 0.
let one = 1.
let minus_one = -1.
let pi = 0x1.921fb54442d18p1
let infinity = infinity
let neg_infinity = neg_infinity
let nan = nan
let quiet_nan = nan
let max_float = max_float
let min_float = min_float
let epsilon = epsilon_float
external neg : float -> float = "%float_neg"
external add : float -> float -> float = "%float_add"
external sub : float -> float -> float = "%float_sub"
external mul : float -> float -> float = "%float_mul"
external div : float -> float -> float = "%float_div"
external abs : float -> float = "%float_abs"
external sqrt : float -> float = "%float_sqrt"
external compare : float -> float -> int = "%float_compare"
external of_int : int -> float = "%float_of_int"
external to_int : float -> int = "%int_of_float"
external of_string : string -> float = "miser_float_of_string"
external to_string : float -> string = "miser_string_of_float"
external hash : float -> int = "miser_hash_float"
external ldexp : float -> int -> float = "miser_ldexp"
external fma : float -> float -> float -> float = "fma"
external rem : float -> float -> float = "fmod"
external pow : float -> float -> float = "pow"
external atan2 : float -> float -> float = "atan2"
external hypot : float -> float -> float = "hypot"
external copy_sign : float -> float -> float = "copysign"
external next_after : float -> float -> float = "nextafter"
external cbrt : float -> float = "cbrt"
external exp : float -> float = "exp"
external exp2 : float -> float = "exp2"
external expm1 : float -> float = "expm1"
external log : float -> float = "log"
external log2 : float -> float = "log2"
external log10 : float -> float = "log10"
external log1p : float -> float = "log1p"
external sin : float -> float = "sin"
external cos : float -> float = "cos"
external tan : float -> float = "tan"
external asin : float -> float = "asin"
external acos : float -> float = "acos"
external atan : float -> float = "atan"
external sinh : float -> float = "sinh"
external cosh : float -> float = "cosh"
external tanh : float -> float = "tanh"
external asinh : float -> float = "asinh"
external acosh : float -> float = "acosh"
external atanh : float -> float = "atanh"
external erf : float -> float = "erf"
external erfc : float -> float = "erfc"
external ceil : float -> float = "ceil"
external floor : float -> float = "floor"
external round : float -> float = "round"
external trunc : float -> float = "trunc"

let succ x = next_after x infinity
let pred x = next_after x neg_infinity
let frexp x = frexp x
let modf x = modf x
let classify_float x = classify_float x
let of_string_opt text = float_of_string_opt text
let is_nan (x : float) = x <> x
let is_finite x = x -. x = 0.
let is_infinite x = abs x = infinity
let is_integer x = is_finite x && trunc x = x
let equal a b = compare a b = 0

open struct
  external bits : float -> int64 = "%bits_of_float"
end

let sign_bit x = bits x < 0L

(* Unlike the polymorphic ones, these give nan if either argument is, and put -0. below 0. *)
let min (a : float) b =
  if a < b then a else if b < a then b else if is_nan a || (a = b && sign_bit a) then a else b

let max (a : float) b =
  if a > b then a else if b > a then b else if is_nan a || (a = b && sign_bit b) then a else b

let min_max a b = (min a b, max a b)
let min_num a b = if is_nan a then b else if is_nan b then a else min a b
let max_num a b = if is_nan a then b else if is_nan b then a else max a b
let min_max_num a b = (min_num a b, max_num a b)
