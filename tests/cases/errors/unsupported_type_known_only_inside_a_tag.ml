(* A descriptor says nothing of the payload of a tag, and `V` has no block to hold a witness. *)
type _ t = V : [ `A of 'a ] t

let same : type a. a t -> a -> bool = fun t x ->
  match t with
  | V -> (* note *)
      let (`A y) = x in
      y = y (* error: unsupported *)

let _ = same V (`A 1)
