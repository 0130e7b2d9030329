module type S = sig val x : int end
module type T = sig val x : int val y : int end
module type ROW = sig type 'a t = private [> `A of 'a ] end
type hidden = Hidden : 'a -> hidden | Plain

type present = [ `A of int & int ] (* error: type *)
let ruled_out = (fun (_ : [< `A of int & string | `B ]) -> ()) (`A 1) (* error: type *)
let one_side = function 0, (module M : S) | _, _ -> 1 (* error: type *)
let two_types = function 0, (module M : S), _ | _, _, (module M : T) -> 1 (* error: type *)
let twice ((module M : S), (module M : S)) = M.x (* error: type *)
let out_of_scope = function Hidden (type a) (_ : a) | Plain -> ignore (fun (x : a) -> x) (* error: unbound *)
let fewer (m : (module T)) = (m :> (module S)) (* error: type *)
module type NARROWED = sig type 'a t end with type 'a t = 'b constraint 'a = 'b list (* error: type *)
module type OTHER = ROW with type 'a t = [ `A of int | `B ] (* error: type *)
module Phantom (X : sig type 'a t = private [> `A ] end) = struct let f (x : int X.t) : bool X.t = x end (* error: type *)
module Fresh (X : sig module type T val m : (module T) end) = (val X.m) (* error: type *)
type 'a irregular = [ `A of 'a list irregular ] (* error: type *)
