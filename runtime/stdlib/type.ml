(* Proofs that two types are equal, and identifiers that give them. *)

type (_, _) eq = Equal : ('a, 'a) eq

module Id : sig
  type !'a t

  val make : unit -> 'a t
  val uid : 'a t -> int
  val provably_equal : 'a t -> 'b t -> ('a, 'b) eq option
end = struct
  type 'a t = { uid : int }

  (* An identifier is made at one type, which its invariance keeps. *)
  external trust : ('a, 'a) eq option -> ('a, 'b) eq option = "%identity"

  let count = ref 0
  let make () = incr count; { uid = !count }
  let uid id = id.uid
  let provably_equal a b = trust (if a.uid = b.uid then Some Equal else None)
end
