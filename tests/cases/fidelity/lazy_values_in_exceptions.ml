(* A lazy value that is its result in OCaml is printed as that. *)
exception I of int lazy_t
exception S of string lazy_t * float lazy_t
exception N of int lazy_t lazy_t

let show e = print_endline (Printexc.to_string e)
let () = List.iter show [ I (lazy 3); I (Lazy.from_val 4); S (lazy "a", lazy 1.5); N (Lazy.from_val (lazy 1)) ]
let () =
  let later = lazy (Sys.opaque_identity 5 + 1) in
  let e = I later in
  show e; ignore (Lazy.force later); Gc.minor (); show e
