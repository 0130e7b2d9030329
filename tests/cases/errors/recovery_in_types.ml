(* A broken value fits every use, and the checker makes no guess from its type. *)
module Person = struct
  type t = { name : string; age : int }
  type kind = Child | Adult
end

type pet = { name : int }
type _ term = Int : int term | Bool : bool term

let find (id : int) : Person.t = { name = id; age = 1 } (* error: type *)
let by_direction id = (find id).name ^ "!"
let out_of_scope id = (find id).age
let is_adult (kind : Person.kind) = kind = 1 (* error: type *)
let asks = is_adult Child
let with_equations (type a) (term : a term) = match find term with Int -> 1 | Bool -> 2
let weak = ref (find 1)
let own_mistake id = find id + 1.5 (* error: type *)

let lacks_the_next_let = 1 (* error: type *)
double x = x * 2
let four = double 2

(* Each binding of a group may have its own. *)
let rec first n = if second n then 1 else second n (* error: type *)
and second n = first n + 1
and third n = second n ^ 1 (* error: type *)

(* A module with a broken value still meets its signature, and is a functor's argument. *)
module Key : Set.OrderedType with type t = int = struct
  type t = int
  let compare a b = a -. b + 1 (* error: type *)
  let other = "two" * 2 (* error: type *)
end

module Keys = Set.Make (Key)

let keys = Keys.add "key" Keys.empty (* error: type *)

module Incomplete : sig val missing : int end = struct end (* error: type *)

let from_incomplete = Incomplete.missing + Incomplete.anything

module type S = sig
  val one : itn (* error: unbound *)
  val two : boool (* error: unbound *)
end

module Functor (X : S) = struct let y = X.one end
module Applied = Functor (struct end)

exception Bad of strnig (* error: unbound *)

let raises () = raise (Bad Applied.y)

open Nowhere (* error: unbound *)
include Applied

let perhaps_from_there = mystery (Secret 1)
let surely_wrong = mystery 1 + "1" (* error: type *)
