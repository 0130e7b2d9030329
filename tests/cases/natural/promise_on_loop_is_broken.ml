(* A loop is checked as a function that is called once, whatever comes after it. *)
exception Found of int
let log = ref []
let[@inline never] remember n = log := n :: !log (* note *)

let then_fails n =
  for[@zero_alloc] i = 1 to n do (* error: zero-alloc *)
    remember i (* note *)
  done;
  failwith "done"

let runs_once n =
  for[@zero_alloc] i = 1 to 1 do (* error: zero-alloc *)
    log := [ n + i ] (* note *)
  done

let first_time_only n =
  for[@zero_alloc] i = 0 to n do (* error: zero-alloc *)
    if i = 0 then log := [ n ] (* note *)
  done

let in_the_condition n =
  while[@zero_alloc] string_of_int (n + List.length !log) = "7" do () done (* error: zero-alloc *)

let endless a =
  while[@zero_alloc] true do (* error: zero-alloc *)
    log := [ a.(0) ] (* note *)
  done

let caught_inside a =
  for[@zero_alloc] i = 0 to 9 do (* error: zero-alloc *)
    try if a.(i) then raise (Sys.opaque_identity (Found i)) with Found _ -> () (* note *)
  done

let caught_outside a =
  try for[@zero_alloc] i = 0 to 9 do if a.(i) then raise (Found i) done; [] with Found i -> [ i ]

let strictly a =
  try
    for[@zero_alloc strict] i = 0 to 9 do (* error: zero-alloc *)
      if a.(i) then raise (Found i) (* note *)
    done
  with Found i -> remember i

let inside_another a =
  while true do
    remember 0;
    for[@zero_alloc] i = 0 to 9 do a.(i) <- i done
  done

let unknown f =
  for[@zero_alloc] i = 0 to 9 do f i done (* error: zero-alloc *)

let defines_a_function cells =
  for[@zero_alloc] i = 0 to 9 do cells.(i) <- (fun n -> [ n ]) done

let () =
  for[@zero_alloc] i = 1 to 2 do (* error: zero-alloc *)
    remember i (* note *)
  done
