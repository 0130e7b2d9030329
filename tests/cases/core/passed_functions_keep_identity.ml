(* A recursive function stays `==` to itself when it is passed on, and so does one that compares its arguments. *)
let hide = Sys.opaque_identity
let seen : (int -> unit) list ref = ref []
let remember f = seen := f :: !seen
let relay f = remember f
let rec relay_later n f = if n = 0 then relay f else relay_again f (n - 1)
and relay_again f n = f 0; relay_later n f

let through pass =
  seen := [];
  let step = hide 1 in
  let rec count n = if n > 0 then (pass count; count (n - step)) in
  count 2;
  List.length !seen = 2 && List.for_all (fun f -> f == count) !seen

let through_known step =
  seen := [];
  let rec count n = if n > 0 then (relay_later 1 count; count (n - step)) in
  count 2;
  List.for_all (fun f -> f == count) !seen

let through_library step =
  let same = ref false in
  let rec count n = if n > 0 then same := List.memq count (List.cons count []) && Fun.id count == Fun.id count else ignore (hide step) in
  count 1;
  !same

let through_local step =
  let same f g = f == g in
  let rec count n = if n > 0 then count (n - step) else same count count in
  count 1

(* One that is only called by those it is passed to needs no closure of its own. *)
type tree = Node of tree list

let size tree =
  let total = ref 0 in
  let rec walk (Node children) = incr total; List.iter walk children in
  walk tree;
  !total

let comparing flag =
  let equal a b = flag && a = b in
  let on_ints : (int -> int -> bool) list = [ equal; equal ] in
  let on_strings = hide (fun () -> (equal : string -> string -> bool)) in
  List.for_all (fun f -> f == equal && f 1 1) on_ints && on_strings () == on_strings () && on_strings () "a" "a"

let comparing_any x =
  let equal a b = a = b in
  let kept = hide [ equal ] in
  List.hd kept == equal && List.hd kept x x

let () =
  List.iter (Printf.printf "%b\n")
    [ through (hide remember); through_known (hide 1); through_library (hide 1); through_local (hide 1);
      size (Node [ Node []; Node [ Node [] ] ]) = 4; comparing (hide true); comparing_any [ 1.5 ] ]
