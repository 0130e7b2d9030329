(* A dead register keeps no key alive, in a program with no other weak pointer and no finaliser. *)

module Table = Ephemeron.K1.Make (struct type t = int ref let equal = ( == ) let hash key = !key end)

let () =
  let table = Table.create 4 and key = ref 1 in
  Table.add table key "data";
  print_endline (Table.find table key);
  Gc.full_major ();
  Table.clean table;
  Printf.printf "%d\n" (Table.length table)
