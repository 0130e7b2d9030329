(* Heapsort, in place. *)
let swap (items : int array) i j = let kept = items.(i) in items.(i) <- items.(j); items.(j) <- kept

let rec sift (items : int array) parent length =
  let left = (2 * parent) + 1 in
  let child = if left + 1 < length && items.(left + 1) > items.(left) then left + 1 else left in
  if child < length && items.(child) > items.(parent) then begin swap items parent child; sift items child length end

let () =
  let length = 1000 in
  let items = Array.init length (fun i -> i * i * 7 mod 10_007) in
  for parent = length / 2 downto 0 do sift items parent length done;
  for last = length - 1 downto 1 do swap items 0 last; sift items 0 last done;
  print_int (Array.fold_left (fun hash item -> ((hash * 31) + item) mod 1_000_003) 0 items); print_newline ()
