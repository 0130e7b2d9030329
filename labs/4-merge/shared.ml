(* A shared loan may have several borrows, so merging must not cancel it. *)
type lst = Nil | Cons of int * lst [@@owned]

let largest (l : &lst) (first : &int) : int =
  let mutable cur = l in
  let mutable best = first in
  while true do
    match cur with
    | Nil -> [%break]
    | Cons (h, t) ->
        if !h > !best then best <- h;
        cur <- t
  done;
  !best
