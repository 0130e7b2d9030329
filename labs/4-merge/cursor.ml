(* Each turn borrows from the last turn's borrow. *)
type lst = Nil | Cons of int * lst [@@owned]

let nth (l : &mut lst) (n : int) : &mut int =
  let mutable cur = l in
  let mutable i = n in
  while true do
    match cur with
    | Nil -> raise Not_found
    | Cons (h, t) ->
        if i = 0 then [%return h];
        cur <- t;
        i <- i - 1
  done;
  assert false
