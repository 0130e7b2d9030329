(* The collector. It has one generation, and never moves anything. Reading a count allocates nothing. *)

open struct
  external allocated : unit -> int = "miser_read_allocated_bytes"
end

external major : unit -> unit = "miser_collect"
external full_major : unit -> unit = "miser_collect"
external compact : unit -> unit = "miser_collect"
external print_stat : out_channel -> unit = "miser_print_statistics"

(* Programs call this freely, since in OCaml it is cheap. Here there is no young generation to empty. *)
let minor () = ()
let allocated_bytes () = float (allocated ())
let minor_words () = float (allocated () / 8)
let counters () = (minor_words (), 0., 0.)
