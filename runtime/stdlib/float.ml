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

(* Such a `let` makes nothing: it is one more name for the primitive. *)
let neg = ( ~-. )
let add = ( +. )
let sub = ( -. )
let mul = ( *. )
let div = ( /. )
let abs = abs_float
let sqrt = sqrt
let of_int = float_of_int
let to_int = int_of_float
let of_string = float_of_string
let to_string = string_of_float
let ldexp = ldexp
let rem = mod_float
let pow = ( ** )
let atan2 = atan2
let hypot = hypot
let copy_sign = copysign
let exp = exp
let expm1 = expm1
let log = log
let log10 = log10
let log1p = log1p
let sin = sin
let cos = cos
let tan = tan
let asin = asin
let acos = acos
let atan = atan
let sinh = sinh
let cosh = cosh
let tanh = tanh
let asinh = asinh
let acosh = acosh
let atanh = atanh
let ceil = ceil
let floor = floor

external compare : float -> float -> int = "%float_compare"
external hash : float -> int = "miser_hash_float"
let seeded_hash seed (x : float) = Miser_hash.seeded seed x
external fma : float -> float -> float -> float = "fma"
external next_after : float -> float -> float = "nextafter"
external cbrt : float -> float = "cbrt"
external exp2 : float -> float = "exp2"
external log2 : float -> float = "log2"
external erf : float -> float = "erf"
external erfc : float -> float = "erfc"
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
  external of_bits : int64 -> float = "%float_of_bits"
end

let signaling_nan = of_bits 0x7FF0_0000_0000_0001L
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

module Array = Miser_floatarray.Plain
module ArrayLabels = Miser_floatarray.Labelled
