(* Decoders, combinators, interpreters, optional arguments and temporaries, as people write them. *)
type side = Buy | Sell
type order = { id : int; side : side; mutable qty : int; price : float }
type msg = Add of { id : int; side : side; px : float; qty : int } | Cancel of int | Replace of int * int * float | Heartbeat | Snapshot of { seq : int64; levels : int }
let ( let* ) = Option.bind
let ( let+ ) o f = Option.map f o
let ( >>= ) = Result.bind
let u8 b i = if i < Bytes.length b then Some (Bytes.get_uint8 b i) else None
let u16 b i = if i + 2 <= Bytes.length b then Some (Bytes.get_uint16_be b i) else None
let i64 b i = if i + 8 <= Bytes.length b then Some (Bytes.get_int64_le b i) else None
let side b i = let* s = u8 b i in match s with 0 -> Some Buy | 1 -> Some Sell | _ -> None
let decode b = let* k = u8 b 0 in match k with
  | 0 -> Some Heartbeat
  | 1 -> let* id = u16 b 1 in let* side = side b 3 in let* p = u16 b 4 in let+ qty = u16 b 6 in Add { id; side; px = float p /. 100.; qty }
  | 2 -> let+ id = u16 b 1 in Cancel id
  | 3 -> let* id = u16 b 1 in let* q = u16 b 3 in let+ p = u16 b 5 in Replace (id, q, float p)
  | _ -> let* seq = i64 b 1 in let+ levels = u8 b 9 in Snapshot { seq; levels }
let[@zero_alloc] a1 b = match decode b with None -> 0 | Some (Add r) -> r.id + r.qty | Some (Cancel i | Replace (i, _, _)) -> i | Some Heartbeat -> 1 | Some (Snapshot s) -> Int64.to_int s.seq
let[@zero_alloc] a2 b = match Option.to_result ~none:"bad" (decode b) >>= (function Add r when r.qty > 0 -> Ok (r.px, r.qty) | _ -> Error "no") |> Result.map_error String.length with Ok (p, q) -> truncate p * q | Error n -> n
let[@zero_alloc] a3 b = decode b = Some Heartbeat || decode b <> None
let[@zero_alloc] a4 b = Option.is_some (decode b) && Option.equal Int.equal (u8 b 0) (u8 b 1)
(* parser combinators *)
type 'a parser = string -> int -> ('a * int) option
let return x : _ parser = fun _ i -> Some (x, i)
let bind (p : _ parser) f : _ parser = fun s i -> match p s i with None -> None | Some (x, j) -> f x s j
let sat t : _ parser = fun s i -> if i < String.length s && t s.[i] then Some (s.[i], i + 1) else None
let ( <|> ) p q : _ parser = fun s i -> match p s i with None -> q s i | r -> r
let digit = bind (sat (fun c -> c >= '0' && c <= '9')) (fun c -> return (Char.code c - 48))
let two = bind digit (fun a -> bind digit (fun b -> return (10 * a + b))) <|> digit
let[@zero_alloc] a5 s = match two s 0 with Some (n, _) -> n | None -> -1
let rec many_fold p f acc s i = match p s i with None -> Some (acc, i) | Some (x, j) -> many_fold p f (f acc x) s j
let[@zero_alloc] a6 s = match many_fold digit (fun a d -> 10 * a + d) 0 s 0 with Some (n, _) -> n | None -> 0
(* state monad *)
module St = struct
  let return x s = (x, s)
  let ( let* ) m f s = let (x, s) = m s in f x s
  let next s = (s land 255, s * 1103515245 + 12345)
end
let roll = St.(let* a = next in let* b = next in return (a + b))
let[@zero_alloc] a7 seed = fst (roll seed)
(* lexer with lookahead *)
type tok = Num of float | Op of char | Id of int * int | Eof
let rec lex s i = if i >= String.length s then (Eof, i) else match s.[i] with
  | ' ' -> lex s (i + 1) | '0' .. '9' as c -> (Num (float (Char.code c - 48)), i + 1)
  | 'a' .. 'z' -> let rec stop j = if j < String.length s && s.[j] >= 'a' then stop (j + 1) else j in let j = stop i in (Id (i, j - i), j)
  | c -> (Op c, i + 1)
