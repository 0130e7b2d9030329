type !'a t

exception Empty

val create : unit -> 'a t
val clear : 'a t -> unit
val copy : 'a t -> 'a t
val length : 'a t -> int
val is_empty : 'a t -> bool
val push : 'a -> 'a t -> unit
val top : 'a t -> 'a
val top_opt : 'a t -> 'a option
val pop : 'a t -> 'a
val pop_opt : 'a t -> 'a option
val drop : 'a t -> unit
val iter : ('a -> unit) -> 'a t -> unit
val fold : ('total -> 'a -> 'total) -> 'total -> 'a t -> 'total
val to_seq : 'a t -> 'a Seq.t
val add_seq : 'a t -> 'a Seq.t -> unit
val of_seq : 'a Seq.t -> 'a t
