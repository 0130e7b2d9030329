(* Formatted output. These definitions serve partial applications and formats that are not literals;
   lowering expands the other calls itself: see Miser_format. *)

open struct
  type action = Discard | Print | Collect

  (* Gives its last argument, unless the optimiser knows the format and writes a printer for it. *)
  external printer_for : action -> ('f, 'sink, 'answer, 'result) format4 -> 'printer -> 'printer
    = "miser_printer_for"

  let print k channel format =
    Miser_format.interpret (fun pieces -> Miser_format.to_channel channel pieces; k channel) format

  let discard k sink format = Miser_format.discard (fun () -> k sink) format

  let collect k _ format = Miser_format.interpret (fun pieces -> k (Miser_format.to_string pieces)) format
  let to_string format = collect (fun text -> text) () format
end

let kfprintf (k : out_channel -> 'result) channel (format : ('f, out_channel, unit, 'result) format4) : 'f =
  printer_for Print format print k channel format

let kbprintf (k : Buffer.t -> 'result) buffer (format : ('f, Buffer.t, unit, 'result) format4) : 'f =
  Miser_format.interpret (fun pieces -> Miser_format.to_buffer buffer pieces; k buffer) format

let ksprintf (k : string -> 'result) (format : ('f, unit, string, 'result) format4) : 'f =
  printer_for Collect format collect k to_string format

let ikfprintf (k : 'sink -> 'result) (sink : 'sink) (format : ('f, 'sink, 'answer, 'result) format4) : 'f =
  printer_for Discard format discard k sink format

let ikbprintf k (buffer : Buffer.t) (format : ('f, Buffer.t, unit, 'result) format4) =
  ikfprintf k buffer format

let fprintf channel (format : ('f, out_channel, unit) format) = kfprintf ignore channel format
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format
let bprintf buffer (format : ('f, Buffer.t, unit) format) = kbprintf ignore buffer format
let sprintf (format : ('f, unit, string) format) = to_string format
let ifprintf sink (format : ('f, 'sink, 'answer, unit) format4) = ikfprintf ignore sink format
let ibprintf (buffer : Buffer.t) (format : ('f, Buffer.t, unit) format) = ifprintf buffer format
let kprintf k format = ksprintf k format
