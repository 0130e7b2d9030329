(* What was removed, or once stood first, does not show in a comparison or a hash. *)
let make items = let a = Dynarray.create () in List.iter (Dynarray.add_last a) items; a
let show a b = Printf.printf "%b %d %b\n" (a = b) (compare a b) (Hashtbl.hash a = Hashtbl.hash b)

let check x y z =
  let a = make [ x; y ] and b = make [ z; y; z ] in
  Dynarray.remove_last b;
  Dynarray.set b 0 x;
  show a b;
  Dynarray.add_last b x;
  Printf.printf "%d\n" (compare a b);
  Dynarray.clear a;
  Dynarray.clear b;
  show a b

let () =
  check 1 2 3;
  check 1.5 2.5 3.5;
  check "a" "b" "c";
  check (1, "a") (2, "b") (3, "c");
  check (Ok 1) (Error "b") (Ok 3);
  check [| 1 |] [||] [| 2; 3 |]
