(* Headroom for constant propagation: `mode` is 1 on every turn, which only an optimistic analysis sees. *)
let[@inline never] total count =
  let mode = ref 1 and sum = ref 0 in
  for i = 1 to count do
    if !mode <> 1 then mode := !mode + i;
    sum := !sum + (i * ((!mode * 60 * 60) - 3599))
  done;
  !sum

let () = print_int (total (Sys.opaque_identity 10_000)); print_newline ()
