(* A `dyn` can be kept for ever, so a generic call cannot take a borrow, even inside a tuple. *)
method size x = 1

let measure (r : &int) = size (r, 1) (* error: dispatch-type *)
