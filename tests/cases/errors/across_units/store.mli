val size : unit -> int
val name : strng (* error: unbound *)
