(* The second iteration has a new `x`, of which the first one's test says nothing. *)
let pick n = if n > 0 then dyn n else dyn 0.5

let walk last =
  let mutable was_int = false in
  for i = 0 to last do
    let x = pick (last - i) in
    if was_int then print_string (if x :? int then "int" else "float");
    was_int <- x :? int
  done

let () = walk (Sys.opaque_identity 1)
