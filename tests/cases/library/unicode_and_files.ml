(* Decoding and encoding, substitution, seeded hashes, wide random ranges, temporary files and Arg's exit. *)
let rec decode get text i =
  if i < String.length text then begin
    let next = get text i in
    Printf.printf "%X%s " Uchar.(to_int (utf_decode_uchar next)) (if Uchar.utf_decode_is_valid next then "" else "!");
    decode get text (i + Uchar.utf_decode_length next)
  end
  else print_newline ()

let () =
  List.iter (fun (add, get, is_valid) ->
      let buffer = Buffer.create 1 in
      List.iter (fun n -> add buffer (Uchar.of_int n)) [ 0x41; 0xE9; 0x20AC; 0xD7FF; 0x1F42B; 0x10FFFF ];
      let text = Buffer.contents buffer in
      let broken = String.sub text 1 (String.length text - 2) ^ "\xED\xA0\xC0\xD8" in
      Printf.printf "%S %b %b\n" text (is_valid text) (is_valid broken);
      decode get text 0;
      decode get broken 0)
    String.[ (Buffer.add_utf_8_uchar, get_utf_8_uchar, is_valid_utf_8); (Buffer.add_utf_16be_uchar, get_utf_16be_uchar, is_valid_utf_16be);
      (Buffer.add_utf_16le_uchar, get_utf_16le_uchar, is_valid_utf_16le) ];
  let bytes = Bytes.make 3 '.' in
  List.iter (fun i -> print_int (Bytes.set_utf_8_uchar bytes i (Uchar.of_char '\xe9'))) [ 1; 2; 3 ];
  let buffer = Buffer.create 1 in
  Buffer.add_substitute buffer String.uppercase_ascii " $a_1, $(b(c)) ${d} \\$e $ $(f\n";
  print_string (Buffer.contents buffer);
  Printf.printf "%d %d %d\n" (Int.seeded_hash 1 2) (String.seeded_hash 3 "x") (Float.seeded_hash 4 0.5);
  let state = Random.State.(of_binary_string (to_binary_string (make [| 7 |]))) in
  Printf.printf "%ld %Ld\n" (Random.State.int32_in_range state ~min:Int32.min_int ~max:5l) (Random.int64_in_range ~min:(-9L) ~max:9L);
  let folder = Filename.temp_dir "case" ".d" in
  let path = Filename.temp_file ~temp_dir:folder "arguments" ".txt" in
  Arg.write_arg path [| "-n"; "3 4" |];
  Printf.printf "%b %s %s\n" (Filename.dirname path = folder) (Filename.extension path) (String.concat "|" (Array.to_list (Arg.read_arg path)));
  Sys.remove path;
  Sys.rmdir folder;
  Arg.current := -1;
  Arg.parse [] (fun _ -> raise (Arg.Help "help ends the program\n")) "usage";
  print_endline "not reached"
