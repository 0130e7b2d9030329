(* fuzz: String StringLabels Bytes BytesLabels Char Uchar Buffer *)
(* skip: StringLabels.unsafe_get StringLabels.unsafe_blit BytesLabels.create BytesLabels.unsafe_get
   BytesLabels.unsafe_set BytesLabels.unsafe_blit BytesLabels.unsafe_blit_string BytesLabels.unsafe_fill
   BytesLabels.unsafe_of_string BytesLabels.unsafe_to_string *)
(* skip: Buffer.output_buffer Buffer.add_channel *)

(* Some are text in UTF-8 or UTF-16, valid or nearly so. *)
let string =
  let pieces =
    [| "a"; "$a"; "$(b)"; "${"; "}"; "\\$"; "\xC3\xA9"; "\xE2\x82\xAC"; "\xF0\x9F\x90\xAB"; "\xC0"; "\xE0\x9F"; "\xED\xA0";
       "\xF4\x90"; "\xF0\x9F"; "\x80"; "\xD8\x3D"; "\xDC\x2B"; "\x3D\xD8"; "\x2B\xDC" |]
  in
  drawn_by (fun () -> if one_in 3 then text_of pieces else string.draw ()) string

let bytes =
  pool ~has_identity:(fun b -> Bytes.length b > 0)
    (fun () -> Bytes.of_string (string.draw ()))
    (fun b -> string.show (Bytes.to_string b))

let buffer_t =
  let make () = Buffer.create (size ()) in
  pool make (fun b -> string.show (Buffer.contents b))

let string_t = string
let bytes_t = bytes
let char_t = char

let uchar_t =
  let draw () = (one_of [| 1; 0x80; 0x100; 0x800; 0xE000; 0x10000; 0x10FFFF; 0xE001 + below 0x101FFF |]) - below 2 in
  kind (fun () -> let n = draw () in Uchar.of_int (if Uchar.is_valid n then n else 0xD7FF)) (fun u -> say_int (Uchar.to_int u))

let uchar_utf_decode =
  kind (fun () -> String.get_utf_8_uchar (string.draw () ^ ".") 0) (fun decode -> say_int (Hashtbl.hash decode))

let () =
  let fits b = Bytes.length b >= 4 and start = between 0 2 in
  let blank b = Bytes.fill b 0 (Bytes.length b) '.'; b in
  call "String.unsafe_get" (fun s -> String.unsafe_get (s ^ "...")) (string @-> start @-> char);
  call "String.unsafe_blit" (fun b i -> if fits b then String.unsafe_blit "wxyz" i b 1 2) (bytes @-> start @-> unit);
  call "Bytes.create" (fun count -> blank (Bytes.create count)) (int @-> bytes);
  call "Bytes.unsafe_get" (fun b i -> if fits b then Bytes.unsafe_get b i else '?') (bytes @-> start @-> char);
  call "Bytes.unsafe_set" (fun b i c -> if fits b then Bytes.unsafe_set b i c) (bytes @-> start @-> char @-> unit);
  call "Bytes.unsafe_fill" (fun b i -> if fits b then Bytes.unsafe_fill b i 2 '!') (bytes @-> start @-> unit);
  call "Bytes.unsafe_blit" (fun b i -> if fits b then Bytes.unsafe_blit b i b 1 2) (bytes @-> start @-> unit);
  call "Bytes.unsafe_blit_string" (fun b i -> if fits b then Bytes.unsafe_blit_string "wxyz" i b 1 2)
    (bytes @-> start @-> unit);
  call "Bytes.unsafe_of_string" (fun s -> Bytes.unsafe_of_string (s ^ "!")) (string @-> bytes);
  call "Bytes.unsafe_to_string" (fun b -> Bytes.unsafe_to_string (Bytes.copy b)) (bytes @-> string);
  call "Uchar.unsafe_to_char" (fun c -> Uchar.(unsafe_to_char (of_char c))) (char @-> char);
  call "Uchar.unsafe_of_int" Uchar.unsafe_of_int (between 0 0xD7FF @-> uchar_t);
  call "Char.unsafe_chr" Char.unsafe_chr (between 0 255 @-> char);
  (* The bytes that this adds are arbitrary. *)
  call "Bytes.extend"
    (fun b left right ->
      let wider = Bytes.extend b left right in
      let kept = Bytes.length b + min left 0 + min right 0 in
      (Bytes.length wider, if kept > 0 && kept <= Bytes.length b then Bytes.sub_string wider (max left 0) kept else ""))
    (bytes @-> int @-> int @-> tuple2 int string);
  call "BytesLabels.extend" (fun b -> BytesLabels.extend b ~left:(-1) ~right:0) (bytes @-> bytes);
  structural bytes
