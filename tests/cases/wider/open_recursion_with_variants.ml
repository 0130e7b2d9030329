(* Languages that extend each other by open recursion, with labels, aliases and private rows. *)
open MoreLabels
module Names = Set.Make (String)
module Subst = Map.Make (String)

type var = [ `Var of string ]
let subst_var ~subst : var -> _ = function `Var s as x -> (try Subst.find s subst with Not_found -> x)
let free_var : var -> _ = function `Var s -> Names.singleton s

type 'a lambda = [ var | `Abs of string * 'a | `App of 'a * 'a ]
let free_lambda ~free : _ lambda -> _ = function
  | #var as x -> free_var x
  | `Abs (s, t) -> Names.remove s (free t)
  | `App (a, b) -> Names.union (free a) (free b)
let map_lambda ~map : _ lambda -> _ = function
  | #var as x -> x
  | `Abs (s, t) as l -> let t' = map t in if t == t' then l else `Abs (s, t')
  | `App (a, b) as l -> let a' = map a and b' = map b in if a' == a && b' == b then l else `App (a', b')
let subst_lambda ~again ~subst : _ lambda -> _ = function
  | #var as x -> subst_var ~subst x
  | `Abs (s, _) as l -> map_lambda ~map:(again ~subst:(Subst.remove s subst)) l
  | `App _ as l -> map_lambda ~map:(again ~subst) l
let eval_lambda ~eval ~subst l =
  match map_lambda ~map:eval l with
  | `App (`Abs (s, a), b) -> eval (subst ~subst:(Subst.add ~key:s ~data:b Subst.empty) a)
  | t -> t

type 'a expr = [ var | `Num of float | `Add of 'a * 'a | `Neg of 'a ]
let map_expr ~map : _ expr -> _ = function
  | (#var | `Num _) as x -> x
  | `Add (a, b) -> `Add (map a, map b)
  | `Neg a -> `Neg (map a)
let eval_expr ~eval e =
  match map_expr ~map:eval e with
  | `Add (`Num a, `Num b) -> `Num (a +. b)
  | `Neg (`Num a) -> `Num (-.a)
  | #expr as e -> e

type both = [ var | `Abs of string * both | `App of both * both | `Num of float | `Add of both * both | `Neg of both ]
let rec subst ~subst:s : both -> both = function
  | #lambda as x -> subst_lambda ~again:subst ~subst:s x
  | #expr as x -> map_expr ~map:(subst ~subst:s) x
let rec eval : both -> both = function
  | #lambda as x -> eval_lambda ~eval ~subst x
  | #expr as x -> eval_expr ~eval x
let rec free1 x = free_lambda ~free:free1 x
let rec eval1 x = eval_lambda ~eval:eval1 ~subst:subst1 x
and subst1 ~subst = subst_lambda ~again:subst1 ~subst
let rec print = function
  | `Var s -> s
  | `Abs (s, b) -> "\\" ^ s ^ "." ^ print b
  | `App (a, b) -> "(" ^ print a ^ " " ^ print b ^ ")"
  | `Num x -> string_of_float x
  | `Add (a, b) -> print a ^ "+" ^ print b
  | `Neg a -> "-" ^ print a
let () =
  let e = `App (`Abs ("x", `Var "x"), `Var "y") in
  print_endline (print (eval1 e) ^ String.concat "" (Names.elements (free1 e)));
  let v = eval (`App (`Abs ("x", `Add (`Var "x", `Neg (`Num 1.))), `Num 3.5)) in
  Printf.printf "%s %b %d\n" (print v) (v = `Num 2.5) (Hashtbl.hash v)

module type OPS = sig type t val size : t -> int end
module Num (X : sig type t = private [> `Num of int ] val size : t -> int end) = struct
  type t = [ `Num of int ]
  let size (`Num n) = n
  let make n : X.t = `Num n
  let is_zero (x : X.t) = match x with `Num 0 -> true | _ -> x = make 1
end
type 'a add = [ `Num of int | `Add of 'a * 'a ]
module Add (X : sig type t = private [> t add ] val size : t -> int end) = struct
  module N = Num (X)
  type t = X.t add
  let size : t -> int = function #N.t as n -> N.size n | `Add (a, b) -> X.size a + X.size b
end
module rec L : (OPS with type t = L.t add) = Add (L)
module N = Num (L)
let () = Printf.printf "%d %b\n" (L.size (`Add (`Num 2, `Add (`Num 3, N.make 4)))) (N.is_zero (`Num 1))

module File : sig
  type 'a t constraint 'a = [< `Read | `Write ]
  val make : string -> [ `Read | `Write ] t
  val read : [> `Read ] t -> string
  val only_read : [> `Read ] t -> [ `Read ] t
end = struct
  type 'a t = { text : string } constraint 'a = [< `Read | `Write ]
  let make text = { text }
  let read f = f.text
  let only_read f = { text = f.text }
end
let () = print_endline (File.read (File.only_read (File.make "r")))

let classify ?(mode = `Auto) x =
  match mode, x with
  | `Auto, (`I _ | `F _ as n) -> `Number n
  | `Fixed w, `S s when String.length s > w -> `Long
  | _, `Pair (`I 0, _) | _, `Pair (_, `I 0) -> `Zero
  | _ -> `Other
let () =
  List.iter (fun r -> Printf.printf "%d " (Hashtbl.hash r))
    [ classify (`I 1); classify (`F 1.); classify ~mode:(`Fixed 1) (`S "ab"); classify (`Pair (`F 1., `I 0)); classify `Z ];
  let a = Array.make 3 `U in
  a.(1) <- `V 2.5;
  Array.sort (fun x y -> compare y x) a;
  Printf.printf "%b %b\n" (a = [| `V 2.5; `U; `U |]) (List.assoc `K [ (`J, false); (`K, true) ])
