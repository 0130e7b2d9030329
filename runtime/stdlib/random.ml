(* Random numbers, bit for bit those of OCaml 5: the generator L64X128 of Steele and Vigna, "LXM: Better
   Splittable Pseudorandom Number Generators". It adds a congruential generator to a xoroshiro one. *)

external md5 : string -> string = "miser_md5"
external entropy : unit -> int = "miser_entropy"

module State = struct
  type t = { mutable addend : int64; mutable congruential : int64; mutable x0 : int64; mutable x1 : int64 }

  let rotate_left x count = Int64.(logor (shift_left x count) (shift_right_logical x (64 - count)))
  let fold_halves z = Int64.(logxor z (shift_right_logical z 32))
  let mix z = Int64.mul (fold_halves z) 0xdaba0b6eb09322e3L

  let bits64 state =
    let { addend; congruential; x0; x1 } = state in
    let both = Int64.logxor x0 x1 in
    state.congruential <- Int64.(add (mul congruential 0xd1342543de82ef95L) addend);
    state.x0 <- Int64.(logxor (logxor (rotate_left x0 24) both) (shift_left both 16));
    state.x1 <- rotate_left both 37;
    fold_halves (mix (mix (Int64.add congruential x0)))

  (* ---- Making ---- *)

  let of_words addend congruential x0 x1 =
    { addend = Int64.logor addend 1L; congruential;
      x0 = (if x0 = 0L then 1L else x0); x1 = (if x1 = 0L then 2L else x1) }

  let make seeds =
    let buffer = Buffer.create 16 in
    Array.iter (fun seed -> Buffer.add_int64_le buffer (Int64.of_int seed)) seeds;
    let first = md5 (Buffer.contents buffer ^ "\001") and second = md5 (Buffer.contents buffer ^ "\002") in
    let word digest i = String.get_int64_le digest (8 * i) in
    of_words (word first 0) (word first 1) (word second 0) (word second 1)

  let make_self_init () = make [| entropy (); entropy () |]
  let copy state = { state with addend = state.addend }

  let split state =
    let a = bits64 state and b = bits64 state and c = bits64 state and d = bits64 state in
    of_words a b c d

  let binary_prefix = "lxm1:"

  let to_binary_string { addend; congruential; x0; x1 } =
    let buffer = Buffer.create 40 in
    Buffer.add_string buffer binary_prefix;
    Array.iter (Buffer.add_int64_le buffer) [| addend; congruential; x0; x1 |];
    Buffer.contents buffer

  let of_binary_string text =
    let start = String.length binary_prefix in
    if String.length text <> start + 32 || not (String.starts_with ~prefix:binary_prefix text) then
      failwith "Random.State.of_binary_string: expected a format compatible with OCaml 5.3.0";
    let word i = String.get_int64_le text (start + (8 * i)) in
    of_words (word 0) (word 1) (word 2) (word 3)

  (* ---- Drawing ---- *)

  let max_30_bits = 0x3FFF_FFFF
  let max_31_bits = 0x7FFF_FFFF
  let bits state = Int64.to_int (bits64 state) land max_30_bits
  let bits32 state = Int64.to_int32 (bits64 state)
  let bool state = bits64 state < 0L

  (* A draw from the last, incomplete run of remainders would favour the small ones, so it is made again. *)
  let rec below state bound mask =
    let draw = Int64.to_int (bits64 state) land mask in
    let remainder = draw mod bound in
    if draw - remainder > mask - bound + 1 then below state bound mask else remainder

  let int state bound =
    if bound <= 0 || bound > max_30_bits then raise (Invalid_argument "Random.int");
    below state bound max_30_bits

  let full_int state bound =
    if bound <= 0 then raise (Invalid_argument "Random.full_int");
    below state bound
      (if bound <= max_30_bits then max_30_bits else if bound <= max_31_bits then max_31_bits else max_int)

  let rec signed_between state low high unused_bits =
    let draw = (Int64.to_int (bits64 state) lsl unused_bits) asr unused_bits in
    if draw < low || draw > high then signed_between state low high unused_bits else draw

  let int_in_range state ~min ~max =
    if min > max then raise (Invalid_argument "Random.int_in_range");
    let fits mask = min >= lnot mask && max <= mask in
    let unused_bits = if fits max_30_bits then 32 else if fits max_31_bits then 31 else 0 in
    let mask = max_int lsr unused_bits and span = max - min + 1 in
    if span > 0 && span <= mask then min + below state span mask else signed_between state min max unused_bits

  let rec int32 state bound =
    if bound <= 0l then raise (Invalid_argument "Random.int32");
    let draw = (Int64.to_int (bits64 state) lsr 1) land max_31_bits and size = Int32.to_int bound in
    if draw - (draw mod size) > max_31_bits - size + 1 then int32 state bound
    else Int32.of_int (draw mod size)

  let rec int64 state bound =
    if bound <= 0L then raise (Invalid_argument "Random.int64");
    let draw = Int64.shift_right_logical (bits64 state) 1 in
    let remainder = Int64.rem draw bound in
    if Int64.(sub draw remainder > succ (sub max_int bound)) then int64 state bound else remainder

  (* A range that is too wide for `draw_below` holds over half of all numbers. *)
  let in_range ~draw_below ~draw_any ~wrap state ~min ~max =
    let span = wrap (Int64.succ (Int64.sub max min)) in
    let rec any () = let draw = draw_any state in if draw < min || draw > max then any () else draw in
    if span > 0L then Int64.add min (draw_below state span) else any ()

  let int64_in_range state ~min ~max =
    if min > max then raise (Invalid_argument "Random.int64_in_range");
    in_range ~draw_below:int64 ~draw_any:bits64 ~wrap:Fun.id state ~min ~max

  let int32_in_range state ~min ~max =
    if min > max then raise (Invalid_argument "Random.int32_in_range");
    let wide = Int64.of_int32 and narrow = Int64.to_int32 in
    narrow
      (in_range ~draw_below:(fun state span -> wide (int32 state (narrow span))) ~draw_any:(fun state -> wide (bits32 state))
         ~wrap:(fun n -> wide (narrow n)) state ~min:(wide min) ~max:(wide max))

  let nativebits state = Int64.to_nativeint (bits64 state)
  let nativeint state bound = Int64.to_nativeint (int64 state (Int64.of_nativeint bound))

  let nativeint_in_range state ~min ~max =
    Int64.to_nativeint (int64_in_range state ~min:(Int64.of_nativeint min) ~max:(Int64.of_nativeint max))

  let rec fraction state =
    let top = Int64.shift_right_logical (bits64 state) 11 in
    if top = 0L then fraction state else Int64.to_float top *. 0x1p-53

  let float state bound = fraction state *. bound
end

(* This is State.make [| 314159265 |]. *)
let current : State.t =
  { addend = 0xaa0047aa8490d7f7L; congruential = 0x0823ed434f15be25L;
    x0 = 0x88c5ae8a97ba9e31L; x1 = 0x58a8ea3793db4c0cL }

let get_state () = State.copy current

let set_state (state : State.t) =
  current.addend <- state.addend;
  current.congruential <- state.congruential;
  current.x0 <- state.x0;
  current.x1 <- state.x1

let full_init seeds = set_state (State.make seeds)
let init seed = full_init [| seed |]
let self_init () = set_state (State.make_self_init ())
let split () = State.split current
let bits () = State.bits current
let bits32 () = State.bits32 current
let bits64 () = State.bits64 current
let bool () = State.bool current
let int bound = State.int current bound
let full_int bound = State.full_int current bound
let int_in_range ~min ~max = State.int_in_range current ~min ~max
let int32 bound = State.int32 current bound
let int64 bound = State.int64 current bound
let int32_in_range ~min ~max = State.int32_in_range current ~min ~max
let int64_in_range ~min ~max = State.int64_in_range current ~min ~max
let nativebits () = State.nativebits current
let nativeint bound = State.nativeint current bound
let nativeint_in_range ~min ~max = State.nativeint_in_range current ~min ~max
let float bound = State.float current bound
