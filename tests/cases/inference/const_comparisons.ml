(* Polymorphic comparisons of constants fold, exactly as they would run, and so does reading a literal. *)
let less a b = a < b
let same a b = a = b
let order a b = compare a b
let choose condition = if condition then dyn 1 else dyn "wrong"

let on_ints () = choose (less 1 2 && order 'b' 'a' = 1 && not (same 1L 2L))
let on_floats () = choose (less 1. 2. && same 0. (-0.) && not (same nan nan) && order nan nan = 0)
let on_strings () = choose (less "a" "\255" && less "a" "ab" && order "z" "a" = 1 && "abc".[1] = 'b')
let under_a_handler () = choose (try less 1 2 with Invalid_argument _ -> false)
(* type: on_ints(unit) = int *)
(* type: on_floats(unit) = int *)
(* type: on_strings(unit) = int *)

let () = Generic.print (on_ints (), on_floats (), on_strings (), under_a_handler ())
