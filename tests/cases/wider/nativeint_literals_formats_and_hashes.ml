(* A nativeint has literals, patterns and formats of its own, and a negative one does not hash as an int64 does. *)
let describe = function 0n -> "zero" | -1n -> "minus one" | 0x7FFF_FFFF_FFFF_FFFFn -> "greatest" | _ -> "other"
let[@inline never] hash_any x = Hashtbl.hash x

let () =
  List.iter (fun n ->
      Printf.printf "%s %nd %#20nx %d %d %d %d\n" (describe n) n n (compare (n, 1) (5n, 0)) (Hashtbl.hash n)
        (hash_any [ Some n ]) (Nativeint.hash n);
      print_endline (Format.asprintf "%nu %s" n (Nativeint.to_string (Nativeint.unsigned_div n 10n))))
    Nativeint.[ zero; minus_one; max_int; min_int; shift_left 5n 33; of_int32 (-7l); Scanf.sscanf "12" "%nd" Fun.id ];
  Printf.printf "%nd %nd\n" (Random.nativeint 1000n) (Random.nativeint_in_range ~min:(-5n) ~max:5n);
  try ignore (Nativeint.of_string "9223372036854775808") with Failure message -> print_endline message
