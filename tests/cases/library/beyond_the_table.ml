(* The rest of OCaml's library that Miser has. *)
let ints list = print_endline (String.concat " " (List.map string_of_int list))
let seq items = ints (List.of_seq (Seq.take 12 items))
let floats list = print_endline (String.concat " " (List.map string_of_float list))

let () =
  let few = List.to_seq [ 1; 1; 2; 3; 3 ] in
  seq (Seq.cycle few);
  seq (Seq.scan ( + ) 0 few);
  seq (Seq.map Seq.length (Seq.group ( = ) few));
  seq (Seq.interleave few (Seq.ints 10));
  seq (Seq.sorted_merge compare few (Seq.ints 0));
  seq (Seq.map_product (fun x y -> (10 * x) + y) (Seq.ints 1) (Seq.ints 1));
  seq (Seq.map_product (fun x y -> (10 * x) + y) (Seq.init 3 succ) (Seq.init 2 succ));
  seq (Seq.concat (Seq.transpose (List.to_seq [ few; Seq.init 2 Fun.id ])));
  seq (Seq.of_dispenser (Seq.to_dispenser (Seq.drop 2 few)))

let () =
  let pairs = List.init 40 (fun i -> (i * 7 mod 5, i)) and by_key (a, _) (b, _) = compare a b in
  ints (List.map snd (List.stable_sort by_key pairs));
  List.iter (fun n -> ints (List.map snd (List.sort_uniq by_key (List.take n pairs)))) [ 6; 7; 9; 40 ];
  ints (List.map snd (List.sort_uniq by_key (List.init 13 (fun i -> (i / 4, i)))));
  let shuffled = Array.init 10 Fun.id in
  Array.shuffle ~rand:Random.int shuffled;
  ints (Array.to_list shuffled);
  ints (ListLabels.map ~f:succ (StdLabels.Array.to_list (ArrayLabels.sub shuffled ~pos:1 ~len:2)))

let () =
  ints [ Random.int_in_range ~min:(-5) ~max:5; Random.int_in_range ~min:(-1 lsl 30) ~max:((1 lsl 30) - 1) ];
  ints [ Random.int_in_range ~min:0 ~max:(1 lsl 30); Random.int_in_range ~min:min_int ~max:max_int ];
  Printf.printf "%ld %Ld\n" (Random.int32 1000000l) (Random.int64 0x7000_0000_0000_0000L);
  ints [ Random.State.bits (Random.split ()); Random.State.bits (Random.State.make (Array.init 20 Fun.id)) ]

let () =
  floats Float.[ min 0. (-0.); max (-0.) 0.; min nan 1.; max 1. nan; min_num nan 1.; round (-2.5); succ 1. -. 1. ];
  floats [ fst (modf (-2.)); fst (modf infinity); fst (modf (-2.5)); fst (frexp 5e-324); Int32.float_of_bits 0x3fc00000l ];
  Printf.printf "%Lu %Lu %lu\n" (Int64.unsigned_div (-1L) 10L) (Int64.unsigned_rem (-1L) (-2L)) (Int32.unsigned_div (-1l) 7l);
  let bytes = Bytes.make 12 '\000' and buffer = Buffer.create 1 in
  Bytes.set_int64_be bytes 0 (-0x0102030405060708L);
  Bytes.set_int32_le bytes 8 (-2l);
  Buffer.add_int64_le buffer (Bytes.get_int64_be bytes 0);
  Buffer.add_int16_be buffer (Bytes.get_int16_le bytes 8);
  Printf.printf "%S %Ld %ld\n" (Buffer.contents buffer) (Bytes.get_int64_le bytes 4) (Bytes.get_int32_be bytes 8)

let () =
  Scanf.sscanf "0x1F 17 -0b11 1_000" "%i %o %i %u" (fun a b c d -> ints [ a; b; c; d ]);
  Scanf.sscanf "key one=2.5e1;'\\n' \"a\\\"b\" true" "%s@=%f;%C %S %B" (Printf.printf "%S %g %C %S %b\n");
  Scanf.sscanf "ab]-c 12345" "%[]a-b-]%0c%_c %2ld%Ld" (Printf.printf "%s %c %ld %Ld\n");
  Scanf.sscanf "50% " "%d%% %s%!" (Printf.printf "%d %S\n");
  ints (List.filter_map (fun text -> Scanf.sscanf_opt text "<%d>" Fun.id) [ "<1>"; "<x>"; "<"; "<4>" ])
