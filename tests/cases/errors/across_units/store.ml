let size () = ( (* The interface still says what this is. *)
let name = "store"
let other = 1 (* error: syntax *)
