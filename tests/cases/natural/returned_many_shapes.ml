(* Parsers, state machines, folds and temporaries, as people write them. *)
type err = Short of int | Bad_char of char * int | Overflow
let ( let* ) = Result.bind
let ( let+ ) r f = Result.map f r
let ( and* ) a b = match a, b with Ok x, Ok y -> Ok (x, y) | Error e, _ | _, Error e -> Error e
let byte s i = if i >= String.length s then Error (Short i) else Ok (s.[i], i + 1)
let expect c s i = let* (d, j) = byte s i in if c = d then Ok j else Error (Bad_char (d, i))
let rec digits s i acc = match byte s i with
  | Ok (('0' .. '9' as c), j) -> if acc > 1000000 then Error Overflow else digits s j (acc * 10 + Char.code c - 48)
  | _ -> Ok (acc, i)
type quote = { bid : int; ask : int; size : int }
let quote s =
  let* i = expect 'Q' s 0 in let* (bid, i) = digits s i 0 in let* i = expect ',' s i in
  let* (ask, i) = digits s i 0 in let* i = expect ',' s i in let+ (size, _) = digits s i 0 in { bid; ask; size }
let[@zero_alloc] a1 s = match quote s with Ok q -> q.ask - q.bid + q.size | Error (Short i) -> -i | Error (Bad_char (_, i)) -> -100 - i | Error Overflow -> -1
let[@zero_alloc] a2 s t = match let* a = quote s and* b = quote t in Ok (a.bid + b.bid) with Ok n -> n | Error _ -> 0
let rec expr s i = let* (a, i) = term s i in more s a i
and more s a i = if i < String.length s && s.[i] = '+' then let* (b, i) = term s (i + 1) in more s (a + b) i else Ok (a, i)
and term s i = if i < String.length s && s.[i] = '(' then let* (v, i) = expr s (i + 1) in let* i = expect ')' s i in Ok (v, i) else digits s i 0
let[@zero_alloc] a3 s = match expr s 0 with Ok (v, _) -> v | Error _ -> -1
type state = Idle | Header of { len : int } | Body of { left : int; sum : int } | Done of int | Failed of err
type action = Nothing | Emit of int | Reset
let step st c = match st with
  | Idle -> if c = 'S' then (Header { len = 0 }, Nothing) else (Idle, Reset)
  | Header { len } -> if c = ':' then (Body { left = len; sum = 0 }, Nothing) else if c >= '0' && c <= '9' then (Header { len = len * 10 + Char.code c - 48 }, Nothing) else (Failed (Bad_char (c, len)), Reset)
  | Body { left; sum } -> if left <= 1 then (Done (sum + Char.code c), Emit sum) else (Body { left = left - 1; sum = sum + Char.code c }, Nothing)
  | Done n -> (Idle, Emit n)
  | Failed e -> (Failed e, Nothing)
let[@zero_alloc] a4 s =
  let st = ref Idle and out = ref 0 in
  String.iter (fun c -> let (next, act) = step !st c in st := next; match act with Emit n -> out := !out + n | Reset -> decr out | Nothing -> ()) s;
  match !st with Done n -> n + !out | _ -> !out
