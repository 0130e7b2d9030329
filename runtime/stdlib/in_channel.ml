(* Input channels, with options in place of End_of_file. *)

type t = in_channel

type nonrec open_flag = open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc | Open_excl | Open_binary | Open_text
  | Open_nonblock

let stdin = stdin
let open_text path = open_in path
let open_bin path = open_in path
let open_gen flags permissions path = open_in_gen flags permissions path
let close channel = close_in channel
let close_noerr channel = close_in_noerr channel

let with_open_gen flags permissions path f =
  let channel = open_gen flags permissions path in
  Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> f channel)

let with_open_text path f = with_open_gen [ Open_rdonly ] 0 path f
let with_open_bin path f = with_open_text path f
let input_char channel = try Some (input_char channel) with End_of_file -> None
let input_byte channel = try Some (input_byte channel) with End_of_file -> None
let input_line channel = try Some (input_line channel) with End_of_file -> None
let input channel bytes start count = input channel bytes start count

let really_input channel bytes start count =
  try Some (really_input channel bytes start count) with End_of_file -> None

let really_input_string channel count = try Some (really_input_string channel count) with End_of_file -> None

let input_all channel =
  let buffer = Buffer.create 4096 in
  let rec read () =
    match Buffer.add_channel buffer channel 4096 with
    | () -> read ()
    | exception End_of_file -> Buffer.contents buffer
  in
  read ()

let rec fold_lines f total channel =
  match input_line channel with None -> total | Some line -> fold_lines f (f total line) channel

let input_lines channel = List.rev (fold_lines (fun lines line -> line :: lines) [] channel)
let seek channel position = seek_in channel (Int64.to_int position)
let pos channel = Int64.of_int (pos_in channel)
let length channel = Int64.of_int (in_channel_length channel)
external isatty : t -> bool = "miser_is_terminal"
let is_binary_mode (_ : t) = true
let set_binary_mode channel binary = set_binary_mode_in channel binary

external input_bigarray :
  t -> (_, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int -> int -> int = "%absent"

external really_input_bigarray :
  t -> (_, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int -> int -> unit option = "%absent"
