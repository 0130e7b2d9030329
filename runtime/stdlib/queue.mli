type !'a t

exception Empty

val create : unit -> 'a t
val clear : 'a t -> unit
val copy : 'a t -> 'a t
val length : 'a t -> int
val is_empty : 'a t -> bool
val add : 'a -> 'a t -> unit
val push : 'a -> 'a t -> unit
val peek : 'a t -> 'a
val top : 'a t -> 'a
val peek_opt : 'a t -> 'a option
val take : 'a t -> 'a
val pop : 'a t -> 'a
val take_opt : 'a t -> 'a option
val drop : 'a t -> unit
val iter : ('a -> unit) -> 'a t -> unit
val fold : ('total -> 'a -> 'total) -> 'total -> 'a t -> 'total
val transfer : 'a t -> 'a t -> unit
val to_seq : 'a t -> 'a Seq.t
val add_seq : 'a t -> 'a Seq.t -> unit
val of_seq : 'a Seq.t -> 'a t
