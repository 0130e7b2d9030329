type t

exception Short of int

val create : int -> t
val balance : t -> int [@@zero_alloc strict]
val credit : t -> int -> unit [@@zero_alloc strict]

(* Raises [Short], with the amount that is missing. Only then does it allocate. *)
val debit : t -> int -> unit [@@zero_alloc]
