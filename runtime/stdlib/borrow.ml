(* A value cannot be moved out from under a borrow, as its lender expects one back. These two put another in
   its place. The type checker lets their ['a] be an owned type when they are applied in full. *)

let replace (place : &mut 'a) (value : 'a) : 'a =
  let old = !place in
  place := value;
  old

let swap (first : &mut 'a) (second : &mut 'a) : unit =
  let old = !first in
  first := !second;
  second := old
