(* A tag that is only allowed may have several types. If they disagree, no value has it. *)
let is_one = function `A x -> x = 1 | `B -> true | `C -> false
let is_a = function `A x -> x = "a" | `B -> true
let is_constant = function `A -> false | `B -> true

module Both : sig
  val types : [< `A of string & int | `B ] -> bool
  val arities : [< `A of & int | `B ] -> bool
end = struct
  let types x = is_one x && is_a x
  let arities x = is_one x && is_constant x
end

let same (x : [< `A of _ & int & int | `B ]) = match x with `A n -> n | `B -> 0
let never x = (function `A n -> n + 1) x + (function `A -> 0) x
let () = Printf.printf "%b %b %d\n" (Both.types `B) (Both.arities `B) (same (`A 4))
