(* A hash table with open addressing, in a record of arrays. *)
type table = { keys : int array; counts : int array; mutable used : int }

let rec slot table key i =
  if table.keys.(i) = key || table.keys.(i) < 0 then i else slot table key ((i + 1) land (Array.length table.keys - 1))

let count table key =
  let i = slot table key ((key * 40503) lsr 4 land (Array.length table.keys - 1)) in
  if table.keys.(i) < 0 then begin table.keys.(i) <- key; table.used <- table.used + 1 end;
  table.counts.(i) <- table.counts.(i) + 1

let () =
  let table = { keys = Array.make 2048 (-1); counts = Array.make 2048 0; used = 0 } in
  for n = 1 to 6000 do count table (n * n mod 2999) done;
  print_int table.used; print_char ' '; print_int (Array.fold_left max 0 table.counts); print_newline ()
