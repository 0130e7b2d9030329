(* fuzz: Int Int32 Int64 Nativeint Float Bool Unit *)

let int = any_int
let string = numeral
let int_t = int
let int32_t = int32
let int64_t = int64
let nativeint_t = nativeint
let float_t = float
let bool_t = bool

let fpclass =
  only_shown (function
    | FP_normal -> say "normal" | FP_subnormal -> say "subnormal" | FP_zero -> say "zero"
    | FP_infinite -> say "infinite" | FP_nan -> say "nan")

let () =
  let shift kind bits = kind @-> between 0 (bits - 1) @-> kind in
  call "Int.shift_left" Int.shift_left (shift int 63);
  call "Int.shift_right" Int.shift_right (shift int 63);
  call "Int.shift_right_logical" Int.shift_right_logical (shift int 63);
  call "Int32.shift_left" Int32.shift_left (shift int32 32);
  call "Int32.shift_right" Int32.shift_right (shift int32 32);
  call "Int32.shift_right_logical" Int32.shift_right_logical (shift int32 32);
  call "Nativeint.shift_left" Nativeint.shift_left (shift nativeint 64);
  call "Nativeint.shift_right" Nativeint.shift_right (shift nativeint 64);
  call "Nativeint.shift_right_logical" Nativeint.shift_right_logical (shift nativeint 64);
  structural (list nativeint);
  call "Int64.shift_left" Int64.shift_left (shift int64 64);
  call "Int64.shift_right" Int64.shift_right (shift int64 64);
  call "Int64.shift_right_logical" Int64.shift_right_logical (shift int64 64)
