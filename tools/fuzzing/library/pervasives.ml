(* fuzz: Stdlib In_channel Out_channel *)
(* skip: In_channel.input_bigarray In_channel.really_input_bigarray Out_channel.output_bigarray *)
(* skip: Stdlib.exit Stdlib.at_exit Stdlib.__LOC__ Stdlib.__FILE__ Stdlib.__LINE__ Stdlib.dyn *)
(* skip: Stdlib.__POS__ Stdlib.__MODULE__ Stdlib.__FUNCTION__ Stdlib.__LINE_OF__ Stdlib.__LOC_OF__ Stdlib.__POS_OF__ *)
(* skip: Stdlib.input_value Stdlib.output_value Stdlib.do_at_exit Stdlib.unsafe_really_input *)
(* skip: Stdlib.stdin Stdlib.stdout Stdlib.stderr In_channel.stdin Out_channel.stdout Out_channel.stderr *)

let path = drawn_by (fun () -> if one_in 10 then one_of [| "no/file"; "a\000"; "" |] else one_of [| "a"; "b" |]) string
let lines = drawn_by (fun () -> text_of [| "ab"; "\n"; "\r\n"; "12"; "\xFF" |]) string
let bytes = pool ~has_identity:(fun _ -> false) (fun () -> Bytes.make (size ()) '.') (fun b -> say (Bytes.to_string b))

(* A sequence starts with two files, and with no channel of the last one still open. *)
let closers = ref []
let opened close channel = closers := (fun () -> close channel) :: !closers; channel

let () =
  before_each_sequence (fun () ->
      List.iter (fun close -> close ()) !closers;
      closers := [];
      List.iter (fun name -> Out_channel.with_open_bin name (fun file -> output_string file (lines.draw ()))) [ "a"; "b" ]);
  after_each_call (fun () -> flush stdout; flush stderr; say (In_channel.with_open_bin "a" In_channel.input_all))

let closed_later close kind = { kind with show = (fun channel -> kind.show (opened close channel)) }

let in_channel =
  let make () = opened close_in_noerr (open_in (one_of [| "a"; "b" |])) in
  closed_later close_in_noerr (pool make (fun channel -> say_int (pos_in channel)))

let out_channel =
  let make () = opened close_out_noerr (open_out_gen [ Open_wronly ] 0 (one_of [| "a"; "b" |])) in
  closed_later close_out_noerr (pool make (fun channel -> say_int (pos_out channel)))

let in_channel_t = in_channel
let out_channel_t = out_channel

let flags =
  let all = [| Open_rdonly; Open_wronly; Open_append; Open_trunc; Open_binary; Open_text; Open_nonblock |] in
  kind (fun () -> several (below 3) (fun () -> one_of all)) (fun flags -> say_int (Hashtbl.hash flags))

let fpclass = only_shown (fun (class_ : fpclass) -> say_int (Hashtbl.hash class_))
let place = between (-1) 20

let () =
  let reading = in_channel @-> item and writing = out_channel @-> item and mode = between 0o600 0o600 in
  call "Stdlib.open_in" open_in (path @-> in_channel);
  call "Stdlib.open_in_bin" open_in_bin (path @-> in_channel);
  call "Stdlib.open_in_gen" open_in_gen (flags @-> mode @-> path @-> in_channel);
  call "Stdlib.open_out" open_out (path @-> out_channel);
  call "Stdlib.open_out_bin" open_out_bin (path @-> out_channel);
  call "Stdlib.open_out_gen" open_out_gen (flags @-> mode @-> path @-> out_channel);
  call "In_channel.open_bin" In_channel.open_bin (path @-> in_channel);
  call "In_channel.open_text" In_channel.open_text (path @-> in_channel);
  call "In_channel.open_gen" In_channel.open_gen (flags @-> mode @-> path @-> in_channel);
  call "In_channel.with_open_bin" In_channel.with_open_bin (path @-> reading @-> item);
  call "In_channel.with_open_text" In_channel.with_open_text (path @-> reading @-> item);
  call "In_channel.with_open_gen" In_channel.with_open_gen (flags @-> mode @-> path @-> reading @-> item);
  call "Out_channel.open_bin" Out_channel.open_bin (path @-> out_channel);
  call "Out_channel.open_text" Out_channel.open_text (path @-> out_channel);
  call "Out_channel.open_gen" Out_channel.open_gen (flags @-> mode @-> path @-> out_channel);
  call "Out_channel.with_open_bin" Out_channel.with_open_bin (path @-> writing @-> item);
  call "Out_channel.with_open_text" Out_channel.with_open_text (path @-> writing @-> item);
  call "Out_channel.with_open_gen" Out_channel.with_open_gen (flags @-> mode @-> path @-> writing @-> item);
  call "Stdlib.seek_in" seek_in (in_channel @-> place @-> unit);
  call "Stdlib.seek_out" seek_out (out_channel @-> place @-> unit);
  call "In_channel.seek" (fun channel n -> In_channel.seek channel (Int64.of_int n)) (in_channel @-> place @-> unit);
  call "Out_channel.seek" (fun channel n -> Out_channel.seek channel (Int64.of_int n)) (out_channel @-> place @-> unit);
  call "add_channel" (fun channel count -> let b = Buffer.create 1 in attempt (fun () -> Buffer.add_channel b channel count); Buffer.contents b)
    (in_channel @-> int @-> string);
  call "output_buffer" (fun channel s -> Buffer.output_buffer channel (Buffer.of_seq (String.to_seq s)))
    (out_channel @-> lines @-> unit);
  call "Stdlib.( lsl )" ( lsl ) (any_int @-> between 0 62 @-> int);
  call "Stdlib.( lsr )" ( lsr ) (any_int @-> between 0 62 @-> int);
  call "Stdlib.( asr )" ( asr ) (any_int @-> between 0 62 @-> int);
  call "Stdlib.int_of_string" int_of_string (numeral @-> int);
  call "Stdlib.int_of_string_opt" int_of_string_opt (numeral @-> option int);
  call "Stdlib.float_of_string" float_of_string (numeral @-> float);
  call "Stdlib.float_of_string_opt" float_of_string_opt (numeral @-> option float);
  call "Stdlib.string_of_format" (fun () -> string_of_format "%d%%") (unit @-> string);
  call "Stdlib.format_of_string" (fun () -> string_of_format (format_of_string "%s")) (unit @-> string);
  call "Stdlib.( ^^ )" (fun () -> string_of_format ("%d" ^^ "x")) (unit @-> string)

let ref element = kind (fun () -> ref (element.draw ())) (fun cell -> element.show !cell)