let rec sum s (t, i) = let v, (t, i) = prod s (t, i) in match t with Op '+' -> let w, r = sum s (lex s i) in (v +. w, r) | _ -> (v, (t, i))
and prod s ti = let v, ((t, i) as rest) = atom s ti in match t with Op '*' -> let w, r = prod s (lex s i) in (v *. w, r) | _ -> (v, rest)
and atom s = function (Num x, i) -> (x, lex s i) | (Id (_, n), i) -> (float n, lex s i) | (Op '(', i) -> let v, (_, j) = sum s (lex s i) in (v, lex s j) | _ -> failwith "syntax"
let[@zero_alloc] a9 s = fst (sum s (lex s 0))
(* interpreter values *)
type v = I of int | F of float | B of bool
type e = K of int | X | Plus of e * e | If of e * e * e | Lt of e * e | C of v
let rec eval x = function K n -> I n | X -> F x | C v -> v
  | Plus (a, b) -> (match eval x a, eval x b with I a, I b -> I (a + b) | F a, F b -> F (a +. b) | I a, F b | F b, I a -> F (float a +. b) | _ -> invalid_arg "plus")
  | Lt (a, b) -> (match eval x a, eval x b with I a, I b -> B (a < b) | _ -> B false)
  | If (c, a, b) -> (match eval x c with B true -> eval x a | _ -> eval x b)
