(* Hashes of every layout, and the order of a table as it grows, even in the middle of a traversal. *)
type point = { x : float; y : float }
type 'a nested = Flat of 'a | Deeper of ('a * 'a) nested
type shape = Dot | Line | Box of { width : float; height : float } | Group of shape list

type wide =
  | A of int | B of int | C of int | D of int | E of int | F of int | G of int | H of int | I of int
  | J of int | K of int | L of int | M of int | N of int | O of int | P of int | Q of int * string | Z

let show value = Printf.printf "%d " (Hashtbl.hash value)
let print_keys table = Hashtbl.iter (fun key _ -> Printf.printf "%d " key) table; print_newline ()

let () =
  show (-1); show max_int; show (-0.); show nan; show (-1l); show (-2L); show "abcde"; show "";
  show (1, -2); show (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, "unseen"); show (1, "seen");
  show { x = 1.; y = 2. }; show (Array.init 30 float); show ([||] : float array); show (1, Array.make 20 1., 2);
  show (Deeper (Deeper (Flat ((1, 2), (3, 4))))); show (Group [ Dot; Line; Box { width = 1.; height = 2. } ]);
  show (Q (1, "q")); show (P 2); show Z; show (List.init 200 (fun _ -> [ [] ])); show (Array.make 200 (Some "x"));
  Printf.printf "%d %d\n" (Hashtbl.seeded_hash 5 "seed") (Hashtbl.hash_param 2 3 [ 1; 2; 3 ]);
  Printf.printf "%d %d %d\n" (compare (Q (1, "a")) (Q (1, "b"))) (compare (P 9) (A 9)) (compare Z (A 0))

let () =
  let table = Hashtbl.create 0 in
  for i = 1 to 30 do Hashtbl.add table (i mod 25) i done;
  print_keys table;
  Hashtbl.iter (fun key value -> if key < 100 then Hashtbl.add table (key + 100) value) table;
  print_keys table;
  Hashtbl.filter_map_inplace (fun key value -> if key mod 3 = 0 then None else Some value) table;
  Hashtbl.remove table 1;
  for i = 200 to 240 do Hashtbl.replace table i i done;
  print_keys (Hashtbl.copy table);
  Printf.printf "%d %d\n" (Hashtbl.length table) (Hashtbl.stats table).num_buckets;
  Hashtbl.reset table;
  Printf.printf "%d\n" (Hashtbl.stats table).num_buckets
