(* Each phrase is a root, even if an earlier one never ends. *)
method f (x : int) = x
let () = ignore (f "a") (* warning: no-method *)
let x = dyn 1 :?> float (* warning: bad-cast *)
let () = raise Exit
let () = ignore (f x) (* warning: no-method *)
