(* Combinators. *)

let id x = x
let const x _ = x
let compose f g x = f (g x)
let flip f x y = f y x
let negate holds x = not (holds x)

exception Finally_raised of exn

let protect ~(finally : unit -> unit) work =
  let clean_up () = try finally () with failure -> raise (Finally_raised failure) in
  match work () with
  | result -> clean_up (); result
  | exception failure -> clean_up (); raise failure
