(* measured: shuffle nor=0 *)
(* measured: order nor=0 *)
(* measured: wide nor=0 *)
(* measured: say nor=0 *)
let[@zero_alloc] shuffle (a : int array) (b : bytes) =
  Array.fill a 0 1 (Random.int 1 + (Random.bits () land 0));
  Array.blit a 0 a 1 1;
  Bytes.fill b 0 1 'x';
  Bytes.blit b 0 b 1 1;
  if Random.bool () && Random.float 1.0 > Sys.time () +. 2.0 then Bytes.set b 0 'y'

let[@zero_alloc] order (a : (int * string) list) b =
  compare a b + (Hashtbl.hash a land 0) + if min a b = max a b then 0 else List.length a

let[@zero_alloc strict] wide a b = Int64.to_int (Int64.mul a (Int64.of_int32 (Int32.add b 1l)))

let[@zero_alloc] say text =
  print_string text;
  print_char '!'

let () =
  let a = [| 5; 6 |] and b = Bytes.of_string "ab" in
  shuffle a b;
  Printf.printf "%d %d %d " a.(1) (order [ (2, "a") ] [ (1, "b") ]) (wide 3L 4l);
  say (Bytes.to_string b)
