(* The swap: a loop's variables trade places, so their copies must be made in parallel. *)
let[@inline never] swap a b turns =
  let a = ref a and b = ref b in
  for _ = 1 to turns do let kept = !a in a := !b; b := kept done;
  (10 * !a) + !b

let[@inline never] rotate a b c turns =
  let a = ref a and b = ref b and c = ref c in
  for _ = 1 to turns do let kept = !a in a := !b; b := !c; c := kept done;
  (100 * !a) + (10 * !b) + !c

let () =
  let one = Sys.opaque_identity 1 in
  for turns = 0 to 3 do
    print_int (swap one (one + 1) turns); print_char ' '; print_int (rotate one (one + 1) (one + 2) turns);
    print_newline ()
  done
