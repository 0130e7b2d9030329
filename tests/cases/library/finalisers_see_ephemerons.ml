(* What a finaliser brings back to life is whole: its ephemerons, and the data that it is the key of. *)

module Table = Ephemeron.K1.Make (struct type t = int ref let equal = ( == ) let hash key = !key end)

let churn () = for i = 1 to 3000 do ignore (Sys.opaque_identity (String.make 3 '?', [ i ])) done
let show table key = churn (); print_endline (Option.value (Table.find_opt table key) ~default:"none")
let lasting_key = ref 1
let lasting_table = Table.create 4
let saved = ref []

let () =
  let table = Table.create 4 in
  Table.add table lasting_key (String.make 3 'a');
  Gc.finalise (fun table -> show table lasting_key) table;
  Gc.full_major ()

let () =
  let key = ref 2 in
  Table.add lasting_table key (String.make 3 'b');
  Gc.finalise (fun key -> saved := [ key ]) key;
  Gc.full_major ();
  Gc.full_major ();
  List.iter (show lasting_table) !saved;
  saved := [];
  Gc.full_major ();
  Printf.printf "%d alive, key %d\n" (Table.stats_alive lasting_table).num_bindings !(Sys.opaque_identity lasting_key)

(* Collections come while finalisers are being added, and while others are due. *)
let () =
  let total = ref 0 in
  for i = 1 to 20_000 do
    Gc.finalise (fun items -> total := !total + List.fold_left ( + ) 0 items) (List.init 20 (fun j -> i + j))
  done;
  Gc.full_major ();
  Printf.printf "%d\n" !total
