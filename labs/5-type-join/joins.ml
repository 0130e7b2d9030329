(* Each function joins two types, and the run takes both branches. The comments give what the lab's join must find. *)
type shape [@@abstract]
type polygon [@@abstract] [@@isa shape]
type circle = { radius : float } [@@isa shape]
type square = { side : float } [@@isa polygon]
type triangle = { base : float } [@@isa polygon]

let numbers first = if first then dyn 1 else dyn 2.5
let siblings first = if first then dyn { side = 1. } else dyn { base = 2. }
let cousins first = if first then dyn { side = 1. } else dyn { radius = 2. }
let strangers first = if first then dyn 1 else dyn "one"
let arrays first = if first then dyn [| 1 |] else dyn [| "one" |]
let pairs first = if first then dyn (1, "one") else dyn (2.5, "two")
let lengths first = if first then dyn (1, 2) else dyn (1, 2, 3)

(* type: numbers(bool) = number *)
(* type: siblings(bool) = polygon *)
(* type: cousins(bool) = shape *)
(* type: strangers(bool) = dyn *)
(* type: arrays(bool) = _ array *)
(* type: pairs(bool) = number * string *)
(* type: lengths(bool) = tuple(dyn...) *)

let () =
  for turn = 0 to 1 do
    let first = Sys.opaque_identity (turn = 0) in
    let all = [ numbers first; siblings first; cousins first; strangers first; arrays first; pairs first; lengths first ] in
    List.iter (fun value -> print_string (if value :? number then "n" else "-")) all
  done;
  print_newline ()
