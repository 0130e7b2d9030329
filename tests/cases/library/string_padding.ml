(* Strings are compared and hashed a word at a time, however they were made and whatever their memory held. *)

let soil_the_heap () =
  for size = 0 to 48 do
    for _ = 1 to 600 do
      ignore (Sys.opaque_identity (String.make size '\255'))
    done
  done;
  Gc.full_major ()

let literal = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz"

let ways size =
  let buffer = Buffer.create 1 in
  Buffer.add_substring buffer literal 0 size;
  let half = size / 2 in
  [
    String.init size (String.get literal);
    String.sub literal 0 half ^ String.sub literal half (size - half);
    String.concat "" (List.init size (fun i -> String.make 1 literal.[i]));
    Buffer.contents buffer;
    String.escaped (String.sub literal 0 size);
    Printf.sprintf "%s" (String.sub literal 0 size);
    String.lowercase_ascii (String.uppercase_ascii (String.sub literal 0 size));
  ]

let () =
  soil_the_heap ();
  for size = 0 to 41 do
    let text = String.sub literal 0 size in
    let same other = other = text && compare other text = 0 && Hashtbl.hash other = Hashtbl.hash text in
    let differs = text <> text ^ "\000" && text ^ "a" <> text ^ "b" in
    Printf.printf "%d %b %b %d\n" size (List.for_all same (ways size)) differs (Hashtbl.hash text)
  done;
  (* These are static data of the runtime. *)
  let message f = try f () with Invalid_argument text | Failure text -> text in
  Printf.printf "%b %b %b\n"
    (message (fun () -> string_of_int (int_of_string "x")) = "int_of_string")
    (message (fun () -> (Array.make (-1) "").(0)) = "Array.make")
    (Printf.sprintf "%F" (Sys.opaque_identity nan) = "nan")
