(* To clear a table under `filter_map_inplace` leaves its length below zero, and only a positive length is cleared. *)
let () =
  let table = Hashtbl.create 1 in
  let show () = Printf.printf "%d " (Hashtbl.length table) in
  Hashtbl.add table 1 "one";
  Hashtbl.filter_map_inplace (fun _ _ -> Hashtbl.clear table; None) table;
  show ();
  Hashtbl.clear table;
  show ();
  Hashtbl.reset table;
  show ();
  List.iter (fun key -> Hashtbl.add table key "") [ 1; 2; 3 ];
  Hashtbl.clear table;
  show ()
