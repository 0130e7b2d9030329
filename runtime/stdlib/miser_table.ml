(* The tables of ocamllex and ocamlyacc are strings of signed 16-bit numbers, low byte first. Those tools never
   make an index that is out of bounds. *)

external word_before : string -> int -> int64 = "%string_word_before"
external shift_right : int64 -> int -> int64 = "%int64_asr"
external to_int : int64 -> int = "%int_of_int64"

let[@inline] entry table index = to_int (shift_right (word_before table ((2 * index) + 2)) 48)
