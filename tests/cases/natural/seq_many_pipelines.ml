(* Pipelines of every combinator, with helpers and with producers and consumers of the user's own. *)
type order = { id : int; price : int; qty : int; live : bool }
let[@zero_alloc] a1 n = Seq.ints 0 |> Seq.take n |> Seq.fold_left (+) 0
let[@zero_alloc] a2 n k = Seq.ints 0 |> Seq.map (fun x -> x * k) |> Seq.take_while (fun x -> x < n) |> Seq.length
let[@zero_alloc] a3 (a : float array) (b : float array) =
  Seq.zip (Array.to_seq a) (Array.to_seq b) |> Seq.fold_left (fun s (x, y) -> s +. x *. y) 0.
let[@zero_alloc] a4 n = Seq.init n (fun i -> i) |> Seq.flat_map (fun i -> Seq.init i (fun j -> i * j)) |> Seq.fold_left (+) 0
let[@zero_alloc] a5 n = Seq.unfold (fun k -> if k = 1 then None else Some (k, if k land 1 = 0 then k / 2 else 3 * k + 1)) n |> Seq.length
let[@zero_alloc] a6 n = Seq.unfold (fun (a, b) -> Some (a, (b, a + b))) (0, 1) |> Seq.take n |> Seq.fold_left max 0
let[@zero_alloc] a7 l floor = List.to_seq l |> Seq.filter (fun o -> o.price > floor) |> Seq.exists (fun o -> o.live)
let[@zero_alloc] a8 s = let n = ref 0 in String.to_seq s |> Seq.filter (fun c -> c <> ' ') |> Seq.iter (fun _ -> incr n); !n
let[@zero_alloc] a9 a b = Seq.append (Array.to_seq a) (List.to_seq b) |> Seq.fold_left (fun s o -> s + o.qty) 0
let rec range a b () = if a >= b then Seq.Nil else Seq.Cons (a, range (a + 1) b)
let[@zero_alloc] b1 a b = range a b |> Seq.map succ |> Seq.filter (fun x -> x mod 3 = 0) |> Seq.fold_left (+) 0
let evens s = Seq.filter (fun x -> x land 1 = 0) s
let sum s = Seq.fold_left (+) 0 s
let[@zero_alloc] b2 n = sum (evens (range 0 n))
let[@zero_alloc] b3 a k = match Array.to_seqi a |> Seq.find (fun (_, o) -> o.id = k) with Some (i, _) -> i | None -> -1
let[@zero_alloc] b4 a n = Array.to_seq a |> Seq.drop n |> Seq.take 2 |> Seq.mapi (fun i o -> i * o.qty) |> sum
let[@zero_alloc] b5 n = Seq.iterate (fun x -> 2 * x) 1 |> Seq.drop_while (fun x -> x < n) |> Seq.take 3 |> sum
let[@zero_alloc] b6 a = Array.to_seq a |> Seq.scan (fun s o -> s + o.qty) 0 |> Seq.fold_left max 0
let[@zero_alloc] b7 t = Hashtbl.to_seq_values t |> Seq.fold_left (+) 0
let[@zero_alloc] b8 a = Array.to_seq a |> Seq.for_all (fun o -> o.qty > 0)
let[@zero_alloc] b9 rows = Array.to_seq rows |> Seq.flat_map Array.to_seq |> Seq.filter (fun x -> x > 0) |> sum
let[@zero_alloc] c1 a = let (lo, hi) = Array.to_seq a |> Seq.map (fun o -> o.price) |> Seq.fold_left (fun (lo, hi) p -> (min lo p, max hi p)) (max_int, 0) in hi - lo
let[@zero_alloc] c2 a out = Array.to_seq a |> Seq.filter_map (fun o -> if o.live then Some o.qty else None) |> Seq.iteri (fun i q -> out.(i) <- q)
let[@zero_alloc] c3 a b = Seq.map2 (fun x y -> x * y) (range 0 a) (Seq.repeat b) |> sum
let[@zero_alloc] c4 a k = match (Array.to_seq a |> Seq.filter (fun o -> o.qty > k)) () with Seq.Nil -> 0 | Seq.Cons (o, _) -> o.id
let[@zero_alloc] c5 n = let seen = ref 0 in let s = range 0 n |> Seq.map (fun x -> incr seen; x) |> sum in s + !seen
let[@zero_alloc] c6 n = let s = range 0 n |> Seq.map (fun x -> x * n) in sum s + Seq.length s
let[@zero_alloc] c7 a = Array.to_seq a |> Seq.find_map (fun o -> if o.live then Some o.price else None) |> Option.value ~default:0
let[@zero_alloc] c8 n = range 1 n |> Seq.concat_map (fun i -> range i n |> Seq.filter (fun j -> (i + j) mod 2 = 0) |> Seq.map (fun j -> (i, j))) |> Seq.fold_left (fun s (i, j) -> s + i * j) 0
let[@zero_alloc] c9 n = Seq.cons n (Seq.return (n + 1)) |> sum
let[@zero_alloc] d1 n k = Seq.ints 1 |> Seq.map (fun x -> x + k) |> Seq.filter (fun x -> x mod 2 = 0) |> Seq.map (fun x -> x * k) |> Seq.filter (fun x -> x mod 3 <> 1) |> Seq.map (fun x -> x - 1) |> Seq.take n |> Seq.zip (Seq.ints 0) |> Seq.map (fun (i, x) -> i * x) |> sum
let[@zero_alloc] d2 q = Queue.to_seq q |> sum
let[@zero_alloc] d3 a = Seq.equal (=) (Array.to_seq a) (range 0 3)
let[@zero_alloc] d4 a = Seq.fold_left2 (fun s x y -> s + x * y) 0 (Array.to_seq a) (Seq.ints 1)
let[@zero_alloc] d5 o = Option.to_seq o |> sum
let[@zero_alloc] d6 n = Seq.cycle (range 0 3) |> Seq.take n |> sum
let[@zero_alloc] d7 n = let rec go s t = match s () with Seq.Nil -> t | Seq.Cons (x, r) -> if x > 20 then t else go r (t + x) in go (Seq.map (fun x -> x * n) (Seq.ints 1)) 0
let[@zero_alloc] d8 n = Seq.is_empty (Seq.filter (fun x -> x > 5) (range 0 n))
let[@zero_alloc] d9 n = Seq.fold_lefti (fun s i x -> s + i * x) 0 (range 3 n)
let () =
  let os = Array.init 6 (fun i -> { id = i; price = 100 + i; qty = i + 1; live = i <> 0 }) in
  let l = Array.to_list os in
  let t = Hashtbl.create 4 in Hashtbl.add t 1 2; Hashtbl.add t 3 4;
  let q = Queue.create () in Queue.add 4 q; Queue.add 9 q;
  let out = Array.make 6 0 in c2 os out;
  List.iter (Printf.printf "%d ") [ a1 10; a2 50 7; truncate (a3 [|1.;2.|] [|3.;4.;5.|]); a4 6; a5 27; a6 12; Bool.to_int (a7 l 102); a8 "a b c"; a9 os l;
   b1 2 20; b2 11; b3 os 4; b4 os 2; b5 20; b6 os; b7 t; Bool.to_int (b8 os); b9 [|[|1;-2|];[||];[|5|]|]; c1 os; out.(2); c3 4 5; c4 os 3; c5 5; c6 5; c7 os; c8 7; c9 3; d1 5 2; d2 q;
   Bool.to_int (d3 [|0;1;2|]); d4 [|4;5|]; d5 (Some 3); d6 8; d7 3; Bool.to_int (d8 4); d9 7]
