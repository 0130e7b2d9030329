(* Headroom for dead-code elimination: `unread` feeds only itself. *)
let[@inline never] total count =
  let sum = ref 0 and unread = ref 1 in
  for i = 1 to count do
    unread := ((!unread * 31) + (i * i)) lxor (!unread lsr 3);
    sum := !sum + i
  done;
  !sum

let () = print_int (total (Sys.opaque_identity 10_000)); print_newline ()