let[@zero_alloc] b1 e x = match eval x e with I n -> float n | F f -> f | B _ -> 0.
(* options of config *)
type config = { depth : int; tol : float; name : string; retry : int option }
let default = { depth = 3; tol = 0.1; name = "x"; retry = None }
let rec search cfg x = if cfg.depth = 0 then x else match cfg.retry with Some r when r > 0 -> search { cfg with retry = Some (r - 1) } (x +. cfg.tol) | _ -> 1. +. search { cfg with depth = cfg.depth - 1 } x
let[@zero_alloc] b2 d r = search { default with depth = d; retry = Some r } 0.
let clamp ?(lo = 0) ?(hi = max_int) ?on_clip x = let y = max lo (min hi x) in (match on_clip with Some f when y <> x -> f x | _ -> ()); y
let clips = ref 0
let[@zero_alloc] b3 a hi = Array.fold_left (fun s x -> s + clamp ~hi ~on_clip:(fun d -> clips := !clips + d + hi) x) 0 a
let rec retry ?(on_fail = fun _ -> ()) ?(times = 3) f = match f times with Ok v -> Ok v | Error e when times = 0 -> Error e | Error e -> on_fail e; retry ~on_fail ~times:(times - 1) f
let[@zero_alloc] b4 k = Result.value ~default:0 (retry ~on_fail:(fun e -> clips := e + k) (fun t -> if t < k then Ok (t * k) else Error t))
(* pairs, swap, rotate *)
let rec fib n = if n = 0 then (0, 1) else let (a, b) = fib (n / 2) in let c = a * (2 * b - a) and d = a * a + b * b in if n land 1 = 0 then (c, d) else (d, c + d)
let rec egcd a b = if b = 0 then (a, 1, 0) else let (g, x, y) = egcd b (a mod b) in (g, y, x - a / b * y)
let[@zero_alloc] b5 n = let (g, _, _) = egcd (fst (fib n)) 12 in g
let[@zero_alloc] b6 n = let z = ref Complex.zero and c = { Complex.re = 0.1; im = float n } in for _ = 1 to n do z := Complex.add (Complex.mul !z !z) c done; Complex.norm2 !z
let rec pow m n = let mul (a, b, c, d) (e, f, g, h) = (a*e + b*g, a*f + b*h, c*e + d*g, c*f + d*h) in if n = 0 then (1, 0, 0, 1) else let h = pow (mul m m) (n / 2) in if n land 1 = 1 then mul m h else h
let[@zero_alloc] b7 n = let (_, b, _, _) = pow (1, 1, 1, 0) n in b
(* temporaries *)
module PM = Map.Make (struct type t = int * side let compare = compare end)
module KT = Hashtbl.Make (struct type t = { a : int; b : string } let equal x y = x.a = y.a && x.b = y.b let hash x = Hashtbl.hash x end)
let[@zero_alloc] b8 m p s = PM.mem (p, s) m || PM.find_opt (p + 1, s) m <> None
let[@zero_alloc] b9 (t : (string * int, int) Hashtbl.t) s n = Hashtbl.remove t (s, n); Hashtbl.mem t (s, n + 1)
let[@zero_alloc] c1 (l : ((int * int) * int) list) a b = try List.assoc (a, b) l with Not_found -> 0
let[@zero_alloc] c2 a b c = let t = [| a; b; c |] in Array.sort Int.compare t; t.(1)
let[@zero_alloc] c3 x y = let n = ref 0 in List.iter (fun (dx, dy) -> if dx * dy > 0 then incr n) [ (x + 1, y); (x - 1, y); (x, y + 1); (x, y - 1) ]; !n
let[@zero_alloc] c4 e a = match eval 1. (Plus (K a, Plus (e, X))) with F f -> f | _ -> 0.
let rec depth path = function K _ | X | C _ -> List.length path | Plus (a, b) | Lt (a, b) -> max (depth (0 :: path) a) (depth (1 :: path) b) | If (a, _, _) -> depth path a
let[@zero_alloc] c5 e = depth [] e
let[@zero_alloc] c6 n = let t = Array.make 4 0 in for i = 0 to n do t.(i land 3) <- i done; t.(0)
let[@zero_alloc] c7 (a : order) = Hashtbl.hash (a.id, a.side, [ a.qty ])
let[@zero_alloc] c8 oc a b = List.iter (output_string oc) [ a; ","; b ]
type acc = { mutable n : int; mutable total : float }
let rec visit acc = function Plus (a, b) | Lt (a, b) -> visit acc a; visit acc b | _ -> acc.n <- acc.n + 1
let fresh_acc () = { n = 0; total = 0. }
let[@zero_alloc] c9 e = let acc = fresh_acc () in visit acc e; acc.n
let[@zero_alloc] d2 s = let (w, _) = String.fold_left (fun (w, inside) c -> if c = ' ' then (w, false) else ((if inside then w else w + 1), true)) (0, false) s in w
module IS = Set.Make (Int)
let[@zero_alloc] d3 s = match IS.fold (fun x -> function None -> Some (x, x, 0) | Some (lo, prev, gap) -> Some (lo, x, max gap (x - prev))) s None with None -> 0 | Some (_, _, g) -> g
let[@zero_alloc] d4 q = let (a, b) = Queue.fold (fun (a, b) x -> (a + x, max b x)) (0, 0) q in a + b
let[@zero_alloc] d5 st = fst (Stack.fold (fun (a, b) x -> (a + x * b, b + 1)) (0, 0) st)
let[@zero_alloc] d6 (t : (int, int) Hashtbl.t) = let (a, b) = Hashtbl.fold (fun k v (a, b) -> (a + k, b + v)) t (0, 0) in a * b
let[@zero_alloc] d7 a b = fst (List.fold_left2 (fun (s, n) x y -> (s + x * y, n + 1)) (0, 0) a b)
let[@zero_alloc] d8 a = snd (Array.fold_right (fun x (m, s) -> (max m x, s + m)) a (0, 0))
let[@zero_alloc] d9 d = match Dynarray.pop_last_opt d, Dynarray.find_last d with Some a, Some b -> a + b | _ -> 0
let[@zero_alloc] e1 s = (match String.rindex_opt s '.', String.index_from_opt s 0 'x', bool_of_string_opt s, Int64.of_string_opt s with Some a, Some b, _, _ -> a + b | _, _, Some _, _ -> 1 | _, _, _, Some n -> Int64.to_int n | _ -> 0)
let[@zero_alloc] e2 m = match PM.choose_opt m, PM.min_binding_opt m with Some ((p, _), v), Some (_, w) -> p + v + w | _ -> 0
let[@zero_alloc] e3 q = match Queue.peek_opt q with Some o when o.qty > 0 -> o.qty <- 0; true | _ -> false
let[@zero_alloc] e4 s i = let d = String.get_utf_8_uchar s i in Uchar.to_int (Uchar.utf_decode_uchar d)
let[@zero_alloc] e5 ic b = match In_channel.input_char ic with Some c -> Char.code c | None -> (match In_channel.really_input ic b 0 1 with Some () -> 1 | None -> 0)
let timed name f = let t = Sys.time () in Fun.protect f ~finally:(fun () -> if Sys.time () -. t > 1. then prerr_string name)
let with_saved r v f = let old = !r in r := v; match f () with x -> r := old; x | exception e -> r := old; raise e
let[@zero_alloc] e6 e x = timed "eval" (fun () -> with_saved clips 1 (fun () -> timed "in" (fun () -> match eval x e with I n -> Some n | _ -> None))) |> Option.value ~default:0
let catch f = match f () with x -> Ok x | exception e -> Error e
let[@zero_alloc] e7 m k = match catch (fun () -> PM.find (k, Buy) m) with Ok v -> v | Error _ -> 0
let[@zero_alloc] e8 a k = Array.iteri (fun i -> Option.iter (fun o -> o.qty <- i + k)) a
let[@zero_alloc] e9 l k = List.iter (Printf.printf "%d %d\n" k) l
let[@zero_alloc] f1 l k = List.for_all (Fun.negate (Fun.compose (( = ) (k + 0)) abs)) l
let make_counter step = let n = ref 0 in fun () -> n := !n + step; !n
let[@zero_alloc] f2 k = let next = make_counter k in let a = next () in a + next ()
type iter = { has_next : unit -> bool; next : unit -> int }
let over a = let i = ref 0 in { has_next = (fun () -> !i < Array.length a); next = (fun () -> incr i; a.(!i - 1)) }
let rec drain it t = if it.has_next () then drain it (t + it.next ()) else t
let[@zero_alloc] f3 a = drain (over a) 0
type visitor = { leaf : int -> unit; enter : unit -> unit }
let rec accept v = function K n -> v.leaf n | Plus (a, b) -> v.enter (); accept v a; accept v b | _ -> ()
let[@zero_alloc] f4 e = let s = ref 0 and d = ref 0 in accept { leaf = (fun n -> s := !s + n); enter = (fun () -> incr d) } e; !s + !d
let iter_range a b k = for i = a to b do k i done
let imap f it k = it (fun x -> k (f x))
let ifilter p it k = it (fun x -> if p x then k x)
let[@zero_alloc] f5 n = let t = ref 0 in (iter_range 0 n |> imap (fun x -> x * n) |> ifilter (fun x -> x > 3)) (fun x -> t := !t + x); !t
let rec find a k i = if i < 0 then None else if a.(i) = k + 0 then Some i else (match find a k (i - 1) with Some j when j > 3 -> Some (j - 1) | r -> r)
let[@zero_alloc] q1 a k = find a k 9 = Some 0
let rec chk n = if n = 0 then Ok () else if n < 0 then Error ("neg", n) else match chk (n - 2) with Ok () -> Ok () | Error (m, k) -> Error (m, k + 1)
let[@zero_alloc] q2 n = chk n = Ok ()
let[@zero_alloc] q3 a k j = find a k 9 = find a j 8 || find a k 3 > Some 2

let () =
  let add = Bytes.of_string "\001\000\007\001\001\000\000\003" and e = Plus (K 2, If (Lt (K 1, K 2), X, C (F 3.))) in
  let a = [| 4; 1; 4; 1; 5; 9; 2; 6; 5; 3 |] in
  List.iter (Printf.printf "%d ")
    [ a1 add; a2 add; a5 "42"; a6 "123x"; a7 77; truncate (a9 "(1 + ab) * 3"); truncate (b1 e 2.); truncate (b2 3 20);
      b3 a 4; b4 2; b5 12; b7 10; c2 3 1 2; c3 1 1; truncate (c4 e 1); c5 e; c6 9; c9 e; d2 "a bc d"; d8 a; e6 (K 5) 0.;
      f2 3; f3 a; f4 e; f5 4 ];
  List.iter (Printf.printf "%b ") [ a3 add; a3 Bytes.empty; a4 add; q1 a 4; q1 a 7; q2 4; q2 3; q3 a 1 1; q3 a 7 4 ]
