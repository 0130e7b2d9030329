(* The pairs of Generic.iterate go round a loop as their fields, though `()` joins them. *)
let[@zero_alloc] total (items : int array) =
  let mutable sum = 0 in
  let mutable step = Generic.iterate items in
  while step <> dyn () do
    let item, state = step :?> (int * int) in
    sum <- sum + item;
    step <- Generic.iterate items state
  done;
  sum

let () = Printf.printf "%d %d\n" (total [||]) (total [| 1; 2; 3 |])
(* measured: total nor=0 *)
