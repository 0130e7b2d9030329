(* The tables of ocamllex and ocamlyacc are strings of signed 16-bit numbers, low byte first. Those tools never
   make an index that is out of bounds. *)

external byte : string -> int -> char = "%string_unsafe_get"

let[@inline] entry table index =
  let unsigned = int_of_char (byte table (2 * index)) lor (int_of_char (byte table ((2 * index) + 1)) lsl 8) in
  (unsigned lxor 0x8000) - 0x8000
