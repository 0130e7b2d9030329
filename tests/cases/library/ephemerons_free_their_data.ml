(* An ephemeron's data does not keep its key alive, and lives just as long as the keys do. *)

module Key = struct type t = int ref let equal = ( == ) let hash key = !key end
module Table = Ephemeron.K1.Make (Key)
module Pairs = Ephemeron.K2.Make (Key) (Key)
module Rows = Ephemeron.Kn.Make (Key)

let churn () = for i = 1 to 3000 do ignore (Sys.opaque_identity [ i; i ]) done
let collect () = Gc.full_major (); churn (); Gc.full_major ()

let () =
  let table = Table.create 16 and kept = ref [] in
  for i = 1 to 100 do
    let key = ref i in
    Table.add table key (key, List.init i string_of_int);
    if i mod 10 = 0 then kept := key :: !kept
  done;
  collect ();
  Printf.printf "%d alive:" (Table.stats_alive table).num_bindings;
  List.iter (fun key -> Printf.printf " %s" (List.nth (snd (Table.find table key)) (!key - 1))) !kept;
  print_newline ()

(* Each key is the data of the one before, in an order that is neither that of the table nor its reverse. *)
let () =
  let table = Table.create 16 and count = 300 in
  let first =
    let keys = Array.init (count + 1) ref in
    for step = 0 to count - 1 do
      let i = step * 7 mod count in
      Table.add table keys.(i) keys.(i + 1)
    done;
    Sys.opaque_identity (ref keys.(100))
  in
  let rec last key = match Table.find_opt table key with Some next -> last next | None -> !key in
  collect ();
  Printf.printf "%d alive, up to %d\n" (Table.stats_alive table).num_bindings (last !first);
  first := ref 0;
  collect ();
  Printf.printf "%d alive\n" (Table.stats_alive table).num_bindings

let () =
  let pairs = Pairs.create 16 and rows = Rows.create 16 and a = ref 1 and b = ref 2 and freed = ref 0 in
  let data keys = let data = ref keys in Gc.finalise (fun _ -> incr freed) data; data in
  let add x y = Pairs.add pairs (x, y) (data [ x; y ]); Rows.add rows [| x; a; y |] (data [ y; x ]) in
  add a b; add a (ref 3); add (ref 4) b;
  collect ();
  Printf.printf "%d freed; " !freed;
  let total data = List.fold_left (fun sum key -> (10 * sum) + !key) 0 !data in
  Printf.printf "%d %d\n" (total (Pairs.find pairs (a, b))) (total (Rows.find rows [| a; a; b |]))

let () =
  let table = Table.create 16 and key = ref 0 in
  Table.add table key "old";
  let copy = Table.copy table in
  Table.replace table key "new";
  print_endline (Table.find copy key)
