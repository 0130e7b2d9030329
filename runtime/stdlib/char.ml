(* Characters, which are bytes. *)

type t = char

external code : char -> int = "%identity"
external unsafe_chr : int -> char = "%identity"

open struct
  external format : int -> int -> int -> char -> string = "miser_format_char"
  external length : string -> int = "%length"
  external sub : string -> int -> int -> string = "miser_bytes_sub"
end

let chr n = if n < 0 || n > 255 then raise (Invalid_argument "Char.chr") else unsafe_chr n

let escaped c =
  let quoted = format (code 'C') 0 0 c in
  sub quoted 1 (length quoted - 2)

let lowercase_ascii = function 'A' .. 'Z' as c -> unsafe_chr (code c + 32) | c -> c
let uppercase_ascii = function 'a' .. 'z' as c -> unsafe_chr (code c - 32) | c -> c
let compare a b = code a - code b
let equal (a : char) b = a = b
external hash : char -> int = "miser_hash_int"
let seeded_hash seed (x : char) = Miser_hash.seeded seed x
