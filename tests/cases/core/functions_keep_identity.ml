(* A function is `==` to itself, also inside its own definition. *)
let hide = Sys.opaque_identity

let stored step =
  let seen = ref [] in
  let rec count n = seen := count :: !seen; if n > 0 then count (n - step) in
  count 2;
  List.for_all (fun f -> f == count && compare f count = 0) !seen

let mutual n =
  let rec give () = ignore (hide n); fun () -> take
  and take () = ignore (hide give) in
  give () () == take

let with_data n =
  let rec first () = n + List.length all and all = [ first ] in
  List.hd all == first && first () = n + 1

let slot = ref ignore

let rearms n =
  let[@zero_alloc] rec fire () = ignore (hide n); slot := fire in
  fire ();
  !slot ();
  !slot == fire

let renamed () =
  let add = ( + ) in
  hide add == add

let () = List.iter (Printf.printf "%b\n") [ stored (hide 1); mutual (hide 1); with_data (hide 1); rearms (hide 1); renamed () ]
