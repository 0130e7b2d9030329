(* Insertion sort: a short inner loop with two exits. *)
let sort (items : int array) =
  for i = 1 to Array.length items - 1 do
    let item = items.(i) and j = ref i in
    while !j > 0 && items.(!j - 1) > item do items.(!j) <- items.(!j - 1); decr j done;
    items.(!j) <- item
  done

let () =
  let items = Array.init 250 (fun i -> i * 7919 mod 1009) in
  sort items;
  print_int (Array.fold_left (fun hash item -> ((hash * 31) + item) mod 1_000_003) 0 items); print_newline ()
