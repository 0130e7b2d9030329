(* What Menhir's parsers rely on: a name for a part of a scheme, and `=` against a cast constant. *)
type ('s, 'r) state = Start : ('s, float) state | Deeper : ('s cell, float) state
and 's cell = Cell of 's * ('s, float) state

let rec reduce : type s. (s cell as 'stack) -> ('stack, float) state -> _ -> float =
  fun (Cell (below, state)) _ total -> goto below state (total +. 1.)
and shift : type s. (s as 'stack) -> ('stack, float) state -> _ -> float =
  fun stack state n -> if n = 0 then goto stack state 0. else shift (Cell (stack, state)) Deeper (n - 1)
and goto : type s. s -> (s, float) state -> _ -> float =
  fun stack state total -> match state with Start -> total | Deeper -> reduce stack state total

let nothing = Obj.repr ()
let is_nothing value = value = nothing
let () = Printf.printf "%g %b %b\n" (shift () Start 3) (is_nothing (Obj.repr ())) (is_nothing (Obj.repr [ 1 ]))
