(* The permutations of seven items that leave none in place, by backtracking over an array. *)
let swap (items : int array) i j = let kept = items.(i) in items.(i) <- items.(j); items.(j) <- kept

let rec derangements items first =
  if first = Array.length items then 1
  else begin
    let count = ref 0 in
    for i = first to Array.length items - 1 do
      swap items first i;
      if items.(first) <> first then count := !count + derangements items (first + 1);
      swap items first i
    done;
    !count
  end

let () = print_int (derangements (Array.init 7 (fun i -> i)) 0); print_newline ()
