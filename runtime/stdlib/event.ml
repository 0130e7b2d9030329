(* Only the types: a program has one thread. A program may name these, but a use that it reaches is an error. *)

type !'a channel
type +!'a event

external new_channel : unit -> 'a channel = "%absent"
external send : 'a channel -> 'a -> unit event = "%absent"
external receive : 'a channel -> 'a event = "%absent"
external always : 'a -> 'a event = "%absent"
external choose : 'a event list -> 'a event = "%absent"
external wrap : 'a event -> ('a -> 'b) -> 'b event = "%absent"
external wrap_abort : 'a event -> (unit -> unit) -> 'a event = "%absent"
external guard : (unit -> 'a event) -> 'a event = "%absent"
external sync : 'a event -> 'a = "%absent"
external select : 'a event list -> 'a = "%absent"
external poll : 'a event -> 'a option = "%absent"
