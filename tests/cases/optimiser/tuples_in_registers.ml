(* measured: quotient_sum nor=0 *)
(* measured: ackermann_of nor=0 *)
(* measured: extremes nor=0 *)
(* measured: smaller_first nor=0 *)
let rec euclid a b = if b = 0 then (1, 0) else let x, y = euclid b (a mod b) in (y, x - (a / b * y))
let[@zero_alloc] quotient_sum a b = let x, y = euclid a b in x + y

let rec ackermann (m, n) =
  if m = 0 then n + 1 else if n = 0 then ackermann (m - 1, 1) else ackermann (m - 1, ackermann (m, n - 1))
let[@zero_alloc] ackermann_of m n = ackermann (m, n)

let[@zero_alloc] extremes (a : float array) =
  let low, high = Array.fold_left (fun (low, high) x -> (Float.min low x, Float.max high x)) (infinity, neg_infinity) a in
  high -. low

let[@zero_alloc] smaller_first (a : int) b = let x, y = if a < b then (a, b) else (b, a) in (10 * x) + y

let () =
  Printf.printf "%d %d %g %d\n" (quotient_sum 240 46) (ackermann_of 2 3) (extremes [| 2.; -1.5; 4. |]) (smaller_first 7 3)
