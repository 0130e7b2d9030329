(* Array.sort agrees with a stable sort on every pattern of input, and never takes quadratic time. *)
let patterns : (int -> int -> int) list =
  [ (fun _ _ -> Random.bits ()); (fun _ _ -> Random.int 3); (fun _ i -> i); (fun _ i -> -i); (fun _ _ -> 0);
    (fun n i -> min i (n - i)); (fun _ i -> i mod 7) ]

let agrees items =
  let expected = Array.copy items in
  Array.stable_sort compare expected;
  Array.sort compare items;
  items = expected

let () =
  let sizes = 5000 :: List.init 60 Fun.id in
  let holds pattern n = agrees (Array.init n (pattern n)) && agrees (Array.init n (fun i -> float (pattern n i))) in
  List.iter (fun pattern -> Printf.printf "%b\n" (List.for_all (holds pattern) sizes)) patterns

(* McIlroy, "A Killer Adversary for Quicksort": values are fixed as late as possible, to make each pivot bad. *)
let () =
  let n = 5000 in
  let values = Array.make n n and fixed = ref 0 and candidate = ref 0 and comparisons = ref 0 in
  let order x y =
    incr comparisons;
    if values.(x) = n && values.(y) = n then (values.(if x = !candidate then x else y) <- !fixed; incr fixed);
    if values.(x) = n then candidate := x else if values.(y) = n then candidate := y;
    compare values.(x) values.(y)
  in
  let items = Array.init n Fun.id in
  Array.sort order items;
  let sorted = List.map (Array.get values) (Array.to_list items) in
  Printf.printf "%b %b\n" (sorted = List.sort compare sorted) (!comparisons < 100 * n)

(* An order that contradicts itself loses no item. *)
let () =
  let items = Array.init 1000 Fun.id in
  Array.sort (fun _ _ -> Random.int 3 - 1) items;
  Array.sort compare items;
  Printf.printf "%b\n" (items = Array.init 1000 Fun.id)
