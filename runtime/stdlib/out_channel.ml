(* Output channels. *)

type t = out_channel

type nonrec open_flag = open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc | Open_excl | Open_binary | Open_text
  | Open_nonblock

let stdout = stdout
let stderr = stderr
let open_text path = open_out path
let open_bin path = open_out path
let open_gen flags permissions path = open_out_gen flags permissions path
let close channel = close_out channel
let close_noerr channel = close_out_noerr channel

let with_open_gen flags permissions path f =
  let channel = open_gen flags permissions path in
  Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> f channel)

let with_open_text path f = with_open_gen [ Open_wronly; Open_creat; Open_trunc ] 0o666 path f
let with_open_bin path f = with_open_text path f
let output_char channel c = output_char channel c
let output_byte channel n = output_byte channel n
let output_string channel text = output_string channel text
let output_bytes channel bytes = output_bytes channel bytes
let output channel bytes start count = output channel bytes start count
let output_substring channel text start count = output_substring channel text start count
let flush channel = flush channel
let flush_all () = flush_all ()
let seek channel position = seek_out channel (Int64.to_int position)
let pos channel = Int64.of_int (pos_out channel)
let length channel = Int64.of_int (out_channel_length channel)
external isatty : t -> bool = "miser_is_terminal"
external is_buffered : t -> bool = "miser_is_buffered"
external set_buffered : t -> bool -> unit = "miser_set_buffered"
let is_binary_mode (_ : t) = true
let set_binary_mode channel binary = set_binary_mode_out channel binary

external output_bigarray :
  t -> (_, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t -> int -> int -> unit = "%absent"