let[@zero_alloc] a5 s = let rec go st i = if i = String.length s then (match st with Body b -> b.sum | _ -> 0) else go (fst (step st s.[i])) (i + 1) in go (Header { len = String.length s }) 0
type stats = { n : int; mean : float; lo : float; hi : float }
let add s x = { n = s.n + 1; mean = s.mean +. (x -. s.mean) /. float (s.n + 1); lo = Float.min s.lo x; hi = Float.max s.hi x }
let[@zero_alloc] a6 a = let s = Array.fold_left add { n = 0; mean = 0.; lo = infinity; hi = neg_infinity } a in s.mean +. s.hi -. s.lo
module M = Map.Make (Int)
module S = Set.Make (Int)
let[@zero_alloc] a7 m = let (q, (v, n)) = M.fold (fun p q (tq, (v, n)) -> (tq + q, (v + p * q, n + 1))) m (0, (0, 0)) in q + v + n
let[@zero_alloc] a8 (t : (int, int) Hashtbl.t) = match Hashtbl.fold (fun k v best -> match best with Some (_, b) when b >= v -> best | _ -> Some (k, v)) t None with Some (k, _) -> k | None -> 0
let[@zero_alloc] a9 l = let (a, b) = List.fold_right (fun x (a, b) -> if x > 0 then (a + x, b) else (a, b - x)) l (0, 0) in a * b
let[@zero_alloc] b1 l k = match List.find_opt (fun x -> x > k) l with Some x -> x | None -> 0
let[@zero_alloc] b2 (l : (int * int) list) k = List.assoc_opt k l |> Option.map (fun v -> v + k) |> Option.value ~default:0
let[@zero_alloc] b3 s = match String.index_opt s ',' with Some i -> i | None -> -1
let[@zero_alloc] b4 m k = match M.find_first_opt (fun p -> p >= k) m, M.max_binding_opt m with Some (a, _), Some (b, _) -> b - a | _ -> 0
let[@zero_alloc] b5 s k = Option.fold ~none:0 ~some:(fun x -> x * k) (S.min_elt_opt s) + (match S.find_last_opt (fun x -> x < k) s with Some x -> x | None -> 0)
let[@zero_alloc] b6 a k = match Array.find_index (fun x -> x = k + 0) a with Some i -> i | None -> (match Array.find_map (fun x -> if x > k then Some (x, x * 2) else None) a with Some (x, y) -> x + y | None -> 0)
let[@zero_alloc] b7 st = match Stack.top_opt st with Some x -> x | None -> (match Stack.pop_opt st with Some x -> x | None -> 0)
let[@zero_alloc] b8 s = match float_of_string_opt s, int_of_string_opt s with Some f, _ -> f | _, Some i -> float i | _ -> 0.
let rec scan ?(from = 0) ?limit ~target a = if from >= Array.length a then -1 else match limit with Some l when from >= l -> -2 | _ -> if a.(from) = target + 0 then from else scan ~from:(from + 1) ?limit ~target a
let[@zero_alloc] b9 a n = scan ~limit:n ~target:3 a + scan ~from:n ~target:n a
let busy = ref false
let with_lock f = busy := true; Fun.protect ~finally:(fun () -> busy := false) f
let[@zero_alloc] c1 a k = with_lock (fun () -> Array.fold_left (fun s x -> s + x * k) 0 a)
let[@zero_alloc] c2 a = let depth = ref 0 in incr depth; let (x, y) = Fun.protect ~finally:(fun () -> decr depth) (fun () -> (a.(0), a.(1))) in x + y + !depth
let[@zero_alloc] c3 t a b = match Hashtbl.find_opt t ((a : int), (b : int)) with Some v -> v | None -> 0
let[@zero_alloc] c4 (x : int) a b = List.mem x [ a; b; a + b ]
let[@zero_alloc] c5 a b c = List.fold_left max min_int [ a; b; c ] + Array.fold_left min max_int [| a; b; c |]
type cursor = { text : string; mutable pos : int }
let peek c = if c.pos < String.length c.text then Some c.text.[c.pos] else None
let rec skip c = match peek c with Some ' ' -> c.pos <- c.pos + 1; skip c | _ -> c
let rec nest c = match peek (skip c) with Some '(' -> c.pos <- c.pos + 1; let d = nest c in c.pos <- c.pos + 1; max (d + 1) (nest c) | _ -> 0
let[@zero_alloc] c6 text = nest { text; pos = 0 }
type tree = Leaf | Node of tree * int * tree
let rec bounds = function Leaf -> None | Node (l, x, r) -> let lo = match bounds l with Some (lo, _) -> lo | None -> x and hi = match bounds r with Some (_, hi) -> hi | None -> x in Some (lo, hi)
let[@zero_alloc] c7 t = match bounds t with Some (a, b) -> b - a | None -> 0
let rec iter f = function Leaf -> () | Node (l, x, r) -> iter f l; f x; iter f r
type vec = { x : float; y : float; z : float }
let ( +| ) a b = { x = a.x +. b.x; y = a.y +. b.y; z = a.z +. b.z }
let scale k a = { x = k *. a.x; y = k *. a.y; z = k *. a.z }
let[@zero_alloc] d1 ps = let c = scale (1. /. float (Array.length ps)) (Array.fold_left ( +| ) { x = 0.; y = 0.; z = 0. } ps) in c.x +. c.y +. c.z
let[@zero_alloc] d2 (a : int) (b : int) (c : int) d = compare (a, b) (c, d + 0) + (if Some a = Some b then 1 else 0)
let[@zero_alloc] d3 a b = fst (max (a + 1, b + 0) (b, a))
let ( >> ) f g x = g (f x)
let[@zero_alloc] d4 a k = Array.fold_left (fun s x -> s + ((( + ) k >> ( * ) 2 >> abs) x)) 0 a
let rec cps n k = if n = 0 then k 0 else cps (n - 1) k
let[@zero_alloc] d5 n m = cps n (fun x -> x + m)
type ('a, 'b) step = Continue of 'a | Stop of 'b
let rec fold_until f acc = function [] -> Continue acc | x :: r -> (match f acc x with Continue acc -> fold_until f acc r | Stop _ as s -> s)
let[@zero_alloc] d6 l cap = match fold_until (fun (n, s) x -> if s + x > cap then Stop n else Continue (n + 1, s + x)) (0, 0) l with Continue (n, _) | Stop n -> n
let[@zero_alloc] d7 a k = Either.fold ~left:(fun x -> x) ~right:(fun (p, q) -> p * q) (if a > k then Either.Left a else Either.Right (a, k))
let[@zero_alloc] d8 l = match List.fold_left (fun acc x -> let* (s, n) = acc in if x < 0 then Error (Short x) else Ok (s + x, n + 1)) (Ok (0, 0)) l with Ok (s, n) -> s + n | Error _ -> 0
let[@zero_alloc] d9 l k = List.iter2 (fun a b -> if a > b + k then busy := true) l [ k; k + 1 ]
let pick side a b = if side then fun x -> x + a else fun x -> x * b + a
let[@zero_alloc] e1 side a b l = List.fold_left (fun s x -> s + pick side a b x) 0 l
let[@zero_alloc] e2 side a b l = let f = pick side a b in let t = ref 0 in List.iter (fun x -> t := !t + f x) l; !t
let[@zero_alloc] e4 a b = List.exists (fun (p, q) -> p > q + 0) [ (a, b); (b, a + 1) ]
let[@zero_alloc] e5 l n = match List.nth_opt l n with Some x -> x | None -> 0
let[@zero_alloc] e6 t k = match Hashtbl.find_opt t (k + 0) with Some r -> incr r | None -> ()
let[@zero_alloc] e8 x = let (f, i) = modf x in let (m, e) = frexp x in f +. i +. m +. float e
let[@zero_alloc] e9 m k = try M.find k m with Not_found -> fst (M.min_binding m)
let () = Printf.printf "%d %d %d %d %d %d %d\n" (a1 "Q12,15,100") (a2 "Q1,2,3" "Q4,5,6") (a3 "1+(2+3)+4") (a4 "S3:abcxS1:") (a5 "1:abc") (c6 "(() (()))") (c7 (Node (Leaf, 3, Node (Leaf, 5, Leaf))))
