(* Heterogeneous lists and maps, typed terms, type-aligned queues and free monads. *)
type (_, _) eq = Refl : ('a, 'a) eq
type _ ty = Int : int ty | Bool : bool ty | Float : float ty | Fun : 'a ty * 'b ty -> ('a -> 'b) ty | Pair : 'a ty * 'b ty -> ('a * 'b) ty
let rec same : type a b. a ty -> b ty -> (a, b) eq option = fun a b ->
  match a, b with
  | Int, Int -> Some Refl
  | Bool, Bool -> Some Refl
  | Float, Float -> Some Refl
  | Fun (a, b), Fun (c, d) -> (match same a c, same b d with Some Refl, Some Refl -> Some Refl | _ -> None)
  | Pair (a, b), Pair (c, d) -> (match same a c with None -> None | Some Refl -> (match same b d with Some Refl -> Some Refl | None -> None))
  | _ -> None

type (_, _) var = Z : ('a * 'e, 'a) var | S : ('e, 'a) var -> ('b * 'e, 'a) var
type (_, _) term =
  | Const : 'a -> ('e, 'a) term
  | Var : ('e, 'a) var -> ('e, 'a) term
  | Lam : ('a * 'e, 'b) term -> ('e, 'a -> 'b) term
  | App : ('e, 'a -> 'b) term * ('e, 'a) term -> ('e, 'b) term
  | Less : ('e, 'a) term * ('e, 'a) term -> ('e, bool) term
  | Both : ('e, 'a) term * ('e, 'b) term -> ('e, 'a * 'b) term
let rec get : type e a. (e, a) var -> e -> a = fun v e -> match v, e with Z, (x, _) -> x | S v, (_, e) -> get v e
let rec eval : type e a. e -> (e, a) term -> a = fun e -> function
  | Const c -> c
  | Var v -> get v e
  | Lam b -> fun x -> eval (x, e) b
  | App (f, x) -> eval e f (eval e x)
  | Less (a, b) -> eval e a < eval e b
  | Both (a, b) -> (eval e a, eval e b)

type some_ty = Ty : _ ty -> some_ty
type raw = F of float | V of int | L of some_ty * raw | A of raw * raw | Lt of raw * raw | P of raw * raw
type _ context = Empty : unit context | Bind : 'a ty * 'e context -> ('a * 'e) context
type 'e typed = Typed : 'a ty * ('e, 'a) term -> 'e typed
type 'e found = Found : 'a ty * ('e, 'a) var -> 'e found
let rec find : type e. e context -> int -> e found = fun c n ->
  match c with
  | Empty -> failwith "unbound"
  | Bind (t, _) when n = 0 -> Found (t, Z)
  | Bind (_, c) -> let (Found (t, v)) = find c (n - 1) in Found (t, S v)
let rec check : type e. e context -> raw -> e typed = fun c -> function
  | F x -> Typed (Float, Const x)
  | V n -> let (Found (t, v)) = find c n in Typed (t, Var v)
  | L (Ty t, b) -> let (Typed (r, b)) = check (Bind (t, c)) b in Typed (Fun (t, r), Lam b)
  | P (a, b) -> let (Typed (s, a)) = check c a in let (Typed (t, b)) = check c b in Typed (Pair (s, t), Both (a, b))
  | Lt (a, b) ->
    let (Typed (s, a)) = check c a in
    let (Typed (t, b)) = check c b in
    let Refl = Option.get (same s t) in
    Typed (Bool, Less (a, b))
  | A (f, x) ->
    match check c f, check c x with
    | Typed (Fun (p, r), f), Typed (t, x) -> (match same p t with Some Refl -> Typed (r, App (f, x)) | None -> failwith "argument")
    | _ -> failwith "function"
let run raw =
  match check Empty raw with
  | Typed (Bool, t) -> string_of_bool (eval () t)
  | Typed (Fun _, _) -> "fun"
  | Typed (_, t) -> string_of_int (Hashtbl.hash (eval () t))
  | exception Failure s -> s
let () =
  let less = L (Ty (Pair (Float, Float)), Lt (V 0, P (F (-1.), F (-2.)))) in
  List.iter (fun r -> print_endline (run r)) [ A (less, P (F (-1.), F (-3.))); A (less, F 1.); less; P (F 1., Lt (F 0., F nan)) ];
  Printf.printf "%b %b\n" (Ty (Fun (Int, Float)) = Ty (Fun (Int, Float))) (Ty Int < Ty (Pair (Int, Int)))

module Hmap : sig
  type 'a key
  type t
  val key : unit -> 'a key
  val empty : t
  val add : 'a key -> 'a -> t -> t
  val find : 'a key -> t -> 'a option
end = struct
  module Ints = Map.Make (Int)
  type 'a key = 'a Type.Id.t
  type binding = B : 'a key * 'a -> binding
  type t = binding Ints.t
  let key = Type.Id.make
  let empty = Ints.empty
  let add k v = Ints.add (Type.Id.uid k) (B (k, v))
  let find (type a) (k : a key) m : a option =
    match Ints.find (Type.Id.uid k) m with
    | B (other, v) -> (match Type.Id.provably_equal k other with Some Equal -> Some v | None -> None)
    | exception Not_found -> None
end
let () =
  let a = Hmap.key () and b = Hmap.key () in
  let make () = Hmap.(add a 1.5 (add b [ "x" ] empty)) in
  Printf.printf "%g %b\n" (Option.get (Hmap.find a (make ()))) (make () = make ())

type _ free = Pure : 'a -> 'a free | Bind : 'a free * ('a -> 'b free) -> 'b free | Ask : float free | Say : string -> unit free
type (_, _) stack = Done : ('a, 'a) stack | Then : ('a -> 'b free) * ('b, 'c) stack -> ('a, 'c) stack
let rec step : type a r. a free -> (a, r) stack -> r = fun m k ->
  match m with
  | Bind (m, f) -> step m (Then (f, k))
  | Ask -> step (Pure 0.25) k
  | Say s -> print_string s; step (Pure ()) k
  | Pure x -> (match k with Done -> x | Then (f, k) -> step (f x) k)
let ( let* ) m f = Bind (m, f)
let rec sum n total = if n = 0 then let* () = Say "sum " in Pure total else let* x = Ask in sum (n - 1) (total +. x)
let () = Printf.printf "%g\n" (step (sum 3_000_000 0.) Done)

type _ hlist = [] : unit hlist | ( :: ) : 'a * 'r hlist -> ('a * 'r) hlist
let rec hashes : type l. l hlist -> int = function [] -> 0 | x :: r -> Hashtbl.hash x lxor hashes r
let second (_ :: x :: _) = x
let swap [ a; b ] = [ b; a ]
type z = | and 'n s = |
type (_, _) vec = Nil : ('a, z) vec | Cons : 'a * ('a, 'n) vec -> ('a, 'n s) vec
let rec insert : type n. 'a -> ('a, n) vec -> ('a, n s) vec = fun x -> function
  | Cons (y, v) when y < x -> Cons (y, insert x v)
  | v -> Cons (x, v)
type _ record = { mutable item : 'a. 'a ty -> 'a option }
let defaults = { item = (fun (type a) (t : a ty) : a option -> match t with Int -> Some 1 | Float -> Some 2. | _ -> None) }
let () =
  Printf.printf "%d %s %b %b %g\n" (hashes [ 1; "a"; 2.; [ () ] ]) (second [ 1.; "b" ]) (swap [ 1; 0. ] = [ -0.; 1 ])
    (insert 2. (insert (-1.) Nil) = Cons (-1., Cons (2., Nil))) (Option.get (defaults.item Float))
