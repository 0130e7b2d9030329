(* Comparisons at existential types, whose descriptors come from a block, from the index or from an exception. *)
type (_, _) var = Z : ('a * 'e, 'a) var | S : ('e, 'a) var -> ('b * 'e, 'a) var
let rec rest_equal : type e a. (e, a) var -> e -> e -> bool = fun v x y ->
  match v with Z -> snd x = snd y | S v -> fst x = fst y && rest_equal v (snd x) (snd y)
let () =
  Printf.printf "%b %b %b\n" (rest_equal Z (1, ("a", 0.)) (2, ("a", -0.))) (rest_equal Z (1, [ nan ]) (1, [ nan ]))
    (rest_equal (S Z) ("k", (1, [ 2. ])) (String.make 1 'k', (5, [ 2. ])))

type _ shape = Nested : 'a list option shape | Plain : int shape
let first_hash (type a) (s : a shape) (v : a) =
  match s, v with Nested, Some (x :: _) when x = x -> Hashtbl.hash x | Nested, _ -> 0 | Plain, n -> n
let by_let (type a) (s : a shape) (v : a) : int =
  let Nested = s in
  let hash x = Hashtbl.hash (x, v) in
  match v with Some l -> List.fold_left ( + ) 0 (List.map hash l) | None -> 0
[@@warning "-8"]
let () = Printf.printf "%d %d %d\n" (first_hash Nested (Some [ "x" ])) (first_hash Nested (Some [ nan ])) (by_let Nested (Some [ 1.5; 2. ]))

exception Carried : 'a * 'a list -> exn
let () =
  (try raise (Carried (2.5, [ 1.; 2.5 ])) with Carried (x, l) -> Printf.printf "%b\n" (List.mem x l));
  Printf.printf "%b %b\n" (Carried ("a", []) = Carried ("a", [])) (Carried (1, [ 2 ]) = Carried (1, [ 3 ]));
  print_endline (Printexc.to_string (Carried ("text", [])))

type 'a request = ..
type 'a request += Echo of 'a | Both of { left : 'a; mutable right : 'a } 
type _ request += Count : int request | Many : 'b request -> 'b list request
let rec settled : type a. a request -> a -> bool = fun r v ->
  match r with
  | Echo x -> x = v
  | Both b -> b.right <- v; b.left = b.right
  | Count -> v = 3
  | Many r -> List.for_all (settled r) v
  | _ -> false
let () =
  Printf.printf "%b %b %b %b\n" (settled (Echo 0.) (-0.)) (settled (Many (Both { left = "a"; right = "" })) [ "a"; "b" ])
    (settled (Many Count) [ 3 ]) (Many (Echo [ 1. ]) = Many (Echo [ 1. ]))

type cell = Cell : { mutable item : 'a; step : 'a -> 'a } -> cell
let rec settle (Cell c as cell) =
  let next = c.step c.item in
  if next = c.item then Hashtbl.hash next else settle (match cell with Cell r -> Cell { r with item = r.step r.item })
let () = Printf.printf "%d\n" (settle (Cell { item = 100.; step = (fun x -> floor (x /. 2.)) }))

type any = Any : 'a -> any
let rec wrap : 'a. int -> 'a -> any = fun n x -> if n = 0 then Any x else wrap (n - 1) (x, `Depth n)
let distinct (Any x) (Any y) = Any [ x ] <> Any [ y ]
let named = function Any (type t) (x : t) -> let module S = Set.Make (struct type nonrec t = t let compare = compare end) in S.cardinal (S.of_list [ x; x ])
let () =
  Printf.printf "%d %b %b %d\n" (Hashtbl.hash (wrap 3 "x")) (distinct (wrap 2 1.) (wrap 2 1.)) (distinct (wrap 2 1.) (wrap 1 1.)) (named (Any nan));
  let rec ring = Any ring in
  Printf.printf "%d\n" (Hashtbl.hash ring);
  List.iter (fun (Any x) -> Printf.printf "%d " (Hashtbl.hash x))
    (List.sort compare [ Any "s"; Any 2.; Any `B; Any (`A 1); Any 3; Any [| 1. |]; Any 4L; Any (Some 'c'); Any None ]);
  print_newline ()

type (_, _) eq = Refl : ('a, 'a) eq
module Hidden : sig type t val x : t val is_int : (t, int) eq option val is_float : (t, float) eq option end = struct
  type t = float let x = 1.5 let is_int = None let is_float = Some Refl
end
let () =
  (match Hidden.is_int with Some Refl -> print_int (Hidden.x + 1) | None -> ());
  match Hidden.is_float with Some Refl -> Printf.printf "%g\n" (Hidden.x +. 1.) | None -> ()

type _ ty = Int : int ty | Float : float ty | Text : string ty | Pair : 'a ty * 'b ty -> ('a * 'b) ty | Fun : 'a ty -> (int -> 'a) ty
let[@inline] twice (type a) (t : a ty) (x : a) : a =
  match t with Int -> x * 2 | Float -> x *. 2. | Text -> x ^ x | Pair _ -> (fst x, snd x) | Fun _ -> fun n -> x (2 * n)
let () =
  let hide = Sys.opaque_identity in
  Printf.printf "%d %g %s %g %d\n" (twice (hide Int) 4) (twice (hide Float) 1.25) (twice (hide Text) "ab")
    (snd (twice (hide (Pair (Int, Float))) (1, 2.))) (twice (hide (Fun Int)) succ 5);
  let a : int Type.Id.t = Type.Id.make () and b : float Type.Id.t = Type.Id.make () in
  Printf.printf "%b %b\n" (Type.Id.provably_equal a a = Some Type.Equal) (Type.Id.provably_equal a b = None)
