(* A pointer that `%opaque` stores at `int` still goes through the write barrier. *)
external cast : 'a -> 'b = "%opaque"
let churn n = for i = 1 to n do ignore (Sys.opaque_identity (string_of_int i)) done
type r = { mutable v : int; name : string }
let () = let r = Sys.opaque_identity { v = 0; name = "" } in
  churn 100000; r.v <- cast (string_of_int 7); churn 100000; print_endline (cast r.v)
