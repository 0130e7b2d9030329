(* A forced lazy value hashes as what it stands for. A suspension is ordered by the tags that OCaml gives blocks. *)
let n = Array.length Sys.argv
let show f = print_endline (try string_of_int (f ()) with Invalid_argument message -> message)

let against value =
  let waiting = lazy (ignore (Sys.opaque_identity n); value) in
  show (fun () -> compare waiting (Lazy.from_val value));
  show (fun () -> compare (Lazy.from_val value) waiting);
  show (fun () -> compare waiting waiting);
  ignore (Lazy.force waiting);
  show (fun () -> compare waiting (Lazy.from_val value));
  show (fun () -> Hashtbl.hash (1, waiting, 2))

type point = { x : float; y : float }

let () =
  against 1; against "text"; against 1.5; against (1, 2); against [| 1.5 |]; against [| 1 |]; against 7L;
  against { x = 1.; y = 2. }; against (Some 1); against (Lazy.from_val "inner");
  show (fun () -> Hashtbl.hash (1, lazy "text", Lazy.from_val (n, n)))
