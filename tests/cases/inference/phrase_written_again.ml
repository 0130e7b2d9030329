(* A phrase that gets an instance of its own still makes just one `ref`. *)
method size (_ : int) = 1
let () = Generic.print (size 0)
method size (_ : int) = 2
let[@inline never] measurer extra = let extra = extra + 1 in fun (n : int) -> extra + (size n :?> int)
let measure = measurer (Sys.opaque_identity 10)
let total = ref (measure 0)
let seen = incr total; !total
let () = Printf.printf "%d %d\n" seen !total
